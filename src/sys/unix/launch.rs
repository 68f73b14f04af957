//! What every launcher does between making a process and that process becoming the program.

use std::ffi::{CStr, c_char};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr;

use rustix::process::{Resource, Rlimit};

use super::{checked, process};

/// What was being done when a launch failed. It completes "cannot …".
pub const STEPS: [&str; 6] = [
    "make a process for",
    "connect the streams of",
    "enter the working folder of",
    "set the limits of",
    "put the sandbox around",
    "start",
];

pub const PROCESS: usize = 0;
pub const STREAMS: usize = 1;
const FOLDER: usize = 2;
const LIMITS: usize = 3;
#[cfg(target_os = "linux")]
pub const SANDBOX: usize = 4;
pub const START: usize = 5;

/// An index into `STEPS`, and an `errno`.
pub type LaunchError = (usize, i32);

pub(super) fn failed<E: Into<io::Error>>(step: usize) -> impl Fn(E) -> LaunchError {
    move |error| (step, error.into().raw_os_error().unwrap_or(0))
}

/// What is done about the signals that one program sends. Only Linux can do any of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Signals {
    /// It may signal only itself and its own group. For where Landlock cannot see to that.
    pub only_own: bool,
    /// Sending itself SIGKILL ends it by SIGSYS, which tells that from a SIGKILL from outside.
    pub trap_self_kill: bool,
}

/// A program that is ready to start. The process that is to become it may call its methods, which do not allocate.
pub struct Executable<'a> {
    folder: &'a CStr,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    stdio: [BorrowedFd<'a>; 3],
    limits: [(Resource, u64); 3],
}

impl<'a> Executable<'a> {
    /// The first of `arguments` is its path.
    pub fn new(
        folder: &'a CStr,
        [arguments, environment]: [&[&'a CStr]; 2],
        stdio: [BorrowedFd<'a>; 3],
        limits: [(Resource, u64); 3],
    ) -> Self {
        let pointers =
            |strings: &[&CStr]| strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect();
        Self { folder, arguments: pointers(arguments), environment: pointers(environment), stdio, limits }
    }

    /// Gives this process the program's streams, folder and limits.
    pub(super) fn prepare(&self) -> Result<(), LaunchError> {
        process::unblock_signals();
        for (target, fd) in (0..).zip(self.stdio) {
            // SAFETY: the streams that this replaces are not used again in this process.
            checked(unsafe { libc::dup2(fd.as_raw_fd(), target) }).map_err(failed(STREAMS))?;
        }
        rustix::process::chdir(self.folder).map_err(failed(FOLDER))?;
        for (resource, value) in self.limits {
            let value = Some(value.min(process::hard_limit(resource)));
            let is_stack = resource == Resource::Stack;
            // Programs raise their own stack limit as a habit, and some give up if they cannot.
            let maximum = if is_stack { rustix::process::getrlimit(resource).maximum } else { value };
            let set = rustix::process::setrlimit(resource, Rlimit { current: value, maximum });
            // macOS applies this limit to the launcher's own stack too, and may refuse it for that.
            if !(is_stack && cfg!(target_os = "macos")) {
                set.map_err(failed(LIMITS))?;
            }
        }
        Ok(())
    }

    /// Returns only if it fails.
    pub(super) fn execute(&self) -> LaunchError {
        // SAFETY: both arrays end in a null pointer, and their strings outlive `self`.
        unsafe { libc::execve(self.arguments[0], self.arguments.as_ptr(), self.environment.as_ptr()) };
        failed(START)(io::Error::last_os_error())
    }
}
