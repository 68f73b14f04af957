//! A download on disk, folder or zip, as one flat list of entries that can be read.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::result::ZipResult;

use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::grade::lms;
use crate::sources::submission::archive::{
    self, Address, ArchiveFormat, ListedFile, ListedKind, MOST_ENTRIES, is_build_output,
};
use crate::sys::{RealPath, Slashed};
use crate::text;
use crate::units::{Bytes, number};

/// For a download that was zipped a second time.
const MOST_INNER_ARCHIVE: Bytes = Bytes::mib(1024);

/// Without the teacher's own files in `skip`.
pub fn list(path: &Path, skip: &[PathBuf]) -> Result<Vec<ListedFile>> {
    let (name, is_file) = (path.slashed(), path.metadata().to_path("read", path)?.is_file());
    let entries = if is_file && is_zip(&path.to_string_lossy()) {
        list_zip(Content::open(path)?).map_err(|error| {
            Diagnostic::new(format!("cannot open {name} as a zip: {error}"))
                .help("download it again, or unpack it and give the folder")
        })?
    } else {
        list_folder(&path.real_path().to_path("read", path)?, skip)?
    };
    if entries.len() > MOST_ENTRIES {
        return Err(Diagnostic::new(format!("{name} holds over {} files", number(MOST_ENTRIES)))
            .help("check that it is the download of one assignment"));
    }
    Ok(entries)
}

/// What the only file among `entries` holds, if that is a zip.
pub fn sole_archive(entries: &[ListedFile]) -> Option<Vec<ListedFile>> {
    let [ListedFile { path, kind: ListedKind::File { at, .. } }] = entries else { return None };
    let mut copy = is_zip(path.last()?).then(Spool::default)?;
    at.copy(MOST_INNER_ARCHIVE.0, &mut copy).ok()?;
    list_zip(copy.finish().ok()?).ok()
}

fn list_zip(content: Content) -> ZipResult<Vec<ListedFile>> {
    Ok(archive::list_zip(content, is_ignored)?.into_iter().map(numbered).collect())
}

fn is_zip(name: &str) -> bool {
    ArchiveFormat::of(name) == Some(ArchiveFormat::Zip)
}

/// `entry`, with the number that Canvas gave it if it is an upload.
fn numbered(mut entry: ListedFile) -> ListedFile {
    if let (ListedKind::File { upload, .. }, Some(name)) = (&mut entry.kind, entry.path.last()) {
        *upload = lms::upload_number(name);
    }
    entry
}

fn is_ignored(name: &str) -> bool {
    // Whoever uploaded only a backup file has still handed something in.
    let is_upload = || !name.starts_with('.') && lms::is_handed_in(name);
    archive::is_ignored(name) && !is_upload()
}

fn list_folder(root: &Path, skip: &[PathBuf]) -> Result<Vec<ListedFile>> {
    let base = if root.is_dir() { root } else { root.parent().unwrap_or(root) };
    let parts = |path: &Path| -> Vec<String> {
        path.strip_prefix(base)
            .unwrap_or(path)
            .iter()
            .map(|part| text::decode(part.as_encoded_bytes()))
            .collect()
    };
    let skip: Vec<PathBuf> = skip.iter().filter_map(|path| path.real_path().ok()).collect();
    let walk = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(|found| {
        let name = found.file_name().to_string_lossy();
        found.depth() == 0
            || !(is_ignored(&name)
                || is_build_output(&name, |other| found.path().with_file_name(other).exists())
                || skip.iter().any(|path| path == found.path()))
    });
    let mut entries = Vec::new();
    for found in walk.take(MOST_ENTRIES + 2) {
        let entry = match found.and_then(|found| Ok((found.metadata()?, found.into_path()))) {
            Ok((metadata, at)) => {
                let path = parts(&at);
                let kind = if metadata.is_dir() {
                    ListedKind::Folder
                } else if metadata.is_file() {
                    ListedKind::File { size: metadata.len(), at: Address::Disk(at), upload: None }
                } else {
                    let what = if metadata.is_symlink() { "a symbolic link" } else { "not a regular file" };
                    ListedKind::Unsafe(format!("`{}` is {what}", path.join("/")))
                };
                numbered(ListedFile { path, kind })
            }
            Err(error) if error.depth() == 0 => return Err(error).to_path("read", root),
            Err(error) => ListedFile {
                path: error.path().map(parts).unwrap_or_default(),
                kind: ListedKind::Unreadable(error.to_string()),
            },
        };
        entries.extend((!entry.path.is_empty()).then_some(entry));
    }
    Ok(entries)
}
