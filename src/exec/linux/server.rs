//! The launcher's own process: start a program, wait for it, end all that it left, and report.
//!
//! A child is charged for the peak memory of the process that starts it, so programs are started
//! from here, where there is almost none. The launcher has a supervisor above it, which cleans up if
//! a program kills its parent. Both end when Blockhouse's side of the socket closes, however it does.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::exec::message::{self, Isolation, LAUNCHER_DIED, Reply, Request};
use crate::sys::process::{self, Children, Pid};
use crate::sys::shared_memory::SharedMemory;
use crate::sys::spawn::{Plan, spawn};
use crate::sys::tmpfile::Tmpfiles;
use crate::sys::tree::Tree;
use crate::sys::{channel, files, seccomp, slim, supervision};

/// Gives the exit status.
pub fn supervise(folder: &Path, isolation: Isolation, measures: bool) -> io::Result<u8> {
    supervision::reset_inherited_state();
    supervision::adopt_orphans()?;
    let shared_memory = (isolation == Isolation::SandboxWithSharedMemory).then(SharedMemory::mount).flatten();
    // Forking also drops the pages that loading touched, which programs would be charged for.
    let Some(launcher) = (if measures { slim::fork() } else { process::fork() })? else {
        return serve(folder, isolation != Isolation::None, shared_memory).map(|()| 0);
    };
    let status = process::wait_for(launcher).unwrap_or(LAUNCHER_DIED);
    end_descendants(&mut Reply::default());
    let _ = files::remove_tree(folder);
    Ok(status)
}

fn serve(private: &Path, sandboxed: bool, shared_memory: Option<SharedMemory>) -> io::Result<()> {
    // The watchdog finds programs below the supervisor, so none may run once that is gone.
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    supervision::adopt_orphans()?;
    let exits = supervision::child_exit_fd()?;
    let socket = rustix::stdio::stdin();
    let password = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) as u32;
    let confined = if sandboxed {
        supervision::drop_privileges().and_then(|()| seccomp::install(password))
    } else {
        Ok(())
    };
    let tmpfiles = (sandboxed && confined.is_ok()).then(|| Tmpfiles::intercept(private)).flatten();
    // Large enough to be mapped apart, so the part that is never used is never resident.
    let mut buffer = vec![0; 2 * message::MOST];
    loop {
        let (bytes, fds) = channel::receive(socket, &mut buffer)?;
        if bytes.is_empty() {
            return Ok(());
        }
        let Some(request) = Request::read(bytes) else { continue };
        let started = Instant::now();
        let launched = match (&confined, fds.as_slice()) {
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
            wait(program, socket, &exits, tmpfiles.as_ref(), &mut reply)?;
            reply.wall = started.elapsed();
        }
        end_descendants(&mut reply);
        shared_memory.as_ref().map_or(Ok(()), SharedMemory::empty)?;
        channel::send(socket, &reply.write(), &[])?;
    }
}

/// Waits for the program, and kills it when Blockhouse says so or goes away.
fn wait(
    program: Pid,
    socket: BorrowedFd,
    exits: &OwnedFd,
    tmpfiles: Option<&Tmpfiles>,
    reply: &mut Reply,
) -> io::Result<()> {
    let mut ready = vec![channel::readable(exits)];
    ready.extend(tmpfiles.map(channel::readable));
    let client = ready.len();
    ready.push(channel::readable(&socket));
    loop {
        channel::wait(&mut ready, None)?;
        if ready.get(client).is_some_and(channel::is_ready) {
            process::kill_group(program);
            process::kill(program);
            ready.pop();
        }
        if let Some(tmpfiles) = tmpfiles.filter(|_| channel::is_ready(&ready[1])) {
            tmpfiles.answer();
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
