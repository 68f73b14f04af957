//! Reading a program's output and writing its input, without ever blocking on either.

use std::collections::VecDeque;
use std::io;
use std::os::windows::io::{BorrowedHandle, OwnedHandle};
use std::time::Duration;

use crate::exec::command::Command;
use crate::sys::windows::pipe::PipeEnd;
use crate::sys::windows::waiting;

pub type Handle = OwnedHandle;
pub type Awaited<'a> = BorrowedHandle<'a>;

pub fn wait(awaited: &mut [Awaited], most: Option<Duration>) -> io::Result<()> {
    waiting::wait_for_any(awaited, most)
}

pub fn is_ready(awaited: &Awaited) -> bool {
    waiting::becomes_ready(*awaited, Duration::ZERO)
}

/// It cannot be waited on, and is looked at with each tick.
pub fn own_stdin() -> Option<Awaited<'static>> {
    None
}

/// Undoes the text mode of the C library, and of the runtimes that follow it, so that an output is as it would be on
/// any other system.
#[derive(Default)]
struct LineEnds {
    /// The last piece ended in a CR, which has not been passed on.
    holds_return: bool,
}

impl LineEnds {
    fn translate(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut text = Vec::with_capacity(piece.len() + 1);
        for byte in piece.iter().copied() {
            if std::mem::replace(&mut self.holds_return, byte == b'\r') && byte != b'\n' {
                text.push(b'\r');
            }
            text.extend((byte != b'\r').then_some(byte));
        }
        text
    }
}

/// Our end of a pipe from a program, until the program closes its own.
pub struct Pipe {
    reader: Option<PipeEnd>,
    line_ends: Option<LineEnds>,
}

impl Pipe {
    /// Less than this in one go is cheaper to read in batches.
    pub const SMALL_READ: usize = 16 * 1024;
    const WIDE: usize = 1 << 20;

    /// The pipe, and the end for `command`.
    pub fn new(command: &Command) -> io::Result<(Self, OwnedHandle)> {
        let line_ends = (!command.is_binary).then(LineEnds::default);
        PipeEnd::reading().map(|(reader, writer)| (Self { reader: Some(reader), line_ends }, writer))
    }

    /// A pseudo-console gives a picture of its screen, and not what was written.
    pub fn terminal() -> io::Result<(Self, OwnedHandle)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn readable(&self) -> Option<Awaited<'_>> {
        self.reader.as_ref().map(PipeEnd::idle)
    }

    pub fn is_closed(&self) -> bool {
        self.reader.is_none()
    }

    /// Passes on what is waiting and counts it. Unless `all` is set it stops after a few pipefuls, so
    /// that a flood cannot keep the watchdog from running.
    pub fn drain(&mut self, all: bool, mut keep: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<usize> {
        let mut moved = 0;
        while let Some(reader) = self.reader.as_mut().filter(|_| all || moved < Self::WIDE) {
            match reader.read() {
                Ok(Some(bytes)) => {
                    moved += bytes.len().max(1);
                    let text = self.line_ends.as_mut().map(|ends| ends.translate(bytes));
                    Some(text.as_deref().unwrap_or(bytes))
                        .filter(|it| !it.is_empty())
                        .map_or(Ok(()), &mut keep)?;
                }
                // The program has ended, and a read that it satisfied may be just about to say so.
                Ok(None) => {
                    if !(all && waiting::becomes_ready(reader.idle(), Duration::from_secs(1))) {
                        break;
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                    self.reader = None;
                    self.line_ends.take().filter(|ends| ends.holds_return).map_or(Ok(()), |_| keep(b"\r"))?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(moved)
    }
}

/// Our end of a pipe to a program.
pub struct InputPipe {
    writer: Option<PipeEnd>,
    /// What has not gone in yet.
    pub pending: VecDeque<u8>,
}

impl InputPipe {
    /// The pipe, and the end for the program.
    pub fn new() -> io::Result<(Self, OwnedHandle)> {
        PipeEnd::writing()
            .map(|(writer, reader)| (Self { writer: Some(writer), pending: VecDeque::new() }, reader))
    }

    pub fn is_open(&self) -> bool {
        self.writer.is_some()
    }

    pub fn close(&mut self) {
        self.writer = None;
    }

    /// What to wait for, if something is pending.
    pub fn writable(&self) -> Option<Awaited<'_>> {
        self.writer.as_ref().filter(|_| !self.pending.is_empty()).map(PipeEnd::idle)
    }

    /// Writes as much as fits. It closes if the program has closed its end.
    pub fn flush(&mut self) {
        let Some(writer) = self.writer.as_mut().filter(|_| !self.pending.is_empty()) else { return };
        match writer.write(self.pending.as_slices().0) {
            // What is pending may have been cut short since the write began.
            Ok(written) => drop(self.pending.drain(..written.unwrap_or(0).min(self.pending.len()))),
            Err(_) => self.close(),
        }
    }
}
