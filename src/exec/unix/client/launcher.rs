//! Running one program on one input, through a launcher.

use std::path::Path;
use std::time::Duration;

use super::connection::Connection;
use super::fork_server::{ForkServers, Service};
use super::in_process::Hosts;
use super::live;
use super::pipe::Pipe;
use super::running::{Launch, Running};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::exec::command::{Caps, Command, Runner};
use crate::exec::execution::{Execution, Stop};
use crate::exec::live::Live;
use crate::exec::unix::back_end::BackEnd;
use crate::exec::unix::message::Isolation;
use crate::exec::unix::nameless;
use crate::interrupt::Interrupt;
use crate::sys::unix::process;
use crate::units::Bytes;

/// How long output may wait in its pipe. Most runs end sooner and so wake us only once, and a
/// program that flushes every line is read in batches.
const BATCH: Duration = Duration::from_millis(1);

/// The most stack that a program can be given.
pub fn largest_stack() -> Bytes {
    Bytes(process::hard_limit(rustix::process::Resource::Stack))
}

/// `command`, but that an allocation fails if it would take its address space past `limit`.
pub fn with_address_limit(command: &Command, limit: Bytes) -> Command {
    let script = format!("ulimit -v {} && exec \"$@\"", limit.as_kib());
    let shell = ["/bin/sh", "-c", &script, "sh"].map(Into::into);
    Command { words: [&shell[..], &command.words].concat(), ..command.clone() }
}

/// Runs one program at a time. Its processes start when first needed and end when it is dropped.
pub struct Launcher {
    back_end: BackEnd,
    interrupt: Interrupt,
    /// One for each `Isolation`.
    connections: [Option<Connection>; Isolation::ALL.len()],
    fork_servers: ForkServers,
    hosts: Hosts,
    /// For the next run only.
    pub(super) live: Option<Live>,
    /// What a live run got from our stdin. A run that repeats it gets the same.
    input_read: Option<Content>,
}

impl Launcher {
    pub fn new(interrupt: &Interrupt) -> Self {
        Self {
            // Starting a connection reports a bad choice.
            back_end: BackEnd::chosen().unwrap_or(BackEnd::Portable),
            interrupt: interrupt.clone(),
            connections: Default::default(),
            fork_servers: ForkServers::default(),
            hosts: Hosts::default(),
            live: None,
            input_read: None,
        }
    }

    /// Has its processes end, without waiting as dropping it does. It can run nothing afterwards.
    pub fn close(&self) {
        self.fork_servers.close();
        self.connections.iter().flatten().chain(self.hosts.connections()).for_each(Connection::close);
    }

    pub fn show_next_run(&mut self, live: Live) {
        self.live = Some(live);
    }

    /// All of the input of a live run that read our stdin.
    pub fn input_read(&self) -> Option<Content> {
        self.input_read.clone()
    }

    /// Starts the processes for a command like this one, and does not wait for them. A run reports what fails here.
    pub fn start_early(&mut self, command: &Command) {
        let _ = self.connection(command);
    }

    pub(super) fn connection(&mut self, command: &Command) -> Result<(&mut Connection, &Interrupt)> {
        self.interrupt.check()?;
        let isolation = Isolation::of(command);
        let slot = &mut self.connections[isolation as usize];
        let connection = match slot.take().filter(|connection| !connection.broken) {
            Some(connection) => connection,
            None => Connection::start(isolation)?,
        };
        Ok((slot.insert(connection), &self.interrupt))
    }

    /// An empty folder for `command`, to put files in before its run and to read them from after.
    /// It lasts until this launcher's next run that has no `folder` of its own.
    pub fn empty_folder(&mut self, command: &Command) -> Result<&Path> {
        let (connection, _) = self.connection(command)?;
        connection.empty_folder()?;
        Ok(&connection.folder)
    }

    /// Runs `command` on `input`. An `Err` is a fault of ours or of the machine, or a Ctrl-C.
    pub fn run(&mut self, command: &Command, input: &Content, caps: &Caps) -> Result<Execution> {
        let is_bare = command.grant.is_none() && command.folder.is_none() && self.live.is_none();
        let may_share = is_bare && self.back_end.has_runners();
        let (Runner::InProcess(host), true) = (command.runner, may_share) else {
            return self.run_as_process(command, input, caps);
        };
        let (mut hosts, interrupt) = (std::mem::take(&mut self.hosts), self.interrupt.clone());
        let run =
            hosts.run(host, (command, input, caps), &interrupt, || self.run_as_process(command, input, caps));
        self.hosts = hosts;
        run
    }

    fn run_as_process(&mut self, command: &Command, input: &Content, caps: &Caps) -> Result<Execution> {
        let run = self.run_when_free(command, command.runner, input, caps)?;
        // A folder of the caller's may have been changed, so then only the caller can try again.
        if !matches!(run.stop, Some(Stop::KilledLauncher | Stop::External)) || command.folder.is_some() {
            return Ok(run);
        }
        if run.stop == Some(Stop::External) {
            self.connection(command)?.0.killed = Some(command.words.clone());
        }
        self.run_when_free(command, Runner::Plain, input, caps)
    }

    /// A binary that was just written may still be open in another thread's child.
    fn run_when_free(
        &mut self,
        command: &Command,
        runner: Runner,
        input: &Content,
        caps: &Caps,
    ) -> Result<Execution> {
        for pause in (0..8).map(|attempt| Duration::from_millis(2 << attempt)) {
            match self.attempt(command, runner, input, caps)? {
                Launch::Ran(run) => return Ok(run),
                Launch::Busy => std::thread::sleep(pause),
            }
        }
        self.attempt(command, runner, input, caps)?.execution(command)
    }

    fn attempt(&mut self, command: &Command, runner: Runner, input: &Content, caps: &Caps) -> Result<Launch> {
        let read = self.input_read.clone();
        let input = read.as_ref().unwrap_or(input);
        if let Some(live) = self.live.take() {
            let (launch, read) = live::run(self.connection(command)?, command, input, caps, &live)?;
            (self.live, self.input_read) = (matches!(launch, Launch::Busy).then_some(live), read);
            return Ok(launch);
        }
        let back_end = self.back_end;
        let service = match runner {
            Runner::ForkServer(server) if command.grant.is_none() && back_end.has_runners() => {
                self.fork_servers.next_run(server, (command, input, caps), &self.interrupt)?
            }
            _ => Service::None,
        };
        let (connection, interrupt) = match service {
            Service::Ran(run) => return Ok(Launch::Ran(run)),
            Service::Forks(connection) => (connection, &self.interrupt),
            Service::None => self.connection(command)?,
        };
        let stdin = nameless::input(back_end, input).to("pass on the input")?;
        let stdout = Pipe::new().to("make a pipe")?;
        let mut running = Running::start(connection, command, caps, stdin.into(), stdout, false)?;
        let mut batching = true;
        loop {
            running.wait(if batching { BATCH } else { running.until_tick() }, !batching, None)?;
            let moved = running.collect(false, |_, _| {})?;
            if running.has_ended() {
                return running.finish();
            }
            batching = (1..Pipe::SMALL_READ).contains(&moved);
            interrupt.check()?;
            running.tick(false);
        }
    }
}
