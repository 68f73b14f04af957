//! Seeing the calls by which confined programs use files, and answering them: seccomp's user notifications.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use libc::{BPF_JEQ, SECCOMP_RET_USER_NOTIF, c_long};

use super::bpf::{Filter, When};
use crate::sys::unix::checked;

/// The flags with which opening a file can change it.
pub const WRITING: i32 = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    Open,
    Execute,
    /// A folder, a link or a pipe.
    Make,
    Remove,
    Rename,
    /// Of its mode, owner, times or length, which Landlock does not always cover.
    Attribute,
    Socket,
}

/// Which argument is a descriptor, and which a path. With both, the path starts from the descriptor.
type Operand = (Option<usize>, Option<usize>);
const PATH: Operand = (None, Some(0));
const FD: Operand = (Some(0), None);
const AT: Operand = (Some(0), Some(1));
const SECOND_AT: Operand = (Some(2), Some(3));

#[rustfmt::skip]
const CALLS: &[(CallKind, &[Operand], &[c_long])] = &[
    (CallKind::Open, &[AT], &[libc::SYS_openat]),
    (CallKind::Execute, &[PATH], &[libc::SYS_execve]),
    (CallKind::Make, &[AT], &[libc::SYS_mkdirat, libc::SYS_mknodat]),
    (CallKind::Make, &[SECOND_AT], &[libc::SYS_linkat]),
    (CallKind::Make, &[(Some(1), Some(2))], &[libc::SYS_symlinkat]),
    (CallKind::Remove, &[AT], &[libc::SYS_unlinkat]),
    // `renameat` comes first; the C library has no name for it on every architecture.
    (CallKind::Rename, &[AT, SECOND_AT], &[if cfg!(target_arch = "x86_64") { 264 } else { 38 }, libc::SYS_renameat2]),
    (CallKind::Attribute, &[AT], &[libc::SYS_fchmodat, libc::SYS_fchownat, libc::SYS_utimensat]),
    (CallKind::Attribute, &[FD], &[libc::SYS_fchmod, libc::SYS_fchown, libc::SYS_fsetxattr, libc::SYS_fremovexattr]),
    (CallKind::Attribute, &[PATH], &[
        libc::SYS_truncate, libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_removexattr, libc::SYS_lremovexattr,
    ]),
    #[cfg(target_arch = "x86_64")]
    (CallKind::Open, &[PATH], &[libc::SYS_open]),
    #[cfg(target_arch = "x86_64")]
    (CallKind::Make, &[PATH], &[libc::SYS_mkdir, libc::SYS_mknod, libc::SYS_creat]),
    #[cfg(target_arch = "x86_64")]
    (CallKind::Make, &[(None, Some(1))], &[libc::SYS_link, libc::SYS_symlink]),
    #[cfg(target_arch = "x86_64")]
    (CallKind::Remove, &[PATH], &[libc::SYS_unlink, libc::SYS_rmdir]),
    #[cfg(target_arch = "x86_64")]
    (CallKind::Rename, &[PATH, (None, Some(1))], &[libc::SYS_rename]),
    #[cfg(target_arch = "x86_64")]
    (CallKind::Attribute, &[AT], &[libc::SYS_futimesat]),
    #[cfg(target_arch = "x86_64")]
    (CallKind::Attribute, &[PATH], &[libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes]),
];

pub(super) fn changing_attributes() -> impl Iterator<Item = c_long> {
    CALLS.iter().filter(|row| row.0 == CallKind::Attribute).flat_map(|row| row.2).copied()
}

/// Has `filter` send the listener each call that changes a file and, if `reads`, each that reads one.
pub(super) fn watch(filter: &mut Filter, reads: bool) {
    for (kind, operands, calls) in CALLS {
        for call in *calls {
            match kind {
                CallKind::Open => {
                    let when = match reads {
                        true => When::Masked { mask: libc::O_PATH as u32, is: 0 },
                        false => When::HasAny(WRITING as u32),
                    };
                    filter.act_when(*call, flags_at(operands) as u32, when, SECCOMP_RET_USER_NOTIF);
                }
                CallKind::Execute if !reads => {}
                _ => _ = filter.jump(BPF_JEQ, *call as u32, 0, 1).end(SECCOMP_RET_USER_NOTIF),
            }
        }
    }
}

/// The flags of an open follow its path.
fn flags_at(operands: &[Operand]) -> usize {
    operands.first().and_then(|operand| operand.1).map_or(0, |path| path + 1)
}

/// Readable when a call is waiting.
pub struct CallListener(pub OwnedFd);

/// A call that is waiting for its answer.
pub struct PendingCall {
    id: u64,
    pub kind: CallKind,
    /// Those of an open, or a socket's family.
    pub flags: i32,
    /// What it names, by paths that lead there from any process. `None` if its memory cannot be read.
    pub paths: Option<Vec<PathBuf>>,
}

pub enum CallResponse {
    /// The kernel decides, as if nobody had looked.
    Proceed,
    Succeed,
    Fail(i32),
    /// An open gives this file.
    Give(File),
}

impl CallListener {
    pub(super) fn install(filter: &mut Filter) -> io::Result<Self> {
        // Since Linux 5.19 a signal need not make a call fail while it is being answered.
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
        let patiently = filter.install_with(flags | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
        let listener = patiently.or_else(|_| filter.install_with(flags))? as i32;
        // SAFETY: the new descriptor has no other owner. The request, SECCOMP_IOCTL_NOTIF_SET_FLAGS, takes a number;
        // it has the caller and the listener share a processor, where the kernel can.
        unsafe {
            libc::syscall(libc::SYS_ioctl, listener, 0x4008_2104, 1);
            Ok(Self(OwnedFd::from_raw_fd(listener)))
        }
    }

    /// `None` if its program has been killed meanwhile.
    pub fn next(&self) -> Option<PendingCall> {
        // SAFETY: all zeroes is a valid `seccomp_notif`, and is what the kernel demands.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: `call` is the structure that this request fills.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) })
            .ok()?;
        let row = CALLS.iter().find(|row| row.2.contains(&call.data.nr.into()));
        let (kind, operands) = row.map_or((CallKind::Socket, &[][..]), |row| (row.0, row.1));
        let paths = operands.iter().map(|operand| path_of(call.pid, &call.data.args, *operand)).collect();
        Some(PendingCall { id: call.id, kind, flags: call.data.args[flags_at(operands)] as i32, paths })
    }

    /// It fails if the program has been killed meanwhile, and then nobody waits.
    pub fn answer(&self, call: &PendingCall, answer: CallResponse) {
        let (result, flags) = match answer {
            CallResponse::Proceed => (Ok(0), libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            CallResponse::Succeed => (Ok(0), 0),
            CallResponse::Fail(errno) => (Err(errno), 0),
            CallResponse::Give(file) => {
                (self.add(call, &file).map_err(|it| it.raw_os_error().unwrap_or(libc::EIO)), 0)
            }
        };
        let (val, error) = (result.unwrap_or(0), -result.err().unwrap_or(0));
        let response = libc::seccomp_notif_resp { id: call.id, val, error, flags };
        // SAFETY: `response` is the structure that this request reads.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
    }

    /// The descriptor of `file` in the program.
    fn add(&self, call: &PendingCall, file: &File) -> io::Result<i64> {
        let addition = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (call.flags & libc::O_CLOEXEC) as u32,
        };
        // SAFETY: `addition` is the structure that this request reads.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &addition) })
    }
}

impl AsFd for CallListener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn path_of(pid: u32, arguments: &[u64; 6], (descriptor, path): Operand) -> Option<PathBuf> {
    let mut buffer = [0; libc::PATH_MAX as usize];
    let name = match path.map(|index| arguments[index]) {
        None | Some(0) => Path::new(""),
        Some(address) => Path::new(OsStr::from_bytes(string_at(pid, address, &mut buffer)?)),
    };
    let own = |part: &str| PathBuf::from(format!("/proc/{pid}/{part}"));
    // These names mean another file in each process.
    let links = [
        ("/proc/self", ""),
        ("/dev/fd", "fd"),
        ("/dev/stdin", "fd/0"),
        ("/dev/stdout", "fd/1"),
        ("/dev/stderr", "fd/2"),
    ];
    let linked = links.iter().find_map(|(link, part)| Some((own(part), name.strip_prefix(link).ok()?)));
    let (base, rest) = match (linked, descriptor.map(|index| arguments[index] as i32)) {
        (Some(linked), _) => linked,
        _ if name.is_absolute() => return Some(name.into()),
        (None, None | Some(libc::AT_FDCWD)) => (own("cwd"), name),
        (None, Some(descriptor)) => (own(&format!("fd/{descriptor}")), name),
    };
    Some(if rest.as_os_str().is_empty() { base } else { base.join(rest) })
}

fn string_at(pid: u32, address: u64, buffer: &mut [u8]) -> Option<&[u8]> {
    let local = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
    let remote = libc::iovec { iov_base: address as *mut _, ..local };
    // SAFETY: `local` is the buffer. The kernel checks `remote`, and stops at the end of its mapping.
    let read =
        checked(unsafe { libc::process_vm_readv(pid as i32, &local, 1, &remote, 1, 0) } as i64).ok()?;
    Some(&buffer[..memchr::memchr(0, &buffer[..read as usize])?])
}
