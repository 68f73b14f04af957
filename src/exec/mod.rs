//! One process under limits. This module measures and stops; it passes no verdict.
//!
//! Each worker thread owns a [`Launcher`], its link to a small process that starts programs and
//! cleans up after them. The thread itself collects the output and runs the watchdog.

mod conversation;
mod launcher;
mod launching;
mod link;
mod message;
mod pipe;
mod running;
mod sandbox;
mod warm;
mod watchdog;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub use conversation::{Party, Side, converse};
pub use launcher::Launcher;
pub use launching::serve_if_asked;
pub use sandbox::{Grant, Sandbox};

use crate::content::Content;
pub use crate::sys::process::Exit;
use crate::units::Bytes;

/// What to run.
#[derive(Debug, Clone, Default)]
pub struct Command {
    /// The program's absolute path, then its arguments.
    pub words: Vec<OsString>,
    /// The whole environment, as `NAME=value`.
    pub environment: Vec<OsString>,
    /// The working folder. By default it is an empty one.
    pub folder: Option<PathBuf>,
    /// If set, the program is sandboxed, and may use only this and its working folder.
    pub grant: Option<Grant>,
    /// The words are a Python and a script, which may be forked from a started interpreter.
    pub warm: bool,
}

/// The points at which a program is stopped.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Caps {
    pub cpu: Duration,
    /// Time spent waiting for a processor does not count, up to a point: see `watchdog`.
    pub wall: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    /// For stdout, and for each file written.
    pub output: Bytes,
}

impl Caps {
    /// For a program of the problem or of the toolchain, whose use we bound but do not judge.
    pub fn generous(time: Duration) -> Self {
        Self {
            cpu: time,
            wall: time,
            memory: Bytes::mib(4096),
            stack: Bytes::mib(512),
            output: Bytes::mib(1024),
        }
    }
}

/// Why we stopped a program.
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
    Parricide,
    /// Its partner in a conversation had already decided the outcome.
    Unneeded,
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
}

impl Execution {
    pub fn succeeded(&self) -> bool {
        self.stop.is_none() && self.exit == Exit::Code(0)
    }
}
