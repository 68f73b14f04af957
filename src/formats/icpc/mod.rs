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

use self::data::Data;
use self::metadata::Metadata;
use self::reader::PackageReader;
use super::description::Description;
use crate::diagnostic::Result;
use crate::problem::{Messages, Package, Root};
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
    let (checking, checker_error) = match programs::output_validators(&mut reader, &metadata) {
        Ok(checking) => (checking, None),
        Err(error) => (metadata.checking.clone(), Some(error)),
    };
    let validators = programs::input_validators(&mut reader)?;
    let added = AddedFiles { includes: programs::includes(&mut reader)?, ..metadata.constants.clone() };
    programs::warn_of_unsupported(&mut reader);
    let compares = checking.compares() && checker_error.is_none();
    let Data { cases, rule, options } = data::read(&mut reader, &metadata, &validators, compares)?;
    let (listed, timing) = submissions::read(&mut reader, &metadata, &cases)?;
    reader.warn_of_ignored();
    let package = Package {
        added,
        timing: Some(timing),
        refuses_large_allocations: true,
        input_validators: validators.clone(),
        ..Package::default()
    };
    Ok(Description {
        limits: metadata.limits,
        rule,
        checking,
        checker_error,
        options,
        package,
        validators,
        cases,
        solutions: listed.choose(root, named, messages)?,
        ..Description::default()
    })
}
