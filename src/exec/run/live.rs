//! Running a program while its output is shown, and perhaps while its input is typed.

use std::io::Write;
use std::time::{Duration, Instant};

use super::head_and_tail::HeadAndTail;
use super::running::{RunContext, Running};
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::Execution;
use crate::exec::live::Live;
use crate::exec::system::{self, Awaited, Handle, InputPipe, Pipe};
use crate::sys;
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
    fn new(start: &Content) -> std::io::Result<(Self, Handle)> {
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

    fn awaited(&self) -> Option<Awaited<'_>> {
        if self.awaits_input() { system::own_stdin() } else { self.pipe.writable() }
    }

    /// Moves what is ready, and never waits.
    fn advance(&mut self) -> Result<()> {
        if self.awaits_input() {
            let mut buffer = [0; 64 << 10];
            match sys::read_stdin(&mut buffer, Duration::ZERO).to("read the input")? {
                Some(0) => self.pipe.close(),
                Some(count) => self.add(&buffer[..count]).to("keep the input")?,
                None => {}
            }
        }
        if self.record.len() > MOST_INPUT.0 {
            return Err(Diagnostic::new(format!("the input is larger than {}", MOST_INPUT.exact())));
        }
        self.pipe.flush();
        Ok(())
    }
}

/// Gives the run, which may have failed to start, and, if our stdin was read, all of the input that there was.
pub fn run(
    context: RunContext,
    command: &Command,
    input: &Content,
    caps: &Caps,
    live: &Live,
) -> Result<(Result<Execution>, Option<Content>)> {
    let (mut feed, stdin) = match live.reads_stdin {
        true => Feed::new(input).map(|(feed, stdin)| (Some(feed), stdin)),
        false => context.connection.input(input).map(|file| (None, file)),
    }
    .to("pass on the input")?;
    // A machine may have no terminal to give.
    let terminal = live.on_terminal.then(Pipe::terminal).and_then(Result::ok);
    let is_merged = terminal.is_some();
    let stdout = terminal.map_or_else(|| Pipe::new(command), Ok).to("make a pipe")?;
    let mut running = Running::start(context, command, caps, stdin, stdout, is_merged)?;
    let mut ends = HeadAndTail::default();
    while !running.has_ended() {
        running.wait(running.until_tick(), true, feed.as_ref().and_then(Feed::awaited))?;
        feed.as_mut().filter(|_| !running.has_ended()).map_or(Ok(()), Feed::advance)?;
        let began = Instant::now();
        running.collect(false, |stream, bytes| {
            (live.show)(stream, bytes);
            ends.keep(bytes);
        })?;
        if began.elapsed() > SLOW_READER || feed.as_ref().is_some_and(Feed::awaits_input) {
            running.excuse_waiting();
        }
        running.tick(false)?;
    }
    let mut run = running.finish();
    if let Ok(run) = &mut run
        && is_merged
    {
        run.stderr = ends.finish();
    }
    Ok((run, feed.map(|feed| feed.record.finish()).transpose().to("keep the input")?))
}
