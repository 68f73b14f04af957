//! A program from its launch to its `Execution`.

use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::event::PollFd;

use super::connection::Connection;
use super::pipe::{HeadAndTail, Pipe};
use super::watchdog::Watchdog;
use crate::content::Spool;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::{CrashCause, Execution, Exit, Stop};
use crate::exec::live::Stream;
use crate::exec::steps::StepCaps;
use crate::exec::unix::message::{Request, RunReport};
use crate::sys::unix::channel;
use crate::sys::unix::launch::{self, Signals};
use crate::units::Bytes;

/// A launcher that has not carried out a kill in this time never will.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Running<'a> {
    connection: &'a mut Connection,
    command: &'a Command,
    caps: Caps,
    signals: Signals,
    pub stdout: Pipe,
    pub output: Spool,
    stderr: Pipe,
    kept: HeadAndTail,
    watchdog: Watchdog,
    stop: Option<Stop>,
    stopped_at: Duration,
    reply: Option<RunReport>,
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
            Self::Busy => Err(launch_error(command, (launch::START, libc::ETXTBSY))),
        }
    }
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

impl<'a> Running<'a> {
    /// With `merges_errors`, the program's stderr goes where its stdout does.
    pub fn start(
        connection: &'a mut Connection,
        command: &'a Command,
        caps: &Caps,
        stdin: OwnedFd,
        (stdout, output_writer): (Pipe, OwnedFd),
        merges_errors: bool,
    ) -> Result<Self> {
        if command.folder.is_none() {
            connection.empty_folder()?;
        }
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
        let (stderr, writer) = Pipe::new().to("make a pipe")?;
        let errors = if merges_errors { &output_writer } else { &writer };
        let mut fds = vec![stdin.as_fd(), output_writer.as_fd(), errors.as_fd()];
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
            stdout,
            output: Spool::default(),
            stderr,
            kept: HeadAndTail::default(),
            watchdog,
            stop: None,
            stopped_at: Duration::ZERO,
            reply: None,
        })
    }

    /// Readable once the program has ended.
    pub fn reply_socket(&self) -> PollFd<'_> {
        channel::readable(&self.connection.socket)
    }

    pub fn streams(&self) -> impl Iterator<Item = PollFd<'_>> {
        self.stdout.readable().into_iter().chain(self.stderr.readable())
    }

    /// Sleeps for `most`, or until the program ends, or writes if `wakes_on_output`, or `other` is ready. Tells whether
    /// that is.
    pub fn wait(&mut self, most: Duration, wakes_on_output: bool, other: Option<PollFd>) -> Result<bool> {
        let has_other = other.is_some();
        let mut ready = vec![self.reply_socket()];
        ready.extend(other.into_iter().chain(self.streams().filter(|_| wakes_on_output)));
        channel::wait(&mut ready, Some(most)).to("wait")?;
        if channel::is_ready(&ready[0]) {
            return self.take_reply().map(|()| false);
        }
        Ok(has_other && channel::is_ready(&ready[1]))
    }

    /// Keeps and counts what the program has written, and stops it if that is too much. With `all`, or once it has
    /// ended, nothing is left: everything that could write is dead before the reply comes.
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

    /// PendingCall it when the `reply_socket` is ready.
    pub fn take_reply(&mut self) -> Result<()> {
        let mut buffer = [0; 64];
        let (bytes, _) = self
            .connection
            .back_end
            .receive(&self.connection.socket, &mut buffer)
            .to("hear from the launcher")?;
        let reply = RunReport::read(bytes);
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
        self.reply = Some(reply.unwrap_or(RunReport { status: libc::SIGKILL, ..RunReport::default() }));
        Ok(())
    }

    pub fn drain_stderr(&mut self, mut show: impl FnMut(&[u8])) -> Result<usize> {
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

    pub fn begin_step(&mut self, step: StepCaps) {
        if self.stop.is_none() {
            self.watchdog.begin_step(step, self.caps.cpu);
        }
    }

    /// Its CPU time and its peak memory so far.
    pub fn usage(&mut self) -> (Duration, Bytes) {
        self.watchdog.read_cpu();
        (self.watchdog.cpu, self.watchdog.memory)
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

    pub fn finish(mut self) -> Result<Launch> {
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
            stdout: std::mem::take(&mut self.output).finish().to("keep the output")?,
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
