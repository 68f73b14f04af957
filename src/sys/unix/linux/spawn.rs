//! Starting one program from a launcher, without copying the launcher's memory.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::BorrowedFd;

use super::{landlock, seccomp};
use crate::sys::unix::checked;
use crate::sys::unix::launch::{Executable, LaunchError, PROCESS, SANDBOX, Signals, failed};
use crate::sys::unix::process::Pid;

pub struct SpawnPlan<'a> {
    pub program: Executable<'a>,
    pub ruleset: Option<BorrowedFd<'a>>,
    /// The launcher's private `/dev/shm`, for a sandboxed program to use.
    pub shared_memory: Option<BorrowedFd<'a>>,
    pub signals: Signals,
    /// What lets us, and not the program, make a process group: see `seccomp::install`.
    pub password: u32,
}

struct Shared<'a> {
    plan: &'a SpawnPlan<'a>,
    signal_filter: Option<seccomp::SignalFilter>,
    failure: Option<LaunchError>,
}

/// Starts the program as the leader of a new process group. After a failure there may be a child to reap.
pub fn spawn(plan: &SpawnPlan) -> Result<Pid, LaunchError> {
    let mut shared = Shared { plan, signal_filter: seccomp::SignalFilter::new(plan.signals), failure: None };
    let mut stack = [const { MaybeUninit::<u128>::uninit() }; 2048];
    // SAFETY: CLONE_VFORK suspends this process, which has one thread and no signal handlers, until
    // the child has called exec or ended. Till then the child has `shared` and `stack` to itself.
    let pid = unsafe {
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        libc::clone(child, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut shared).cast())
    };
    let pid = checked(pid).map_err(failed(PROCESS))?;
    shared.failure.map_or(Ok(pid as Pid), Err)
}

extern "C" fn child(shared: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Shared` and does not touch it while we run.
    let shared = unsafe { &mut *shared.cast::<Shared>() };
    let Err(failure) = become_program(shared);
    shared.failure = Some(failure);
    127
}

/// Runs in the launcher's memory, so it must not allocate.
fn become_program(shared: &mut Shared) -> Result<std::convert::Infallible, LaunchError> {
    let plan = shared.plan;
    // SAFETY: plain system calls on valid arguments.
    unsafe {
        checked(libc::syscall(libc::SYS_setpgid, 0, 0, plan.password)).map_err(failed(PROCESS))?;
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
    }
    plan.program.prepare()?;
    if let Some(ruleset) = plan.ruleset {
        landlock::enter(ruleset, plan.shared_memory).map_err(failed(SANDBOX))?;
    }
    if let Some(filter) = &mut shared.signal_filter {
        filter.install().map_err(failed(SANDBOX))?;
    }
    Err(plan.program.execute())
}
