//! What to run, how, and under which limits.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::sandbox::Grant;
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
    /// Outside the sandbox: it can write only to folders of its launcher's, and has no network. Its `folder`, if it
    /// has one, is the launcher's `empty_folder`.
    pub is_contained: bool,
    pub runner: Runner,
    /// In a plain run, its stderr goes where its stdout does.
    pub merges_errors: bool,
    /// Its output is kept byte for byte. Otherwise, where programs end their lines by CRLF, that is read as LF.
    pub is_binary: bool,
}

impl Command {
    /// The temporary folder of a confined program, from its working folder.
    pub fn temporary_folder(&self) -> Option<&'static str> {
        self.grant.as_ref().map(|_| ".").or(self.is_contained.then_some("../tmp"))
    }
}

/// How a program's process comes to be. Any but `Plain` is a wish: see `Execution::forked`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Runner {
    #[default]
    Plain,
    /// Forked from a runtime that has already started. Never in the sandbox or in an interaction.
    ForkServer(&'static ForkServer),
    /// Within a runtime that has already started, and cannot fork. Likewise.
    InProcess(&'static Host),
}

/// How to make a command's runtime run programs within itself: it is given a program of ours in their place.
#[derive(Debug, PartialEq, Eq)]
pub struct Host {
    /// The command's words before one of these are the runtime's own. The rest name the program.
    pub program_flags: &'static [&'static str],
    /// Added to the runtime's own words.
    pub flags: &'static [&'static str],
    pub file_name: &'static str,
    pub source: &'static str,
}

/// How to make a command serve forks.
#[derive(Debug, PartialEq, Eq)]
pub struct ForkServer {
    /// How many of the command's words start the server. The rest may differ from run to run.
    pub words: usize,
    /// How many plain runs come before a server is worth starting.
    pub plain_runs: u64,
    /// The fewest and the most runs that one server makes before another takes its place.
    pub runs: (u64, u64),
    pub loading: Loading,
}

/// How a server's code gets into the process.
#[derive(Debug, PartialEq, Eq)]
pub enum Loading {
    /// As a file that the runtime loads first. Its folder goes at the front of the variable `search_path`.
    Module { file_name: &'static str, source: &'static str, search_path: &'static str },
    /// It is part of the program, and serves if this is the last variable in the environment.
    Linked { variable: &'static str },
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
