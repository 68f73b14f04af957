//! A submission's files, in memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Context, Result};
use crate::language::Languages;
use crate::sources::code_file::CodeFile;
use crate::sys::Slashed;
use crate::units::list;

/// Files by their paths, which stay inside the submission.
#[derive(Debug, Clone, Default)]
pub struct Files {
    pub contents: BTreeMap<PathBuf, Vec<u8>>,
    /// The folders that wrapped them all, and are no longer in their paths.
    pub wrappers: Vec<PathBuf>,
    /// Which were left out or renamed, and why.
    pub notes: Vec<String>,
    /// The number of each upload, by its name, where an LMS numbers them in order of time.
    pub uploads: BTreeMap<PathBuf, u64>,
    /// The sources that were taken out of another file, each with that file.
    pub converted: BTreeMap<PathBuf, PathBuf>,
}

impl Files {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.contents.keys().map(PathBuf::as_path)
    }

    /// The source files and headers.
    pub fn units(&self, languages: &Languages) -> Vec<CodeFile> {
        self.contents.iter().filter_map(|(path, bytes)| CodeFile::of(path, bytes, languages)).collect()
    }

    /// In place of any file that is called `to`.
    pub fn rename(&mut self, from: &Path, to: &Path) {
        if let Some(bytes) = self.contents.remove(from) {
            self.contents.insert(to.to_owned(), bytes);
        }
    }

    /// Only scripts become executable: a compiled program that was handed in is never run.
    pub fn write_to(&self, folder: &Path) -> Result<()> {
        self.contents.iter().try_for_each(|(path, bytes)| {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .and_then(|()| crate::sys::files::set_executable(&path, bytes.starts_with(b"#!")))
                .to_path("write", &path)
        })
    }

    /// Takes off the folders that hold all files, and counts them.
    pub fn unwrap_folders(&mut self) -> usize {
        let before = self.wrappers.len();
        while let Some(top) =
            self.contents.keys().next().and_then(|path| path.iter().next()).map(PathBuf::from)
            && self.paths().all(|path| path.starts_with(&top) && path != top)
        {
            let inner = |(path, bytes): (PathBuf, _)| (path.iter().skip(1).collect(), bytes);
            self.contents = std::mem::take(&mut self.contents).into_iter().map(inner).collect();
            self.wrappers.push(top);
        }
        self.wrappers.len() - before
    }
}

/// `a.c`, `b.c` and `c.c`, each in backticks.
pub fn listed<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> String {
    list(paths.into_iter().map(|path| format!("`{}`", path.as_ref().slashed())))
}
