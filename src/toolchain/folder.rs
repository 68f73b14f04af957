//! A build's folder: putting files in it, and clearing it of what the program does not need.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::inputs;
use crate::diagnostic::{Context, Result};
use crate::sys::{RealPath, files};
use crate::units::Bytes;

/// Inside it: what the compiler needed only while it ran.
pub const SCRATCH: &str = "scratch";
/// Likewise: copies of the source.
pub const COPIES: &str = "source";

const MOST_COPIED: usize = 2000;
const LARGEST_COPIED: Bytes = Bytes::mib(16);

/// Of the program that a compiler makes in it.
pub fn binary_name() -> PathBuf {
    Path::new("solution").with_extension(std::env::consts::EXE_EXTENSION)
}

/// Writes `file`, and makes the folders above it.
pub fn write(file: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(file.parent().unwrap_or(file))
        .and_then(|()| fs::write(file, bytes))
        .to_path("write", file)
}

/// Removes what is no longer needed, and lets binaries run: in the sandbox, `chmod` does nothing.
pub fn tidy(folder: &Path) {
    let _ = files::remove_tree(&folder.join(SCRATCH));
    let _ = fs::remove_file(folder.join(inputs::LIST));
    for file in inputs::files_under(folder).filter(|file| !file.is_symlink() && files::is_machine_code(file))
    {
        let _ = files::set_executable(&file, true);
    }
}

/// Where no link can be made: copies the file or folder `original`, less what `copy` has already and what is too large to
/// be a source. A build that needed what is left out says so.
pub fn copy_in_place_of_link(original: &Path, copy: &Path) {
    let inside = inputs::files_under(original).filter(|file| !file.starts_with(copy)).take(MOST_COPIED);
    for file in [original.to_owned()].into_iter().chain(inside) {
        let to = PathBuf::from_iter(copy.iter().chain(file.strip_prefix(original).unwrap_or(&file)));
        if file.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_COPIED.0) && !to.exists() {
            let made = fs::create_dir_all(to.parent().unwrap_or(copy));
            let _ = made.and_then(|()| fs::copy(&file, &to)).and_then(|_| files::make_writable(&to));
        }
    }
}

/// Copies the files below `from` that are `wanted`. Links stay links, so nothing outside is read.
pub fn copy_tree(from: &Path, to: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
    fs::create_dir_all(to).to_path("make", to)?;
    for file in inputs::files_under(from).filter(|file| wanted(file) && !file.starts_with(to)) {
        let copy = to.join(file.strip_prefix(from).unwrap_or(&file));
        let copied = fs::create_dir_all(copy.parent().unwrap_or(to)).and_then(|()| {
            if file.is_symlink() {
                match files::symlink(file.real_path().or_else(|_| fs::read_link(&file))?, &copy) {
                    Err(error) if error.kind() == io::ErrorKind::Unsupported => {
                        copy_in_place_of_link(&file, &copy)
                    }
                    linked => return linked,
                }
            } else if file.is_file() {
                fs::copy(&file, &copy)?;
                files::make_writable(&copy)?;
            }
            Ok(())
        });
        copied.to_path("copy", &file)?;
    }
    Ok(())
}
