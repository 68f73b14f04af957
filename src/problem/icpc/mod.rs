//! ICPC problem packages, as Kattis, DOMjudge and BAPCtools use them: legacy, 2025-09 and its drafts.

mod data;
mod metadata;
mod points;
mod programs;
mod settings;
mod submissions;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use self::metadata::Metadata;
use super::document::{Document, Entry};
use super::files::{self, file_name};
use super::{Problem, Protocol};
use crate::diagnostic::{Diagnostic, Result};
use crate::text;
use crate::units::Bytes;

const LARGEST_YAML: Bytes = Bytes::mib(1);

pub fn is_package(root: &Path) -> bool {
    let has = |name: &str| root.join(name).exists();
    let is_ours = has("cases") || has("solutions") && !has("data");
    (has("problem.yaml") || has("domjudge-problem.ini")) && (!is_ours || has("submissions"))
        || has("data/secret") && has("submissions")
}

pub fn load(problem: &mut Problem, named: &[PathBuf]) -> Result<()> {
    problem.checking.time = Duration::from_secs(60);
    let metadata = Metadata::read(problem)?;
    problem.checking.protocol = Protocol::Icpc;
    problem.refuses_large_allocations = true;
    programs::find(problem, &metadata)?;
    data::load(problem, &metadata)?;
    submissions::find(problem, &metadata, named)
}

/// The YAML file at `path`, if there is one, with its constants filled in.
fn read_yaml(problem: &Problem, path: &Path) -> Result<Option<Document>> {
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let text = problem.additions.fill_in(text::read(path, LARGEST_YAML)?.into_bytes());
    Document::yaml(&problem.name_of(path), String::from_utf8_lossy(&text).into()).map(Some)
}

/// The files and folders in `folder` that the format does not ignore, in order; none if it is absent.
fn contents(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let children = files::children(folder)?;
    let mut paths = [children.files, children.folders].concat();
    paths.retain(|path| !file_name(path).starts_with('-'));
    paths.sort();
    Ok(paths)
}

/// A slip for one of the `known` keys is an error, since judging without it would mislead. Any other is a warning.
fn unknown_key(entry: &Entry, known: &[&str], warnings: &mut Vec<Diagnostic>) -> Result<()> {
    let message = format!("unknown key `{}`", entry.key);
    let key = entry.key.to_lowercase();
    match known.iter().find(|known| strsim::damerau_levenshtein(known, &key) <= 1 + known.len() / 8) {
        Some(near) => return Err(entry.error_at_key(message, format!("did you mean `{near}`?"))),
        None => warnings.push(entry.error_at_key(message, "it is ignored")),
    }
    Ok(())
}
