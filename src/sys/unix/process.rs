//! Forking, reaping and the state that a process hands down to its children.

use std::io;
use std::mem::MaybeUninit;
use std::ptr;
use std::time::Duration;

use rustix::process::Resource;

use super::checked;
use crate::units::Bytes;

pub type Pid = i32;

/// Linux has children that `wait4` passes over unless it is asked for them.
#[cfg(target_os = "linux")]
const ANY_CHILD: i32 = libc::__WALL;
#[cfg(not(target_os = "linux"))]
const ANY_CHILD: i32 = 0;

/// In bytes, the unit of a peak in `rusage`.
const PEAK_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// A child that has ended, with what it and the children that it waited for used.
pub struct Reaped {
    pub pid: Pid,
    pub status: i32,
    pub cpu: Duration,
    pub peak: Bytes,
}

pub enum ChildState {
    Ended(Reaped),
    Running,
    None,
}

/// Reaps one child if any has ended, without waiting.
pub fn reap() -> ChildState {
    let mut status = 0;
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: both pointers are valid for writing, and all zeroes is a valid `rusage`.
    let (pid, usage) = unsafe {
        (libc::wait4(-1, &mut status, libc::WNOHANG | ANY_CHILD, usage.as_mut_ptr()), usage.assume_init())
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    match pid {
        ..0 => ChildState::None,
        0 => ChildState::Running,
        _ => ChildState::Ended(Reaped {
            pid,
            status,
            cpu: time(usage.ru_utime) + time(usage.ru_stime),
            peak: Bytes(usage.ru_maxrss as u64 * PEAK_UNIT),
        }),
    }
}

/// Sleeps until the child `pid` ends or is stopped, and gives its exit status unless a signal did that.
pub fn wait_for(pid: Pid) -> Option<u8> {
    let wait = || {
        rustix::process::waitpid(rustix::process::Pid::from_raw(pid), rustix::process::WaitOptions::UNTRACED)
    };
    rustix::io::retry_on_intr(wait).ok()??.1.exit_status().map(|status| status as u8)
}

/// Whether `wait_for` would return at once.
#[cfg(target_os = "linux")]
pub fn has_halted(pid: Pid) -> bool {
    use rustix::process::{WaitId, WaitIdOptions as Options};
    let options = Options::EXITED | Options::STOPPED | Options::NOHANG | Options::NOWAIT;
    let pid = rustix::process::Pid::from_raw(pid);
    pid.is_none_or(|pid| !matches!(rustix::process::waitid(WaitId::Pid(pid), options), Ok(None)))
}

pub fn kill(pid: Pid) {
    if let Some(pid) = rustix::process::Pid::from_raw(pid) {
        let _ = rustix::process::kill_process(pid, rustix::process::Signal::KILL);
    }
}

pub fn kill_group(leader: Pid) {
    if let Some(leader) = rustix::process::Pid::from_raw(leader) {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
}

/// Also if it has left its group.
pub fn kill_with_group(leader: Pid) {
    kill_group(leader);
    kill(leader);
}

/// The child's id in the parent, and `None` in the child. Only a launcher calls this.
pub fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: a launcher has one thread, so no lock can be held in the child.
    let pid = checked(unsafe { libc::fork() })?;
    Ok((pid != 0).then_some(pid as Pid))
}

/// Gives every signal its default action. Only a launcher calls this, before it has any handler.
pub fn reset_signals() {
    for signal in 1..=64 {
        // SAFETY: all zeroes is the default action. glibc would refuse the signals that it keeps for itself.
        unsafe {
            #[cfg(target_os = "linux")]
            libc::syscall(libc::SYS_rt_sigaction, signal, &[0u64; 4], 0usize, 8usize);
            #[cfg(not(target_os = "linux"))]
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}

pub fn unblock_signals() {
    // SAFETY: all zeroes is the empty signal set.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, MaybeUninit::zeroed().as_ptr(), ptr::null_mut()) };
}

pub fn hard_limit(resource: Resource) -> u64 {
    rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX)
}
