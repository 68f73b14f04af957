//! A `/dev/shm` that only one launcher and its programs see. Named semaphores live there, and so
//! Python's `multiprocessing` needs it.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::ptr;

use crate::sys::unix::{checked, process};

pub const FOLDER: &str = "/dev/shm";

pub struct SharedMemory(File);

impl SharedMemory {
    /// Moves this process, which must have one thread, to a mount namespace of its own. `None` where
    /// that is not allowed.
    pub fn mount() -> Option<Self> {
        // Ubuntu lets a process enter a user namespace and then do nothing there. There is no way back
        // out, so a child tries first.
        let Some(child) = process::fork().ok()? else {
            // SAFETY: ends the child without running the parent's exit handlers.
            unsafe { libc::_exit(mount_privately().is_err().into()) }
        };
        process::wait_for(child).filter(|status| *status == 0)?;
        mount_privately().and_then(|()| File::open(FOLDER)).map(Self).ok()
    }

    /// Removes what a program left, which Landlock has kept to plain files.
    pub fn empty(&self) -> io::Result<()> {
        // A tmpfs counts 20 bytes for each entry of a folder, `.` and `..` among them.
        if self.0.metadata()?.len() == 40 {
            return Ok(());
        }
        fs::read_dir(FOLDER)?.try_for_each(|entry| fs::remove_file(entry?.path()))
    }
}

impl AsFd for SharedMemory {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn mount_privately() -> io::Result<()> {
    let (user, group) = (rustix::process::geteuid(), rustix::process::getegid());
    // In a user namespace root could no longer read other users' files.
    let namespaces = libc::CLONE_NEWNS | if user.is_root() { 0 } else { libc::CLONE_NEWUSER };
    // SAFETY: these flags change no memory and no descriptor.
    checked(unsafe { libc::unshare(namespaces) })?;
    if !user.is_root() {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw()))?;
        fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw()))?;
    }
    let (tmpfs, options) = (c"tmpfs".as_ptr(), c"size=16m,nr_inodes=1024,mode=700".as_ptr());
    let flags = libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOEXEC;
    // SAFETY: every pointer is null or a C string. The first call keeps the second from being seen outside.
    unsafe {
        checked(libc::mount(
            ptr::null(),
            c"/".as_ptr(),
            ptr::null(),
            libc::MS_REC | libc::MS_SLAVE,
            ptr::null(),
        ))?;
        checked(libc::mount(tmpfs, c"/dev/shm".as_ptr(), tmpfs, flags, options.cast())).map(drop)
    }
}
