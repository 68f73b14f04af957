//! The launcher's own process: start a program, wait for it, end all that it left, and report.
//!
//! A child is charged for the peak memory of the process that starts it, so programs are started
//! from here, where there is almost none. The launcher has a guardian above it, which cleans up if
//! a program kills its parent. Both end when Blockhouse's side of the socket closes, however it does.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use rustix::process::Resource;

use super::message::{self, Reply, Request};
use crate::sys::process::{self, Children, Pid};
use crate::sys::spawn::{Plan, spawn};
use crate::sys::tree::Tree;
use crate::sys::{channel, files, seccomp, slim};

/// The name under which Blockhouse starts itself as a launcher.
pub const NAME: &str = "bh-launcher";
pub const SANDBOXED: &str = "sandboxed";

/// The guardian's exit status when a signal has ended or stopped its launcher.
pub const BEREAVED: u8 = 3;

/// Acts as a launcher to the end, if this process was started as one.
pub fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os();
    arguments.next().filter(|name| name == NAME)?;
    let folder = arguments.next()?;
    let sandboxed = arguments.next().is_some_and(|word| word == SANDBOXED);
    Some(guard(folder.as_ref(), sandboxed).map_or(ExitCode::FAILURE, ExitCode::from))
}

/// Gives the exit status.
fn guard(folder: &Path, sandboxed: bool) -> io::Result<u8> {
    process::start_afresh();
    process::adopt_orphans()?;
    slim::prepare();
    // Forking also drops the pages that loading touched, which programs would be charged for.
    let Some(launcher) = process::fork()? else { return serve(sandboxed).map(|()| 0) };
    let status = process::wait_for(launcher).unwrap_or(BEREAVED);
    end_descendants(&mut Reply::default());
    let _ = files::remove_tree(folder);
    Ok(status)
}

fn serve(sandboxed: bool) -> io::Result<()> {
    // The watchdog finds programs below the guardian, so none may run once that is gone.
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    process::adopt_orphans()?;
    let alarm = process::child_alarm()?;
    let socket = rustix::stdio::stdin();
    let password = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) as u32;
    let confined =
        if sandboxed { process::drop_privileges().and_then(|()| seccomp::install(password)) } else { Ok(()) };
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
                    folder: request.folder,
                    arguments: &request.arguments,
                    environment: &request.environment,
                    stdio: [stdin, stdout, stderr].map(AsFd::as_fd),
                    limits: [
                        (Resource::Cpu, request.cpu_seconds),
                        (Resource::Stack, request.stack),
                        (Resource::Fsize, request.file_size),
                    ],
                    ruleset: ruleset.first().map(AsFd::as_fd),
                    bar_signals: request.bar_signals,
                    password,
                })
            }
            _ => Err((1, libc::EMFILE)),
        };
        drop(fds);
        let mut reply = Reply { failure: launched.err(), ..Reply::default() };
        if let Ok(program) = launched {
            wait(program, socket, &alarm, &mut reply)?;
            reply.wall = started.elapsed();
        }
        end_descendants(&mut reply);
        channel::send(socket, &reply.write(), &[])?;
    }
}

/// Waits for the program, and kills it when Blockhouse says so or goes away.
fn wait(program: Pid, socket: BorrowedFd, alarm: &OwnedFd, reply: &mut Reply) -> io::Result<()> {
    let mut ready = [channel::readable(alarm), channel::readable(&socket)];
    let mut watched = ready.len();
    loop {
        channel::wait(&mut ready[..watched], None)?;
        if watched > 1 && channel::is_ready(&ready[1]) {
            process::kill_group(program);
            process::kill(program);
            watched = 1;
        }
        let _ = rustix::io::read(alarm, &mut [0; 128]);
        while let Children::Ended(child) = process::reap() {
            charge(reply, &child);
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
            Children::Ended(child) => charge(reply, &child),
            Children::Running => {
                for stray in Tree::below(std::process::id() as Pid).descendants() {
                    process::kill_group(stray.pid);
                    process::kill(stray.pid);
                }
                std::thread::sleep(Duration::from_micros(200));
            }
        }
    }
}

fn charge(reply: &mut Reply, child: &process::Reaped) {
    reply.cpu += child.cpu;
    reply.peak = reply.peak.max(child.peak);
}
