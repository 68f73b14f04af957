//! A zip of cases, read in place: an entry is unpacked only when its case runs.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use zip::ZipArchive;

use super::files::{MOST_FILES, is_clutter};
use crate::content::{Content, Spool};
use crate::diagnostic::{Diagnostic, Result};
use crate::units::{self, Bytes};

/// The most that one entry may unpack to.
const LARGEST: Bytes = Bytes::mib(4096);

/// Cheap to clone; any number of threads can unpack from it at once.
#[derive(Debug, Clone)]
pub struct Archive(ZipArchive<Cursor>);

impl Archive {
    /// `name` is its path as shown.
    pub fn open(path: &Path, name: &str) -> Result<Self> {
        let zip = ZipArchive::new(Cursor { content: Content::open(path)?, offset: 0 }).map_err(|error| {
            Diagnostic::new(format!("cannot read {name} as a zip: {error}"))
                .help("name a folder or a whole .zip file; unpack any other kind of archive first")
        })?;
        if zip.len() > MOST_FILES {
            let most = units::count(MOST_FILES, "file");
            return Err(Diagnostic::new(format!("{name} holds more than {most}")).help("split it"));
        }
        if zip.has_duplicate_names() {
            return Err(Diagnostic::new(format!("{name} holds two files of the same name"))
                .help("unpack it, keep the right one, and name the folder instead"));
        }
        Ok(Self(zip))
    }

    /// The index and the path of each file that is not clutter.
    pub fn files(&self) -> Vec<(usize, String)> {
        let path = |name: &[u8]| String::from_utf8_lossy(name).replace('\\', "/");
        (self.0.file_names_raw().map(path).enumerate())
            .map(|(index, path)| (index, path.trim_start_matches("./").to_owned()))
            .filter(|(_, path)| !path.is_empty() && !path.ends_with('/') && !path.split('/').any(is_clutter))
            .collect()
    }

    pub fn read(&self, index: usize) -> io::Result<Content> {
        let mut zip = self.0.clone();
        let entry = zip.by_index(index)?;
        if entry.is_symlink() {
            return Err(io::Error::other("it is a link; unpack the zip and name the folder instead"));
        }
        let size = entry.size();
        if size > LARGEST.0 {
            return Err(io::Error::other(format!("it is larger than {}", LARGEST.exact())));
        }
        let mut spool = Spool::default();
        if io::copy(&mut entry.take(size + 1), &mut spool)? != size {
            return Err(io::Error::other("its size is not what the zip says"));
        }
        spool.finish()
    }
}

#[derive(Debug, Clone)]
struct Cursor {
    content: Content,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.reader_at(self.offset).read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(step) => self.content.len().checked_add_signed(step),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
