//! The facts of a run that has ended.

use std::time::Duration;

use super::refusal::Refusal;
use crate::content::Content;
use crate::sys::process::Exit;
use crate::units::Bytes;

/// Why a program was stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Cpu,
    Wall,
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
#[derive(Debug, Clone)]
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
