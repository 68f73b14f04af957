//! A program from its launch to its `Execution`.

use std::io::Write;
use std::time::Duration;

use super::head_and_tail::HeadAndTail;
use super::watchdog::Watchdog;
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::{Execution, Exit, Stop};
use crate::exec::live::Stream;
use crate::exec::measures::Measures;
use crate::exec::steps::StepCaps;
use crate::exec::system::{self, Awaited, Child, Connection, Handle, Pipe};
use crate::interrupt::Interrupt;
use crate::units::Bytes;

/// A kill that has not been carried out in this time never will be.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

/// How long output may wait in its pipe. Most runs end sooner and so wake us only once, and a
/// program that flushes every line is read in batches.
const BATCH: Duration = Duration::from_millis(1);

/// What a launcher lends to a run.
pub struct RunContext<'a> {
    pub connection: &'a mut Connection,
    pub interrupt: &'a Interrupt,
    pub measures: Measures,
}

pub struct Running<'a> {
    pub child: Child<'a>,
    interrupt: &'a Interrupt,
    measures: Measures,
    caps: Caps,
    pub stdout: Pipe,
    pub output: Spool,
    stderr: Pipe,
    kept: HeadAndTail,
    watchdog: Watchdog,
    stop: Option<Stop>,
    stopped_at: Duration,
}

impl<'a> Running<'a> {
    /// With `merges_errors`, the program's stderr goes where its stdout does.
    pub fn start(
        RunContext { connection, interrupt, measures }: RunContext<'a>,
        command: &'a Command,
        caps: &Caps,
        stdin: Handle,
        (stdout, output_writer): (Pipe, Handle),
        merges_errors: bool,
    ) -> Result<Self> {
        if command.folder.is_none() {
            connection.empty_folder()?;
        }
        let (caps, (stderr, writer)) = (measures.enforceable(caps), Pipe::new(command).to("make a pipe")?);
        let errors = if merges_errors { &output_writer } else { &writer };
        Ok(Self {
            child: Child::start(connection, command, &caps, [&stdin, &output_writer, errors])?,
            interrupt,
            measures,
            caps,
            stdout,
            output: Spool::default(),
            stderr,
            kept: HeadAndTail::default(),
            watchdog: Watchdog::new(&caps, measures.cpu),
            stop: None,
            stopped_at: Duration::ZERO,
        })
    }

    /// With `input` as a file, and pipes for the rest.
    pub fn start_on(
        context: RunContext<'a>,
        command: &'a Command,
        input: &Content,
        caps: &Caps,
        merges_errors: bool,
    ) -> Result<Self> {
        let stdin = context.connection.input(input).to("pass on the input")?;
        Self::start(context, command, caps, stdin, Pipe::new(command).to("make a pipe")?, merges_errors)
    }

    pub fn to_end(
        context: RunContext<'a>,
        command: &'a Command,
        input: &Content,
        caps: &Caps,
    ) -> Result<Execution> {
        let mut running = Self::start_on(context, command, input, caps, command.merges_errors)?;
        let mut batching = true;
        loop {
            running.wait(if batching { BATCH } else { running.until_tick() }, !batching, None)?;
            let moved = running.collect(false, |_, _| {})?;
            if running.has_ended() {
                return running.finish();
            }
            batching = (1..Pipe::SMALL_READ).contains(&moved);
            running.tick(false)?;
        }
    }

    pub fn streams(&self) -> impl Iterator<Item = Awaited<'_>> {
        self.stdout.readable().into_iter().chain(self.stderr.readable())
    }

    /// Sleeps for `most`, or until the program ends, or writes if `wakes_on_output`, or `other` is ready.
    pub fn wait(&mut self, most: Duration, wakes_on_output: bool, other: Option<Awaited>) -> Result<()> {
        let mut ready = vec![self.child.end()];
        ready.extend(other.into_iter().chain(self.streams().filter(|_| wakes_on_output)));
        system::wait(&mut ready, Some(most)).to("wait")?;
        if system::is_ready(&ready[0]) { self.take_end() } else { Ok(()) }
    }

    /// Keeps and counts what the program has written, and stops it if that is too much. With `all`, or once it has
    /// ended, nothing is left: everything that could write is dead before its end is taken.
    pub fn collect(&mut self, all: bool, mut show: impl FnMut(Stream, &[u8])) -> Result<usize> {
        // Error output first: the output is usually buffered, and so was written later.
        let errors = self.drain_stderr(|bytes| show(Stream::Errors, bytes))?;
        let (all, most) = (all || self.has_ended(), self.caps.output.0);
        let keep = |bytes: &[u8]| {
            let room = most.saturating_add(1).saturating_sub(self.output.len()) as usize;
            let bytes = &bytes[..bytes.len().min(room)];
            show(Stream::Output, bytes);
            self.output.write_all(bytes)
        };
        let output = self.stdout.drain(all, keep).to_path("keep the output in", &std::env::temp_dir())?;
        if self.output.len() > most {
            self.stop(Stop::Output);
        }
        Ok(errors + output)
    }

    pub fn has_ended(&self) -> bool {
        self.exit().is_some()
    }

    pub fn was_stopped(&self) -> bool {
        self.stop.is_some()
    }

    pub fn exit(&self) -> Option<Exit> {
        self.child.exit()
    }

    /// Call it when the child's `end` is ready.
    pub fn take_end(&mut self) -> Result<()> {
        let lost = self.child.take_end()?;
        self.stop = self.stop.or(lost);
        Ok(())
    }

    pub fn drain_stderr(&mut self, mut show: impl FnMut(&[u8])) -> Result<usize> {
        let has_ended = self.has_ended();
        let keep = |bytes: &[u8]| {
            show(bytes);
            self.kept.keep(bytes);
            Ok(())
        };
        self.stderr.drain(has_ended, keep).to("read a program's stderr")
    }

    /// Kills the program. The first reason given is the one that counts.
    pub fn stop(&mut self, reason: Stop) {
        if self.stop.is_none() {
            (self.stop, self.stopped_at) = (Some(reason), self.watchdog.wall);
            self.child.kill();
        }
    }

    /// It has been waiting for a person, so its wall time starts again.
    pub fn excuse_waiting(&mut self) {
        if self.stop.is_none() {
            self.watchdog.restart_clock();
        }
    }

    pub fn begin_step(&mut self, step: StepCaps) {
        if self.stop.is_none() {
            self.watchdog.begin_step(step, self.caps.cpu);
        }
    }

    /// Its CPU time and its peak memory so far.
    pub fn usage(&mut self) -> (Duration, Bytes) {
        let used = &mut self.watchdog.used;
        used.cpu = used.cpu.max(self.child.cpu());
        self.measures.confirmed(used.cpu, used.memory)
    }

    pub fn until_tick(&self) -> Duration {
        self.watchdog.until_tick()
    }

    /// Lets the watchdog look, if it is time, and tells whether the program was busy at its last
    /// look. `awaits_peer` means that it is waiting for good reason. A Ctrl-C is an `Err`.
    pub fn tick(&mut self, awaits_peer: bool) -> Result<bool> {
        self.interrupt.check()?;
        let passed = self.watchdog.tick(|used| self.child.look(used), awaits_peer);
        if let Some(reason) = passed.filter(|_| !self.has_ended()) {
            self.stop(reason);
        }
        if self.stop.is_some() && !self.has_ended() && self.watchdog.wall > self.stopped_at + KILL_TIMEOUT {
            self.child.abandon()?;
        }
        Ok(!self.has_ended() && self.watchdog.used.is_busy)
    }

    pub fn finish(self) -> Result<Execution> {
        let used = self.watchdog.used;
        let seen = Execution {
            stop: self.stop,
            cpu: used.cpu,
            memory: used.memory,
            stack: used.stack,
            stdout: self.output.finish().to("keep the output")?,
            stderr_len: self.kept.total(),
            stderr: self.kept.finish(),
            ..Execution::default()
        };
        self.child.finish(seen).map(|run| self.measures.applied_to(run))
    }
}
