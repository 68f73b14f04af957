//! Files with no name: a program's stdin, and the log of what it was refused.

use std::fs::File;
use std::io;

use crate::content::Content;

/// A copy of `content` in memory that nobody can change, even by opening it anew.
#[cfg(target_os = "linux")]
pub fn sealed(content: &Content) -> io::Result<File> {
    use std::io::{Seek, Write};

    use rustix::fs::{MemfdFlags, SealFlags};

    let mut copy =
        File::from(rustix::fs::memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    match content {
        Content::Memory(bytes) => copy.write_all(bytes)?,
        Content::File { file, len } => {
            let mut offset = 0;
            while offset < *len {
                let left = (*len - offset) as usize;
                if !matches!(rustix::fs::sendfile(&copy, file, Some(&mut offset), left), Ok(1..)) {
                    io::copy(&mut content.reader_at(offset), &mut copy)?;
                    break;
                }
            }
        }
    }
    copy.rewind()?;
    rustix::fs::fcntl_add_seals(
        &copy,
        SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE,
    )?;
    Ok(copy)
}

#[cfg(not(target_os = "linux"))]
pub use read_only as sealed;

/// A nameless file that is only ever written at its end.
pub fn log() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    let file = File::from(rustix::fs::memfd_create(c"log", rustix::fs::MemfdFlags::CLOEXEC)?);
    #[cfg(not(target_os = "linux"))]
    let file = tempfile::tempfile()?;
    rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
    Ok(file)
}

/// A copy of `content` in a file that has no name, and is open only for reading.
pub fn read_only(content: &Content) -> io::Result<File> {
    let mut copy = tempfile::Builder::new().prefix("blockhouse-").tempfile()?;
    io::copy(&mut io::BufReader::with_capacity(1 << 16, content.reader_at(0)), copy.as_file_mut())?;
    File::open(copy.path())
}
