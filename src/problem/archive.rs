//! A zip of cases, of which an entry is unpacked only when its case runs, or of a whole package.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::case_layouts::is_role_folder;
use crate::content::{Content, Spool};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{MOST_FILES, Zip, is_clutter, open_zip};
use crate::sys::RealPath;
use crate::units::{self, Bytes};
use crate::writing::check_names;

/// The most that one entry may unpack to.
const LARGEST: Bytes = Bytes::mib(4096);
/// The most that a whole package may.
const LARGEST_PACKAGE: Bytes = Bytes::mib(16 << 10);

#[derive(Debug, Clone)]
pub struct Archive(Zip);

impl Archive {
    /// `name` is its path as shown.
    pub fn open(path: &Path, name: &str) -> Result<Self> {
        let zip = open_zip(Content::open(path)?).map_err(|error| {
            Diagnostic::new(format!("cannot read {name} as a zip: {error}"))
                .help("name a folder or a whole .zip file; unpack any other kind of archive first")
        })?;
        if zip.len() > MOST_FILES {
            let most = units::count(MOST_FILES, "file");
            return Err(Diagnostic::new(format!("{name} holds more than {most}")).help("split it"));
        }
        if zip.has_duplicate_names() {
            return Err(Diagnostic::new(format!("{name} holds two files of the same name"))
                .help("unpack it, keep the right one, and name the folder instead"));
        }
        Ok(Self(zip))
    }

    /// The index and the path of each file that is not clutter, and the folder that wraps them all if
    /// one does. The paths are then relative to that.
    pub fn files(&self) -> (Vec<(usize, String)>, Option<String>) {
        let path = |name: &[u8]| String::from_utf8_lossy(name).replace('\\', "/");
        let is_wanted = |path: &str| {
            path.split('/').all(|part| !part.is_empty() && (part == ".timelimit" || !is_clutter(part)))
        };
        let mut files: Vec<_> = (self.0.file_names_raw().map(path).enumerate())
            .map(|(index, path)| (index, path.trim_start_matches("./").trim_start_matches('/').to_owned()))
            .filter(|(_, path)| is_wanted(path))
            .collect();
        let top = |path: &str| path.split_once('/').map(|(top, _)| top.to_owned());
        let wrapper = files.first().and_then(|(_, path)| top(path)).filter(|first| {
            !is_role_folder(first) && files.iter().all(|(_, path)| top(path).as_ref() == Some(first))
        });
        if let Some(wrapper) = &wrapper {
            files.iter_mut().for_each(|(_, path)| path.replace_range(..=wrapper.len(), ""));
        }
        (files, wrapper)
    }

    /// Writes the files into the empty `folder`. No path can lead out of it, since names are checked and links
    /// become hard links to its own files.
    pub fn unpack(&self, folder: &Path) -> io::Result<()> {
        let mut zip = self.0.clone();
        let files = self.files().0;
        let names = files.iter().map(|(index, name)| (name.clone(), index));
        check_names(names).map_err(|error| io::Error::other(error.to_string()))?;
        let sizes = files
            .iter()
            .filter_map(|(index, _)| zip.by_index_data(*index).ok())
            .map(|entry| u128::from(entry.size()));
        if sizes.sum::<u128>() > LARGEST_PACKAGE.0.into() {
            return Err(io::Error::other(format!("it holds more than {}", LARGEST_PACKAGE.exact())));
        }
        let mut links = Vec::new();
        for (index, name) in files {
            let (entry, path) = (zip.by_index(index)?, folder.join(&name));
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let size = entry.size();
            if entry.is_symlink() {
                links.push((name, io::read_to_string(entry.take(4096))?));
            } else {
                let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
                io::copy(
                    &mut entry.take(size + 1),
                    &mut crate::sys::files::create_new(&path, is_executable)?,
                )?;
            }
        }
        let folder = folder.real_path()?;
        for (name, target) in links {
            let path = folder.join(&name);
            match path.with_file_name(target).real_path() {
                Ok(target) if target.starts_with(&folder) && target.is_file() => fs::hard_link(target, path)?,
                _ => {
                    return Err(io::Error::other(format!(
                        "{name} is a link to no file in it; unpack it yourself"
                    )));
                }
            }
        }
        Ok(())
    }

    pub fn read(&self, index: usize) -> io::Result<Content> {
        let mut zip = self.0.clone();
        let entry = zip.by_index(index)?;
        if entry.is_symlink() {
            return Err(io::Error::other("it is a link; unpack the zip and name the folder instead"));
        }
        let size = entry.size();
        if size > LARGEST.0 {
            return Err(io::Error::other(format!("it is larger than {}", LARGEST.exact())));
        }
        let mut spool = Spool::default();
        if io::copy(&mut entry.take(size + 1), &mut spool)? != size {
            return Err(io::Error::other("its size is not what the zip says"));
        }
        spool.finish()
    }
}
