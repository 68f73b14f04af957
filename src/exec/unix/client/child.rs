//! A program that a launcher has been asked to start, until its reply has been heard.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::event::PollFd;

use super::connection::Connection;
use super::meter::Meter;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::{CrashCause, Execution, Exit, Stop};
use crate::exec::run::watchdog::Usage;
use crate::exec::unix::message::{Request, RunReport};
use crate::sys::unix::channel;
use crate::sys::unix::launch::{self, Signals};

pub struct Child<'a> {
    pub(super) connection: &'a mut Connection,
    command: &'a Command,
    caps: Caps,
    signals: Signals,
    meter: Meter,
    reply: Option<RunReport>,
}

fn launch_error(command: &Command, (step, errno): launch::LaunchError) -> Diagnostic {
    let program = Path::new(&command.words[0]);
    let error = Diagnostic::io(
        &format!("{} {}", launch::STEPS[step], program.display()),
        io::Error::from_raw_os_error(errno),
    );
    match errno {
        libc::ENOEXEC => error.help("it is not a program for this machine; a script needs a `#!` line"),
        libc::ENOENT if step == launch::START && program.exists() => error.help(
            "the interpreter that it names is missing; check its `#!` line, also for a Windows line ending",
        ),
        _ => error,
    }
}

impl<'a> Child<'a> {
    pub fn start(
        connection: &'a mut Connection,
        command: &'a Command,
        caps: &Caps,
        streams: [&OwnedFd; 3],
    ) -> Result<Self> {
        let folder = command.folder.as_deref().unwrap_or(&connection.folder);
        let ruleset = command
            .grant
            .as_ref()
            .map(|grant| grant.sandbox.rules.ruleset([&grant.read, &grant.list, &grant.writable(folder)]))
            .transpose()?;
        let signals = Signals {
            only_own: command.grant.as_ref().is_some_and(|grant| !grant.sandbox.rules.scopes_signals()),
            trap_self_kill: connection.killed.take().is_some_and(|words| words == command.words),
        };
        let request = Request::write(command, folder, caps, signals)
            .ok_or_else(|| launch_error(command, (launch::START, libc::E2BIG)))?;
        let mut fds = streams.map(AsFd::as_fd).to_vec();
        fds.extend(ruleset.as_ref().map(AsFd::as_fd));
        let meter = Meter::new(command.grant.as_ref().map(|grant| grant.writable(folder)));
        // Until the reply is in, the launcher is of no use for another run.
        connection.broken = true;
        connection.back_end.send(&connection.socket, &request, &fds).to("reach the launcher")?;
        Ok(Self { connection, command, caps: *caps, signals, meter, reply: None })
    }

    /// Ready once the program has ended.
    pub fn end(&self) -> PollFd<'_> {
        channel::readable(&self.connection.socket)
    }

    /// Gives a reason if it is the launcher that has ended.
    pub fn take_end(&mut self) -> Result<Option<Stop>> {
        let (connection, mut buffer) = (&mut *self.connection, [0; 64]);
        let (bytes, _) =
            connection.back_end.receive(&connection.socket, &mut buffer).to("hear from the launcher")?;
        self.reply = RunReport::read(bytes);
        connection.broken = self.reply.is_none();
        if self.reply.is_some() {
            return Ok(None);
        }
        connection.check_exit()?;
        self.reply = Some(RunReport { status: libc::SIGKILL, ..RunReport::default() });
        // A sandboxed program cannot signal its launcher.
        Ok(Some(if self.command.grant.is_some() { Stop::External } else { Stop::KilledLauncher }))
    }

    pub fn exit(&self) -> Option<Exit> {
        self.reply.as_ref().map(|reply| reply.exit())
    }

    pub fn look(&mut self, used: &mut Usage) -> Option<Stop> {
        self.meter.look(self.connection, &self.caps, used)
    }

    /// Between two looks.
    pub fn cpu(&self) -> Duration {
        self.meter.cpu()
    }

    pub fn kill(&mut self) {
        if self.reply.is_none() {
            self.connection.kill_program();
        }
    }

    /// For when `kill` has had no effect.
    pub fn abandon(&mut self) -> Result<()> {
        self.connection.kill_launcher();
        Ok(())
    }

    /// Adds what the launcher knows to what was `seen`.
    pub fn finish(self, seen: Execution) -> Result<Execution> {
        let reply = self.reply.clone().unwrap_or_default();
        if let Some(failure) = reply.failure {
            self.connection.was_busy = failure.1 == libc::ETXTBSY;
            return Err(launch_error(self.command, failure));
        }
        let mut run = Execution {
            exit: reply.exit(),
            // The watchdog also sees children that nobody waited for, and memory held by several.
            cpu: reply.cpu.max(seen.cpu),
            wall: reply.wall,
            memory: reply.peak.max(seen.memory),
            forked: self.connection.forks(),
            sandboxed: self.command.grant.is_some(),
            refused: self.connection.settle(self.command)?,
            ..seen
        };
        // The kernel's CPU limit also kills by SIGKILL.
        let within_caps = run.cpu <= self.caps.cpu && run.memory <= self.caps.memory;
        match run.exit {
            Exit::Crash(CrashCause::Other(libc::SIGSYS, _)) if self.signals.trap_self_kill => {
                run.exit = Exit::Crash(CrashCause::Killed)
            }
            Exit::Crash(CrashCause::Killed) if run.stop.is_none() && within_caps => {
                run.stop = Some(Stop::External);
                self.connection.killed = Some(self.command.words.clone());
            }
            _ => {}
        }
        Ok(run)
    }
}

impl Drop for Child<'_> {
    fn drop(&mut self) {
        self.kill();
    }
}
