//! What starting a debugger needs of this system.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Resource, Rlimit};
use rustix::stdio;
use rustix::termios::isatty;

use crate::units::Bytes;

/// A word of the program's command, as the debugger reads one.
pub fn quoted(word: &OsStr) -> OsString {
    OsStr::from_bytes(&shlex::bytes::try_quote(word.as_bytes()).unwrap_or_default()).to_owned()
}

/// Runs it to its end. With a `private` folder it is contained, and may write there.
pub fn run(debugger: &mut Command, stack: Bytes, private: Option<&Path>) -> io::Result<()> {
    // gdb has the user's shell start the program, and not every shell reads our quotes alike.
    debugger.env("SHELL", "/bin/sh");
    // The input may have come through a pipe.
    if !isatty(stdio::stdin())
        && isatty(stdio::stdout())
        && let Ok(terminal) = std::fs::File::open("/dev/tty")
    {
        debugger.stdin(terminal);
    }
    let limit = rustix::process::getrlimit(Resource::Stack);
    let current = Some(stack.0.min(limit.maximum.unwrap_or(u64::MAX)));
    let _ = rustix::process::setrlimit(Resource::Stack, Rlimit { current, ..limit });
    match private {
        #[cfg(target_os = "linux")]
        Some(private) => super::linux::containment::run(debugger, private),
        _ => debugger.status().map(drop),
    }
}
