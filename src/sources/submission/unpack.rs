//! One submission's files, with the archives among them opened, within limits on size and nesting.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::archive::{self, Address, ArchiveFormat, ListedFile, ListedKind};
use super::files::Files;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::files::file_name;
use crate::language::Languages;
use crate::sys::{Slashed, portable_name};
use crate::units::{Bytes, number};
use crate::writing::check_names;

const MOST_BYTES: Bytes = Bytes::mib(100);
const MOST_FILES: usize = 5000;
const MOST_NESTED_ARCHIVES: usize = 4;
const MOST_FOLDER_DEPTH: usize = 32;
const MOST_NAME_BYTES: usize = 255;
const MOST_PATH_BYTES: usize = 2000;

enum UnpackError {
    Refused(String),
    Unreadable(io::Error),
}

impl From<io::Error> for UnpackError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

/// Whether the file at `path` holds a program and is none itself: an archive, a notebook or `a.py.txt`.
pub fn is_packed(path: &Path, languages: &Languages) -> bool {
    Files::may_hold_source(path, languages) || ArchiveFormat::of(&file_name(path)).is_some()
}

/// What the packed file at `path` holds.
pub fn open(path: &Path, languages: &Languages) -> Result<Files> {
    let kind = ListedKind::File { size: 0, at: Address::Disk(path.into()), upload: None };
    let entry = ListedFile { path: vec![file_name(path).into()], kind };
    File::open(path).to_path("read", path)?;
    let refuse = |why| Diagnostic::new(format!("{} is not unpacked: {why}", file_name(path)));
    let mut files = unpack(&[entry])?.map_err(refuse)?;
    files.convert(languages);
    files.fit_names(None, languages);
    check_names(files.contents.iter().map(|(path, bytes)| (path.slashed(), bytes)))
        .map_err(|error| error.prefixed(&format!("in {}, ", file_name(path))))?;
    Ok(files)
}

/// The files of `entries`, or the reason to refuse them. An `Err` is a fault of the download or the machine.
pub fn unpack(entries: &[ListedFile]) -> Result<Result<Files, String>> {
    let mut unpacking = Unpacking::default();
    match unpacking.add(entries, Path::new(""), 0, &mut Address::read) {
        Ok(()) => {}
        Err(UnpackError::Refused(reason)) => return Ok(Err(reason)),
        Err(UnpackError::Unreadable(error)) => return Err(Diagnostic::io("read the submission", error)),
    }
    let mut files = unpacking.files;
    let is_file = |path: &&Path| files.contents.contains_key(*path);
    if let Some(clash) = files.paths().find_map(|path| path.ancestors().skip(1).find(is_file)) {
        return Ok(Err(format!("`{}` is both a file and a folder", clash.slashed())));
    }
    files.unwrap_folders();
    Ok(Ok(files))
}

/// Gives at most so many bytes of the file at an address.
type ReadAddress<'a> = dyn FnMut(&Address, u64) -> io::Result<Vec<u8>> + 'a;

#[derive(Default)]
struct Unpacking {
    files: Files,
    bytes: u64,
    count: usize,
}

impl Unpacking {
    /// Puts `entries`, which lie `nesting` archives deep, under `folder`.
    fn add(
        &mut self,
        entries: &[ListedFile],
        folder: &Path,
        nesting: usize,
        read: &mut ReadAddress,
    ) -> Result<(), UnpackError> {
        for entry in entries {
            let (size, at, upload) = match &entry.kind {
                ListedKind::Folder => continue,
                ListedKind::Unsafe(reason) => return Err(UnpackError::Refused(reason.clone())),
                ListedKind::Unreadable(cause) => return Err(io::Error::other(cause.clone()).into()),
                ListedKind::File { size, at, upload } => (*size, at, *upload),
            };
            let path =
                folder.join(PathBuf::from_iter(entry.path.iter().map(|part| self.without_drive(part))));
            check_path(&path)?;
            self.count += 1;
            self.check_room(size)?;
            // A zip may lie about a size, so what really comes out is counted.
            let bytes = read(at, MOST_BYTES.0 - self.bytes + 1)?;
            self.check_room(bytes.len() as u64)?;
            self.bytes += bytes.len() as u64;
            self.files.uploads.extend(upload.map(|number| (path.clone(), number)));
            if !self.add_archive(&path, &bytes, nesting + 1)?
                && self.files.contents.insert(path.clone(), bytes.clone()).is_some_and(|other| other != bytes)
            {
                return Err(UnpackError::Refused(format!(
                    "it has two different files named `{}`",
                    path.slashed()
                )));
            }
        }
        Ok(())
    }

    /// On Windows a `part` such as `C:` or `a:b.c` would take any path that it is joined to to another drive.
    fn without_drive(&mut self, part: &str) -> String {
        if !matches!(Path::new(part).components().next(), Some(Component::Prefix(_))) {
            return part.into();
        }
        let name = portable_name(part);
        let note = format!("`{part}` would be on another drive, so it was read as `{name}`");
        if !self.files.notes.contains(&note) {
            self.files.notes.push(note);
        }
        name
    }

    /// False if the file at `path` is no archive or, with a note, a damaged one.
    fn add_archive(&mut self, path: &Path, bytes: &[u8], nesting: usize) -> Result<bool, UnpackError> {
        let Some(format) = ArchiveFormat::of(&file_name(path)) else { return Ok(false) };
        if nesting > MOST_NESTED_ARCHIVES {
            return Err(UnpackError::Refused(format!(
                "its archives are nested more than {MOST_NESTED_ARCHIVES} deep"
            )));
        }
        let added = match format {
            ArchiveFormat::Zip => self.add_zip(path, bytes, nesting),
            ArchiveFormat::Tar => self.add_tar(path, bytes, nesting),
        };
        match added {
            Err(UnpackError::Unreadable(error)) => {
                self.files.contents.retain(|inner, _| !inner.starts_with(path));
                self.files.notes.push(format!("`{}` cannot be unpacked: {error}", path.slashed()));
                Ok(false)
            }
            result => result.map(|()| true),
        }
    }

    fn add_zip(&mut self, path: &Path, bytes: &[u8], nesting: usize) -> Result<(), UnpackError> {
        let entries =
            archive::list_zip(bytes.to_vec().into(), archive::is_ignored).map_err(io::Error::from)?;
        self.add(&entries, path, nesting, &mut Address::read)
    }

    fn add_tar(&mut self, path: &Path, bytes: &[u8], nesting: usize) -> Result<(), UnpackError> {
        let (entries, mut tar) = (archive::list_tar(bytes)?, archive::open_tar(bytes));
        // Entries are asked for in their order.
        let mut members = tar.entries()?.enumerate();
        self.add(&entries, path, nesting, &mut |at, most| {
            let found = members.find(|(index, _)| matches!(at, Address::Tar(wanted) if wanted == index));
            let mut bytes = Vec::new();
            found.ok_or(io::ErrorKind::NotFound)?.1?.take(most).read_to_end(&mut bytes).map(|_| bytes)
        })
    }

    fn check_room(&self, more: u64) -> Result<(), UnpackError> {
        if self.count > MOST_FILES {
            Err(UnpackError::Refused(format!("it holds more than {} files", number(MOST_FILES))))
        } else if more > MOST_BYTES.0 - self.bytes {
            Err(UnpackError::Refused(format!("it expands to more than {}", MOST_BYTES.exact())))
        } else {
            Ok(())
        }
    }
}

fn check_path(path: &Path) -> Result<(), UnpackError> {
    let is_odd =
        |name: &std::ffi::OsStr| name.len() > MOST_NAME_BYTES || name.as_encoded_bytes().contains(&0);
    if path.iter().count() > MOST_FOLDER_DEPTH {
        Err(UnpackError::Refused(format!("its folders are nested more than {MOST_FOLDER_DEPTH} deep")))
    } else if path.iter().any(is_odd) || path.as_os_str().len() > MOST_PATH_BYTES {
        Err(UnpackError::Refused("a file's name is too long, or holds a NUL".into()))
    } else {
        Ok(())
    }
}
