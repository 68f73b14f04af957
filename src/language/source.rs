//! A program as it lies on disk, before it is built.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::builtin;
use super::crash::Frame;
use super::traits::Traits;
use crate::files;
use crate::sys::Slashed;

#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    /// Its path as shown, relative to the problem folder.
    pub name: String,
    /// Absolute: the file, or the folder of a program with several files.
    pub path: PathBuf,
    pub form: Form,
    /// More folders to search for headers and modules.
    pub include: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    /// Source in the language of that name. `entry` has the entry point; `others` are compiled with it.
    /// For a single file, `entry` is the path itself. All are absolute.
    Code {
        language: String,
        entry: PathBuf,
        others: Vec<PathBuf>,
    },
    Executable,
    Cargo,
    Make,
}

impl Source {
    /// As JSON gives it.
    pub fn language(&self) -> &str {
        match &self.form {
            Form::Code { language, .. } => language,
            Form::Executable => "executable",
            Form::Cargo => "rust",
            Form::Make => "make",
        }
    }

    /// What is known of its language. No config changes that.
    pub fn traits(&self) -> &'static Traits {
        builtin::traits_of(self.language())
    }

    /// Which of its files `frame` is in, if any.
    pub fn file_of(&self, frame: &Frame) -> Option<&Path> {
        let Form::Code { entry, others, .. } = &self.form else { return None };
        let renamed = self.traits().compiler.name_in_messages.filter(|_| others.is_empty());
        let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut files = [entry].into_iter().chain(others).map(PathBuf::as_path);
        files.find(|file| {
            let own = name(file);
            frame.is_in(renamed.unwrap_or(&own)) || frame.is_in(&plain_name(own.as_ref(), true))
        })
    }

    /// One of its files, as it is shown.
    pub fn name_of(&self, file: &Path) -> String {
        let name = Path::new(&self.name);
        match file.strip_prefix(&self.path) {
            Ok(_) if file == self.path => self.name.clone(),
            Ok(inside) => name.join(inside).slashed(),
            Err(_) => {
                let mut shown = name.parent().unwrap_or(name).to_owned();
                for part in Path::new(&files::shown(self.path.parent().unwrap_or(&self.path), file)) {
                    if !(part == ".." && shown.file_name().is_some() && shown.pop()) {
                        shown.push(part);
                    }
                }
                shown.slashed()
            }
        }
    }

    /// Whether `explain` and `cases audit` can make edits to it.
    pub fn is_editable(&self) -> bool {
        matches!(self.form, Form::Code { .. } | Form::Cargo) && self.traits().edits.is_some()
    }
}

/// A short ASCII name for the copy of a folder or a file, where a compiler needs one. A file keeps its own if it can.
pub fn plain_name(name: &OsStr, is_file: bool) -> String {
    let hash = blake3::hash(name.to_ascii_lowercase().as_encoded_bytes()).to_hex();
    match (name.to_str().filter(|it| it.is_ascii() && it.len() <= 40), Path::new(name).extension()) {
        _ if !is_file => hash[..6].into(),
        (Some(own), _) => own.into(),
        (None, extension) => format!("{}.{}", &hash[..6], extension.unwrap_or_default().display()),
    }
}
