//! Two programs, each reading what the other writes.
//!
//! Everything passes through us. So neither can get SIGPIPE or block the other with a full pipe,
//! there is a transcript, and neither sees the end of its input before we know that the other has
//! ended, which settles who ended first.

use std::io::Write;
use std::time::{Duration, Instant};

use super::launcher::Launcher;
use super::running::Running;
use crate::diagnostic::{Context, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::{Exit, Stop};
use crate::exec::interaction::{Interaction, Recorder, Side};
use crate::exec::live::{Live, Stream};
use crate::exec::system::{self, Handle, InputPipe, Pipe};

/// How long a closed output waits for its program to end before it is passed on all the same.
const GRACE: Duration = Duration::from_millis(250);

pub struct Party<'a> {
    pub launcher: &'a mut Launcher,
    pub command: &'a Command,
    pub caps: &'a Caps,
}

/// One program, with what it has written on its way to the other.
struct Endpoint<'a> {
    side: Side,
    running: Running<'a>,
    room: u64,
    peer_stdin: InputPipe,
    closed_at: Option<Instant>,
    busy: bool,
}

impl<'a> Endpoint<'a> {
    fn start(side: Side, party: Party<'a>, stdin: Handle, peer_stdin: InputPipe) -> Result<Self> {
        let stdout = Pipe::new(party.command).to("make a pipe")?;
        let context = party.launcher.context(party.command)?;
        let running = Running::start(context, party.command, party.caps, stdin, stdout, false)?;
        Ok(Self { side, running, room: party.caps.output.0, peer_stdin, closed_at: None, busy: true })
    }

    fn relay(&mut self, transcript: &mut Recorder, live: Option<&Live>) -> Result<usize> {
        let [output, errors] = match self.side {
            Side::Solution => [Stream::Output, Stream::Errors],
            Side::Interactor => [Stream::InteractorOutput, Stream::InteractorErrors],
        };
        let show = |stream, bytes: &[u8]| live.iter().for_each(|live| (live.show)(stream, bytes));
        self.running.drain_stderr(|bytes| show(errors, bytes))?;
        let ended = self.running.has_ended();
        let mut flooded = false;
        let keep = |bytes: &[u8]| {
            flooded |= bytes.len() as u64 > self.room;
            self.room = self.room.saturating_sub(bytes.len() as u64);
            if !flooded && self.peer_stdin.is_open() {
                self.peer_stdin.pending.extend(bytes);
            }
            transcript.record(self.side, bytes);
            show(output, bytes);
            if flooded || self.side == Side::Interactor {
                Ok(())
            } else {
                self.running.output.write_all(bytes)
            }
        };
        let moved = self.running.stdout.drain(ended, keep).to("read a program's output")?;
        if flooded {
            self.running.stop(Stop::Output);
        }
        if self.running.was_stopped() {
            // A pipe would never have held all this, and the other side could take minutes to read it.
            let line = self.peer_stdin.pending.iter().position(|byte| *byte == b'\n');
            self.peer_stdin.pending.truncate(line.map_or(0, |end| end + 1));
        }
        self.peer_stdin.flush();
        let silent = self.running.stdout.is_closed()
            && self.closed_at.get_or_insert_with(Instant::now).elapsed() > GRACE;
        if (ended || silent) && self.peer_stdin.pending.is_empty() {
            self.peer_stdin.close();
        }
        Ok(moved)
    }
}

/// Runs both to their ends. Once the interactor ends in a way that `decides`, the solution is stopped.
pub fn interact(solution: Party, interactor: Party, decides: impl Fn(Exit) -> bool) -> Result<Interaction> {
    let shown = solution.launcher.live.take();
    let pipe = || InputPipe::new().to("make a pipe");
    let ((to_solution, solution_in), (to_interactor, interactor_in)) = (pipe()?, pipe()?);
    let mut endpoints = [
        Endpoint::start(Side::Solution, solution, solution_in, to_interactor)?,
        Endpoint::start(Side::Interactor, interactor, interactor_in, to_solution)?,
    ];
    let mut transcript = Recorder::default();
    let mut first_to_end = None;
    let mut last_output = Instant::now();
    while endpoints.iter().any(|endpoint| !endpoint.running.has_ended()) {
        let live: Vec<usize> = (0..2).filter(|index| !endpoints[*index].running.has_ended()).collect();
        let mut ready: Vec<_> = live.iter().map(|index| endpoints[*index].running.child.end()).collect();
        ready.extend(endpoints.iter().flat_map(|it| it.running.streams().chain(it.peer_stdin.writable())));
        let pause = live.iter().map(|index| endpoints[*index].running.until_tick()).min();
        system::wait(&mut ready, pause).to("wait")?;
        let ended: Vec<usize> =
            live.iter().zip(&ready).filter(|(_, fd)| system::is_ready(fd)).map(|(index, _)| *index).collect();
        // If both have ended, neither saw the other do so; then the interactor counts as first.
        for index in ended.into_iter().rev() {
            endpoints[index].running.take_end()?;
            first_to_end.get_or_insert(endpoints[index].side);
        }
        if endpoints[1].running.exit().is_some_and(&decides) && !endpoints[0].running.has_ended() {
            endpoints[0].running.stop(Stop::Unneeded);
        }
        for index in 0..2 {
            if endpoints[index].relay(&mut transcript, shown.as_ref())? > 0 {
                last_output = Instant::now();
            }
            // Waiting for the other side, or for us, is not sleeping.
            let awaits_peer = endpoints[1 - index].busy || last_output.elapsed() < Duration::from_micros(200);
            endpoints[index].busy = endpoints[index].running.tick(awaits_peer)?;
        }
    }
    let [solution, interactor] = endpoints.map(|endpoint| endpoint.running.finish());
    Ok(Interaction {
        solution: solution?,
        interactor: interactor?,
        first_to_end: first_to_end.unwrap_or(Side::Solution),
        transcript: transcript.finish(),
    })
}
