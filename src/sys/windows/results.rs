//! What raw calls return.

use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, FILETIME, HANDLE, INVALID_HANDLE_VALUE,
};

/// For a call that returns 0 and sets the last error.
pub fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` is what a call that makes one has just returned.
pub unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Windows counts time in units of 100 ns.
pub fn duration(units: u64) -> Duration {
    Duration::from_nanos(units.saturating_mul(100))
}

/// The kernel's and the user's time, from `GetProcessTimes` or `GetThreadTimes`.
pub fn cpu_time(ask: impl FnOnce([&mut FILETIME; 4]) -> i32) -> Duration {
    let mut times = [FILETIME::default(); 4];
    let _ = ask(times.each_mut());
    times[2..]
        .iter()
        .map(|time| duration(u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)))
        .sum()
}

/// Does `work` again while a file is held, as a virus scanner or an indexer holds a new one for a moment.
pub fn when_free<T>(work: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let is_held = |code: i32| [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION].contains(&code.cast_unsigned());
    for attempt in 0..8 {
        match work() {
            Err(error) if error.raw_os_error().is_some_and(is_held) => {
                std::thread::sleep(Duration::from_millis(4 << attempt))
            }
            done => return done,
        }
    }
    work()
}
