//! Running a program while its output is shown, and perhaps while its input is typed.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;

use super::connection::Connection;
use super::pipe::{HeadAndTail, InputPipe, Pipe};
use super::running::{Launch, Running};
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::live::Live;
use crate::exec::unix::nameless;
use crate::interrupt::Interrupt;
use crate::units::Bytes;

/// If showing takes longer than this, then the reader is holding the program up.
const SLOW_READER: Duration = Duration::from_millis(5);
const MOST_INPUT: Bytes = Bytes::mib(1024);

/// Our own stdin on its way to the program.
struct Feed {
    pipe: InputPipe,
    /// All of the input so far.
    record: Spool,
}

impl Feed {
    /// The feed, and the program's stdin.
    fn new(start: &Content) -> std::io::Result<(Self, OwnedFd)> {
        let (pipe, reader) = InputPipe::new()?;
        let mut feed = Self { pipe, record: Spool::default() };
        feed.add(&start.head(usize::MAX)?).map(|()| (feed, reader))
    }

    fn add(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        self.pipe.pending.extend(bytes);
        self.record.write_all(bytes)
    }

    fn awaits_input(&self) -> bool {
        self.pipe.is_open() && self.pipe.pending.is_empty()
    }

    fn awaited(&self) -> Option<PollFd<'_>> {
        let stdin = || PollFd::from_borrowed_fd(rustix::stdio::stdin(), PollFlags::IN);
        self.awaits_input().then(stdin).or(self.pipe.writable())
    }

    /// PendingCall it when what it `awaited` is ready.
    fn advance(&mut self) -> Result<()> {
        if self.awaits_input() {
            let mut buffer = [0; 64 << 10];
            match rustix::io::read(rustix::stdio::stdin(), &mut buffer) {
                Ok(0) => self.pipe.close(),
                Ok(count) => self.add(&buffer[..count]).to("keep the input")?,
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(error) => return Err(Diagnostic::io("read the input", error)),
            }
        }
        if self.record.len() > MOST_INPUT.0 {
            return Err(Diagnostic::new(format!("the input is larger than {}", MOST_INPUT.exact())));
        }
        self.pipe.flush();
        Ok(())
    }
}

/// Gives the launch and, if our stdin was read, all of the input that there was.
pub fn run(
    (connection, interrupt): (&mut Connection, &Interrupt),
    command: &Command,
    input: &Content,
    caps: &Caps,
    live: &Live,
) -> Result<(Launch, Option<Content>)> {
    let (mut feed, stdin) = match live.reads_stdin {
        true => Feed::new(input).map(|(feed, stdin)| (Some(feed), stdin)),
        false => nameless::input(connection.back_end, input).map(|file| (None, file.into())),
    }
    .to("pass on the input")?;
    // A machine may have no terminal to give.
    let terminal = live.on_terminal.then(Pipe::terminal).and_then(Result::ok);
    let is_merged = terminal.is_some();
    let stdout = terminal.map_or_else(Pipe::new, Ok).to("make a pipe")?;
    let mut running = Running::start(connection, command, caps, stdin, stdout, is_merged)?;
    let mut ends = HeadAndTail::default();
    while !running.has_ended() {
        let can_feed = running.wait(running.until_tick(), true, feed.as_ref().and_then(Feed::awaited))?;
        feed.as_mut().filter(|_| can_feed).map_or(Ok(()), Feed::advance)?;
        let began = Instant::now();
        running.collect(false, |stream, bytes| {
            (live.show)(stream, bytes);
            ends.keep(bytes);
        })?;
        if began.elapsed() > SLOW_READER || feed.as_ref().is_some_and(Feed::awaits_input) {
            running.excuse_waiting();
        }
        interrupt.check()?;
        running.tick(false);
    }
    let mut launch = running.finish()?;
    if let Launch::Ran(run) = &mut launch
        && is_merged
    {
        run.stderr = ends.finish();
    }
    Ok((launch, feed.map(|feed| feed.record.finish()).transpose().to("keep the input")?))
}
