//! Digests of everything but the cases and the submission that can change a verdict.
//!
//! They leave out what differs between machines, such as paths and compilers, so that shards agree.

use std::collections::HashMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use walkdir::WalkDir;

use crate::language::{Form, Source, template};
use crate::problem::{Problem, is_clutter};

pub struct Settings<'a> {
    problem: &'a Problem,
    common: String,
    by_language: Mutex<HashMap<Option<String>, String>>,
}

impl<'a> Settings<'a> {
    pub fn new(problem: &'a Problem, sandbox: bool) -> Self {
        let Problem { limits, rule, checking, files, additions, .. } = problem;
        let limits = (limits.time, limits.memory, limits.stack, limits.output);
        let programs = checking.programs().flat_map(files_of).chain(additions.files());
        let common = digest(problem, &(limits, rule, checking, files, additions, sandbox), programs);
        Self { problem, common, by_language: Mutex::default() }
    }

    /// For a program in `language`. Where none was found, any change to the languages might find one.
    pub fn of(&self, language: Option<&str>) -> String {
        let Self { problem, common, .. } = self;
        let compute = || match language.and_then(|name| problem.languages.named(name)) {
            Some(row) => {
                let words = row.compile.iter().chain([&row.run]).flat_map(|command| template::words(command));
                let named = words.map(|word| problem.root.join(word.trim_start_matches("-I")));
                let named = named.filter(|path| path.starts_with(&problem.root) && *path != problem.root);
                let row = (&row.extensions, &row.compile, &row.run, row.time_factor, row.extra_memory);
                digest(problem, &(common, row), named)
            }
            None => digest(problem, &(common, &problem.languages), []),
        };
        let mut known = self.by_language.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(language.map(String::from)).or_insert_with(compute).clone()
    }
}

/// A program's own files, and the headers and modules beside it that it mentions.
pub fn files_of(source: &Source) -> Vec<PathBuf> {
    let mut files = vec![source.path.clone()];
    if let Form::Code { entry, others, .. } = &source.form {
        let code = std::fs::read(entry).unwrap_or_default();
        let is_mentioned = |path: &PathBuf| {
            let is_akin =
                path.extension().is_some_and(|it| Some(it) == entry.extension() || it == "h" || it == "hpp");
            let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
            is_akin && stem.len() > 1 && memchr::memmem::find(&code, stem).is_some()
        };
        let beside = entry.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        files.extend(beside.map(|found| found.path()).filter(is_mentioned).chain(others.iter().cloned()));
    }
    files.sort();
    files
}

/// Of `facts`, and of the files at or under `paths`.
pub fn digest(problem: &Problem, facts: &impl Debug, paths: impl IntoIterator<Item = PathBuf>) -> String {
    let root = format!("{:?}", problem.root);
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{facts:?}").replace(root.trim_matches('"'), "").as_bytes());
    let is_wanted = |path: &Path| !is_clutter(&path.file_name().unwrap_or_default().to_string_lossy());
    for path in paths {
        let tree = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for found in tree.filter_entry(|found| is_wanted(found.path())).flatten() {
            if found.file_type().is_file() {
                // A file that cannot be read fails where it is built.
                _ = std::fs::File::open(found.path()).map(|file| hasher.update_reader(file).is_ok());
                hasher.update(found.file_name().as_encoded_bytes());
            }
        }
    }
    hasher.finalize().to_hex()[..32].to_owned()
}
