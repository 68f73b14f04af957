//! A program from its launch to its `Execution`.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use super::connection::Connection;
use super::pipe::{HeadAndTail, Pipe};
use super::watchdog::Watchdog;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::CrashCause;
use crate::exec::execution::Exit;
use crate::exec::execution::{Execution, Stop};
use crate::exec::message::{Reply, Request};
use crate::sys::unix::launch::{self, Signals};

/// A launcher that has not carried out a kill in this time never will.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Running<'a> {
    connection: &'a mut Connection,
    command: &'a Command,
    caps: Caps,
    signals: Signals,
    pub stderr: Pipe,
    kept: HeadAndTail,
    watchdog: Watchdog,
    stop: Option<Stop>,
    stopped_at: Duration,
    reply: Option<Reply>,
}

pub enum Launch {
    Ran(Execution),
    /// The binary is still open for writing somewhere.
    Busy,
}

impl Launch {
    pub fn execution(self, command: &Command) -> Result<Execution> {
        match self {
            Self::Ran(execution) => Ok(execution),
            Self::Busy => Err(launch_error(command, (5, libc::ETXTBSY))),
        }
    }
}

fn launch_error(command: &Command, (step, errno): launch::Failure) -> Diagnostic {
    let program = Path::new(&command.words[0]);
    let error = Diagnostic::io(
        &format!("{} {}", launch::STEPS[step], program.display()),
        io::Error::from_raw_os_error(errno),
    );
    match errno {
        libc::ENOEXEC => error.help("it is not a program for this machine; a script needs a `#!` line"),
        libc::ENOENT if step == 5 && program.exists() => error.help(
            "the interpreter that it names is missing; check its `#!` line, also for a Windows line ending",
        ),
        _ => error,
    }
}

impl<'a> Running<'a> {
    pub fn start(
        connection: &'a mut Connection,
        command: &'a Command,
        caps: &Caps,
        streams: [BorrowedFd; 2],
    ) -> Result<Self> {
        Self::start_with(connection, command, caps, streams, None)
    }

    /// With `errors`, the program's stderr goes there and is not kept.
    pub fn start_with(
        connection: &'a mut Connection,
        command: &'a Command,
        caps: &Caps,
        [stdin, stdout]: [BorrowedFd; 2],
        errors: Option<BorrowedFd>,
    ) -> Result<Self> {
        if command.folder.is_none() {
            connection.empty_folder()?;
        }
        let folder = command.folder.as_deref().unwrap_or(&connection.folder);
        let ruleset = command
            .grant
            .as_ref()
            .map(|grant| grant.sandbox.ruleset([&grant.read, &grant.list, &grant.writable(folder)]))
            .transpose()?;
        let signals = Signals {
            only_own: command.grant.as_ref().is_some_and(|grant| !grant.sandbox.scopes_signals()),
            trap_self_kill: connection.killed.take().is_some_and(|words| words == command.words),
        };
        let request = Request::write(command, folder, caps, signals)
            .ok_or_else(|| launch_error(command, (5, libc::E2BIG)))?;
        let (stderr, writer) = Pipe::new().to("make a pipe")?;
        let mut fds = vec![stdin, stdout, errors.unwrap_or(writer.as_fd())];
        fds.extend(ruleset.as_ref().map(AsFd::as_fd));
        let watchdog = Watchdog::new(caps, command.grant.as_ref().map(|grant| grant.writable(folder)));
        // Until the reply is in, the launcher is of no use for another run.
        connection.broken = true;
        connection.back_end.send(&connection.socket, &request, &fds).to("reach the launcher")?;
        Ok(Self {
            connection,
            command,
            caps: *caps,
            signals,
            stderr,
            kept: HeadAndTail::default(),
            watchdog,
            stop: None,
            stopped_at: Duration::ZERO,
            reply: None,
        })
    }

    pub fn socket(&self) -> &OwnedFd {
        &self.connection.socket
    }

    /// The program and all that it has started.
    #[cfg(target_os = "linux")]
    pub fn processes(&mut self) -> Vec<crate::sys::unix::tree::Process> {
        self.connection.processes()
    }

    pub fn has_ended(&self) -> bool {
        self.reply.is_some()
    }

    pub fn was_stopped(&self) -> bool {
        self.stop.is_some()
    }

    pub fn exit(&self) -> Option<Exit> {
        self.reply.as_ref().map(|reply| reply.exit())
    }

    /// Call it when the socket is readable.
    pub fn take_reply(&mut self) -> Result<()> {
        let mut buffer = [0; 64];
        let (bytes, _) = self
            .connection
            .back_end
            .receive(&self.connection.socket, &mut buffer)
            .to("hear from the launcher")?;
        let reply = Reply::read(bytes);
        self.connection.broken = reply.is_none();
        if reply.is_none() {
            self.connection.check_exit()?;
            // A sandboxed program cannot signal its launcher.
            self.stop.get_or_insert(if self.command.grant.is_some() {
                Stop::External
            } else {
                Stop::KilledLauncher
            });
        }
        self.reply = Some(reply.unwrap_or(Reply { status: libc::SIGKILL, ..Reply::default() }));
        Ok(())
    }

    pub fn drain_stderr(&mut self, show: &dyn Fn(&[u8])) -> Result<usize> {
        let keep = |bytes: &[u8]| {
            show(bytes);
            self.kept.keep(bytes);
            Ok(())
        };
        self.stderr.drain(self.reply.is_some(), keep).to("read a program's stderr")
    }

    /// Kills the program. The first reason given is the one that counts.
    pub fn stop(&mut self, reason: Stop) {
        if self.stop.is_none() {
            (self.stop, self.stopped_at) = (Some(reason), self.watchdog.wall);
            self.kill();
        }
    }

    fn kill(&mut self) {
        if !self.has_ended() {
            self.connection.kill_program();
        }
    }

    /// It has been waiting for a person, so its wall time starts again.
    pub fn excuse_waiting(&mut self) {
        if self.stop.is_none() {
            self.watchdog.restart_clock();
        }
    }

    pub fn until_tick(&self) -> Duration {
        self.watchdog.until_tick()
    }

    /// Lets the watchdog look, if it is time, and tells whether the program was busy at its last
    /// look. `awaits_peer` means that it is waiting for good reason.
    pub fn tick(&mut self, awaits_peer: bool) -> bool {
        if let Some(reason) = self.watchdog.tick(self.connection, awaits_peer).filter(|_| !self.has_ended()) {
            self.stop(reason);
        }
        if self.stop.is_some() && !self.has_ended() && self.watchdog.wall > self.stopped_at + KILL_TIMEOUT {
            self.connection.kill_launcher();
        }
        !self.has_ended() && self.watchdog.busy
    }

    pub fn finish(mut self, stdout: Content) -> Result<Launch> {
        let reply = self.reply.clone().unwrap_or_default();
        match reply.failure {
            Some((_, libc::ETXTBSY)) => return Ok(Launch::Busy),
            Some(failure) => return Err(launch_error(self.command, failure)),
            None => {}
        }
        let mut run = Execution {
            exit: reply.exit(),
            stop: self.stop,
            // The watchdog also sees children that nobody waited for, and memory held by several.
            cpu: reply.cpu.max(self.watchdog.cpu),
            wall: reply.wall,
            memory: reply.peak.max(self.watchdog.memory),
            stack: self.watchdog.stack,
            stdout,
            stderr_len: self.kept.total(),
            stderr: std::mem::take(&mut self.kept).finish(),
            forked: self.connection.forks(),
            sandboxed: self.command.grant.is_some(),
            refused: self.connection.settle(self.command)?,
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
        Ok(Launch::Ran(run))
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.kill();
    }
}
