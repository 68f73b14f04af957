//! A program in its job, from its start until all that it started has ended.

use std::ffi::OsStr;
use std::io;
use std::os::windows::io::{AsHandle, BorrowedHandle, OwnedHandle};
use std::path::Path;
use std::process;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_INTERNAL_ERROR, ERROR_SHARING_VIOLATION,
};

use super::connection::Connection;
use super::exceptions::{KILLED, exit_of, loading_failure};
use super::meter::Meter;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::{Execution, Exit, Stop};
use crate::exec::run::watchdog::Usage;
use crate::sys;
use crate::sys::windows::job::Job;
use crate::sys::windows::process::{resume, start_suspended};

/// Windows' own libraries do not work without these.
const SYSTEM_VARIABLES: [&str; 7] =
    ["SystemRoot", "SystemDrive", "windir", "ComSpec", "PATHEXT", "TEMP", "TMP"];

/// For the processes that a program leaves to end.
const END_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Child<'a> {
    connection: &'a mut Connection,
    program: &'a Path,
    job: Job,
    process: process::Child,
    meter: Meter,
    started: Instant,
    /// The exit code and the wall time.
    end: Option<(u32, Duration)>,
}

fn variables(command: &Command) -> Vec<(std::ffi::OsString, std::ffi::OsString)> {
    let system = SYSTEM_VARIABLES.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
    let own = command.environment.iter().filter_map(|entry| {
        let bytes = entry.as_encoded_bytes();
        // The shell keeps variables of its own whose names start with `=`.
        let (name, value) = bytes.split_at(memchr::memchr(b'=', bytes).filter(|at| *at > 0)?);
        Some((sys::os_string(name.into()), sys::os_string(value[1..].into())))
    });
    let temporary = own.clone().filter(|(name, _)| name == "TMPDIR");
    let temporary =
        temporary.flat_map(|(_, folder)| ["TEMP", "TMP"].map(|name| (name.into(), folder.clone())));
    system.chain(own.clone()).chain(temporary).collect()
}

fn spawn(
    command: &Command,
    folder: &Path,
    streams: [&OwnedHandle; 3],
    job: &Job,
) -> io::Result<process::Child> {
    let [stdin, stdout, stderr] = streams.map(OwnedHandle::try_clone);
    let mut start = process::Command::new(&command.words[0]);
    start
        .args(&command.words[1..])
        .current_dir(sys::files::within_length(folder))
        .env_clear()
        .envs(variables(command));
    start.stdin(stdin?).stdout(stdout?).stderr(stderr?);
    // A virus scanner may still hold a program that was just written, and Wine fails one start in some thousands.
    let may_pass =
        |error: &io::Error| [ERROR_SHARING_VIOLATION, ERROR_INTERNAL_ERROR].contains(&code_of(error));
    for pause in (0..10).map(|attempt| Duration::from_millis(2 << attempt)) {
        match start_suspended(&mut start, job) {
            Err(error) if may_pass(&error) => std::thread::sleep(pause),
            started => return started,
        }
    }
    start_suspended(&mut start, job)
}

fn code_of(error: &io::Error) -> u32 {
    error.raw_os_error().unwrap_or(0).cast_unsigned()
}

fn launch_error(program: &OsStr, error: io::Error) -> Diagnostic {
    let is_foreign = [ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH].contains(&code_of(&error));
    let error = Diagnostic::io(&format!("start {}", program.display()), error);
    if is_foreign { error.help("it is not a program for this machine") } else { error }
}

impl<'a> Child<'a> {
    pub fn start(
        connection: &'a mut Connection,
        command: &'a Command,
        _: &Caps,
        streams: [&OwnedHandle; 3],
    ) -> Result<Self> {
        let (program, job) = (&command.words[0], Job::new().to("make a job object")?);
        let folder = command.folder.as_deref().unwrap_or(&connection.folder);
        let process = spawn(command, folder, streams, &job).map_err(|error| launch_error(program, error))?;
        let meter = Meter::new(&job, connection.jobs_keep_accounts);
        // By now a virus scanner has had its look at a new program, which can take seconds.
        let started = Instant::now();
        resume(process.as_handle()).map_err(|error| launch_error(program, error))?;
        Ok(Self { connection, program: program.as_ref(), job, process, meter, started, end: None })
    }

    /// Ready once the program has ended.
    pub fn end(&self) -> BorrowedHandle<'_> {
        self.process.as_handle()
    }

    /// Ends all that it has left, too.
    pub fn take_end(&mut self) -> Result<Option<Stop>> {
        let status = self.process.wait().to("wait")?;
        self.end = Some((status.code().unwrap_or(0).cast_unsigned(), self.started.elapsed()));
        self.end_all();
        Ok(None)
    }

    fn end_all(&mut self) {
        self.meter.find(&self.job);
        self.kill();
        let began = Instant::now();
        while !(self.meter.have_ended() && self.job.accounts().living == 0) && began.elapsed() < END_TIMEOUT {
            // The job counts a process out a moment after its end, and the shortest sleep takes 16 ms.
            match began.elapsed() < Duration::from_millis(2) {
                true => std::thread::yield_now(),
                false => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    pub fn exit(&self) -> Option<Exit> {
        self.end.map(|(code, _)| exit_of(code, b""))
    }

    pub fn look(&mut self, used: &mut Usage) -> Option<Stop> {
        self.meter.look(&self.job, used);
        None
    }

    /// Between two looks.
    pub fn cpu(&self) -> Duration {
        self.meter.cpu(&self.job)
    }

    pub fn kill(&mut self) {
        self.job.kill(KILLED);
    }

    /// For when `kill` has had no effect.
    pub fn abandon(&mut self) -> Result<()> {
        Err(Diagnostic::new(format!("cannot end {}", self.program.display())).help("end it in Task Manager"))
    }

    /// Adds the last figures to what was `seen`.
    pub fn finish(self, seen: Execution) -> Result<Execution> {
        let (code, wall) = self.end.unwrap_or_default();
        if let Some(why) = loading_failure(code) {
            return Err(Diagnostic::new(format!("cannot start {}: {why}", self.program.display()))
                .help("put the folder of its compiler or interpreter first on the PATH"));
        }
        self.connection.jobs_keep_accounts = self.job.accounts().cpu.is_some();
        let (cpu, memory) = (self.cpu().max(seen.cpu), self.meter.memory().max(seen.memory));
        Ok(Execution { exit: exit_of(code, &seen.stderr), cpu, wall, memory, ..seen })
    }
}

/// The files of a program that still runs could not be removed.
impl Drop for Child<'_> {
    fn drop(&mut self) {
        if self.end.is_none() {
            self.end_all();
        }
    }
}
