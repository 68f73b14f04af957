//! Reading the folders and YAML files of an ICPC package, by the rules that hold for all of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::document::{Document, KeyValue};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, file_name};
use crate::problem::Root;
use crate::sources::AddedFiles;
use crate::text;
use crate::units::{Bytes, list};

const LARGEST_YAML: Bytes = Bytes::mib(1);

pub struct PackageReader<'a> {
    pub root: Root<'a>,
    pub warnings: &'a mut Vec<Diagnostic>,
    constants: &'a AddedFiles,
    /// What was left out for its name.
    ignored: BTreeSet<PathBuf>,
}

impl<'a> PackageReader<'a> {
    pub fn new(root: Root<'a>, constants: &'a AddedFiles, warnings: &'a mut Vec<Diagnostic>) -> Self {
        Self { root, warnings, constants, ignored: BTreeSet::new() }
    }

    /// The YAML file at `path`, if there is one, with its constants filled in.
    pub fn yaml(&self, path: &Path) -> Result<Option<Document>> {
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let text = self.constants.fill_in(text::read(path, LARGEST_YAML)?.into_bytes());
        Document::yaml(&self.root.name_of(path), String::from_utf8_lossy(&text).into()).map(Some)
    }

    /// The files and folders in `folder` that the format does not ignore, in order; none if it is absent.
    pub fn contents(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        if !folder.is_dir() {
            return Ok(Vec::new());
        }
        let children = files::children(folder)?;
        let mut paths = [children.files, children.folders].concat();
        self.ignored.extend(paths.extract_if(.., |path| !is_valid_name(&file_name(path))));
        paths.sort();
        Ok(paths)
    }

    pub fn warn_of_ignored(self) {
        if !self.ignored.is_empty() {
            let names = list(self.ignored.iter().map(|path| self.root.name_of(path)));
            self.warnings.push(Diagnostic::new(format!("ignored {names}, as the ICPC format asks")).help(
                "a name in a package has only a-z, A-Z, 0-9, `_`, `.` and `-`, and does not start with `-`",
            ));
        }
    }
}

/// The format's own table of languages has the extension `.c++`, so that one is let through.
fn is_valid_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    !name.starts_with(['-', '.']) && name.strip_suffix(".c++").unwrap_or(name).bytes().all(is_allowed)
}

/// A slip for one of the `known` keys is an error, since judging without it would mislead. Any other is a warning.
pub fn unknown_key(entry: &KeyValue, known: &[&str], warnings: &mut Vec<Diagnostic>) -> Result<()> {
    let key = entry.key.to_lowercase();
    match known.iter().find(|known| strsim::damerau_levenshtein(known, &key) <= 1 + known.len() / 8) {
        Some(near) => return Err(entry.unknown_key(format!("did you mean `{near}`?"))),
        None => warnings.push(entry.unknown_key("it is ignored")),
    }
    Ok(())
}
