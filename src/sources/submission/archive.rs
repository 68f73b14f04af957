//! The entries of a zip or a tar file, as one flat list.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use flate2::read::MultiGzDecoder;
use tar::EntryType;
use zip::result::ZipResult;

use crate::content::Content;
use crate::files::{Zip, is_clutter, open_zip};
use crate::text;
use crate::units::Bytes;

pub const MOST_ENTRIES: usize = 1_000_000;
/// A tar file has no index, so what is ignored in it must be unpacked too.
const MOST_TAR_BYTES: Bytes = Bytes::mib(512);

#[derive(Debug, Clone)]
pub struct ListedFile {
    /// Its folders and its own name. None of them is empty, `.` or `..`.
    pub path: Vec<String>,
    pub kind: ListedKind,
}

#[derive(Debug, Clone)]
pub enum ListedKind {
    Folder,
    File {
        size: u64,
        at: Address,
        /// Its number, where an LMS numbers uploads in order of time.
        upload: Option<u64>,
    },
    /// Why the submission that holds it is refused.
    Unsafe(String),
    /// Why it could not be listed.
    Unreadable(String),
}

#[derive(Debug, Clone)]
pub enum Address {
    Disk(PathBuf),
    Zip(Zip, usize),
    /// Only whoever goes through the tar file in order can read it.
    Tar(usize),
}

impl Address {
    /// At most the first `most` bytes of the file.
    pub fn read(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(most, &mut bytes).map(|_| bytes)
    }

    pub fn copy(&self, most: u64, to: &mut impl Write) -> io::Result<u64> {
        match self {
            Self::Disk(path) => io::copy(&mut File::open(path)?.take(most), to),
            Self::Zip(zip, index) => io::copy(&mut zip.clone().by_index(*index)?.take(most), to),
            Self::Tar(_) => Err(io::ErrorKind::Unsupported.into()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArchiveFormat {
    Zip,
    /// Compressed with gzip, or not at all.
    Tar,
}

impl ArchiveFormat {
    pub fn of(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        // A browser numbers a second download as `a.tar (1).gz`.
        let is_tar = name.ends_with(".tar")
            || name.ends_with(".tgz")
            || name.ends_with(".gz") && name.contains(".tar");
        if name.ends_with(".zip") { Some(Self::Zip) } else { is_tar.then_some(Self::Tar) }
    }
}

/// What editors, tools and operating systems leave among a student's files.
pub fn is_ignored(name: &str) -> bool {
    is_clutter(name) || matches!(name, "venv" | "site-packages" | "cmake-build-debug")
}

/// Whether `name`, in the folder that `has` describes, is a build tool's output.
pub fn is_build_output(name: &str, has: impl Fn(&str) -> bool) -> bool {
    name == "target" && (has("Cargo.toml") || has("pom.xml"))
}

pub fn list_zip(content: Content, is_ignored: fn(&str) -> bool) -> ZipResult<Vec<ListedFile>> {
    let archive = open_zip(content)?;
    let mut members = Vec::new();
    for index in 0..archive.len().min(MOST_ENTRIES + 1) {
        let found = archive.by_index_data(index)?;
        let name = found.name()?.replace('\\', "/");
        let kind = if found.is_symlink() {
            ListedKind::Unsafe(format!("`{name}` is a symbolic link"))
        } else if name.ends_with('/') {
            ListedKind::Folder
        } else {
            ListedKind::File { size: found.size(), at: Address::Zip(archive.clone(), index), upload: None }
        };
        members.push((name, kind));
    }
    Ok(entries(&members, is_ignored))
}

/// A browser may take the compression off and leave the name, so only the bytes tell.
pub(super) fn open_tar(bytes: &[u8]) -> tar::Archive<Box<dyn Read + '_>> {
    let plain: Box<dyn Read> =
        if bytes.starts_with(b"\x1f\x8b") { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    tar::Archive::new(Box::new(plain.take(2 * MOST_TAR_BYTES.0)))
}

pub(super) fn list_tar(bytes: &[u8]) -> io::Result<Vec<ListedFile>> {
    let mut members = Vec::new();
    for (index, found) in open_tar(bytes).entries()?.enumerate() {
        let found = found?;
        if found.raw_file_position().saturating_add(found.size()) > MOST_TAR_BYTES.0 {
            let kind = ListedKind::Unsafe(format!("it expands to more than {}", MOST_TAR_BYTES.exact()));
            return Ok(vec![ListedFile { path: Vec::new(), kind }]);
        }
        let name = text::decode(&found.path_bytes()).replace('\\', "/");
        let kind = match found.header().entry_type() {
            EntryType::XGlobalHeader => continue,
            EntryType::Directory => ListedKind::Folder,
            _ if name.ends_with('/') => ListedKind::Folder,
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                ListedKind::File { size: found.size(), at: Address::Tar(index), upload: None }
            }
            EntryType::Symlink => ListedKind::Unsafe(format!("`{name}` is a symbolic link")),
            _ => ListedKind::Unsafe(format!("`{name}` is not a regular file")),
        };
        members.push((name, kind));
    }
    Ok(entries(&members, is_ignored))
}

/// `members` have the names that their archive gives them.
fn entries(members: &[(String, ListedKind)], is_ignored: fn(&str) -> bool) -> Vec<ListedFile> {
    let names: HashSet<&str> = members.iter().map(|(name, _)| name.trim_start_matches("./")).collect();
    let entry = |(name, kind): &(String, ListedKind)| {
        let mut path: Vec<String> =
            name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).map(String::from).collect();
        let clutter = (0..path.len()).find(|&depth| {
            let beside =
                |other: &str| path[..depth].iter().map(|part| format!("{part}/")).collect::<String>() + other;
            is_ignored(&path[depth]) || is_build_output(&path[depth], |other| names.contains(&*beside(other)))
        });
        let kind = if name.starts_with('/') || name.split('/').any(|part| part == "..") {
            ListedKind::Unsafe(format!("`{name}` climbs out of its folder"))
        } else if let Some(depth) = clutter {
            // Its folder still counts, or a student with only ignored files would vanish.
            path.truncate(depth);
            ListedKind::Folder
        } else {
            kind.clone()
        };
        (!path.is_empty()).then_some(ListedFile { path, kind })
    };
    members.iter().filter_map(entry).collect()
}
