//! Watches what confined programs do with files, from outside their confinement.
//!
//! Landlock does the refusing, and says nothing. The monitor logs what was asked for, so that a failure can be given
//! its cause. It also makes the temporary files that C asks for in `/tmp`, whatever `TMPDIR` says: Landlock could
//! allow those only with all of `/tmp`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, OFlags};

use crate::exec::execution::{Attempted, Refusal};
use crate::exec::folders::TEMPORARY;
use crate::sys::unix::linux::listener::{CallKind, CallListener, CallResponse, PendingCall, WRITING};
use crate::sys::unix::linux::shared_memory;

/// Blockhouse empties the log after each run.
const LONGEST_LOG: u64 = 1 << 20;

/// Runtimes look around in these, and carry on without.
const OF_THE_KERNEL: [&str; 3] = ["/proc", "/sys", "/dev"];

pub struct Monitor {
    private: PathBuf,
    is_sandbox: bool,
    log: Option<File>,
    /// The files that it has made in `/tmp`, which go when it does.
    made: HashSet<PathBuf>,
}

impl Monitor {
    pub fn new(private: &Path, is_sandbox: bool, log: Option<File>) -> Self {
        Self { private: real_path(private).unwrap_or(private.into()), is_sandbox, log, made: HashSet::new() }
    }

    /// Answers a call, if polling the `listener` has shown one to be waiting.
    pub fn serve(&mut self, listener: &CallListener, polled: &PollFd) {
        if let Some(call) = polled.revents().contains(PollFlags::IN).then(|| listener.next()).flatten() {
            let failed = |error: io::Error| CallResponse::Fail(error.raw_os_error().unwrap_or(libc::EIO));
            let answer = self
                .temporary_file(&call)
                .map_or_else(|| self.observe(&call), |it| it.unwrap_or_else(failed));
            listener.answer(&call, answer);
        }
    }

    /// Carries out a call that makes a nameless file or, outside the sandbox, one in `/tmp` under a new name; and the
    /// calls that use that name. The path is read once, so a program cannot change it behind our back.
    fn temporary_file(&mut self, call: &PendingCall) -> Option<io::Result<CallResponse>> {
        let has = |flags: i32| call.kind == CallKind::Open && call.flags & flags == flags;
        let mut options = File::options();
        options.read(true).write(true).mode(0o600);
        let passed_on = call.flags & (libc::O_APPEND | libc::O_TRUNC | libc::O_CREAT | libc::O_EXCL);
        let path = call.paths.iter().flatten().next();
        if has(libc::O_TMPFILE) && (self.is_sandbox || path.is_some_and(|path| path == "/tmp")) {
            let made = tempfile::Builder::new().append(has(libc::O_APPEND)).tempfile_in(&self.private);
            return Some(made.map(|file| CallResponse::Give(file.into_file())));
        }
        let path = path.filter(|path| !self.is_sandbox && path.parent() == Some("/tmp".as_ref()))?;
        match call.kind {
            CallKind::Open if has(libc::O_CREAT | libc::O_EXCL) || self.made.contains(path) => {
                let opened = options.custom_flags(passed_on | libc::O_NOFOLLOW).open(path);
                self.made.extend(opened.is_ok().then(|| path.clone()));
                Some(opened.map(CallResponse::Give))
            }
            CallKind::Remove if self.made.remove(path) => {
                Some(fs::remove_file(path).map(|()| CallResponse::Succeed))
            }
            _ => None,
        }
    }

    fn observe(&mut self, call: &PendingCall) -> CallResponse {
        if call.kind == CallKind::Socket {
            if [libc::AF_INET, libc::AF_INET6].contains(&call.flags) {
                self.log(Attempted::Network, "".as_ref(), "".as_ref());
            }
            return CallResponse::Fail(libc::EACCES);
        }
        let reads =
            call.kind == CallKind::Execute || call.kind == CallKind::Open && call.flags & WRITING == 0;
        let mut is_own = call.paths.is_some();
        for path in call.paths.iter().flatten() {
            let Some(real) = target(call, path) else { continue };
            let is_scratch = real.starts_with(shared_memory::FOLDER) || self.made.contains(&real);
            is_own &= is_scratch || real.starts_with(&self.private);
            let is_dull = is_scratch
                || real.strip_prefix(&self.private).is_ok_and(|inside| !inside.starts_with(TEMPORARY))
                || reads && real.starts_with("/usr")
                || OF_THE_KERNEL.iter().any(|folder| real.starts_with(folder));
            if !is_dull {
                let named = if path.starts_with("/proc") || !reads { &real } else { path };
                self.log(if reads { Attempted::Read } else { Attempted::Write }, named, &real);
            }
        }
        if call.kind == CallKind::Attribute && !is_own {
            CallResponse::Fail(libc::EACCES)
        } else {
            CallResponse::Proceed
        }
    }

    fn log(&mut self, attempted: Attempted, path: &Path, real: &Path) {
        if let Some(log) =
            self.log.as_mut().filter(|log| log.metadata().is_ok_and(|it| it.size() < LONGEST_LOG))
        {
            let _ = log.write_all(&Refusal::record(attempted, path, real));
        }
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.made.iter().for_each(|file| drop(fs::remove_file(file)));
    }
}

/// The file that `call` would use by `path`, unless it would fail with no help from us.
fn target(call: &PendingCall, path: &Path) -> Option<PathBuf> {
    let entry = || Some(real_path(path.parent()?)?.join(path.file_name()?));
    let exists = || path.symlink_metadata().is_ok();
    match call.kind {
        CallKind::Open if call.flags & libc::O_CREAT != 0 => real_path(path).or_else(entry),
        CallKind::Make => entry().filter(|_| !exists()),
        CallKind::Remove => entry().filter(|_| exists()),
        CallKind::Rename => entry(),
        _ => real_path(path),
    }
}

/// As `canonicalize`, in three calls however long the path. What has no name, such as a pipe, counts as the kernel's.
fn real_path(path: &Path) -> Option<PathBuf> {
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).ok()?;
    let real = fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()?;
    let is_nameless = real.is_relative() || real.as_os_str().as_encoded_bytes().starts_with(b"/memfd:");
    Some(if is_nameless { "/proc".into() } else { real })
}
