//! Sleeping on processes and events.

use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, OwnedHandle};
use std::ptr::null;
use std::time::Duration;

use windows_sys::Win32::Foundation::{WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{
    CreateEventW, INFINITE, WaitForMultipleObjects, WaitForSingleObject,
};

use super::results::owned;

fn milliseconds(time: Duration) -> u32 {
    time.as_micros().div_ceil(1000).min(u128::from(INFINITE - 1)) as u32
}

/// It is set at first, and stays as it is when it is waited for.
pub fn event() -> io::Result<OwnedHandle> {
    // SAFETY: an event needs no attributes or name.
    unsafe { owned(CreateEventW(null(), 1, 1, null())) }
}

/// Sleeps until one of `handles` is ready or the time is up. There are 64 at most.
pub fn wait_for_any(handles: &[BorrowedHandle], most: Option<Duration>) -> io::Result<()> {
    let (raw, most) =
        (Vec::from_iter(handles.iter().map(AsRawHandle::as_raw_handle)), most.map(milliseconds));
    // SAFETY: the handles are open, and the count is theirs.
    match unsafe { WaitForMultipleObjects(raw.len() as u32, raw.as_ptr(), 0, most.unwrap_or(INFINITE)) } {
        WAIT_FAILED => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Waits at most for `patience`.
pub fn becomes_ready(handle: BorrowedHandle, patience: Duration) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(handle.as_raw_handle(), milliseconds(patience)) == WAIT_OBJECT_0 }
}
