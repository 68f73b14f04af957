//! The one way in which a zip is opened, be it of cases, a package, a class's download or a submission.

use std::io::{self, Read, Seek, SeekFrom};

use zip::ZipArchive;
use zip::result::ZipResult;

use crate::content::Content;

/// Cheap to clone, and each clone reads by itself, so any number of threads can unpack from it at once.
pub type Zip = ZipArchive<ZipCursor>;

pub fn open_zip(content: Content) -> ZipResult<Zip> {
    ZipArchive::new(ZipCursor { content, offset: 0 })
}

#[derive(Debug, Clone)]
pub struct ZipCursor {
    content: Content,
    offset: u64,
}

impl Read for ZipCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.content.reader_at(self.offset).read(buffer)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for ZipCursor {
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
