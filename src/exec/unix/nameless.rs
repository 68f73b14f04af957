//! Files with no name: a program's stdin, and the log of what it was refused.

use std::fs::File;
use std::io;

use super::back_end::BackEnd;
use crate::content::Content;

/// A program's stdin, in which it can seek, and by which it cannot change `content`.
pub fn input(back_end: BackEnd, content: &Content) -> io::Result<File> {
    match back_end {
        #[cfg(target_os = "linux")]
        BackEnd::Linux => sealed(content),
        _ => {
            let mut copy = tempfile::Builder::new().prefix("blockhouse-").tempfile()?;
            io::copy(&mut io::BufReader::with_capacity(1 << 16, content.reader()), copy.as_file_mut())?;
            File::open(copy.path())
        }
    }
}

/// A copy of `content` in memory that nobody can change, even by opening it anew.
#[cfg(target_os = "linux")]
fn sealed(content: &Content) -> io::Result<File> {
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

pub fn empty() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    return Ok(rustix::fs::memfd_create(c"blockhouse", rustix::fs::MemfdFlags::CLOEXEC)?.into());
    #[cfg(not(target_os = "linux"))]
    tempfile::tempfile()
}

/// A nameless file that is only ever written at its end.
pub fn log() -> io::Result<File> {
    let file = empty()?;
    rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
    Ok(file)
}
