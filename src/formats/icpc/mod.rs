//! ICPC problem packages, as Kattis, DOMjudge and BAPCtools use them: legacy, 2025-09 and its drafts.

mod data;
mod folder;
mod generators;
mod metadata;
mod points;
mod programs;
mod reader;
mod settings;
mod submissions;
mod submissions_yaml;

use std::path::{Path, PathBuf};

use self::metadata::Metadata;
use self::reader::PackageReader;
use super::description::Description;
use crate::diagnostic::Result;
use crate::problem::{Messages, Root};
use crate::sources::AddedFiles;

pub fn is_package(root: &Path) -> bool {
    let has = |name: &str| root.join(name).exists();
    let is_ours = has("cases") || has("solutions") && !has("data");
    (has("problem.yaml") || has("domjudge-problem.ini")) && (!is_ours || has("submissions"))
        || has("data/secret") && has("submissions")
}

/// `named` are the solutions on the command line.
pub fn read(root: Root, named: &[PathBuf], messages: &mut Messages) -> Result<Description> {
    let metadata = Metadata::read(root, &mut messages.warnings)?;
    let mut reader = PackageReader::new(root, &metadata.constants, &mut messages.warnings);
    let mut found = Description { limits: metadata.limits.clone(), ..Description::default() };
    match programs::output_validators(&mut reader, &metadata) {
        Ok(checking) => found.checking = checking,
        Err(error) => (found.checking, found.checker_error) = (metadata.checking.clone(), Some(error)),
    }
    found.validators = programs::input_validators(&mut reader)?;
    found.package.input_validators = found.validators.clone();
    found.package.added =
        AddedFiles { includes: programs::includes(&mut reader)?, ..metadata.constants.clone() };
    found.package.refuses_large_allocations = true;
    programs::warn_of_unsupported(&mut reader);
    data::read(&mut reader, &metadata, &mut found)?;
    let (listed, timing) = submissions::read(&mut reader, &metadata, &found.cases)?;
    reader.warn_of_ignored();
    found.package.timing = Some(timing);
    found.solutions = listed.choose(root, named, messages)?;
    Ok(found)
}
