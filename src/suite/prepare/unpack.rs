//! Unpacks a zipped package into the cache.

use std::fs;
use std::path::{Path, PathBuf};

use super::preparation::stamps;
use crate::cache::Cache;
use crate::diagnostic::{Context, Result};
use crate::fingerprint::Fingerprint;
use crate::problem::Archive;
use crate::sys::{Slashed, files};
use crate::writing;

/// The folder that holds the problem in the zip at `path`. A copy that has been changed is unpacked again.
pub fn unpack(cache: &Cache, path: &Path) -> Result<PathBuf> {
    let entry = cache.folder("packages")?.join(Fingerprint::of("package").with("zip", stamps(path)).finish());
    let (copies, record) = (entry.join("copy"), entry.join("stamps"));
    let place = copies.join(path.file_stem().filter(|stem| *stem != "..").unwrap_or("package".as_ref()));
    fs::create_dir_all(&entry).to_path("make", &entry)?;
    let lock = files::lock_file_of(&entry).to_path("open", &entry)?;
    let _ = lock.lock();
    let state = || stamps(&place).finish();
    if !fs::read_to_string(&record).is_ok_and(|recorded| recorded == state()) {
        let archive = Archive::open(path, &path.slashed())?;
        files::remove_tree(&copies).and_then(|()| fs::create_dir_all(&place)).to_path("empty", &copies)?;
        archive.unpack(&place).to_path("unpack", path)?;
        writing::write_atomically(&record, state().as_bytes())?;
    }
    Cache::touch(&entry);
    Ok(place)
}
