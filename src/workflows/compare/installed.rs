//! An original or a port that is named as a command, and is found on the `PATH`.

use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::event::Events;
use crate::files::{self, stem_of};
use crate::problem::Root;
use crate::sys::{RealPath, Slashed};
use crate::toolchain::on_path;

/// `words`, the original first, with a path for each that is an installed program. A program in the problem folder with
/// that name or stem comes first, unless another word names it: `sort` beside `sort.py` or `./sort` is the installed one.
pub fn with_installed(config: &Config, words: &[PathBuf], events: &Events) -> Vec<PathBuf> {
    let root = Root::new(&config.folder, &config.languages);
    let locate = |word: &PathBuf| {
        let name = word.to_str().filter(|_| word.file_name() == Some(word.as_os_str()))?;
        let installed = on_path(name)?;
        let is_taken = |path: &Path| words.iter().any(|other| other != word && root.join(other) == path);
        let filed =
            ["solutions", "submissions"].map(|it| files::all_files(&root.join(it)).unwrap_or_default());
        let mut local = [root.sources_in(root.path), filed.concat()].concat();
        local.retain(|path| stem_of(path).eq_ignore_ascii_case(name));
        local.extend((!root.is_stem(word)).then(|| root.join(word)));
        local.iter().all(|path| is_taken(path)).then(|| {
            events.note(format!("took {} for {name}", installed.slashed()));
            installed
        })
    };
    let paths = Vec::from_iter(words.iter().map(|word| locate(word).unwrap_or_else(|| word.clone())));
    // Links to one multi-call binary are different programs if their names differ.
    let identity = |path: &PathBuf| Some((root.join(path).real_path().ok()?, path.file_name()?.to_owned()));
    for (word, path) in words.iter().zip(&paths).skip(1) {
        if *word != words[0] && identity(path).is_some_and(|it| Some(it) == identity(&paths[0])) {
            let message = format!("{} and {} are the same file", words[0].slashed(), word.slashed());
            events.warn(Diagnostic::new(message).help("name the original and the port by their whole paths"));
        }
    }
    paths
}
