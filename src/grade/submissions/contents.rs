//! A download on disk, folder or zip, as one flat list of entries that can be read.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use walkdir::WalkDir;
use zip::ZipArchive;
use zip::result::ZipResult;

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::grade::lms;
use crate::sources::submission::archive::{self, Format, MOST_ENTRIES, is_build_output};
pub use crate::sources::submission::archive::{Address, Entry, Kind};
use crate::sources::submission::{Files, unpack};
use crate::text;
use crate::units::{Bytes, number};

/// For a download that was zipped a second time.
const MOST_INNER_ARCHIVE: Bytes = Bytes::mib(1024);

/// Holds the archive, if the download is one.
pub struct Contents(Option<Mutex<ZipArchive<BufReader<File>>>>);

impl Contents {
    pub fn open(path: &Path, skip: &[PathBuf]) -> Result<(Self, Vec<Entry>)> {
        let is_file = path.metadata().to_path("read", path)?.is_file();
        let (contents, entries) = if is_file && is_zip(&path.to_string_lossy()) {
            Self::of_archive(File::open(path).to_path("read", path)?).map_err(|error| {
                Diagnostic::new(format!("cannot open {} as a zip: {error}", path.display()))
                    .help("download it again, or unpack it and give the folder")
            })?
        } else {
            (Self(None), list_folder(&path.canonicalize().to_path("read", path)?, skip)?)
        };
        if entries.len() > MOST_ENTRIES {
            return Err(Diagnostic::new(format!(
                "{} holds over {} files",
                path.display(),
                number(MOST_ENTRIES)
            ))
            .help("check that it is the download of one assignment"));
        }
        Ok((contents, entries))
    }

    fn of_archive(file: File) -> ZipResult<(Self, Vec<Entry>)> {
        let archive = ZipArchive::new(BufReader::new(file))?;
        let entries = archive::list_zip(&archive, is_ignored)?.into_iter().map(numbered).collect();
        Ok((Self(Some(Mutex::new(archive))), entries))
    }

    /// Opens the only file among `entries`, if that is a zip.
    pub fn sole_archive(&self, entries: &[Entry]) -> Option<(Self, Vec<Entry>)> {
        let [Entry { path, kind: Kind::File { at, .. } }] = entries else { return None };
        let mut copy = is_zip(path.last()?).then(tempfile::tempfile)?.ok()?;
        self.read(at, |reader| io::copy(&mut reader.take(MOST_INNER_ARCHIVE.0), &mut copy)).ok()?;
        Self::of_archive(copy).ok()
    }

    /// The files of `entries`, or the reason to refuse them.
    pub fn unpack(&self, entries: &[Entry]) -> Result<Result<Files, String>> {
        unpack::unpack(entries, &mut |at, most| self.read(at, |reader| unpack::read_up_to(reader, most)))
    }

    pub fn read<T>(&self, at: &Address, take: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        match (at, &self.0) {
            (Address::Disk(path), _) => take(&mut File::open(path)?),
            (Address::Archive(index), Some(archive)) => take(&mut archive.lock().by_index(*index)?),
            (Address::Archive(_), None) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

fn is_zip(name: &str) -> bool {
    Format::of(name) == Some(Format::Zip)
}

/// `entry`, with the number that Canvas gave it if it is an upload.
fn numbered(mut entry: Entry) -> Entry {
    if let (Kind::File { upload, .. }, Some(name)) = (&mut entry.kind, entry.path.last()) {
        *upload = lms::upload_number(name);
    }
    entry
}

fn is_ignored(name: &str) -> bool {
    // Whoever uploaded only a backup file has still handed something in.
    let is_upload = || !name.starts_with('.') && lms::is_handed_in(name);
    archive::is_ignored(name) && !is_upload()
}

fn list_folder(root: &Path, skip: &[PathBuf]) -> Result<Vec<Entry>> {
    let base = if root.is_dir() { root } else { root.parent().unwrap_or(root) };
    let parts = |path: &Path| -> Vec<String> {
        path.strip_prefix(base)
            .unwrap_or(path)
            .iter()
            .map(|part| text::decode(part.as_encoded_bytes()))
            .collect()
    };
    let skip: Vec<PathBuf> = skip.iter().filter_map(|path| path.canonicalize().ok()).collect();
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
                    Kind::Folder
                } else if metadata.is_file() {
                    Kind::File { size: metadata.len(), at: Address::Disk(at), upload: None }
                } else {
                    let what = if metadata.is_symlink() { "a symbolic link" } else { "not a regular file" };
                    Kind::Unsafe(format!("`{}` is {what}", path.join("/")))
                };
                numbered(Entry { path, kind })
            }
            Err(error) if error.depth() == 0 => return Err(error).to_path("read", root),
            Err(error) => Entry {
                path: error.path().map(parts).unwrap_or_default(),
                kind: Kind::Unreadable(error.to_string()),
            },
        };
        entries.extend((!entry.path.is_empty()).then_some(entry));
    }
    Ok(entries)
}
