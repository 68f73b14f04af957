//! File operations that the standard library lacks.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::units::Bytes;

/// A copy of `content` in memory that nobody can change, even by opening it anew.
#[cfg(target_os = "linux")]
pub fn sealed(content: &Content) -> io::Result<File> {
    use std::io::Seek;

    use rustix::fs::{MemfdFlags, SealFlags};

    let mut copy =
        File::from(rustix::fs::memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    match content {
        Content::Memory(bytes) => copy.write_all(bytes)?,
        Content::File { file, len } => {
            let mut offset = 0;
            while offset < *len {
                let left = (*len - offset) as usize;
                if !matches!(rustix::fs::sendfile(&copy, file, Some(&mut offset), left), Ok(1..)) {
                    io::copy(&mut content.reader_at(offset), &mut copy)?;
                    break;
                }
            }
        }
    }
    copy.rewind()?;
    rustix::fs::fcntl_add_seals(
        &copy,
        SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE,
    )?;
    Ok(copy)
}

#[cfg(not(target_os = "linux"))]
pub use read_only as sealed;

/// A nameless file that is only ever written at its end.
pub fn log() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    let file = File::from(rustix::fs::memfd_create(c"log", rustix::fs::MemfdFlags::CLOEXEC)?);
    #[cfg(not(target_os = "linux"))]
    let file = tempfile::tempfile()?;
    rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
    Ok(file)
}

/// A copy of `content` in a file that has no name, and is open only for reading.
pub fn read_only(content: &Content) -> io::Result<File> {
    let mut copy = tempfile::Builder::new().prefix("blockhouse-").tempfile()?;
    io::copy(&mut io::BufReader::with_capacity(1 << 16, content.reader_at(0)), copy.as_file_mut())?;
    File::open(copy.path())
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

/// `bytes` in a hidden file beside `path`, which is gone again unless it is given its name.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<tempfile::TempPath> {
    let mut file = tempfile::Builder::new()
        .prefix(".blockhouse-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
}

/// Writes `path` whole or not at all. A device or a pipe, such as `/dev/stdout`, is written to.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, bytes);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        draft(&target, bytes)?.persist(target).map_err(io::Error::from)
    };
    write().to_path("write", path)
}

/// Whether the file at `path` holds just `bytes`.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|own| own == bytes)
}

/// Writes all of `files`, each whole, or none. One that is there already must hold the same.
pub fn write_new(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<()> {
    let files = files.iter().map(|(path, bytes)| (path.as_ref(), bytes.as_ref()));
    let missing: Vec<_> = files.filter(|(path, bytes)| !holds(path, bytes)).collect();
    match write_unless_taken(&missing)? {
        Some(path) => {
            Err(Diagnostic::new(format!("{} is there already, so nothing was written", path.display())))
        }
        None => Ok(()),
    }
}

/// Writes all of `files`, each whole, or else none and gives a path that is taken. Of two processes, one gets a name.
pub fn write_unless_taken<'a>(files: &[(&'a Path, &[u8])]) -> Result<Option<&'a Path>> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Ok(Some(path));
    }
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        path.parent().map(fs::create_dir_all).transpose().to_path("make a folder for", path)?;
        drafts.push(draft(path, bytes).to_path("write", path)?);
    }
    for (done, (draft, (path, _))) in drafts.into_iter().zip(files).enumerate() {
        let Err(tempfile::PathPersistError { error, .. }) = draft.persist_noclobber(path) else { continue };
        files[..done].iter().for_each(|(path, _)| drop(fs::remove_file(path)));
        let is_taken = error.kind() == io::ErrorKind::AlreadyExists;
        return if is_taken { Ok(Some(path)) } else { Err(error).to_path("write", path) };
    }
    Ok(None)
}
