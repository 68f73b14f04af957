//! The launcher's own process: start a program, wait for it, end all that it left, and report.
//!
//! A child is charged for the peak memory of the process that starts it, so programs are started
//! from here, where there is almost none. The launcher has a supervisor above it, which cleans up if
//! a program kills its parent, and is the monitor of confined programs. Both end when Blockhouse's side of the
//! socket closes, however it does.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use super::containment;
use super::monitor::Monitor;
use crate::exec::folders;
use crate::exec::message::{self, Isolation, LAUNCHER_DIED, Reply, Request};
use crate::sys::files;
use crate::sys::unix::channel;
use crate::sys::unix::linux::landlock::Abi;
use crate::sys::unix::linux::listener::Listener;
use crate::sys::unix::linux::seccomp;
use crate::sys::unix::linux::shared_memory::SharedMemory;
use crate::sys::unix::linux::slim;
use crate::sys::unix::linux::spawn::{Plan, spawn};
use crate::sys::unix::linux::supervision;
use crate::sys::unix::process::{self, Children, Pid};
use crate::sys::unix::tree::Tree;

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
        monitor(launcher, &Listener(listener), folder, isolation)?;
    }
    let status = process::wait_for(launcher).unwrap_or(LAUNCHER_DIED);
    end_descendants(&mut Reply::default());
    let _ = files::remove_tree(folder);
    Ok(status)
}

/// Serves the listener until the launcher ends or is stopped. Our stdout is the log.
fn monitor(launcher: Pid, listener: &Listener, private: &Path, isolation: Isolation) -> io::Result<()> {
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
    let socket = rustix::stdio::stdin();
    // Large enough to be mapped apart, so the part that is never used is never resident.
    let mut buffer = vec![0; 2 * message::MOST];
    loop {
        let (bytes, fds) = channel::receive(socket, &mut buffer)?;
        if bytes.is_empty() {
            return Ok(());
        }
        let Some(request) = Request::read(bytes) else { continue };
        let started = Instant::now();
        let launched = match (confined, fds.as_slice()) {
            (Err(error), _) => Err((4, error.raw_os_error().unwrap_or(0))),
            (_, [stdin, stdout, stderr, ruleset @ ..]) if ruleset.len() == usize::from(sandboxed) => {
                spawn(&Plan {
                    program: request.program([stdin, stdout, stderr].map(AsFd::as_fd)),
                    ruleset: ruleset.first().map(AsFd::as_fd),
                    shared_memory: shared_memory.as_ref().map(AsFd::as_fd),
                    signals: request.signals,
                    password,
                })
            }
            _ => Err((1, libc::EMFILE)),
        };
        drop(fds);
        let mut reply = Reply { failure: launched.err(), ..Reply::default() };
        if let Ok(program) = launched {
            wait(program, socket, &exits, &mut reply)?;
            reply.wall = started.elapsed();
        }
        end_descendants(&mut reply);
        shared_memory.as_ref().map_or(Ok(()), SharedMemory::empty)?;
        channel::send(socket, &reply.write(), &[])?;
    }
}

/// Waits for the program, and kills it when Blockhouse says so or goes away.
fn wait(program: Pid, socket: BorrowedFd, exits: &OwnedFd, reply: &mut Reply) -> io::Result<()> {
    let mut ready = vec![channel::readable(exits), channel::readable(&socket)];
    loop {
        channel::wait(&mut ready, None)?;
        if ready.get(1).is_some_and(channel::is_ready) {
            process::kill_group(program);
            process::kill(program);
            ready.pop();
        }
        let _ = rustix::io::read(exits, &mut [0; 128]);
        while let Children::Ended(child) = process::reap() {
            reply.charge(&child);
            if child.pid == program {
                process::kill_group(program);
                reply.status = child.status;
                return Ok(());
            }
        }
    }
}

/// Kills and reaps everything below this process, also what has left its process group.
fn end_descendants(reply: &mut Reply) {
    loop {
        match process::reap() {
            Children::None => return,
            Children::Ended(child) => reply.charge(&child),
            Children::Running => {
                for orphan in Tree::below(std::process::id() as Pid).descendants() {
                    process::kill_group(orphan.pid);
                    process::kill(orphan.pid);
                }
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }
}
