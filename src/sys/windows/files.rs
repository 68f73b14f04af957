//! File operations that the standard library lacks.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Component, Path, PathBuf, Prefix};
use std::ptr::null_mut;
use std::time::{Duration, SystemTime};

use windows_sys::Win32::Foundation::{ERROR_CANT_RESOLVE_FILENAME, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, DELETE, FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_ATTRIBUTES,
    GetDiskFreeSpaceExW, GetFileInformationByHandle, GetShortPathNameW, MoveFileExW,
};

use super::image;
use super::results::{checked, when_free};
use crate::units::Bytes;

/// The drivers of some RAM disks and shared folders cannot name an open file. A path with no link in it does there.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let is_plain = |whole: &PathBuf| whole.exists() && !whole.ancestors().any(Path::is_symlink);
    #[expect(clippy::disallowed_methods)]
    let real = path.canonicalize().map(in_usual_form);
    real.or_else(|error| std::path::absolute(path).ok().filter(is_plain).ok_or(error))
}

/// A real path as users and other programs write it, without `\\?\`. The standard library puts that back where a path
/// is too long to do without.
fn in_usual_form(real: PathBuf) -> PathBuf {
    let mut parts = real.components();
    let Some(Component::Prefix(prefix)) = parts.next() else { return real };
    let start = match prefix.kind() {
        Prefix::VerbatimDisk(drive) => format!("{}:", char::from(drive)),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()),
        _ => return real,
    };
    Path::new(&start).join(parts.as_path())
}

/// Whether every program takes it as an argument, and can add a name to it. Many, such as MinGW's, take only the letters
/// of the system's code page, and only 260 of them.
pub fn is_plain(path: &Path) -> bool {
    path.as_os_str().is_ascii() && !is_long(path)
}

fn is_long(path: &Path) -> bool {
    path.as_os_str().encode_wide().count() > 200
}

/// The plainest path to the same place, by the short names of its folders. A disk need not keep those.
pub fn plain_form(path: &Path) -> PathBuf {
    let short = |folder: &Path| {
        let (name, mut short) = (of_any_length(folder).ok()?, vec![0; 1 << 15]);
        // SAFETY: the name ends in a zero, and the size is that of `short`.
        let length = unsafe { GetShortPathNameW(name.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
        let short = short.get(..length as usize).filter(|it| !it.is_empty())?;
        Some(in_usual_form(OsString::from_wide(short).into()))
    };
    let found = match (path.parent(), path.file_name()) {
        _ if is_plain(path) => None,
        (Some(folder), Some(name)) if !path.is_dir() => short(folder).map(|folder| folder.join(name)),
        _ => short(path),
    };
    found.unwrap_or_else(|| path.to_owned())
}

/// For a program that takes any letters, but a long path only after `\\?\`.
pub fn within_length(path: &Path) -> PathBuf {
    let short = if is_long(path) { plain_form(path) } else { return path.to_owned() };
    match of_any_length(path) {
        Ok(whole) if short.as_os_str().encode_wide().count() >= 248 => {
            OsString::from_wide(&whole[..whole.len() - 1]).into()
        }
        _ => short,
    }
}

/// Few users may make a link, so none is ever made.
pub fn symlink(_: impl AsRef<Path>, _: impl AsRef<Path>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Removes a folder that a program has had, whatever it made read-only. A virus scanner may hold a new file for a moment.
pub fn remove_tree(folder: &Path) -> io::Result<()> {
    for pause in (0..8).map(|attempt| Duration::from_millis(2 << attempt)) {
        match fs::remove_dir_all(folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound && folder.is_dir() => {
                std::thread::sleep(pause)
            }
            _ => break,
        }
        let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
        entries.filter(|entry| !entry.path_is_symlink()).for_each(|entry| drop(make_writable(entry.path())));
    }
    fs::remove_dir_all(folder)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// The disk space under `path`, where every entry counts for at least a block.
pub fn disk_use(path: &Path) -> Bytes {
    let entries = walkdir::WalkDir::new(path).into_iter().flatten();
    Bytes(entries.filter_map(|entry| entry.metadata().ok()).map(|data| data.len().max(4096)).sum())
}

/// The room left in `folder`, if we may write programs there.
pub fn room_for_programs(folder: &Path) -> Option<Bytes> {
    tempfile::tempfile_in(folder).ok()?;
    // The whole path may be too long for the call, and any folder on the same disk will do.
    let short = folder.ancestors().find(|above| above.as_os_str().len() < 240)?.join("");
    let (name, mut room) = (Vec::from_iter(short.as_os_str().encode_wide().chain([0])), 0);
    // SAFETY: the name ends in a zero, and the one answer that is asked for has its place.
    checked(unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut room, null_mut(), null_mut()) }).ok()?;
    Some(Bytes(room))
}

/// The extensions of programs, in the order in which a shell tries them. The rest of `PATHEXT` only a shell can start.
const PROGRAMS: [&str; 4] = ["com", "exe", "bat", "cmd"];

fn is_of_kind(path: &Path, kinds: &[&str]) -> bool {
    path.extension().is_some_and(|found| kinds.iter().any(|kind| found.eq_ignore_ascii_case(kind)))
}

pub fn is_executable(path: &Path) -> bool {
    is_of_kind(path, &PROGRAMS) && path.is_file()
}

/// The file that a shell starts for a command that names `path`, with or without its extension.
pub fn program_at(path: &Path) -> Option<PathBuf> {
    let longer = PROGRAMS.map(|kind| path.with_added_extension(kind));
    [path.to_owned()].into_iter().chain(longer).find(|it| is_executable(it))
}

/// Whether it is meant to be run. Files have no such mark here, so a `#!` line stands for one.
pub fn is_marked_executable(path: &Path) -> bool {
    let mut start = [0; 2];
    is_executable(path)
        || File::open(path).is_ok_and(|it| it.seek_read(&mut start, 0).is_ok()) && start == *b"#!"
}

/// Whether it is code for this system: a program or a DLL.
pub fn is_machine_code(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| image::header_of(&file).is_some())
}

/// Whether its name alone makes it a script.
pub fn is_batch_file(path: &Path) -> bool {
    is_of_kind(path, &PROGRAMS[2..])
}

pub fn set_executable(_: &Path, _: bool) -> io::Result<()> {
    Ok(())
}

pub fn make_writable(path: &Path) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    #[expect(clippy::permissions_set_readonly_false, reason = "here it gives other users no right")]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}

/// Only the sandbox asks.
pub fn is_private(_: &Path) -> bool {
    false
}

/// With those above it, as `create_dir_all` does. A user's own folders are closed to others already.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn create_new(path: &Path, _is_executable: bool) -> io::Result<File> {
    File::create_new(path)
}

/// What to lock, so that one process at a time has `folder`. A folder itself cannot be locked.
pub fn lock_file_of(folder: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(folder.join(".lock"))
}

/// Sets the time of modification of a file or a folder to now.
pub fn touch(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    options.access_mode(FILE_WRITE_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options.open(path)?.set_modified(SystemTime::now())
}

/// Gives `draft` the name `path`, in place of any file that has it. Unlike `persist`, `rename` takes a long path, and
/// replaces a file that is being read.
pub fn replace(mut draft: tempfile::TempPath, path: &Path) -> io::Result<()> {
    // Where another program has the file open, as Excel does, only an attempt to open it says so.
    let is_held = |error: &io::Error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed());
    let cause = |error| File::options().access_mode(DELETE).open(path).err().filter(is_held).unwrap_or(error);
    when_free(|| fs::rename(&draft, path)).map_err(cause)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Gives `draft` the name `path`, unless that is taken.
pub fn name_new(mut draft: tempfile::TempPath, path: &Path) -> io::Result<()> {
    let (from, to) = (of_any_length(&draft)?, of_any_length(path)?);
    // SAFETY: each name ends in a zero.
    when_free(|| checked(unsafe { MoveFileExW(from.as_ptr(), to.as_ptr(), 0) }))?;
    draft.disable_cleanup(true);
    Ok(())
}

/// `path` as a raw call takes it even if it has over 260 characters.
fn of_any_length(path: &Path) -> io::Result<Vec<u16>> {
    let whole = std::path::absolute(path)?;
    let (start, skipped) = match prefix_of(&whole) {
        Some(Prefix::Disk(_)) => (r"\\?\", 0),
        Some(Prefix::UNC(..)) => (r"\\?\UNC", 1),
        _ => ("", 0),
    };
    Ok(start.encode_utf16().chain(whole.as_os_str().encode_wide().skip(skipped)).chain([0]).collect())
}

fn prefix_of(path: &Path) -> Option<Prefix<'_>> {
    if let Component::Prefix(prefix) = path.components().next()? { Some(prefix.kind()) } else { None }
}

/// Whether `path` is there and is no file, as a pipe, `CON` or `NUL` is.
pub fn is_special(path: &Path) -> bool {
    let is_device = |whole: PathBuf| matches!(prefix_of(&whole), Some(Prefix::DeviceNS(_)));
    std::path::absolute(path).is_ok_and(is_device)
        || path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// A temporary file in `folder`. It is not marked as one, since it may be kept.
pub fn create_draft(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(".blockhouse-").make_in(folder, |path| File::create_new(path))
}

/// `None` for a link or a folder too.
pub fn open_regular(path: &Path) -> Option<File> {
    path.symlink_metadata().ok().filter(Metadata::is_file).and_then(|_| File::open(path).ok())
}

/// Any number of threads may read one file so.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

/// No shell here gives a pipe by name.
pub fn is_shell_pipe(_: &Path) -> bool {
    false
}

pub fn is_link_loop(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_CANT_RESOLVE_FILENAME.cast_signed())
}

/// The same for all the names of one file.
pub fn identity(path: &Path) -> Option<u64> {
    let file = File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).ok()?;
    let mut read = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and the answer has its place.
    checked(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut read) }).ok()?;
    Some(u64::from(read.nFileIndexHigh) << 32 | u64::from(read.nFileIndexLow))
}

/// What changes whenever the file is written or replaced, unless its times are set back.
pub fn stamp(file: &Metadata) -> String {
    format!("{} {} {}", file.len(), file.creation_time(), file.last_write_time())
}

/// A copy keeps its original's time of modification, but is created anew.
pub fn changed_at(file: &Metadata) -> SystemTime {
    file.modified().into_iter().chain(file.created()).max().unwrap_or(SystemTime::UNIX_EPOCH)
}
