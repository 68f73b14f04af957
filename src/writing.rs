//! Writing files whole or not at all.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Diagnostic, Result};
use crate::sys::{NameRules, RealPath, Slashed, files};

/// `bytes` in a hidden file beside `path`, which is gone again unless it is given its name.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<tempfile::TempPath> {
    let mut file = files::create_draft(std::path::absolute(path)?.parent().unwrap_or(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
}

/// Writes `path` whole or not at all. A device or a pipe, such as `/dev/stdout`, is written to.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        if files::is_special(path) {
            return fs::File::options().write(true).open(path)?.write_all(bytes);
        }
        let target = path.real_path().unwrap_or_else(|_| path.to_owned());
        files::replace(draft(&target, bytes)?, &target)
    };
    write().to_path("write", path)
}

/// A file that is there only to be locked. A lock needs the right to read or to write, and not just to append.
pub fn open_lock(path: &Path) -> io::Result<fs::File> {
    fs::File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// An error unless this system can have all of `files` in one folder, each under its name. Each comes with what tells
/// its content from another's.
pub fn check_names<T: PartialEq>(files: impl IntoIterator<Item = (String, T)>) -> Result<()> {
    match NameRules::HERE.unfit(files).into_iter().next() {
        Some((_, why)) => Err(Diagnostic::new(why).help("rename it, or use Linux")),
        None => Ok(()),
    }
}

/// Writes `files` under `folder`, which holds none of them.
pub fn write_tree(
    folder: &Path,
    files: &BTreeMap<PathBuf, Vec<u8>>,
    is_executable: impl Fn(&[u8]) -> bool,
) -> Result<()> {
    check_names(files.iter().map(|(name, bytes)| (name.slashed(), bytes)))?;
    files.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, bytes))
            .and_then(|()| files::set_executable(&path, is_executable(bytes)))
            .to_path("write", &path)
    })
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
            Err(Diagnostic::new(format!("{} is there already, so nothing was written", path.slashed())))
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
        let Err(error) = files::name_new(draft, path) else { continue };
        files[..done].iter().for_each(|(path, _)| drop(fs::remove_file(path)));
        let is_taken = error.kind() == io::ErrorKind::AlreadyExists;
        return if is_taken { Ok(Some(path)) } else { Err(error).to_path("write", path) };
    }
    Ok(None)
}
