//! System calls. This is the only module with `unsafe` code.
//!
//! What this file exports is the same on every system. The rest of `unix` and `windows` is for their namesakes in `exec`.

#![allow(unsafe_code)]

mod names;
mod shortage;
#[cfg(test)]
pub mod testing;
#[cfg(unix)]
pub mod unix;
#[cfg(windows)]
pub mod windows;

pub use names::{NameRules, portable_name};
pub use shortage::Shortage;
#[cfg(unix)]
pub use unix::{console, files, system::*};
#[cfg(windows)]
pub use windows::{console, files, stdin::read_stdin, system::*};

/// Of three pieces of advice, that for this system.
pub const fn for_this_system<'a>(on_linux: &'a str, on_macos: &'a str, on_windows: &'a str) -> &'a str {
    match (cfg!(windows), cfg!(target_os = "macos")) {
        (true, _) => on_windows,
        (_, true) => on_macos,
        _ => on_linux,
    }
}

/// What stands between the folders of a list such as the `PATH`.
pub const LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// Whether the nodes of a Slurm cluster could run this very binary.
pub const RUNS_ON_CLUSTERS: bool = cfg!(unix);

/// Whether a process can make a copy of itself.
pub const CAN_FORK: bool = cfg!(unix);

/// How much a variable of the environment can hold, with room to spare.
pub const LONGEST_VARIABLE: usize = if cfg!(windows) { 30 << 10 } else { 120 << 10 };

/// For `Path::canonicalize`, whose paths on Windows few programs take and no user types.
pub trait RealPath {
    /// The whole path, with no link or `..` in it.
    fn real_path(&self) -> std::io::Result<std::path::PathBuf>;
}

impl RealPath for std::path::Path {
    fn real_path(&self) -> std::io::Result<std::path::PathBuf> {
        files::real_path(self)
    }
}

/// For `Path::display`, so that a name is the same on every system, wherever it is matched, shown or stored.
pub trait Slashed {
    /// As text, with `/` between its parts. Windows and its shells take that too.
    fn slashed(&self) -> String;
}

impl Slashed for std::path::Path {
    fn slashed(&self) -> String {
        match std::path::MAIN_SEPARATOR {
            '/' => self.to_string_lossy().into_owned(),
            own => self.to_string_lossy().replace(own, "/"),
        }
    }
}

/// Ends this process by a write to an address that is not its own.
pub fn crash() -> ! {
    leave_no_dump();
    // SAFETY: no system maps the first page, so nothing is written.
    unsafe { std::ptr::without_provenance_mut::<u8>(8).write_volatile(0) };
    std::process::abort()
}
