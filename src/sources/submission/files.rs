//! A submission's files, in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::files::{extension, is_among};
use crate::language::Languages;
use crate::sources::code_file::CodeFile;
use crate::sources::data::is_opened;
use crate::sys::{NameRules, Slashed, portable_name};
use crate::units::list;
use crate::writing;

/// What no build reads.
const DOCUMENTS: [&str; 17] = [
    "md", "txt", "rtf", "tex", "html", "pdf", "doc", "docx", "odt", "pptx", "xlsx", "png", "jpg", "jpeg",
    "gif", "heic", "log",
];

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
        writing::write_tree(folder, &self.contents, |bytes| bytes.starts_with(b"#!"))
    }

    /// Makes do without the names that this system cannot have, where nothing can depend on them: a document is left
    /// out, and a lone source is renamed, with its `entry`. Gives a note on each. Any other stays, and cannot be written.
    pub fn fit_names(&mut self, mut entry: Option<&mut PathBuf>, languages: &Languages) -> Vec<String> {
        let unfit = NameRules::HERE.unfit(self.contents.iter().map(|(path, bytes)| (path.slashed(), bytes)));
        let units = if unfit.is_empty() { Vec::new() } else { self.units(languages) };
        let strings = Vec::from_iter(units.iter().flat_map(CodeFile::strings));
        let mut notes = Vec::new();
        for (name, why) in unfit {
            let (path, new) = (Path::new(&name), PathBuf::from(portable_name(&name)));
            let is_taken = self
                .paths()
                .any(|it| NameRules::HERE.key(&it.slashed()) == NameRules::HERE.key(&new.slashed()));
            let is_lone_source = matches!(&units[..], [unit] if unit.path == path && !unit.imports(path));
            if is_opened(&strings, path) {
                continue;
            } else if let Some(entry) = entry.take_if(|entry| is_lone_source && !is_taken && *entry == path) {
                notes.push(format!("{why}, so it was run as `{}`", new.slashed()));
                self.rename(path, &new);
                *entry = new;
            } else if is_among(&DOCUMENTS, extension(path)) {
                notes.push(format!("{why}, so `{name}` was left out"));
                self.contents.remove(path);
            }
        }
        notes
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
