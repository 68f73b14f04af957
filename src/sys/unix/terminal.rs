//! Pseudo-terminals.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use rustix::termios::{self, OptionalActions};

use super::checked;

/// Our end and the program's end of a terminal that passes every byte on unchanged.
pub fn open() -> io::Result<(OwnedFd, OwnedFd)> {
    let (ours, theirs) = ends()?;
    let mut settings = termios::tcgetattr(&theirs)?;
    settings.make_raw();
    termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
    Ok((ours, theirs))
}

#[cfg(target_os = "linux")]
fn ends() -> io::Result<(OwnedFd, OwnedFd)> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{Mode, OFlags};

    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let ours = rustix::fs::open(c"/dev/ptmx", flags, Mode::empty())?;
    // SAFETY: both calls take an open descriptor, and the second returns a new one that nothing else owns.
    let theirs = unsafe {
        checked(libc::unlockpt(ours.as_raw_fd()))?;
        let peer = checked(libc::ioctl(ours.as_raw_fd(), libc::TIOCGPTPEER, flags.bits()))?;
        OwnedFd::from_raw_fd(peer as i32)
    };
    Ok((ours, theirs))
}

#[cfg(not(target_os = "linux"))]
fn ends() -> io::Result<(OwnedFd, OwnedFd)> {
    use std::ptr::null_mut;

    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: the call needs no name, settings or size, and gives two new descriptors that nothing else owns.
    let ends = unsafe {
        checked(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()))?;
        [ours, theirs].map(|fd| OwnedFd::from_raw_fd(fd))
    };
    ends.iter().try_for_each(|fd| rustix::io::fcntl_setfd(fd, rustix::io::FdFlags::CLOEXEC))?;
    Ok(ends.into())
}
