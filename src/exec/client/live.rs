//! Running a program while its output is shown, and perhaps while its input is typed.

use std::collections::VecDeque;
use std::io::Write;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;

use super::connection::Connection;
use super::pipe::{HeadAndTail, Pipe};
use super::running::{Launch, Running};
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::Stop;
use crate::exec::live::{Live, Stream};
use crate::interrupt::Interrupt;
use crate::sys::unix::channel;
use crate::units::Bytes;

/// If showing takes longer than this, then the reader is holding the program up.
const SLOW_READER: Duration = Duration::from_millis(5);
const MOST_INPUT: Bytes = Bytes::mib(1024);

/// Our own stdin on its way to the program.
struct Feed {
    writer: Option<OwnedFd>,
    pending: VecDeque<u8>,
    /// All of the input so far.
    record: Spool,
}

impl Feed {
    /// The feed, and the program's stdin.
    fn new(start: &Content) -> std::io::Result<(Self, OwnedFd)> {
        let (reader, writer) = channel::pipe()?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        let (start, mut record) = (start.head(usize::MAX)?, Spool::default());
        record.write_all(&start)?;
        Ok((Self { writer: Some(writer), pending: start.into(), record }, reader))
    }

    fn awaits_input(&self) -> bool {
        self.writer.is_some() && self.pending.is_empty()
    }

    fn awaited(&self) -> Option<PollFd<'_>> {
        let writer = self.writer.as_ref()?;
        Some(match self.awaits_input() {
            true => PollFd::from_borrowed_fd(rustix::stdio::stdin(), PollFlags::IN),
            false => PollFd::new(writer, PollFlags::OUT),
        })
    }

    /// Call it when what it `awaited` is ready.
    fn advance(&mut self) -> Result<()> {
        if self.awaits_input() {
            let mut buffer = [0; 64 << 10];
            match rustix::io::read(rustix::stdio::stdin(), &mut buffer) {
                Ok(0) => self.writer = None,
                Ok(count) => {
                    self.pending.extend(&buffer[..count]);
                    self.record.write_all(&buffer[..count]).to("keep the input")?;
                }
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(error) => return Err(Diagnostic::io("read the input", error)),
            }
        }
        if self.record.len() > MOST_INPUT.0 {
            return Err(Diagnostic::new(format!("the input is larger than {}", MOST_INPUT.exact())));
        }
        if let Some(writer) = &self.writer {
            match rustix::io::write(writer, self.pending.as_slices().0) {
                Ok(written) => drop(self.pending.drain(..written)),
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(_) => self.writer = None,
            }
        }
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
        false => connection.back_end.input(input).map(|file| (None, file.into())),
    }
    .to("pass on the input")?;
    // A machine may have no terminal to give.
    let terminal = live.on_terminal.then(Pipe::terminal).and_then(Result::ok);
    let is_merged = terminal.is_some();
    let (mut stdout, writer) = terminal.map_or_else(Pipe::new, Ok).to("make a pipe")?;
    let errors = is_merged.then(|| writer.as_fd());
    let mut running =
        Running::start_with(connection, command, caps, [stdin.as_fd(), writer.as_fd()], errors)?;
    drop((stdin, writer));
    let (mut output, mut ends) = (Spool::default(), HeadAndTail::default());
    while !running.has_ended() {
        let mut ready = vec![channel::readable(running.socket())];
        ready.extend(feed.as_ref().and_then(Feed::awaited));
        let is_fed = ready.len() > 1;
        ready.extend(stdout.readable().into_iter().chain(running.stderr.readable()));
        channel::wait(&mut ready, Some(running.until_tick())).to("wait")?;
        let (has_reply, can_feed) = (channel::is_ready(&ready[0]), is_fed && channel::is_ready(&ready[1]));
        if has_reply {
            running.take_reply()?;
        } else if let Some(feed) = feed.as_mut().filter(|_| can_feed) {
            feed.advance()?;
        }
        // Error output first: the output is usually buffered, and so was written later.
        let began = Instant::now();
        running.drain_stderr(&|bytes| (live.show)(Stream::Errors, bytes))?;
        let keep = |bytes: &[u8]| {
            let room = caps.output.0.saturating_add(1).saturating_sub(output.len()) as usize;
            let bytes = &bytes[..bytes.len().min(room)];
            (live.show)(Stream::Output, bytes);
            ends.keep(bytes);
            output.write_all(bytes)
        };
        stdout.drain(running.has_ended(), keep).to_path("keep the output in", &std::env::temp_dir())?;
        if output.len() > caps.output.0 {
            running.stop(Stop::Output);
        }
        if began.elapsed() > SLOW_READER || feed.as_ref().is_some_and(Feed::awaits_input) {
            running.excuse_waiting();
        }
        interrupt.check()?;
        running.tick(false);
    }
    let mut launch = running.finish(output.finish().to("keep the output")?)?;
    if let Launch::Ran(run) = &mut launch
        && is_merged
    {
        run.stderr = ends.finish();
    }
    Ok((launch, feed.map(|feed| feed.record.finish()).transpose().to("keep the input")?))
}
