//! Landlock: which files a program may open, and whom it may signal or trace.
//!
//! These are the kernel's three calls, made directly, because two of them happen between `clone`
//! and `exec`, where nothing may allocate.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;

use rustix::fs::{FileType, Mode, OFlags};

use super::supervision;
use crate::sys::unix::checked;

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_FOLDER: u64 = 1 << 3;
const REMOVE_FILE: u64 = 1 << 5;
const MAKE_FILE: u64 = 1 << 8;
const MAKE_DEVICE: u64 = 1 << 6 | 1 << 11;
const TRUNCATE: u64 = 1 << 14;
const CONTROL_DEVICE: u64 = 1 << 15;
/// Connecting to a socket that has a path.
const REACH_SOCKET: u64 = 1 << 16;
/// Abstract sockets and signals.
const SCOPES: u64 = 0b11;

/// The version of Landlock that the kernel has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Abi(pub u32);

impl Abi {
    pub fn of_kernel() -> io::Result<Self> {
        // SAFETY: with the flag 1 the call only reports its version.
        checked(unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, 1) })
            .map(|version| Self(version as u32))
    }

    pub fn scopes_signals(self) -> bool {
        self.0 >= 6
    }

    /// The first version denies every rename or link from one folder to another.
    pub fn allows_moves(self) -> bool {
        self.0 >= 2
    }

    /// Whether a program can be kept from the sockets that other programs have put in the file system.
    pub fn guards_sockets(self) -> bool {
        self.0 >= 9
    }

    /// Every right over files that this version can deny.
    fn rights(self) -> u64 {
        let known = match self.0 {
            ..=1 => 13,
            2 => 14,
            3 | 4 => 15,
            5..=8 => 16,
            _ => 17,
        };
        (1 << known) - 1
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Read, list and execute.
    Read,
    /// Only list.
    List,
    Write,
}

/// A file, or a folder with all below it, and what may be done there.
#[derive(Debug)]
pub struct PathRule {
    place: OwnedFd,
    rights: u64,
    /// That of its file system.
    pub device: u64,
}

impl PathRule {
    pub fn new(path: &Path, access: Access) -> io::Result<Self> {
        let place = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let status = rustix::fs::fstat(&place)?;
        let rights = match (access, FileType::from_raw_mode(status.st_mode).is_dir()) {
            (Access::List, _) => READ_FOLDER,
            (Access::Read, false) => EXECUTE | READ_FILE,
            (Access::Read, true) => EXECUTE | READ_FILE | READ_FOLDER,
            (Access::Write, false) => READ_FILE | WRITE_FILE | TRUNCATE | REACH_SOCKET,
            (Access::Write, true) => !MAKE_DEVICE,
        };
        Ok(Self { place, rights, device: status.st_dev })
    }
}

/// A ruleset that denies everything but `rules`.
pub fn ruleset<'a>(abi: Abi, rules: impl IntoIterator<Item = &'a PathRule>) -> io::Result<OwnedFd> {
    denying(abi, abi.rights(), rules)
}

/// From now on this thread, and all that it starts, can change files only by `rules`. It reads what it could before.
pub fn contain(abi: Abi, rules: &[PathRule]) -> io::Result<()> {
    let reading = EXECUTE | READ_FILE | READ_FOLDER | CONTROL_DEVICE;
    restrict(denying(abi, abi.rights() & !reading, rules)?.as_fd())
}

/// Whether a rule lets a program open `path`, as found by trying. On some file systems, such as that of the Windows
/// drives under WSL2, Landlock accepts a rule and then refuses what it allows.
pub fn honours_rules(abi: Abi, path: &Path) -> bool {
    let opens = || rustix::fs::open(path, OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()).is_ok();
    let trial = || {
        let ruleset = ruleset(abi, [&PathRule::new(path, Access::Read)?])?;
        restrict(ruleset.as_fd()).map(|()| opens())
    };
    supervision::on_own_thread(trial).unwrap_or(false) || !opens()
}

fn denying<'a>(abi: Abi, rights: u64, rules: impl IntoIterator<Item = &'a PathRule>) -> io::Result<OwnedFd> {
    let handled: [u64; 3] = [rights, 0, if abi.scopes_signals() { SCOPES } else { 0 }];
    // SAFETY: `handled` has the layout of `landlock_ruleset_attr`, whose unknown fields may be zero
    // on older kernels, and the new descriptor has no other owner.
    let ruleset = unsafe {
        let fd =
            checked(libc::syscall(libc::SYS_landlock_create_ruleset, &handled, size_of_val(&handled), 0))?;
        OwnedFd::from_raw_fd(fd as i32)
    };
    for rule in rules {
        allow(ruleset.as_fd(), rule.place.as_fd(), rule.rights & rights)?;
    }
    Ok(ruleset)
}

fn allow(ruleset: BorrowedFd, place: BorrowedFd, rights: u64) -> io::Result<()> {
    #[repr(C, packed)]
    struct PathBeneath(u64, i32);
    let rule = PathBeneath(rights, place.as_raw_fd());
    // SAFETY: `rule` has the layout of `landlock_path_beneath_attr`, the rule of kind 1.
    checked(unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), 1, &rule, 0) }).map(drop)
}

/// Confines this process for good. It keeps its own part of `/proc`, which runtimes read, and may
/// have plain files in the folder `scratch`.
pub fn enter(ruleset: BorrowedFd, scratch: Option<BorrowedFd>) -> io::Result<()> {
    if let Some(scratch) = scratch {
        let rights = READ_FILE | WRITE_FILE | READ_FOLDER | MAKE_FILE | REMOVE_FILE;
        // A version that does not know the right to truncate refuses to hear of it.
        allow(ruleset, scratch, rights | TRUNCATE).or_else(|_| allow(ruleset, scratch, rights))?;
    }
    if let Ok(own) = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
        allow(ruleset, own.as_fd(), READ_FILE | READ_FOLDER)?;
    }
    restrict(ruleset)
}

fn restrict(ruleset: BorrowedFd) -> io::Result<()> {
    // SAFETY: a system call on a valid descriptor.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) }).map(drop)
}
