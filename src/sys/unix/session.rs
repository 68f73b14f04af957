//! A launcher's session: starting it, starting programs in it and finding them, by calls that every Unix has.

use std::io::{self, Read, Write};
use std::os::fd::RawFd;

use rustix::process::{Resource, Rlimit};

use super::launch::{Executable, LaunchError, PROCESS, failed};
use super::process::{self, Pid};
use super::tree::{self, Process};

/// Makes this process lead a new session, and gives its id. It sheds all that programs must not inherit: the
/// terminal, open descriptors, ignored signals and core dumps. PendingCall it before opening anything.
pub fn start() -> io::Result<Pid> {
    let leader = rustix::process::setsid()?;
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    process::reset_signals();
    // SAFETY: nothing in this process owns a descriptor above 2 yet.
    unsafe {
        for fd in open.into_iter().filter(|fd| *fd > 2) {
            libc::close(fd);
        }
        // A write to a client that has gone must not end the launcher.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
    }
    process::unblock_signals();
    let _ = rustix::process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    Ok(leader.as_raw_pid())
}

/// Starts the program as the leader of a new process group. Only a launcher calls this.
pub fn spawn(program: &Executable) -> Result<Pid, LaunchError> {
    // The child writes why it failed. If it becomes the program, its end closes without a word.
    let (mut reader, mut writer) = io::pipe().map_err(failed(PROCESS))?;
    let Some(child) = process::fork().map_err(failed(PROCESS))? else {
        // SAFETY: this only restores the default action.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        let ready =
            rustix::process::setpgid(None, None).map_err(failed(PROCESS)).and_then(|()| program.prepare());
        let (step, errno) = ready.err().unwrap_or_else(|| program.execute());
        let _ = writer.write_all(&[step as u8, errno as u8]);
        // SAFETY: ends the child without running the parent's exit handlers.
        unsafe { libc::_exit(127) }
    };
    drop(writer);
    let mut failure = [0; 2];
    if reader.read_exact(&mut failure).is_err() {
        return Ok(child);
    }
    process::wait_for(child);
    Err((failure[0].into(), failure[1].into()))
}

/// The processes in the session of `leader`, but for itself, by their ids: parents before their children.
pub fn members(leader: Pid) -> Vec<Process> {
    let mut ids = tree::all_ids();
    // SAFETY: `getsid` only reads, and answers -1 for a process that has gone.
    ids.retain(|id| *id > 0 && *id != leader && unsafe { libc::getsid(*id) } == leader);
    ids.sort_unstable();
    ids.into_iter().filter_map(Process::read).collect()
}
