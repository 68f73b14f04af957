//! A fork server's child that makes many runs, and restores its memory after each. `linux/persistent.c` is its side.
//!
//! Its stdin is a file that we fill for each run, and its stderr is a socket. Numbers there are as in `message`. It
//! first sends its id, how many pages it has, and its CPU time. A byte from us starts a run. A reply is the exit
//! status, the CPU time so far, how far its peak memory has grown, how many pages it has to restore, and the lengths
//! of the output and the error output, which follow. A status of `GOES_ON` only passes on output.
//!
//! If a run crashes, or does what could not be undone, the process ends, and the run is made again in a fork.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::net::sockopt::{self, Timeout};

use super::connection::{Connection, hear};
use super::pipe::Pipe;
use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::{CrashCause, Execution, Exit, Stop};
use crate::exec::run::head_and_tail::HeadAndTail;
use crate::exec::run::watchdog::TICK;
use crate::exec::unix::message::{self, RunReport};
use crate::exec::unix::nameless;
use crate::interrupt::Interrupt;
use crate::sys::unix::channel;
use crate::sys::unix::process::{self, Pid};
use crate::sys::unix::tree::Process;
use crate::units::Bytes;

/// The same code as a module for Python. It is empty on a system that has no persistent processes.
pub const MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/persistent.so"));

const GOES_ON: u64 = u64::MAX;
const LONGEST_REPLY: usize = 65 * 1024;

/// A process takes about as long to start as this many forks, so those come first.
const FIRST_FORKS: u64 = 3;
/// What a run saves at least by not forking.
const SAVING: Duration = Duration::from_micros(250);

/// A process keeps the pages that any run has touched. It is replaced once it has grown by this much,
const MOST_GROWTH: Bytes = Bytes::mib(64);
/// or once restoring them has cost as much as touching them anew, which is this many times dearer.
const RESTORES_PER_FAULT: u64 = 24;
/// Every program may touch this many more than it starts with.
const FREE_PAGES: u64 = 128;

/// Decides which of one program's runs a persistent process makes.
pub struct Persistence {
    process: Option<PersistentProcess>,
    /// How many runs are forked before the next process starts.
    forks_first: u64,
    /// How many runs in a row had to be made again.
    misses: u32,
}

struct PersistentProcess {
    pid: Pid,
    socket: OwnedFd,
    stdin: File,
    buffer: Vec<u8>,
    /// What the server charges a fork that does nothing, and so each run here.
    startup: RunReport,
    /// Up to the end of the last run.
    cpu: Duration,
    /// That of the current run, at the last look.
    seen_cpu: Duration,
    usual_pages: u64,
    /// Pages beyond those, added up over its runs.
    restored_pages: u64,
    is_running: bool,
    is_spent: bool,
}

impl Default for Persistence {
    fn default() -> Self {
        Self { process: None, forks_first: if MODULE.is_empty() { u64::MAX } else { FIRST_FORKS }, misses: 0 }
    }
}

impl Persistence {
    pub fn end_process(&mut self) {
        self.process = None;
    }

    /// Has its process end. It can run nothing afterwards.
    pub fn close(&self) {
        let _ =
            self.process.as_ref().map(|it| rustix::net::shutdown(&it.socket, rustix::net::Shutdown::Both));
    }

    /// `None` if the run is to be forked by `server`.
    pub fn run(
        &mut self,
        server: &mut Connection,
        (command, input, caps): (&Command, &Content, &Caps),
        interrupt: &Interrupt,
    ) -> Result<Option<Execution>> {
        if self.forks_first > 0 {
            self.forks_first -= 1;
            return Ok(None);
        }
        let process = match self.process.take() {
            None => PersistentProcess::start(server, command, caps, interrupt)?,
            process => process,
        };
        let Some(mut process) = process else {
            self.forks_first = u64::MAX;
            return Ok(None);
        };
        let run = process.run(input, caps, interrupt)?;
        if run.is_some() {
            (self.process, self.misses) = (Some(process).filter(|it| !it.is_spent), 0);
        } else {
            // So a program that never suits loses little, and one that seldom crashes goes back to it.
            self.misses += 1;
            let wasted = process.seen_cpu.div_duration_f32(SAVING) as u64;
            self.forks_first = 4u64.saturating_pow(self.misses).saturating_add(wasted);
        }
        Ok(run)
    }
}

impl PersistentProcess {
    /// `None` if it does not come up.
    fn start(
        server: &mut Connection,
        command: &Command,
        caps: &Caps,
        interrupt: &Interrupt,
    ) -> Result<Option<Self>> {
        const ACTION: &str = "start a persistent process";
        server.empty_folder()?;
        let (stdin, (_unread, stdout)) = (nameless::empty().to(ACTION)?, Pipe::new(command).to(ACTION)?);
        let streams = [Some(stdin.as_fd()), Some(stdout.as_fd()), None];
        server.broken = true;
        let Some((socket, hello)) = server.launch_server(command, caps, streams, interrupt)? else {
            return Ok(None);
        };
        // The server reports on the child that has left this process behind.
        let report = loop {
            if let Some(report) = hear(&server.socket, interrupt)? {
                break RunReport::read(&report);
            }
        };
        server.broken = report.is_none();
        sockopt::set_socket_timeout(&socket, Timeout::Recv, Some(TICK))
            .map_err(io::Error::from)
            .to(ACTION)?;
        Ok(report.zip(message::decode(&hello)).map(|(startup, ([pid, pages, cpu], _))| Self {
            pid: pid as Pid,
            socket,
            stdin,
            buffer: vec![0; LONGEST_REPLY],
            startup,
            cpu: Duration::from_micros(cpu),
            seen_cpu: Duration::ZERO,
            usual_pages: pages + FREE_PAGES,
            restored_pages: 0,
            is_running: false,
            is_spent: false,
        }))
    }

    fn fill_stdin(&mut self, input: &Content) -> io::Result<()> {
        self.stdin.rewind()?;
        io::copy(&mut input.reader(), &mut self.stdin)?;
        self.stdin.set_len(input.len())?;
        self.stdin.rewind()
    }

    /// `None` if the run must be made again. A fork also decides one that breaks any limit but that on CPU time.
    fn run(&mut self, input: &Content, caps: &Caps, interrupt: &Interrupt) -> Result<Option<Execution>> {
        self.fill_stdin(input).to("pass on the input")?;
        if channel::send(&self.socket, &[1], &[]).is_err() {
            return Ok(None);
        }
        (self.is_running, self.seen_cpu) = (true, Duration::ZERO);
        let (began, mut next_look) = (Instant::now(), TICK);
        let (mut output, mut errors) = (Spool::default(), HeadAndTail::default());
        let run = loop {
            let received = rustix::io::read(&self.socket, &mut self.buffer[..]);
            if !matches!(received, Err(Errno::AGAIN | Errno::INTR)) {
                let reply = message::decode::<6>(&self.buffer[..received.unwrap_or(0)]);
                self.is_running = reply.is_some_and(|([status, ..], _)| status == GOES_ON);
                let Some(([status, cpu, growth, pages, length, _], rest)) = reply else { return Ok(None) };
                let Some((printed, logged)) = rest.split_at_checked(length as usize) else { return Ok(None) };
                output.write_all(printed).to_path("keep the output in", &std::env::temp_dir())?;
                errors.keep(logged);
                if output.len() > caps.output.0 {
                    return Ok(None);
                }
                if !self.is_running {
                    break self.ended(status, Duration::from_micros(cpu), (Bytes(growth), pages), caps);
                }
            }
            interrupt.check()?;
            if began.elapsed() >= next_look {
                next_look = began.elapsed() + TICK;
                let Some(seen) = Process::read(self.pid) else { continue };
                let cpu = seen.cpu.saturating_sub(self.cpu);
                self.seen_cpu = cpu;
                if seen.resident > caps.memory || cpu <= caps.cpu && !seen.is_busy() && next_look > caps.wall
                {
                    return Ok(None);
                }
                if cpu > caps.cpu {
                    self.is_spent = true;
                    let (exit, stop) = (Exit::Crash(CrashCause::Killed), Some(Stop::Cpu));
                    break Execution { exit, stop, cpu, memory: seen.resident, ..Execution::default() };
                }
            }
        };
        let stdout = output.finish().to("keep the output")?;
        let (stderr_len, wall) = (errors.total(), began.elapsed());
        Ok(Some(Execution { wall, stdout, stderr_len, stderr: errors.finish(), forked: true, ..run }))
    }

    fn ended(
        &mut self,
        status: u64,
        total_cpu: Duration,
        (growth, pages): (Bytes, u64),
        caps: &Caps,
    ) -> Execution {
        let cpu = self.startup.cpu + total_cpu.saturating_sub(std::mem::replace(&mut self.cpu, total_cpu));
        let memory = self.startup.peak + growth;
        self.restored_pages += pages.saturating_sub(self.usual_pages);
        // The peak is that of all its runs, so one near the limit would be held against the next.
        self.is_spent = growth > MOST_GROWTH
            || memory.0 > caps.memory.0 / 2
            || self.restored_pages > RESTORES_PER_FAULT * pages;
        Execution { exit: Exit::Code(status as i32), cpu, memory, ..Execution::default() }
    }
}

/// One that waits for a run ends when its socket closes.
impl Drop for PersistentProcess {
    fn drop(&mut self) {
        if self.is_running {
            process::kill(self.pid);
        }
    }
}
