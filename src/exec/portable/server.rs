//! The portable launcher's own process: start a program, wait for it, end all that it left, and report.
//!
//! Orphans cannot be adopted here, so they are known by their session, which the supervisor leads. As on Linux, the
//! supervisor cleans up if a program kills the launcher, and both end when Blockhouse's side of the socket closes.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::exec::message::{self, LAUNCHER_DIED, Reply, Request};
use crate::sys::files;
use crate::sys::unix::channel;
use crate::sys::unix::process::{self, Children, Pid};
use crate::sys::unix::session;
use crate::sys::unix::stream;

/// A process that a SIGKILL has not ended in this time is not ours to end.
const KILL_TIMEOUT: Duration = Duration::from_secs(2);

/// Gives the exit status. `folder` is removed at the end.
pub fn supervise(folder: &Path) -> io::Result<u8> {
    let leader = session::start()?;
    // Linux starts a program's peak memory at its parent's.
    #[cfg(target_os = "linux")]
    let forked = crate::sys::unix::linux::slim::fork(|| {})?;
    #[cfg(not(target_os = "linux"))]
    let forked = process::fork()?;
    let Some(launcher) = forked else { return serve(leader).map(|()| 0) };
    let status = process::wait_for(launcher).unwrap_or(LAUNCHER_DIED);
    end_session(leader);
    let _ = files::remove_tree(folder);
    Ok(status)
}

fn serve(leader: Pid) -> io::Result<()> {
    let (exits, on_exit) = UnixStream::pair()?;
    exits.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, on_exit)?;
    let socket = rustix::stdio::stdin();
    let mut buffer = vec![0; message::MOST];
    loop {
        let (bytes, fds) = stream::receive(socket, &mut buffer)?;
        if bytes.is_empty() {
            return Ok(());
        }
        let Some(request) = Request::read(bytes) else { continue };
        let started = Instant::now();
        let launched = match fds.as_slice() {
            [stdin, stdout, stderr] => {
                session::spawn(&request.program([stdin, stdout, stderr].map(AsFd::as_fd)))
            }
            _ => Err((1, libc::EMFILE)),
        };
        drop(fds);
        let mut reply = Reply { failure: launched.err(), ..Reply::default() };
        if let Ok(program) = launched {
            wait(program, socket, &exits, &mut reply)?;
            reply.wall = started.elapsed();
        }
        end_session(leader);
        stream::send(socket, &reply.write(), &[])?;
    }
}

/// Waits for the program, and kills it when Blockhouse says so or goes away.
fn wait(program: Pid, socket: BorrowedFd, exits: &UnixStream, reply: &mut Reply) -> io::Result<()> {
    let mut ready = vec![channel::readable(exits), channel::readable(&socket)];
    loop {
        channel::wait(&mut ready, None)?;
        if ready.get(1).is_some_and(channel::is_ready) {
            process::kill_group(program);
            process::kill(program);
            ready.pop();
        }
        let _ = { exits }.read(&mut [0; 128]);
        if let Children::Ended(child) = process::reap() {
            process::kill_group(program);
            reply.charge(&child);
            reply.status = child.status;
            return Ok(());
        }
    }
}

/// Kills the rest of the session, whatever its process groups, and waits until none of it can write any more.
fn end_session(leader: Pid) {
    let (own, began) = (std::process::id() as Pid, Instant::now());
    while began.elapsed() < KILL_TIMEOUT {
        let mut left = session::members(leader);
        left.retain(|member| member.pid != own && !member.has_ended());
        if left.is_empty() {
            return;
        }
        for member in left {
            process::kill_group(member.pid);
            process::kill(member.pid);
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}
