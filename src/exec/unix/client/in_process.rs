//! Runtimes that cannot fork, and so run a program many times within one process.
//!
//! A host is given the paths of three files: a run's input, output and error output. Its stdin and stdout are one
//! socket, where it sends a byte once it is up. A request is the words that name the program, and its arguments,
//! with NULs between. A reply is four big-endian 64-bit numbers: a `HostReply`, the exit status, and the lengths of
//! the two outputs. Whatever a host is unsure of is run plainly.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::connection::{Connection, hear};
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::exec::command::{Caps, Command, Host};
use crate::exec::execution::{CrashCause, Execution, Exit, Stop};
use crate::exec::run::head_and_tail::HeadAndTail;
use crate::exec::run::watchdog::TICK;
use crate::interrupt::Interrupt;
use crate::sys::unix::channel;
use crate::units::Bytes;

/// A host takes about as long to start as this many plain runs, so those come first.
const PLAIN_RUNS: u64 = 6;
/// A host is replaced after this many runs, so that nothing can pile up in it, and what it drew at its start varies.
const MOST_RUNS: u64 = 5000;
const MOST_HOSTS: usize = 2;

enum HostReply {
    Ended,
    /// It ended, but the host is of no further use.
    LeftThreads,
    Unsure,
    /// The program can never run in a host.
    Refused,
}

/// The hosts of one launcher, the latest used first.
#[derive(Default)]
pub struct Hosts {
    slots: Vec<Slot>,
    /// The words of the programs that must run plainly.
    refused: HashSet<Vec<OsString>>,
}

struct Slot {
    /// What is settled when a host starts: the runtime's own words, the environment, two limits and containment.
    key: (Vec<OsString>, Bytes, Bytes, bool),
    /// How many plain runs come before a host is started.
    plain_runs: u64,
    /// The least time and memory of a plain run, which a hosted one is charged too.
    startup: Option<(Duration, Bytes)>,
    running: Option<RunningHost>,
}

struct RunningHost {
    connection: Connection,
    socket: OwnedFd,
    /// The input, the output and the error output.
    files: [PathBuf; 3],
    runs: u64,
}

impl Hosts {
    pub fn connections(&self) -> impl Iterator<Item = &Connection> {
        self.slots.iter().filter_map(|slot| Some(&slot.running.as_ref()?.connection))
    }

    /// Runs `command` in a host if it can, and else by `plain`.
    pub fn run(
        &mut self,
        host: &Host,
        (command, input, caps): (&Command, &Content, &Caps),
        interrupt: &Interrupt,
        plain: impl FnOnce() -> Result<Execution>,
    ) -> Result<Execution> {
        let names_program = |word: &OsString| host.program_flags.iter().any(|flag| word == flag);
        let Some(split) = command.words.iter().position(names_program) else { return plain() };
        let (runtime, program) = command.words.split_at(split);
        let name = &program[..program.len().min(2)];
        if self.refused.contains(name) || program.iter().any(|word| word.to_str().is_none()) {
            return plain();
        }
        let key = ([runtime, &command.environment].concat(), caps.stack, caps.output, command.is_contained);
        let slot = match self.slots.iter().position(|slot| slot.key == key) {
            Some(index) => self.slots.remove(index),
            None => Slot { key, plain_runs: PLAIN_RUNS, startup: None, running: None },
        };
        self.slots.insert(0, slot);
        self.slots.truncate(MOST_HOSTS);
        let slot = &mut self.slots[0];
        if slot.running.is_none() && slot.plain_runs == 0 {
            slot.running = RunningHost::start(host, runtime, command, caps, interrupt)?;
            slot.plain_runs = if slot.running.is_some() { PLAIN_RUNS } else { u64::MAX };
        }
        if let Some(mut running) = slot.running.take() {
            let (outcome, run) = running.run(program, input, caps, interrupt)?;
            let refused = running.connection.settle(command)?;
            match outcome {
                HostReply::Ended if running.is_as_new() => slot.running = Some(running),
                HostReply::Refused => drop(self.refused.insert(name.to_vec())),
                _ => {}
            }
            if let Some(run) = run {
                let (cpu, memory) = slot.startup.unwrap_or_default();
                return Ok(Execution { cpu: run.cpu + cpu, memory, refused, ..run });
            }
        }
        let run = plain()?;
        let (cpu, memory) = slot.startup.unwrap_or((run.cpu, run.memory));
        slot.startup = Some((cpu.min(run.cpu), memory.min(run.memory)));
        slot.plain_runs = slot.plain_runs.saturating_sub(1);
        Ok(run)
    }
}

impl RunningHost {
    /// `None` if it does not come up.
    fn start(
        host: &Host,
        runtime: &[OsString],
        command: &Command,
        caps: &Caps,
        interrupt: &Interrupt,
    ) -> Result<Option<Self>> {
        const ACTION: &str = "start a runtime";
        let connection = Connection::start_for_server(command)?;
        let [source, files @ ..] =
            [host.file_name, "input", "output", "errors"].map(|name| connection.folder.with_file_name(name));
        fs::write(&source, host.source).to(ACTION)?;
        let mut words = runtime.to_vec();
        words.extend(
            host.flags.iter().map(Into::into).chain([&source].into_iter().chain(&files).map(Into::into)),
        );
        let (command, nowhere) =
            (Command { words, ..command.clone() }, File::create("/dev/null").to(ACTION)?);
        let started =
            connection.launch_server(&command, caps, [None, None, Some(nowhere.as_fd())], interrupt)?;
        Ok(started.filter(|(_, hello)| *hello == [1]).map(|(socket, _)| Self {
            connection,
            socket,
            files,
            runs: 0,
        }))
    }

    /// Whether the next run would find what a plain one does.
    fn is_as_new(&self) -> bool {
        self.runs < MOST_RUNS
            && fs::read_dir(&self.connection.folder).is_ok_and(|mut files| files.next().is_none())
    }

    /// There is no run if it must be made plainly.
    fn run(
        &mut self,
        program: &[OsString],
        input: &Content,
        caps: &Caps,
        interrupt: &Interrupt,
    ) -> Result<(HostReply, Option<Execution>)> {
        const UNSURE: Result<(HostReply, Option<Execution>)> = Ok((HostReply::Unsure, None));
        self.runs += 1;
        self.files.iter().for_each(|file| drop(fs::remove_file(file)));
        let written =
            File::create_new(&self.files[0]).and_then(|mut file| io::copy(&mut input.reader(), &mut file));
        written.to("pass on the input")?;
        if channel::send(&self.socket, program.join("\0".as_ref()).as_encoded_bytes(), &[]).is_err() {
            return UNSURE;
        }
        // Most runs end before the first look, and are charged the time that they took.
        let (began, mut cpu, mut first_look) = (Instant::now(), Duration::ZERO, None);
        let reply = loop {
            if let Some(reply) = hear(&self.socket, interrupt)? {
                break reply;
            }
            let processes = self.connection.processes();
            let used: Duration = processes.iter().map(|process| process.cpu).sum();
            cpu = used.saturating_sub(*first_look.get_or_insert(used));
            if cpu > caps.cpu {
                let run = Execution {
                    stop: Some(Stop::Cpu),
                    ..hosted(Exit::Crash(CrashCause::Killed), cpu, began)
                };
                return Ok((HostReply::Unsure, Some(run)));
            }
            if began.elapsed() > caps.wall || processes.iter().any(|it| it.resident.0 > caps.memory.0 / 4 * 3)
            {
                return UNSURE;
            }
        };
        let numbers: Vec<u64> = reply.as_chunks().0.iter().map(|bytes| u64::from_be_bytes(*bytes)).collect();
        let (outcome, status, lengths) = match numbers[..] {
            [0, status, output, errors] => (HostReply::Ended, status, [output, errors]),
            [1, status, output, errors] => (HostReply::LeftThreads, status, [output, errors]),
            [3, ..] => return Ok((HostReply::Refused, None)),
            _ => return UNSURE,
        };
        if lengths.iter().any(|length| *length >= caps.output.0) {
            return UNSURE;
        }
        let (stdout, errors) = (self.written(1, lengths[0])?, self.written(2, lengths[1])?);
        let mut stderr = HeadAndTail::default();
        stderr.keep(&errors.head(usize::MAX).to("read a program's stderr")?);
        let run = hosted(Exit::Code(status as i32), cpu + began.elapsed().min(TICK), began);
        Ok((outcome, Some(Execution { stdout, stderr_len: errors.len(), stderr: stderr.finish(), ..run })))
    }

    /// The first `length` bytes of one of the files.
    fn written(&self, index: usize, length: u64) -> Result<Content> {
        let path = &self.files[index];
        if length == 0 {
            return Ok(Content::default());
        }
        let content = Content::open(path)?;
        if content.len() <= length {
            return Ok(content);
        }
        File::options()
            .write(true)
            // A contained program could have put a link there.
            .custom_flags(libc::O_NOFOLLOW)
            .open(path)
            .and_then(|file| file.set_len(length))
            .to_path("shorten", path)?;
        Content::open(path)
    }
}

fn hosted(exit: Exit, cpu: Duration, began: Instant) -> Execution {
    Execution { exit, cpu, wall: began.elapsed(), forked: true, ..Execution::default() }
}
