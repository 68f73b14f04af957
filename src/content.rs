//! The bytes of an input, an answer or an output: in memory while small, in a file when large.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Context, Result};
use crate::sys::files;

/// Anything larger than this is kept in a file.
pub const IN_MEMORY: usize = 1 << 20;

/// Immutable, cheap to clone, and readable by any number of threads at once.
#[derive(Debug, Clone)]
pub enum Content {
    Memory(Arc<Vec<u8>>),
    File { file: Arc<File>, len: u64 },
}

impl Content {
    /// The file's bytes as they are.
    pub fn open(path: &Path) -> Result<Self> {
        // Opening a FIFO would block, and a device may never end.
        let metadata = path.metadata().to_path("read", path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file")).to_path("read", path);
        }
        let whole =
            Self::File { file: Arc::new(File::open(path).to_path("read", path)?), len: metadata.len() };
        if whole.len() > IN_MEMORY as u64 {
            return Ok(whole);
        }
        whole.head(IN_MEMORY).map(Self::from).to_path("read", path)
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { len, .. } => *len,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Reads from the start, independently of other readers.
    pub fn reader(&self) -> ContentReader<'_> {
        self.reader_at(0)
    }

    pub fn reader_at(&self, offset: u64) -> ContentReader<'_> {
        ContentReader { content: self, offset }
    }

    /// Whether the two hold the same bytes.
    pub fn equals(&self, other: &Self) -> io::Result<bool> {
        Ok(match (self, other) {
            (Self::Memory(one), Self::Memory(other)) => Arc::ptr_eq(one, other) || one == other,
            (Self::File { file: one, .. }, Self::File { file: other, .. }) if Arc::ptr_eq(one, other) => true,
            _ => self.len() == other.len() && self.hash()? == other.hash()?,
        })
    }

    pub fn hash(&self) -> io::Result<blake3::Hash> {
        match self {
            Self::Memory(bytes) => Ok(blake3::hash(bytes)),
            Self::File { .. } => Ok(blake3::Hasher::new().update_reader(self.reader())?.finalize()),
        }
    }

    /// At most the first `most` bytes.
    pub fn head(&self, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.len().min(most as u64) as usize];
        self.reader().read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl Default for Content {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(Arc::new(bytes))
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        text.as_bytes().to_vec().into()
    }
}

pub struct ContentReader<'a> {
    content: &'a Content,
    offset: u64,
}

impl Read for ContentReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.content.len().saturating_sub(self.offset).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let count = match self.content {
            Content::Memory(bytes) => (&bytes[self.offset as usize..]).read(buffer)?,
            Content::File { file, .. } => match files::read_at(file, &mut buffer[..wanted], self.offset)? {
                0 => return Err(io::Error::other("the file shrank while it was in use")),
                count => count,
            },
        };
        self.offset += count as u64;
        Ok(count)
    }
}

/// Collects a `Content`, moving to a nameless temporary file once it is large.
#[derive(Debug, Default)]
pub struct Spool {
    pending: Vec<u8>,
    file: Option<File>,
    len: u64,
}

impl Spool {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn finish(mut self) -> io::Result<Content> {
        self.flush()?;
        Ok(match self.file {
            Some(file) => Content::File { file: Arc::new(file), len: self.len },
            None => self.pending.into(),
        })
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pending.len() + bytes.len() <= IN_MEMORY {
            self.pending.extend_from_slice(bytes);
        } else {
            if self.file.is_none() {
                self.file = Some(tempfile::tempfile()?);
            }
            self.flush()?;
            self.file.iter_mut().try_for_each(|file| file.write_all(bytes))?;
        }
        self.len += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(file) = &mut self.file {
            file.write_all(&self.pending)?;
            self.pending.clear();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spool_keeps_every_byte_in_order_across_its_move_to_disk() {
        let bytes: Vec<u8> = (0..3 * IN_MEMORY).map(|index| (index % 251) as u8).collect();
        let mut spool = Spool::default();
        bytes.chunks(70_001).for_each(|chunk| spool.write_all(chunk).unwrap());
        let content = spool.finish().unwrap();
        assert!(matches!(content, Content::File { .. }));
        assert!(content.head(usize::MAX).unwrap() == bytes);
    }
}
