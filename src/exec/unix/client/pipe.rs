//! Reading a program's output and writing its input, without ever blocking on either.

use std::collections::VecDeque;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;

use crate::exec::command::Command;
pub use crate::sys::unix::channel::{is_ready, wait};
use crate::sys::unix::{channel, terminal};

pub type Handle = OwnedFd;
pub type Awaited<'a> = PollFd<'a>;

/// Our end of a pipe from a program, until the program closes its own.
pub struct Pipe {
    reader: Option<OwnedFd>,
    widened: bool,
    is_terminal: bool,
}

impl Pipe {
    /// Less than this in one go is cheaper to read in batches.
    pub const SMALL_READ: usize = 16 * 1024;
    const CHUNK: usize = 128 * 1024;
    const WIDE: usize = 1 << 20;

    /// The pipe, and the end for the program.
    pub fn new(_: &Command) -> io::Result<(Self, OwnedFd)> {
        Self::of(channel::pipe()?, false)
    }

    /// As `new`, but the program sees a terminal, and so writes each line as it ends.
    pub fn terminal() -> io::Result<(Self, OwnedFd)> {
        Self::of(terminal::open()?, true)
    }

    fn of((reader, writer): (OwnedFd, OwnedFd), is_terminal: bool) -> io::Result<(Self, OwnedFd)> {
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((Self { reader: Some(reader), widened: false, is_terminal }, writer))
    }

    pub fn readable(&self) -> Option<PollFd<'_>> {
        self.reader.as_ref().map(channel::readable)
    }

    pub fn is_closed(&self) -> bool {
        self.reader.is_none()
    }

    /// Passes on what is waiting and counts it. Unless `all` is set it stops after a pipeful, so
    /// that a flood cannot keep the watchdog from running.
    pub fn drain(&mut self, all: bool, mut keep: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<usize> {
        let mut buffer = [const { MaybeUninit::uninit() }; Self::CHUNK];
        let mut moved = 0;
        while let Some(reader) = self.reader.as_ref().filter(|_| all || moved < Self::WIDE) {
            match rustix::io::read(reader, &mut buffer) {
                Ok(([], _)) => self.reader = None,
                Ok((bytes, _)) => {
                    keep(bytes)?;
                    moved += bytes.len();
                    if moved >= Self::SMALL_READ && !std::mem::replace(&mut self.widened, true) {
                        #[cfg(target_os = "linux")]
                        let _ = rustix::pipe::fcntl_setpipe_size(reader, Self::WIDE);
                    }
                    // A short read has emptied the pipe.
                    if bytes.len() < Self::CHUNK && !(all && self.is_terminal) {
                        break;
                    }
                }
                Err(Errno::IO) if self.is_terminal => self.reader = None,
                Err(Errno::INTR) => {}
                Err(Errno::AGAIN) => break,
                Err(error) => return Err(error.into()),
            }
        }
        Ok(moved)
    }
}

/// Our end of a pipe to a program.
pub struct InputPipe {
    writer: Option<OwnedFd>,
    /// What has not gone in yet.
    pub pending: VecDeque<u8>,
}

impl InputPipe {
    /// The pipe, and the end for the program.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = channel::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        Ok((Self { writer: Some(writer), pending: VecDeque::new() }, reader))
    }

    pub fn is_open(&self) -> bool {
        self.writer.is_some()
    }

    pub fn close(&mut self) {
        self.writer = None;
    }

    /// What to wait for, if something is pending.
    pub fn writable(&self) -> Option<PollFd<'_>> {
        self.writer.as_ref().filter(|_| !self.pending.is_empty()).map(|it| PollFd::new(it, PollFlags::OUT))
    }

    /// Writes as much as fits. It closes if the program has closed its end.
    pub fn flush(&mut self) {
        let Some(writer) = self.writer.as_ref().filter(|_| !self.pending.is_empty()) else { return };
        match rustix::io::write(writer, self.pending.as_slices().0) {
            Ok(written) => drop(self.pending.drain(..written)),
            Err(Errno::AGAIN | Errno::INTR) => {}
            Err(_) => self.close(),
        }
    }
}

/// Ready when our own stdin has something to read.
pub fn own_stdin() -> Option<Awaited<'static>> {
    Some(PollFd::from_borrowed_fd(rustix::stdio::stdin(), PollFlags::IN))
}
