//! A terminal that we type on, and that tells when a program waits for what comes next. Only Linux's does.

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex};

use crate::sys::unix::process::Pid;
use crate::sys::unix::{channel, checked, terminal};

pub struct Keyboard {
    ours: OwnedFd,
    /// The program's end, opened again so that it never blocks.
    probe: OwnedFd,
    /// The byte that does what Ctrl-D does.
    send: u8,
}

impl Keyboard {
    /// The most that can be typed at once. A terminal drops the rest of a line of over 4,095 bytes.
    pub const MOST: usize = 4000;

    /// The keyboard, and the program's stdin. Every byte of `input` will reach the program as it is.
    pub fn open(input: &[u8]) -> io::Result<(Self, OwnedFd)> {
        let unused = (1..=u8::MAX).find(|byte| *byte != b'\n' && memchr::memchr(*byte, input).is_none());
        let send = unused.ok_or(io::ErrorKind::InvalidData)?;
        let (ours, theirs) = terminal::open()?;
        let mut settings = termios::tcgetattr(&theirs)?;
        // Only a terminal that gathers lines can end the input.
        settings.local_modes |= LocalModes::ICANON;
        for key in [SpecialCodeIndex::VERASE, SpecialCodeIndex::VKILL, SpecialCodeIndex::VEOL] {
            settings.special_codes[key] = libc::_POSIX_VDISABLE;
        }
        settings.special_codes[SpecialCodeIndex::VEOF] = send;
        termios::tcsetattr(&theirs, OptionalActions::Now, &settings)?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        // SAFETY: the call takes an open descriptor, and returns a new one that nothing else owns.
        let probe = unsafe {
            OwnedFd::from_raw_fd(
                checked(libc::ioctl(ours.as_raw_fd(), libc::TIOCGPTPEER, flags.bits()))? as i32
            )
        };
        Ok((Self { ours, probe, send }, theirs))
    }

    /// The device, if it has a name here.
    pub fn path(&self) -> Option<PathBuf> {
        fs::read_link(format!("/proc/self/fd/{}", self.probe.as_raw_fd())).ok()
    }

    /// Has the program's next read give `text`, which need not be a whole line. An empty one is the end of the input.
    pub fn enter(&self, text: &[u8]) -> io::Result<()> {
        let keys =
            [text, if text.ends_with(b"\n") { &[] } else { std::slice::from_ref(&self.send) }].concat();
        let written = rustix::io::retry_on_intr(|| rustix::io::write(&self.ours, &keys))?;
        if written == keys.len() { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
    }

    /// Whether all that was typed has been read. The kernel delivers what is on its way before it answers a poll.
    pub fn is_drained(&self) -> io::Result<bool> {
        let mut ready = [channel::readable(&self.probe)];
        channel::wait(&mut ready, Some(Duration::ZERO))?;
        Ok(!channel::is_ready(&ready[0]))
    }

    /// Whether a thread is inside a read of it. Reads of a terminal take turns, so one of no bytes is then refused.
    pub fn is_being_read(&self) -> bool {
        rustix::io::read(&self.probe, &mut [0u8; 0]) == Err(Errno::AGAIN)
    }

    /// Whether the process has an event loop that listens to it.
    pub fn is_polled_by(&self, pid: Pid) -> bool {
        let Ok(terminal) = rustix::fs::fstat(&self.probe) else { return false };
        let entry = format!(" ino:{:x} sdev:{:x}\n", terminal.st_ino, rustix::fs::minor(terminal.st_dev));
        let descriptors = fs::read_dir(format!("/proc/{pid}/fdinfo")).into_iter().flatten().flatten();
        descriptors.filter_map(|it| fs::read_to_string(it.path()).ok()).any(|info| info.contains(&entry))
    }
}
