//! Which back end runs programs, and all that a client does differently for each.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use crate::diagnostic::{Diagnostic, Result};
use crate::sys::unix::process::Pid;
use crate::sys::unix::tree::Process;
use crate::sys::unix::{channel, session, stream};

pub const VARIABLE: &str = "BLOCKHOUSE_BACKEND";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BackEnd {
    /// Only ever chosen on Linux.
    Linux,
    Portable,
}

impl BackEnd {
    const NATIVE: Self = if cfg!(target_os = "linux") { Self::Linux } else { Self::Portable };

    /// The one that the environment names, or else this system's own.
    pub fn chosen() -> Result<Self> {
        let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(Self::NATIVE);
        };
        [Self::NATIVE, Self::Portable].into_iter().find(|known| name == known.name()).ok_or_else(|| {
            Diagnostic::new(format!("{VARIABLE}: this system has no back end `{}`", name.display()))
                .help("unset it, or set it to `portable`")
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Portable => "portable",
        }
    }

    /// What it does not enforce or tell apart, a line for each.
    pub fn gaps(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &[],
            Self::Portable => &[
                "a process that calls setsid is neither measured nor ended",
                "the memory limit holds for each process, not for their sum",
                "a program that sends itself SIGKILL gets JE, not RE",
                "prompts cannot be found, so an output that may differ only by them is UNKNOWN",
            ],
        }
    }

    /// Whether any `Runner` but `Plain` is followed.
    pub(super) fn has_runners(self) -> bool {
        self == Self::Linux
    }

    /// Whether a process's stack, and its share of the pages that several hold, can be seen.
    pub(super) fn sees_mappings(self) -> bool {
        self == Self::Linux
    }

    /// The name under which Blockhouse starts itself as a launcher.
    pub(super) fn launcher_name(self) -> &'static OsStr {
        OsStr::new(match self {
            Self::Linux => "bh-launcher",
            Self::Portable => "bh-portable",
        })
    }

    pub fn executable(self) -> io::Result<PathBuf> {
        match self {
            // This path still works after the binary has been replaced by an upgrade.
            Self::Linux => Ok("/proc/self/exe".into()),
            Self::Portable => std::env::current_exe(),
        }
    }

    pub(super) fn socket_pair(self) -> io::Result<(OwnedFd, OwnedFd)> {
        match self {
            Self::Linux => channel::pair(),
            Self::Portable => stream::pair(),
        }
    }

    pub(super) fn send(self, socket: impl AsFd, message: &[u8], fds: &[BorrowedFd]) -> io::Result<()> {
        match self {
            Self::Linux => channel::send(socket, message, fds),
            Self::Portable => stream::send(socket, message, fds),
        }
    }

    pub(super) fn receive(self, socket: impl AsFd, buffer: &mut [u8]) -> io::Result<(&[u8], Vec<OwnedFd>)> {
        match self {
            Self::Linux => channel::receive(socket, buffer),
            Self::Portable => stream::receive(socket, buffer),
        }
    }

    pub(super) fn below(self, root: Pid) -> Descendants {
        Descendants {
            root,
            #[cfg(target_os = "linux")]
            tree: (self == Self::Linux).then(|| crate::sys::unix::tree::ProcessTree::below(root)),
        }
    }
}

/// The processes that come from one: on Linux all those below it, and otherwise the rest of its session.
pub struct Descendants {
    pub root: Pid,
    #[cfg(target_os = "linux")]
    tree: Option<crate::sys::unix::tree::ProcessTree>,
}

impl Descendants {
    pub fn list(&mut self) -> Vec<Process> {
        #[cfg(target_os = "linux")]
        if let Some(tree) = &mut self.tree {
            return tree.descendants();
        }
        session::members(self.root)
    }
}
