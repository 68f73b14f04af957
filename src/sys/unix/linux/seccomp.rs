//! The system calls that a sandboxed or contained program may not make: those that reach past Landlock.
//!
//! A barred call fails with an error and never kills, so a runtime that only probes for a feature
//! carries on. The filter is installed once per launcher, and its programs inherit it.

use std::io;

use libc::{BPF_JEQ, EACCES, ENOSYS, EOPNOTSUPP, EPERM, c_long};

use super::bpf::{ARCHITECTURE, Filter, NO_OP, When};
use super::listener::{self, CallListener};
use crate::sys::unix::checked;
use crate::sys::unix::launch::Signals;

#[rustfmt::skip]
const BARRED: &[(i32, &[c_long])] = &[
    (EPERM, &[
        // Other processes.
        libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_process_madvise,
        libc::SYS_pidfd_getfd, libc::SYS_kcmp, libc::SYS_migrate_pages, libc::SYS_move_pages,
        libc::SYS_setpriority, libc::SYS_ioprio_set,
        // State that outlives a run.
        libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
        libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_semget, libc::SYS_semop,
        libc::SYS_semtimedop, libc::SYS_semctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv,
        libc::SYS_msgctl, libc::SYS_mq_open, libc::SYS_mq_unlink,
        // The kernel's wider surface.
        libc::SYS_unshare, libc::SYS_setns, libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd,
        libc::SYS_syslog, libc::SYS_open_by_handle_at, libc::SYS_fanotify_init, libc::SYS_inotify_add_watch,
        // Early versions of Landlock do not cover it.
        libc::SYS_truncate,
    ]),
    // Calls whose arguments a filter cannot see, and memory that no process would be charged for.
    (ENOSYS, &[
        libc::SYS_io_uring_setup, libc::SYS_io_uring_enter, libc::SYS_io_uring_register, libc::SYS_clone3,
        libc::SYS_openat2, libc::SYS_memfd_create, libc::SYS_memfd_secret,
    ]),
    (EOPNOTSUPP, &[
        libc::SYS_fallocate, libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
        libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
    ]),
    // Landlock does not cover a file's mode, owner or times, but linkers and `cp` expect to set them.
    (NO_OP, &[
        libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
        libc::SYS_setsid,
    ]),
    #[cfg(target_arch = "x86_64")]
    (NO_OP, &[
        libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat,
    ]),
];

/// FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR, FS_IOC_ENABLE_VERITY, the two RESVSP and ZERO_RANGE.
const FILE_IOCTLS: [u32; 6] = [0x4008_6602, 0x401C_5820, 0x4080_6685, 0x4030_5828, 0x4030_582A, 0x4030_5839];

/// The 32-bit architecture that this one can run, and its calls that make a socket or an io_uring.
#[cfg(target_arch = "x86_64")]
const NARROW: (u32, &[u32]) = (0x4000_0003, &[102, 359, 425]);
#[cfg(target_arch = "aarch64")]
const NARROW: (u32, &[u32]) = (0x4000_0028, &[281, 425]);

/// Keeps this thread and all that it starts off the network, and from changing files in ways that Landlock does not
/// see. Where the kernel has a listener to give, that decides the calls which depend on a path.
pub fn contain() -> io::Result<Option<CallListener>> {
    let filter = |is_watched: bool| {
        let (architecture, barred) = NARROW;
        let mut filter = Filter(Vec::new());
        filter.load(4).jump(BPF_JEQ, architecture, 0, 2 * barred.len() as u8 + 2).load(0);
        barred.iter().fold(&mut filter, |it, call| it.jump(BPF_JEQ, *call, 0, 1).fail(EACCES)).allow();
        filter.0.extend(Filter::new().0);
        for call in [libc::SYS_io_uring_setup, libc::SYS_openat2, libc::SYS_open_by_handle_at] {
            filter.bar(call, ENOSYS);
        }
        let requests = [&FILE_IOCTLS[..], &[libc::TIOCSTI as u32]].concat();
        filter.bar_when(libc::SYS_ioctl, 1, When::Is(&requests), EPERM);
        let refusal =
            if is_watched { libc::SECCOMP_RET_USER_NOTIF } else { libc::SECCOMP_RET_ERRNO | EACCES as u32 };
        filter.act_when(libc::SYS_socket, 0, When::IsNot(&[libc::AF_UNIX as u32]), refusal);
        if is_watched {
            listener::watch(&mut filter, false);
        } else {
            listener::changing_attributes().for_each(|call| filter.bar(call, NO_OP));
        }
        filter.allow();
        filter
    };
    CallListener::install(&mut filter(true)).map(Some).or_else(|_| filter(false).install().map(|()| None))
}

/// From now on, a call that changes a file, or with `reads` opens one, waits for the listener's answer.
pub fn watch_files(reads: bool) -> io::Result<CallListener> {
    let mut filter = Filter::new();
    listener::watch(&mut filter, reads);
    CallListener::install(filter.allow())
}

/// Filters this process and all that it starts. Only a call that gives `password` as a spare
/// argument can make a process group, so one signal always ends a program with all its children.
/// With `local_sockets`, Landlock is trusted to keep a program to those of its own.
pub fn install(password: u32, local_sockets: bool) -> io::Result<()> {
    const NAMESPACES: u32 = 0x7E02_0000;
    let truncating_read =
        || When::Masked { mask: (libc::O_ACCMODE | libc::O_TRUNC) as u32, is: libc::O_TRUNC as u32 };
    let mut filter = Filter::new();
    for (errno, calls) in BARRED {
        calls.iter().for_each(|call| filter.bar(*call, *errno));
    }
    if local_sockets {
        filter.bar_when(libc::SYS_socket, 0, When::IsNot(&[libc::AF_UNIX as u32]), EACCES);
    } else {
        [libc::SYS_socket, libc::SYS_connect, libc::SYS_bind]
            .into_iter()
            .for_each(|call| filter.bar(call, EACCES));
    }
    filter.bar_when(libc::SYS_setpgid, 2, When::IsNot(&[password]), NO_OP);
    // LeakSanitizer stops its own threads and reads their registers: GETREGS, ATTACH, DETACH and
    // GETREGSET. Every version of Landlock refuses to attach to a process outside the run.
    filter.bar_when(libc::SYS_ptrace, 0, When::IsNot(&[12, 16, 17, 0x4204]), EPERM);
    filter.bar_when(libc::SYS_clone, 0, When::HasAny(NAMESPACES), EPERM);
    // A program that is watched for prompts has a terminal, whose other line disciplines are kernel modules.
    let requests = [&FILE_IOCTLS[..], &[libc::TIOCSTI as u32, libc::TIOCSETD as u32]].concat();
    filter.bar_when(libc::SYS_ioctl, 1, When::Is(&requests), EPERM);
    // Half of a datagram pair can send to any socket; SOCK_RAW is a datagram here too.
    filter.bar_when(libc::SYS_socketpair, 1, When::HasAny(libc::SOCK_DGRAM as u32), EACCES);
    filter.bar_when(libc::SYS_openat, 2, truncating_read(), EACCES);
    #[cfg(target_arch = "x86_64")]
    filter.bar_when(libc::SYS_open, 1, truncating_read(), EACCES);
    for call in [
        libc::SYS_prlimit64,
        libc::SYS_sched_setaffinity,
        libc::SYS_sched_setscheduler,
        libc::SYS_sched_setparam,
        libc::SYS_sched_setattr,
    ] {
        filter.bar_when(call, 0, When::IsNot(&[0]), EPERM);
    }
    filter.allow().install()
}

/// Whether the kernel has seccomp filters.
pub fn is_available() -> bool {
    // SAFETY: a null filter installs nothing; a kernel with filters answers EFAULT.
    let result =
        checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, 0usize) });
    result.is_err_and(|error| error.raw_os_error() == Some(libc::EFAULT))
}

pub struct SignalFilter(Filter, Signals);

impl SignalFilter {
    /// These stand for the program's id and its group's, which are known only after `clone`.
    const OWN: u32 = 0x7EAD_BEEF;
    const GROUP: u32 = Self::OWN.wrapping_neg();

    /// Each call that sends a signal to its first argument, and which argument is the signal.
    const CALLS: [(c_long, u32); 5] = [
        (libc::SYS_kill, 1),
        (libc::SYS_tkill, 1),
        (libc::SYS_tgkill, 2),
        (libc::SYS_rt_sigqueueinfo, 1),
        (libc::SYS_rt_tgsigqueueinfo, 2),
    ];

    /// `None` if there is nothing to filter.
    pub fn new(signals: Signals) -> Option<Self> {
        if signals == Signals::default() {
            return None;
        }
        let mut filter = Filter(Vec::new());
        // The sandbox's own filter bars other architectures, and outside it they are allowed.
        filter.load(4).jump(BPF_JEQ, ARCHITECTURE, 1, 0).allow().load(0);
        if signals.trap_self_kill {
            for (call, signal) in Self::CALLS {
                for target in [0, Self::OWN, Self::GROUP] {
                    let arguments = [(0, u32::MAX, target), (signal, u32::MAX, libc::SIGKILL as u32)];
                    filter.act_on(call, &arguments, libc::SECCOMP_RET_KILL_PROCESS);
                }
            }
        }
        if signals.only_own {
            // F_SETOWN and F_SETOWN_EX, then FIOSETOWN and SIOCSPGRP, have SIGIO sent to any process.
            filter.bar_when(libc::SYS_fcntl, 1, When::Is(&[8, 15]), EPERM);
            filter.bar_when(libc::SYS_ioctl, 1, When::Is(&[0x8901, 0x8902]), EPERM);
            filter.bar(libc::SYS_pidfd_send_signal, ENOSYS);
            for (call, _) in Self::CALLS {
                filter.bar_when(call, 0, When::IsNot(&[0, Self::OWN]), EPERM);
            }
        }
        filter.allow();
        Some(Self(filter, signals))
    }

    /// Does not allocate.
    pub fn install(&mut self) -> io::Result<()> {
        let own = rustix::process::getpid().as_raw_nonzero().get() as u32;
        for step in &mut self.0.0 {
            match step.k {
                Self::OWN => step.k = own,
                Self::GROUP => step.k = own.wrapping_neg(),
                _ => {}
            }
        }
        let installed =
            rustix::thread::set_no_new_privs(true).map_err(Into::into).and_then(|()| self.0.install());
        // A kernel with no filters still runs programs outside the sandbox.
        if self.1.only_own { installed } else { Ok(()) }
    }
}
