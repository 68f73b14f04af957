//! Linux's launcher, which confines itself and adopts orphans, and its supervisor, which is the monitor.

use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::containment;
use super::monitor::Monitor;
use crate::exec::folders;
use crate::exec::unix::back_end::BackEnd;
use crate::exec::unix::message::{Isolation, LAUNCHER_DIED, RunReport};
use crate::exec::unix::server;
use crate::sys::files;
use crate::sys::unix::channel;
use crate::sys::unix::launch::{self, Executable};
use crate::sys::unix::linux::landlock::Abi;
use crate::sys::unix::linux::listener::CallListener;
use crate::sys::unix::linux::shared_memory::SharedMemory;
use crate::sys::unix::linux::spawn::{SpawnPlan, spawn};
use crate::sys::unix::linux::{seccomp, slim, supervision};
use crate::sys::unix::process::{self, ChildState, Pid};
use crate::sys::unix::tree::ProcessTree;

/// Gives the exit status.
pub fn supervise(folder: &Path, isolation: Isolation, measures: bool) -> io::Result<u8> {
    supervision::reset_inherited_state();
    supervision::adopt_orphans()?;
    let shared_memory = (isolation == Isolation::SandboxWithSharedMemory).then(SharedMemory::mount).flatten();
    if isolation == Isolation::Contained {
        fs::create_dir(folder.join(folders::TEMPORARY))?;
    }
    let (receiver, sender) = channel::pair()?;
    let password = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) as u32;
    let mut confined = Ok(());
    let mut prepare = || confined = confine(folder, isolation, password, &sender);
    // Forking also drops the pages that loading touched, which programs would be charged for.
    let forked = if measures {
        slim::fork(prepare)?
    } else {
        process::fork()?.or_else(|| {
            prepare();
            None
        })
    };
    let Some(launcher) = forked else {
        drop((receiver, sender));
        return serve(isolation.is_sandbox(), shared_memory, password, &confined).map(|()| 0);
    };
    drop(sender);
    if let Some(listener) = channel::receive(receiver, &mut [0])?.1.pop() {
        monitor(launcher, &CallListener(listener), folder, isolation)?;
    }
    let status = process::wait_for(launcher).unwrap_or(LAUNCHER_DIED);
    end_descendants(&mut RunReport::default());
    let _ = files::remove_tree(folder);
    Ok(status)
}

/// Serves the listener until the launcher ends or is stopped. Our stdout is the log.
fn monitor(launcher: Pid, listener: &CallListener, private: &Path, isolation: Isolation) -> io::Result<()> {
    let log = rustix::stdio::stdout().try_clone_to_owned()?;
    let mut monitor = Monitor::new(private, isolation.is_sandbox(), Some(log.into()));
    let exits = supervision::child_exit_fd()?;
    while !process::has_halted(launcher) {
        let mut ready = [channel::readable(&exits), channel::readable(listener)];
        while !channel::is_ready(&ready[0]) {
            channel::wait(&mut ready, None)?;
            monitor.serve(listener, &ready[1]);
        }
        let _ = rustix::io::read(&exits, &mut [0; 128]);
    }
    Ok(())
}

/// Confines this process and so all its programs, and sends the `supervisor` the listener, if there is one.
fn confine(private: &Path, isolation: Isolation, password: u32, supervisor: &OwnedFd) -> io::Result<()> {
    let listener = match isolation {
        Isolation::None => None,
        Isolation::Contained => containment::enter(private)?,
        _ => {
            supervision::drop_privileges(false)?;
            seccomp::install(password, Abi::of_kernel()?.guards_sockets())?;
            seccomp::watch_files(isolation != Isolation::UnwatchedSandbox).ok()
        }
    };
    listener.map_or(Ok(()), |listener| channel::send(supervisor, &[1], &[listener.as_fd()]))
}

fn serve(
    sandboxed: bool,
    shared_memory: Option<SharedMemory>,
    password: u32,
    confined: &io::Result<()>,
) -> io::Result<()> {
    // The watchdog finds programs below the supervisor, so none may run once that is gone.
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    supervision::adopt_orphans()?;
    let exits = supervision::child_exit_fd()?;
    let start = |program: Executable, signals, ruleset: &[OwnedFd]| match confined {
        Err(error) => Err((launch::SANDBOX, error.raw_os_error().unwrap_or(0))),
        Ok(()) if ruleset.len() != usize::from(sandboxed) => Err((launch::STREAMS, libc::EMFILE)),
        Ok(()) => {
            let (ruleset, shared_memory) =
                (ruleset.first().map(AsFd::as_fd), shared_memory.as_ref().map(AsFd::as_fd));
            spawn(&SpawnPlan { program, ruleset, shared_memory, signals, password })
        }
    };
    server::serve(BackEnd::Linux, exits.as_fd(), start, |reply| {
        end_descendants(reply);
        shared_memory.as_ref().map_or(Ok(()), SharedMemory::empty)
    })
}

/// Kills and reaps everything below this process, also what has left its process group.
fn end_descendants(reply: &mut RunReport) {
    // What is left is mostly dying already, and finding it means reading of every process that there is.
    let mut patience = 5;
    loop {
        match process::reap() {
            ChildState::None => return,
            ChildState::Ended(child) => reply.charge(&child),
            ChildState::Running => {
                if patience > 0 {
                    patience -= 1;
                } else {
                    let orphans = ProcessTree::below(std::process::id() as Pid).descendants();
                    orphans.iter().for_each(|orphan| process::kill_with_group(orphan.pid));
                }
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }
}
