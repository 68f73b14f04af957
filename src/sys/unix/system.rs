//! This process's limits, signals and streams, and what errors mean.

use std::ffi::OsString;
use std::io;
use std::mem::MaybeUninit;
use std::net::TcpListener;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit};

use super::channel;
use crate::sys::shortage::Shortage;

/// What a user can do about `error`.
pub fn remedy(error: &io::Error) -> Option<&'static str> {
    match error.raw_os_error()? {
        libc::ENOSPC | libc::EDQUOT => Some("free some disk space and run it again"),
        libc::EMFILE | libc::ENFILE => Some("raise `ulimit -n`, or lower --jobs"),
        libc::EACCES | libc::EROFS => Some("check its permissions"),
        libc::ENOENT => Some("check the path"),
        _ => None,
    }
}

impl From<Shortage> for io::Error {
    fn from(shortage: Shortage) -> Self {
        Self::from_raw_os_error(match shortage {
            Shortage::Disk => libc::ENOSPC,
            Shortage::Quota => libc::EDQUOT,
            Shortage::OpenFiles => libc::EMFILE,
        })
    }
}

/// From pieces of text and of `OsStr::as_encoded_bytes`.
pub fn os_string(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

/// From now on Ctrl-C, SIGTERM or a hang-up sets `flag`.
pub fn set_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    // Under `nohup` a hang-up must stay ignored.
    let mut signals = [SIGINT, SIGTERM].into_iter().chain((!ignores(SIGHUP)).then_some(SIGHUP));
    signals.try_for_each(|signal| signal_hook::flag::register(signal, Arc::clone(flag)).map(drop))
}

fn ignores(signal: i32) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: this only reads the disposition, and all zeroes is a valid `sigaction`.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// A Ctrl-C at our terminal will not reach what `command` starts.
pub fn shield_from_interrupt(command: &mut std::process::Command) -> &mut std::process::Command {
    command.process_group(0)
}

/// Call it before anything is started. It lets this process open as many files as the system allows it.
///
/// A write past `ulimit -f` becomes an error like any other. The signal is caught rather than ignored, since a program
/// that we start would inherit the ignoring.
pub fn prepare_process() -> io::Result<()> {
    let most = rustix::process::getrlimit(Resource::Nofile).maximum;
    // macOS may refuse more than its `OPEN_MAX`, whatever the hard limit says.
    let enough = if cfg!(target_os = "macos") { 10240 } else { 65536 };
    let current = Some(most.unwrap_or(u64::MAX).min(enough));
    let _ = rustix::process::setrlimit(Resource::Nofile, Rlimit { current, maximum: most });
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

/// The largest file that this process may write.
pub fn file_size_limit() -> u64 {
    rustix::process::getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX)
}

/// Changes when the system is upgraded.
pub fn release() -> String {
    rustix::system::uname().release().to_string_lossy().into_owned()
}

pub fn own_cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

/// A crash of this process will not go to the system's collector, which a core limit does not keep it from.
pub fn leave_no_dump() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
}

/// Turns address randomisation off for all that this thread goes on to start, unless the system does not allow that.
/// The output of a program with a stray pointer or an unset variable depends on it.
pub fn fix_addresses() {
    #[cfg(target_os = "linux")]
    // SAFETY: plain system calls, of which the first only asks.
    unsafe {
        let current = libc::personality(0xffff_ffff);
        if current >= 0 {
            libc::personality((current | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong);
        }
    }
}

/// Reads stdin with no buffer between, so that a program can be given the rest. `None` if nothing comes in time.
pub fn read_stdin(buffer: &mut [u8], patience: Duration) -> io::Result<Option<usize>> {
    let stdin = rustix::stdio::stdin();
    while channel::becomes_readable(stdin, patience)? {
        match rustix::io::read(stdin, &mut *buffer) {
            Err(Errno::AGAIN | Errno::INTR) => {}
            read => return Ok(Some(read?)),
        }
    }
    Ok(None)
}

/// Sleeps until one of `sockets` has a connection to accept, or the time is up.
pub fn wait_for_connection(sockets: &[TcpListener], most: Duration) -> io::Result<()> {
    channel::wait(&mut Vec::from_iter(sockets.iter().map(channel::readable)), Some(most))
}
