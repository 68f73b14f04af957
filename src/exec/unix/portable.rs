//! The launcher for macOS, which Linux can run too.
//!
//! It needs only what every Unix has: `fork`, sessions and process groups, resource limits, `wait4` and a stream
//! socket. The one thing that each system must supply is a look at a running process: see `sys::unix::tree`.
//! Orphans cannot be adopted here, so they are known by their session, which the supervisor leads.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use super::back_end::BackEnd;
use super::message::LAUNCHER_DIED;
use super::server;
use crate::sys::files;
use crate::sys::unix::process::{self, Pid};
use crate::sys::unix::session;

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
    server::serve(
        BackEnd::Portable,
        exits.as_fd(),
        |program, _, _| session::spawn(&program),
        |_| {
            end_session(leader);
            Ok(())
        },
    )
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
            process::kill_with_group(member.pid);
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}
