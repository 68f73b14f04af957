//! A problem's folder: finding and naming what is in it, whatever the process's working folder is.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::check::{Checker, Standard};
use crate::diagnostic::{Result, nearest};
use crate::files;
use crate::language::{Languages, Source};
use crate::sources::Supplied;
use crate::sources::recognise::{is_executable, program_in, recognise};
use crate::sys::Slashed;

#[derive(Debug, Clone, Copy)]
pub struct Root<'a> {
    /// Absolute.
    pub path: &'a Path,
    /// What the user's paths start from, and names are shown from: `path`, or the folder of a contest above it.
    pub base: &'a Path,
    pub languages: &'a Languages,
    /// Unit tests among these say which folder is a program.
    pub supplied: Option<&'a Supplied>,
}

impl<'a> Root<'a> {
    pub fn new(path: &'a Path, languages: &'a Languages) -> Self {
        Self { path, base: path, languages, supplied: None }
    }

    pub fn join(self, relative: impl AsRef<Path>) -> PathBuf {
        self.path.join(relative)
    }

    /// The absolute path of something that the user named, or an error that offers the nearest name.
    pub fn locate(self, path: &Path) -> Result<PathBuf> {
        files::locate(self.base, path)
    }

    /// An absolute path as it is shown: relative to the problem folder.
    pub fn name_of(self, path: &Path) -> String {
        files::shown(self.base, path)
    }

    /// The source files directly in `folder`; none if it cannot be listed.
    pub fn sources_in(self, folder: &Path) -> Vec<PathBuf> {
        let files = files::children(folder).unwrap_or_default().files;
        files.into_iter().filter(|file| self.languages.of_file(file).is_some()).collect()
    }

    /// The program at `path`, which is relative to the problem folder or absolute.
    pub fn source(self, path: &Path) -> Result<Source> {
        let path = self.locate(path)?;
        if let Some(source) = self.tested_folder(&path) {
            return Ok(source);
        }
        let mut source = recognise(&path, &self.name_of(&path), self.languages)?;
        source
            .include
            .extend([self.path, self.base].iter().find_map(|it| files::testlib_folder(it, &source.path)));
        Ok(source)
    }

    /// `folder` as one program, if it holds files that unit tests import, and no second version of one. Such a
    /// program needs no entry point.
    pub fn tested_folder(self, folder: &Path) -> Option<Source> {
        let supplied = self.supplied.filter(|it| it.tests.is_some() && folder.is_dir())?;
        let mut tested = files::all_files(folder).ok()?;
        tested.retain(|it| supplied.imports(it) && !supplied.replaces(it) && files::stem(it) != "__init__");
        let names: HashSet<_> = tested.iter().map(|path| path.file_name()).collect();
        let entry = tested.first().filter(|_| names.len() == tested.len())?;
        program_in(folder, Some(entry), &self.name_of(folder), self.languages).ok()
    }

    /// Whether the user means a stem by `named`: it is one word, and no program has that path.
    pub fn is_stem(self, named: &Path) -> bool {
        let path = self.base.join(named);
        let is_program = |file: &PathBuf| self.languages.of_file(file).is_some() || is_executable(file);
        let holds_no_program = || files::all_files(&path).is_ok_and(|all| !all.iter().any(is_program));
        named.components().count() == 1
            && (path.symlink_metadata().is_err() || path.is_dir() && holds_no_program())
    }

    /// `named`, where a stem is replaced by the paths of those `programs` that have it.
    pub fn expand<'p>(
        self,
        named: &[PathBuf],
        programs: impl Iterator<Item = &'p PathBuf> + Clone,
    ) -> Vec<PathBuf> {
        let expand = |word: &PathBuf| {
            let stem = word.slashed().trim_end_matches('/').to_lowercase();
            let own = programs.clone().filter(|path| files::stem_of(path).to_lowercase() == stem);
            let own: Vec<PathBuf> = own.cloned().collect();
            if !own.is_empty() && self.is_stem(word) { own } else { vec![word.clone()] }
        };
        named.iter().flat_map(expand).collect()
    }

    /// The user's program at `path` or, if there is none, the standard checker of that name.
    pub fn checker(self, path: &Path) -> Result<Checker> {
        let name = path.to_string_lossy();
        if self.base.join(path).exists() {
            return self.source(path).map(Checker::Program);
        }
        if let Some(standard) = Standard::named(&name) {
            return Ok(Checker::Standard(standard));
        }
        self.source(path).map(Checker::Program).map_err(|error| match nearest(&name, Standard::NAMES) {
            Some(near) => error.help(format!("did you mean the standard checker `{near}`?")),
            None => error,
        })
    }
}
