//! System calls. This is the only module with `unsafe` code.

#![allow(unsafe_code)]

pub mod addresses;
#[cfg(target_os = "linux")]
mod bpf;
pub mod channel;
pub mod files;
pub mod interrupt;
#[cfg(target_os = "linux")]
pub mod keyboard;
#[cfg(target_os = "linux")]
pub mod landlock;
pub mod launch;
#[cfg(target_os = "linux")]
pub mod listener;
pub mod process;
#[cfg(target_os = "linux")]
pub mod seccomp;
pub mod session;
#[cfg(target_os = "linux")]
pub mod shared_memory;
#[cfg(target_os = "linux")]
pub mod slim;
#[cfg(target_os = "linux")]
pub mod spawn;
pub mod stream;
#[cfg(target_os = "linux")]
pub mod supervision;
pub mod terminal;
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
pub mod tree;

use std::io;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
compile_error!(
    "Blockhouse cannot yet look at this system's processes: it needs a file like `sys/libproc.rs`"
);

/// The result of a raw call that returns -1 and sets `errno`.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    let result = result.into();
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
