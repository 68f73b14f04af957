//! Messages with descriptors over a stream socket, for systems whose local sockets keep no boundaries.
//!
//! A message is its length, which carries the descriptors, and then its bytes.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;

use super::channel;

pub fn pair() -> io::Result<(OwnedFd, OwnedFd)> {
    UnixStream::pair().map(|(one, other)| (one.into(), other.into()))
}

pub fn send(socket: impl AsFd, mut message: &[u8], fds: &[BorrowedFd]) -> io::Result<()> {
    channel::send(&socket, &(message.len() as u32).to_le_bytes(), fds)?;
    while !message.is_empty() {
        message = &message[retry_on_intr(|| rustix::io::write(&socket, message))?..];
    }
    Ok(())
}

/// The message is empty once the other side is gone.
pub fn receive(socket: impl AsFd, buffer: &mut [u8]) -> io::Result<(&[u8], Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let Some(fds) = fill(&socket, &mut length)? else { return Ok((&[], Vec::new())) };
    let message = buffer.get_mut(..u32::from_le_bytes(length) as usize).ok_or(io::ErrorKind::InvalidData)?;
    let is_whole = fill(&socket, message)?.is_some();
    Ok((if is_whole { message } else { &[] }, fds))
}

/// The descriptors that came with the bytes, or `None` if the stream ended first.
fn fill(socket: impl AsFd, mut buffer: &mut [u8]) -> io::Result<Option<Vec<OwnedFd>>> {
    let mut all = Vec::new();
    while !buffer.is_empty() {
        let (bytes, fds) = channel::receive(&socket, buffer)?;
        let count = bytes.len();
        if count == 0 {
            return Ok(None);
        }
        all.extend(fds);
        buffer = &mut buffer[count..];
    }
    Ok(Some(all))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_keep_their_bounds_and_their_descriptors() {
        let (ours, theirs) = pair().unwrap();
        // More than a socket holds, so it comes in pieces.
        let long = vec![7; 1 << 20];
        std::thread::scope(|scope| {
            scope.spawn(|| {
                send(&theirs, b"first", &[]).unwrap();
                send(&theirs, &long, &[rustix::stdio::stderr()]).unwrap();
                drop(theirs);
            });
            let mut buffer = vec![0; 2 << 20];
            for (message, descriptors) in [(&b"first"[..], 0), (&long, 1), (b"", 0)] {
                let (bytes, fds) = receive(&ours, &mut buffer).unwrap();
                assert!(bytes == message && fds.len() == descriptors);
            }
        });
    }
}
