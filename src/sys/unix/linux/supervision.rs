//! How a launcher on Linux sets itself up, so that no program gets away from it or gains by it.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{FromRawFd, OwnedFd};
use std::ptr;

use rustix::process::{Resource, Rlimit};

use crate::sys::unix::{checked, process};

/// Makes orphans below this process its own children, so that none can slip away.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
}

/// Sheds all that programs must not inherit: the terminal, open descriptors, ignored signals
/// (Rust ignores SIGPIPE) and core dumps. PendingCall it before opening anything.
pub fn reset_inherited_state() {
    let _ = rustix::process::setsid();
    let _ = rustix::thread::set_name(c"bh-launcher");
    // SAFETY: nothing in this process owns a descriptor above 2 yet.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            for fd in 3..1024 {
                libc::close(fd);
            }
        }
    }
    process::reset_signals();
    // A limit of one byte also stops dumps that are piped to a handler, which a limit of 0 does not.
    let core = Some(process::hard_limit(Resource::Core).min(1));
    let _ = rustix::process::setrlimit(Resource::Core, Rlimit { current: core, maximum: core });
}

/// A descriptor that is readable when a child has ended. Unlike a pidfd it covers adopted
/// orphans too, and every kernel has it.
pub fn child_exit_fd() -> io::Result<OwnedFd> {
    let mut set = MaybeUninit::<libc::sigset_t>::uninit();
    // SAFETY: `sigemptyset` initialises the set, and the new descriptor has no other owner.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        libc::sigaddset(set.as_mut_ptr(), libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), ptr::null_mut());
        let fd = checked(libc::signalfd(-1, set.as_ptr(), libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?;
        Ok(OwnedFd::from_raw_fd(fd as i32))
    }
}

/// Does `work` on a thread that it may confine, and that ends with it.
pub fn on_own_thread<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    let work = || rustix::thread::set_no_new_privs(true).map_err(Into::into).and_then(|()| work());
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Gives up root's powers for good, but for reading, and with `uses_any_file` for running and writing too. Landlock
/// then bounds those.
pub fn drop_privileges(uses_any_file: bool) -> io::Result<()> {
    use rustix::thread::{CapabilitySet, CapabilitySets};
    rustix::thread::set_no_new_privs(true)?;
    let mut kept = CapabilitySet::DAC_READ_SEARCH;
    kept.set(CapabilitySet::DAC_OVERRIDE, uses_any_file);
    kept &= rustix::thread::capabilities(None)?.permitted;
    // Root would ask for the rest again with each program, and for that the kernel would randomise its addresses.
    for capability in (0..u64::BITS).map(|bit| CapabilitySet::from_bits_retain(1 << bit)) {
        if !kept.contains(capability) {
            let _ = rustix::thread::remove_capability_from_bounding_set(capability);
        }
    }
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}
