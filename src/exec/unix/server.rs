//! A launcher's loop: start a program, wait for it, end all that it left, and report.
//!
//! A child is charged for the peak memory of the process that starts it, so programs are started
//! from here, where there is almost none. The launcher has a supervisor above it, which cleans up if
//! a program kills its parent. Both end when Blockhouse's side of the socket closes, however it does.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Instant;

use super::back_end::BackEnd;
use super::message::{self, Request, RunReport};
use crate::sys::unix::channel;
use crate::sys::unix::launch::{self, Executable, LaunchError, Signals};
use crate::sys::unix::process::{self, ChildState, Pid};

/// Answers the requests that come on stdin. `exits` is readable once a child has ended. `spawn` gets the descriptors
/// that came after the three streams.
pub fn serve(
    back_end: BackEnd,
    exits: BorrowedFd,
    spawn: impl Fn(Executable, Signals, &[OwnedFd]) -> Result<Pid, LaunchError>,
    clean_up: impl Fn(&mut RunReport) -> io::Result<()>,
) -> io::Result<()> {
    let socket = rustix::stdio::stdin();
    // Large enough to be mapped apart, so the part that is never used is never resident.
    let mut buffer = vec![0; 2 * message::MOST];
    loop {
        let (bytes, fds) = back_end.receive(socket, &mut buffer)?;
        if bytes.is_empty() {
            return Ok(());
        }
        let Some(request) = Request::read(bytes) else { continue };
        let started = Instant::now();
        let launched = match fds.split_first_chunk::<3>() {
            Some((stdio, rest)) => {
                spawn(request.program(stdio.each_ref().map(AsFd::as_fd)), request.signals, rest)
            }
            None => Err((launch::STREAMS, libc::EMFILE)),
        };
        drop(fds);
        let mut reply = RunReport { failure: launched.err(), ..RunReport::default() };
        if let Ok(program) = launched {
            wait(program, socket, exits, &mut reply)?;
            reply.wall = started.elapsed();
        }
        clean_up(&mut reply)?;
        back_end.send(socket, &reply.write(), &[])?;
    }
}

/// Waits for the program, and kills it when Blockhouse says so or goes away.
fn wait(program: Pid, socket: BorrowedFd, exits: BorrowedFd, reply: &mut RunReport) -> io::Result<()> {
    let mut ready = vec![channel::readable(&exits), channel::readable(&socket)];
    loop {
        channel::wait(&mut ready, None)?;
        if ready.get(1).is_some_and(channel::is_ready) {
            process::kill_with_group(program);
            ready.pop();
        }
        let _ = rustix::io::read(exits, &mut [0; 128]);
        while let ChildState::Ended(child) = process::reap() {
            reply.charge(&child);
            if child.pid == program {
                process::kill_group(program);
                reply.status = child.status;
                return Ok(());
            }
        }
    }
}
