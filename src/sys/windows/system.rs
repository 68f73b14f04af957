//! This process's settings and signals, and what errors mean.

use std::ffi::OsString;
use std::io;
use std::net::TcpListener;
use std::os::windows::io::{AsRawSocket, BorrowedHandle};
use std::os::windows::process::CommandExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_DISK_FULL, ERROR_DISK_QUOTA_EXCEEDED, ERROR_FILE_NOT_FOUND,
    ERROR_HANDLE_DISK_FULL, ERROR_INVALID_NAME, ERROR_PATH_NOT_FOUND, ERROR_SHARING_VIOLATION,
    ERROR_TOO_MANY_OPEN_FILES, ERROR_VIRUS_DELETED, ERROR_VIRUS_INFECTED,
};
use windows_sys::Win32::Networking::WinSock::{POLLRDNORM, WSAPOLLFD, WSAPoll};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, GetProcessTimes};

use super::job::Job;
use super::results::{checked, cpu_time};
use crate::sys::shortage::Shortage;

/// What a user can do about `error`.
pub fn remedy(error: &io::Error) -> Option<&'static str> {
    match error.raw_os_error()?.cast_unsigned() {
        ERROR_DISK_FULL | ERROR_HANDLE_DISK_FULL | ERROR_DISK_QUOTA_EXCEEDED => {
            Some("free some disk space and run it again")
        }
        ERROR_TOO_MANY_OPEN_FILES => Some("lower --jobs"),
        ERROR_ACCESS_DENIED => Some("check its permissions, and that it is not running or open"),
        ERROR_SHARING_VIOLATION => Some("close the program that has it open"),
        ERROR_FILE_NOT_FOUND | ERROR_PATH_NOT_FOUND | ERROR_INVALID_NAME => Some("check the path"),
        ERROR_VIRUS_INFECTED | ERROR_VIRUS_DELETED => {
            Some("an antivirus program stopped it; see what that reports")
        }
        _ => None,
    }
}

impl From<Shortage> for io::Error {
    fn from(shortage: Shortage) -> Self {
        let code = match shortage {
            Shortage::Disk => ERROR_DISK_FULL,
            Shortage::Quota => ERROR_DISK_QUOTA_EXCEEDED,
            Shortage::OpenFiles => ERROR_TOO_MANY_OPEN_FILES,
        };
        Self::from_raw_os_error(code.cast_signed())
    }
}

/// From pieces of text and of `OsStr::as_encoded_bytes`.
pub fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// From now on Ctrl-C or Ctrl-Break sets `flag`.
pub fn set_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    static FLAGS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());
    // It runs on a thread of its own. One set by the C library's `signal` is unset by each delivery, so that a key which
    // is held down could end us before we have reported.
    extern "system" fn hear(event: u32) -> i32 {
        FLAGS.lock().iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
        matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT).into()
    }
    FLAGS.lock().push(Arc::clone(flag));
    // SAFETY: the handler is a function, which lasts.
    checked(unsafe { SetConsoleCtrlHandler(Some(hear), 1) })
}

/// A Ctrl-C at our console will not reach what `command` starts.
pub fn shield_from_interrupt(command: &mut std::process::Command) -> &mut std::process::Command {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP)
}

/// Call it before anything is started. What is started then inherits that errors show no dialog, and ends with this
/// process, even if that is killed before it has put the child in a job of its own.
pub fn prepare_process() -> io::Result<()> {
    // SAFETY: the first call sets flags, and the handle of the second is always open.
    let own = unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        BorrowedHandle::borrow_raw(GetCurrentProcess())
    };
    // To close it would end this process.
    let job = std::mem::ManuallyDrop::new(Job::new()?);
    job.add(own)
}

/// Changes when the system is upgraded, as its library does.
pub fn release() -> String {
    let root = std::path::PathBuf::from(std::env::var_os("SystemRoot").unwrap_or_default());
    root.join(r"System32\ntdll.dll").metadata().map(|file| super::files::stamp(&file)).unwrap_or_default()
}

pub fn own_cpu_time() -> Duration {
    // SAFETY: the handle is always open, and each time has its place.
    cpu_time(|[a, b, c, d]| unsafe { GetProcessTimes(GetCurrentProcess(), a, b, c, d) })
}

/// A process in one of our jobs leaves none.
pub fn leave_no_dump() {}

/// Windows has no limit on the size of the files that a process writes.
pub fn file_size_limit() -> u64 {
    u64::MAX
}

/// Windows does not let one process turn address randomisation off for another's libraries.
pub fn fix_addresses() {}

/// Sleeps until one of `sockets` has a connection to accept, or the time is up.
pub fn wait_for_connection(sockets: &[TcpListener], most: Duration) -> io::Result<()> {
    let awaited =
        |socket: &TcpListener| WSAPOLLFD { fd: socket.as_raw_socket() as _, events: POLLRDNORM, revents: 0 };
    let mut awaited = Vec::from_iter(sockets.iter().map(awaited));
    // SAFETY: the sockets are open, and the count is theirs.
    let ready = unsafe { WSAPoll(awaited.as_mut_ptr(), awaited.len() as u32, most.as_millis() as i32) };
    checked((ready >= 0).into())
}
