//! Messages with descriptors between Blockhouse and its launchers.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{self, RecvAncillaryMessage, RecvFlags, SendAncillaryMessage, SendFlags};

const CONTROL: usize = rustix::cmsg_space!(ScmRights(4));

/// macOS has neither flag. There SIGPIPE is ignored all the same, and only a launcher, which has one thread, is
/// sent descriptors.
#[cfg(target_os = "linux")]
const FLAGS: (SendFlags, RecvFlags) = (SendFlags::NOSIGNAL, RecvFlags::CMSG_CLOEXEC);
#[cfg(not(target_os = "linux"))]
const FLAGS: (SendFlags, RecvFlags) = (SendFlags::empty(), RecvFlags::empty());

/// Sockets that keep messages apart. Where there are none, use `stream`.
#[cfg(not(target_os = "linux"))]
pub fn pair() -> io::Result<(OwnedFd, OwnedFd)> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(target_os = "linux")]
pub fn pair() -> io::Result<(OwnedFd, OwnedFd)> {
    Ok(net::socketpair(
        net::AddressFamily::UNIX,
        net::SocketType::SEQPACKET,
        net::SocketFlags::CLOEXEC,
        None,
    )?)
}

/// The end to read and the end to write.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))
}

/// Sends one message with up to four descriptors.
pub fn send(socket: impl AsFd, message: &[u8], fds: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); CONTROL];
    let mut control = net::SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    retry_on_intr(|| net::sendmsg(&socket, &[IoSlice::new(message)], &mut control, FLAGS.0))?;
    Ok(())
}

/// Receives one message and its descriptors. The message is empty once the other side is gone.
pub fn receive(socket: impl AsFd, buffer: &mut [u8]) -> io::Result<(&[u8], Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); CONTROL];
    let mut control = net::RecvAncillaryBuffer::new(&mut space);
    let flags = FLAGS.1;
    let length =
        match retry_on_intr(|| net::recvmsg(&socket, &mut [IoSliceMut::new(buffer)], &mut control, flags)) {
            Ok(received) => received.bytes,
            Err(Errno::CONNRESET) => 0,
            Err(error) => return Err(error.into()),
        };
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    if FLAGS.1.is_empty() {
        fds.iter().try_for_each(|fd| rustix::io::fcntl_setfd(fd, rustix::io::FdFlags::CLOEXEC))?;
    }
    Ok((&buffer[..length], fds))
}

/// Sleeps until a descriptor is ready, the time is up or a signal arrives.
pub fn wait(fds: &mut [PollFd], most: Option<std::time::Duration>) -> io::Result<()> {
    let most = most.and_then(|most| Timespec::try_from(most).ok());
    match rustix::event::poll(fds, most.as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

pub fn readable(fd: &impl AsFd) -> PollFd<'_> {
    PollFd::new(fd, PollFlags::IN)
}

pub fn is_ready(fd: &PollFd) -> bool {
    !fd.revents().is_empty()
}

/// Waits at most for `patience`.
pub fn becomes_readable(fd: impl AsFd, patience: std::time::Duration) -> io::Result<bool> {
    let mut ready = [readable(&fd)];
    wait(&mut ready, Some(patience)).map(|()| is_ready(&ready[0]))
}
