//! A download on disk, folder or zip, as one flat list of entries that can be read.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use walkdir::WalkDir;
use zip::ZipArchive;
use zip::result::ZipResult;

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::grade::lms;
use crate::problem::is_clutter;
use crate::text;
use crate::units::{Bytes, number};

const MOST_ENTRIES: usize = 1_000_000;
/// For a download that was zipped a second time.
const MOST_INNER_ARCHIVE: Bytes = Bytes::mib(1024);

#[derive(Debug, Clone)]
pub struct Entry {
    /// Its folders and its own name. None of them is empty, `.` or `..`.
    pub path: Vec<String>,
    pub kind: Kind,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Folder,
    File {
        size: u64,
        at: Address,
    },
    /// Why the submission that holds it is refused.
    Unsafe(String),
    /// Why it could not be listed.
    Unreadable(String),
}

#[derive(Debug, Clone)]
pub enum Address {
    Disk(PathBuf),
    Archive(usize),
}

impl Entry {
    pub fn is_archive(&self) -> bool {
        matches!(self.kind, Kind::File { .. }) && self.path.last().is_some_and(|name| is_zip(name))
    }
}

/// Holds the archive, if the download is one.
pub struct Store(Option<Mutex<ZipArchive<BufReader<File>>>>);

impl Store {
    pub fn open(path: &Path, skip: &[PathBuf]) -> Result<(Self, Vec<Entry>)> {
        let is_file = path.metadata().to_path("read", path)?.is_file();
        let (store, entries) = if is_file && is_zip(&path.to_string_lossy()) {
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
        Ok((store, entries))
    }

    fn of_archive(file: File) -> ZipResult<(Self, Vec<Entry>)> {
        let archive = ZipArchive::new(BufReader::new(file))?;
        let entries = list_archive(&archive)?;
        Ok((Self(Some(Mutex::new(archive))), entries))
    }

    /// Opens the only file among `entries`, if that is a zip.
    pub fn sole_archive(&self, entries: &[Entry]) -> Option<(Self, Vec<Entry>)> {
        let [entry @ Entry { kind: Kind::File { at, .. }, .. }] = entries else { return None };
        let mut copy = entry.is_archive().then(tempfile::tempfile)?.ok()?;
        self.read(at, |reader| io::copy(&mut reader.take(MOST_INNER_ARCHIVE.0), &mut copy)).ok()?;
        Self::of_archive(copy).ok()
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
    name.to_lowercase().ends_with(".zip")
}

/// What editors, tools and operating systems leave among a student's files.
fn is_ignored(name: &str) -> bool {
    // Whoever uploaded only a backup file has still handed something in.
    let is_upload = || !name.starts_with('.') && lms::is_handed_in(name);
    is_clutter(name) && !is_upload() || matches!(name, "venv" | "cmake-build-debug")
}

/// Whether `name`, in the folder that `has` describes, is a build tool's output.
fn is_build_output(name: &str, has: impl Fn(&str) -> bool) -> bool {
    name == "target" && (has("Cargo.toml") || has("pom.xml"))
}

fn list_folder(root: &Path, skip: &[PathBuf]) -> Result<Vec<Entry>> {
    let base = if root.is_dir() { root } else { root.parent().unwrap_or(root) };
    let parts = |path: &Path| -> Vec<String> {
        path.strip_prefix(base).unwrap_or(path).iter().map(|part| text::decode(part.as_bytes())).collect()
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
                    Kind::File { size: metadata.len(), at: Address::Disk(at) }
                } else {
                    let what = if metadata.is_symlink() { "a symbolic link" } else { "not a regular file" };
                    Kind::Unsafe(format!("`{}` is {what}", path.join("/")))
                };
                Entry { path, kind }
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

pub fn list_archive<R: Read + Seek>(archive: &ZipArchive<R>) -> ZipResult<Vec<Entry>> {
    let mut entries = Vec::new();
    for index in 0..archive.len().min(MOST_ENTRIES + 1) {
        let found = archive.by_index_data(index)?;
        // Many zip tools write UTF-8 without saying so; the format's own default is code page 437.
        let name = match str::from_utf8(found.name_raw()) {
            Ok(name) => name.replace('\\', "/"),
            Err(_) => found.name()?.replace('\\', "/"),
        };
        let mut path: Vec<String> =
            name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).map(String::from).collect();
        let clutter = (0..path.len()).find(|&depth| {
            let beside =
                |other: &str| path[..depth].iter().map(|part| format!("{part}/")).collect::<String>() + other;
            is_ignored(&path[depth])
                || is_build_output(&path[depth], |other| archive.index_for_name(&beside(other)).is_some())
        });
        let kind = if name.starts_with('/') || name.split('/').any(|part| part == "..") {
            Kind::Unsafe(format!("`{name}` climbs out of its folder"))
        } else if let Some(depth) = clutter {
            // Its folder still counts, or a student with only ignored files would vanish.
            path.truncate(depth);
            Kind::Folder
        } else if found.is_symlink() {
            Kind::Unsafe(format!("`{name}` is a symbolic link"))
        } else if name.ends_with('/') {
            Kind::Folder
        } else {
            Kind::File { size: found.size(), at: Address::Archive(index) }
        };
        entries.extend((!path.is_empty()).then_some(Entry { path, kind }));
    }
    Ok(entries)
}
