//! File operations that the standard library lacks.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, FileExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::units::Bytes;

pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    #[expect(clippy::disallowed_methods)]
    path.canonicalize()
}

/// Whether every program takes it as an argument.
pub fn is_plain(_: &Path) -> bool {
    true
}

/// The plainest path to the same place.
pub fn plain_form(path: &Path) -> PathBuf {
    path.to_owned()
}

/// For a program that takes any letters, but not any length.
pub fn within_length(path: &Path) -> PathBuf {
    path.to_owned()
}

/// Removes a folder that a program has had, whatever it did to the permissions.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(_) => {}
        Ok(()) => return Ok(()),
    }
    let mut folders = vec![folder.to_owned()];
    while let Some(next) = folders.pop() {
        if next.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
            fs::set_permissions(&next, Permissions::from_mode(0o700))?;
            folders.extend(fs::read_dir(&next)?.flatten().map(|entry| entry.path()));
        }
    }
    fs::remove_dir_all(folder)
}

/// The disk space under `path`, where every entry counts for at least a block.
pub fn disk_use(path: &Path) -> Bytes {
    let entries = walkdir::WalkDir::new(path).into_iter().flatten();
    Bytes(
        entries
            .filter_map(|entry| fs::symlink_metadata(entry.path()).ok())
            .map(|data| data.blocks().max(8) * 512)
            .sum(),
    )
}

/// The room left in `folder`, if we may write programs there and run them.
pub fn room_for_programs(folder: &Path) -> Option<Bytes> {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK | rustix::fs::Access::EXEC_OK).ok()?;
    let disk = rustix::fs::statvfs(folder).ok()?;
    #[cfg(target_os = "linux")]
    let usable = !disk.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC);
    #[cfg(not(target_os = "linux"))]
    let usable = rustix::fs::statfs(folder).ok()?.f_flags & libc::MNT_NOEXEC as u32 == 0;
    usable.then(|| Bytes(disk.f_bavail.saturating_mul(disk.f_frsize)))
}

pub fn is_executable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

/// The file that a shell starts for a command that names `path`.
pub fn program_at(path: &Path) -> Option<PathBuf> {
    is_executable(path).then(|| path.to_owned())
}

/// Whether it is meant to be run, if it is machine code or a script.
pub fn is_marked_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// Whether it is code for this system: Mach-O or ELF.
pub fn is_machine_code(path: &Path) -> bool {
    let magic = if cfg!(target_os = "macos") { b"\xcf\xfa\xed\xfe" } else { b"\x7fELF" };
    let mut start = [0; 4];
    path.is_file()
        && File::open(path).is_ok_and(|it| it.read_exact_at(&mut start, 0).is_ok())
        && start == *magic
}

/// Whether its name alone makes it a script.
pub fn is_batch_file(_: &Path) -> bool {
    false
}

pub fn set_executable(path: &Path, is_executable: bool) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(if is_executable { 0o755 } else { 0o644 }))
}

/// Lets its owner read and write it.
pub fn make_writable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(path.metadata()?.mode() | 0o600))
}

/// Whether other users can neither read it nor enter it.
pub fn is_private(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & 0o005 == 0)
}

/// With those above it, as `create_dir_all` does.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn create_new(path: &Path, is_executable: bool) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(if is_executable { 0o755 } else { 0o644 }).open(path)
}

/// What to lock, so that one process at a time has `folder`.
pub fn lock_file_of(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Sets the time of modification of a file or a folder to now.
pub fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

/// Gives `draft` the name `path`, in place of any file that has it.
pub fn replace(draft: tempfile::TempPath, path: &Path) -> io::Result<()> {
    Ok(draft.persist(path)?)
}

/// Gives `draft` the name `path`, unless that is taken.
pub fn name_new(draft: tempfile::TempPath, path: &Path) -> io::Result<()> {
    Ok(draft.persist_noclobber(path)?)
}

/// Whether `path` is there and is no file, as a pipe or `/dev/stdout` is.
pub fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// A hidden temporary file in `folder`, with the permissions of any new file.
pub fn create_draft(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    let permissions = Permissions::from_mode(0o666);
    tempfile::Builder::new().prefix(".blockhouse-").permissions(permissions).tempfile_in(folder)
}

/// `None` for a link, a pipe or a folder too.
pub fn open_regular(path: &Path) -> Option<File> {
    let file =
        File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path).ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// Any number of threads may read one file so.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

/// Whether it is the pipe that a shell's `<(…)` names. One with a name of its own may never get a writer.
pub fn is_shell_pipe(path: &Path) -> bool {
    ["/dev", "/proc/self"].iter().any(|folder| path.starts_with(folder))
        && path.metadata().is_ok_and(|file| file.file_type().is_fifo())
}

pub fn is_link_loop(error: &io::Error) -> bool {
    error.raw_os_error() == Some(libc::ELOOP)
}

/// The same for all the names of one file.
pub fn identity(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| file.ino())
}

/// What changes whenever the file is written or replaced.
pub fn stamp(file: &Metadata) -> String {
    format!("{} {} {}.{}", file.ino(), file.len(), file.ctime(), file.ctime_nsec())
}

/// Unlike the time of modification, no program can set it.
pub fn changed_at(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
}
