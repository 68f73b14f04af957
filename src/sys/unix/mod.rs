//! The calls of Linux and macOS.

pub mod channel;
pub mod console;
pub mod files;
pub mod launch;
#[cfg(target_os = "linux")]
pub mod linux;
pub mod process;
pub mod session;
pub mod stream;
pub mod system;
pub mod terminal;
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
pub mod tree;

use std::io;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!(
    "Blockhouse cannot yet look at this system's processes: it needs a file like `sys/unix/libproc.rs`"
);

/// The result of a raw call that returns -1 and sets `errno`.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    let result = result.into();
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
