//! The facts of a run that has ended.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::content::Content;
use crate::units::Bytes;

/// How a program ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    /// With no exit status: the system ended it.
    Crash(CrashCause),
}

impl Default for Exit {
    fn default() -> Self {
        Self::Code(0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(unix, allow(dead_code, reason = "some are Windows' alone"))]
pub enum CrashCause {
    /// On Unix, a stack overflow is one too.
    BadAccess,
    StackOverflow,
    BusError,
    Arithmetic,
    Abort,
    IllegalInstruction,
    FileTooLarge,
    /// Unless the run has a `Stop`, by itself.
    Killed,
    /// It was asked to end, and did not resist.
    Terminated,
    /// The system's number for it, and its name.
    Other(i32, Option<&'static str>),
    /// Windows' code for it.
    Exception(u32),
}

impl fmt::Display for CrashCause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::BadAccess => "segmentation fault, from a bad index or pointer",
            Self::StackOverflow => "stack overflow, by endless or very deep recursion",
            Self::Exception(code) => return write!(out, "ended by exception {code:#010X}"),
            Self::BusError => "bus error, from a bad pointer",
            Self::Arithmetic => "arithmetic error, probably division by zero",
            Self::Abort => "aborted",
            Self::IllegalInstruction => {
                "illegal instruction, often a missing `return` or other undefined behaviour"
            }
            Self::FileTooLarge => "wrote too large a file",
            Self::Killed => "killed itself with SIGKILL",
            Self::Terminated => "ended by signal 15 (SIGTERM)",
            Self::Other(number, Some(name)) => return write!(out, "ended by signal {number} ({name})"),
            Self::Other(number, None) => return write!(out, "ended by signal {number}"),
        })
    }
}

/// Why a program was stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Cpu,
    Wall,
    /// It passed its wall cap on a system where CPU time cannot be measured.
    Untimed,
    Memory,
    Output,
    /// In the sandbox: too many processes and threads.
    Tasks,
    /// In the sandbox: too much written to disk.
    Disk,
    /// It killed or stopped its launcher, twice running.
    KilledLauncher,
    /// Its partner in an interaction had already decided the outcome.
    Unneeded,
    /// By a SIGKILL that we did not send, and that the program was not seen to send. The launcher's next
    /// run of that program is watched, and there a program that kills itself just ends by that signal.
    External,
}

/// The facts of one run.
#[derive(Debug, Clone, Default)]
pub struct Execution {
    pub exit: Exit,
    pub stop: Option<Stop>,
    /// Of all its threads and children.
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: Bytes,
    /// The largest stack seen. It is sampled, so a quick program shows none.
    pub stack: Bytes,
    pub stdout: Content,
    /// Its start and its end, if it was long.
    pub stderr: Vec<u8>,
    /// All that it wrote to stderr, also what was not kept.
    pub stderr_len: u64,
    /// It was forked from a runtime that had already started, or ran within one.
    pub forked: bool,
    pub sandboxed: bool,
    /// What containment or the sandbox was seen to refuse it, in order.
    pub refused: Vec<Refusal>,
}

impl Execution {
    pub fn succeeded(&self) -> bool {
        self.stop.is_none() && self.exit == Exit::Code(0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attempted {
    Read,
    Write,
    Network,
}

/// What a confined program was refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub attempted: Attempted,
    /// As the program named it, if that was a whole path. It is empty for the network.
    pub path: PathBuf,
    /// With no link in it.
    pub real: PathBuf,
}
