//! Containment: a program reads what its user can, writes only to its own folders, and has no network.
//!
//! A launcher contains itself once and its programs inherit that, fork servers among them. So a run pays nothing.

use std::io;
use std::path::Path;

use super::monitor::Monitor;
use super::rules::{SandboxRules, require_rules};
use crate::diagnostic::Result;
use crate::sys::unix::channel;
use crate::sys::unix::linux::landlock::{self, Abi, Access, PathRule};
use crate::sys::unix::linux::listener::CallListener;
use crate::sys::unix::linux::{seccomp, shared_memory, supervision};

/// Where runtimes keep semaphores, and the devices that a program's own streams may be.
const SHARED: [&str; 7] =
    [shared_memory::FOLDER, "/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/pts", "/dev/ptmx"];

/// An error if this system cannot contain programs.
pub fn check() -> Result<()> {
    require_rules(SandboxRules::abi()?, &std::env::temp_dir())
}

/// What containment leaves open on this system, a line for each.
pub fn gaps() -> Vec<&'static str> {
    let gaps = [
        (
            !SandboxRules::can_watch(),
            "seccomp has no listener to give, so /tmp stays writable, and refusals are not seen",
        ),
        (
            !Abi::of_kernel().is_ok_and(Abi::guards_sockets),
            "local sockets that have a path can still be reached",
        ),
    ];
    gaps.into_iter().filter_map(|(is_open, gap)| is_open.then_some(gap)).collect()
}

/// Contains this thread and all that it starts, for good. `private` holds their working and temporary folders.
pub fn enter(private: &Path) -> io::Result<Option<CallListener>> {
    supervision::drop_privileges(true)?;
    let listener = seccomp::contain()?;
    // With no listener nobody can make the files that `tmpfile` and `mkstemp` ask for there.
    let shared = SHARED.into_iter().chain(listener.is_none().then_some("/tmp"));
    let mut rules: Vec<PathRule> =
        shared.filter_map(|path| PathRule::new(path.as_ref(), Access::Write).ok()).collect();
    rules.push(PathRule::new(private, Access::Write)?);
    landlock::contain(Abi::of_kernel()?, &rules).map(|()| listener)
}

/// Runs `command` to its end, contained but with no launcher, so that it keeps the terminal.
pub fn run(command: &mut std::process::Command, private: &Path) -> io::Result<()> {
    let (mut child, listener) =
        supervision::on_own_thread(|| enter(private).and_then(|listener| Ok((command.spawn()?, listener))))?;
    let Some(listener) = listener else { return child.wait().map(drop) };
    let mut monitor = Monitor::new(private, false, None);
    while child.try_wait()?.is_none() {
        let mut ready = [channel::readable(&listener)];
        channel::wait(&mut ready, Some(std::time::Duration::from_millis(20)))?;
        monitor.serve(&listener, &ready[0]);
    }
    Ok(())
}
