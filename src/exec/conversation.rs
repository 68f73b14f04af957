//! Two programs, each reading what the other writes.
//!
//! Everything passes through us. So neither can get SIGPIPE or block the other with a full pipe,
//! there is a transcript, and neither sees the end of its input before we know that the other has
//! ended, which settles who ended first.

use std::collections::VecDeque;
use std::io::Write;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::pipe::Pipe;
use super::running::Running;
use super::{Caps, Command, Execution, Exit, Launcher, Stop};
use crate::content::Spool;
use crate::diagnostic::{Context, Result};
use crate::sys::channel;
use crate::sys::interrupt::Interrupt;

/// How long a closed output waits for its program to end before it is passed on all the same.
const GRACE: Duration = Duration::from_millis(250);

/// The transcript keeps this many messages from the start and as many from the end, each cut short.
const KEPT: usize = 100;
const MESSAGE: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

pub struct Party<'a> {
    pub launcher: &'a mut Launcher,
    pub command: &'a Command,
    pub caps: &'a Caps,
}

#[derive(Debug, Clone)]
pub struct Conversation {
    /// Its `stdout` is all that it said; the interactor's is empty.
    pub solution: Execution,
    pub interactor: Execution,
    pub first_to_end: Side,
    /// What each side wrote in its turn. `None` stands for the turns that were left out.
    pub transcript: Vec<Option<(Side, Vec<u8>)>>,
}

/// One program, with what it has written on its way to the other.
struct Speaker<'a> {
    side: Side,
    running: Running<'a>,
    interrupt: &'a Interrupt,
    stdout: Pipe,
    room: u64,
    said: Spool,
    pending: VecDeque<u8>,
    /// The other's stdin.
    listener: Option<OwnedFd>,
    closed_at: Option<Instant>,
    busy: bool,
}

impl<'a> Speaker<'a> {
    fn start(side: Side, party: Party<'a>, stdin: OwnedFd, listener: OwnedFd) -> Result<Self> {
        let (stdout, writer) = Pipe::new().to("make a pipe")?;
        rustix::io::ioctl_fionbio(&listener, true).to("make a pipe")?;
        let (link, interrupt) = party.launcher.link(party.command)?;
        let running = Running::start(link, party.command, party.caps, [stdin.as_fd(), writer.as_fd()])?;
        let (room, pending, listener) = (party.caps.output.0, VecDeque::new(), Some(listener));
        Ok(Self {
            side,
            running,
            interrupt,
            stdout,
            room,
            said: Spool::default(),
            pending,
            listener,
            closed_at: None,
            busy: true,
        })
    }

    fn awaited(&self) -> impl Iterator<Item = PollFd<'_>> {
        let blocked = self.listener.as_ref().filter(|_| !self.pending.is_empty());
        let streams = self.stdout.readable().into_iter().chain(self.running.stderr.readable());
        streams.chain(blocked.map(|listener| PollFd::new(listener, PollFlags::OUT)))
    }

    fn relay(&mut self, transcript: &mut Transcript) -> Result<usize> {
        let ended = self.running.has_ended();
        let mut flooded = false;
        let keep = |bytes: &[u8]| {
            flooded |= bytes.len() as u64 > self.room;
            self.room = self.room.saturating_sub(bytes.len() as u64);
            if !flooded && self.listener.is_some() {
                self.pending.extend(bytes);
            }
            transcript.record(self.side, bytes);
            if flooded || self.side == Side::Interactor { Ok(()) } else { self.said.write_all(bytes) }
        };
        let moved = self.stdout.drain(ended, keep).to("read a program's output")?;
        self.running.drain_stderr()?;
        if flooded {
            self.running.stop(Stop::Output);
        }
        if self.running.was_stopped() {
            // A pipe would never have held all this, and the other side could take minutes to read it.
            let line = self.pending.iter().position(|byte| *byte == b'\n');
            self.pending.truncate(line.map_or(0, |end| end + 1));
        }
        if let Some(listener) = self.listener.as_ref().filter(|_| !self.pending.is_empty()) {
            match rustix::io::write(listener, self.pending.as_slices().0) {
                Ok(written) => drop(self.pending.drain(..written)),
                Err(rustix::io::Errno::AGAIN | rustix::io::Errno::INTR) => {}
                Err(_) => self.listener = None,
            }
        }
        let silent =
            self.stdout.is_closed() && self.closed_at.get_or_insert_with(Instant::now).elapsed() > GRACE;
        if (ended || silent) && self.pending.is_empty() {
            self.listener = None;
        }
        Ok(moved)
    }
}

#[derive(Default)]
struct Transcript {
    turns: VecDeque<(Side, Vec<u8>)>,
    cut: bool,
}

impl Transcript {
    fn record(&mut self, side: Side, bytes: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != side) {
            self.turns.push_back((side, Vec::new()));
            self.cut |= self.turns.len() > 2 * KEPT && self.turns.remove(KEPT).is_some();
        }
        if let Some((_, turn)) = self.turns.back_mut() {
            turn.extend(bytes.iter().take(MESSAGE - turn.len()));
        }
    }

    fn finish(self) -> Vec<Option<(Side, Vec<u8>)>> {
        let mut turns: Vec<_> = self.turns.into_iter().map(Some).collect();
        if self.cut {
            turns.insert(KEPT, None);
        }
        turns
    }
}

/// Runs both to their ends. Once the interactor ends in a way that `decides`, the solution is stopped.
pub fn converse(solution: Party, interactor: Party, decides: impl Fn(Exit) -> bool) -> Result<Conversation> {
    let commands = [solution.command, interactor.command];
    let pipe = || rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC).to("make a pipe");
    let ((solution_in, to_solution), (interactor_in, to_interactor)) = (pipe()?, pipe()?);
    let mut speakers = [
        Speaker::start(Side::Solution, solution, solution_in, to_interactor)?,
        Speaker::start(Side::Interactor, interactor, interactor_in, to_solution)?,
    ];
    let mut transcript = Transcript::default();
    let mut first_to_end = None;
    let mut last_word = Instant::now();
    while speakers.iter().any(|speaker| !speaker.running.has_ended()) {
        let live: Vec<usize> = (0..2).filter(|index| !speakers[*index].running.has_ended()).collect();
        let mut ready: Vec<_> =
            live.iter().map(|index| channel::readable(speakers[*index].running.socket())).collect();
        ready.extend(speakers.iter().flat_map(Speaker::awaited));
        let pause = live.iter().map(|index| speakers[*index].running.until_tick()).min();
        channel::wait(&mut ready, pause).to("wait")?;
        let ended: Vec<usize> = live
            .iter()
            .zip(&ready)
            .filter(|(_, fd)| channel::is_ready(fd))
            .map(|(index, _)| *index)
            .collect();
        // If both have ended, neither saw the other do so; then the interactor's word stands.
        for index in ended.into_iter().rev() {
            speakers[index].running.take_reply()?;
            first_to_end.get_or_insert(speakers[index].side);
        }
        if speakers[1].running.exit().is_some_and(&decides) && !speakers[0].running.has_ended() {
            speakers[0].running.stop(Stop::Unneeded);
        }
        for index in 0..2 {
            if speakers[index].relay(&mut transcript)? > 0 {
                last_word = Instant::now();
            }
            // Waiting for the other side, or for us, is not sleeping.
            let excused = speakers[1 - index].busy || last_word.elapsed() < Duration::from_micros(200);
            speakers[index].busy = speakers[index].running.tick(excused);
        }
        speakers[0].interrupt.check()?;
    }
    let [solution, interactor] =
        speakers.map(|speaker| speaker.running.finish(speaker.said.finish().to("keep the output")?));
    Ok(Conversation {
        solution: solution?.execution(commands[0])?,
        interactor: interactor?.execution(commands[1])?,
        first_to_end: first_to_end.unwrap_or(Side::Solution),
        transcript: transcript.finish(),
    })
}
