//! `problem.yaml`, and the two files in which DOMjudge states a time limit.

use std::time::Duration;

use super::reader::{PackageReader, unknown_key};
use crate::config::document::KeyValue;
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::{Checking, Limits, Protocol, Root, Timing};
use crate::sources::AddedFiles;
use crate::text;
use crate::units::{self, Bytes, parse_duration};

/// Keys that have no bearing on judging.
const DESCRIPTIVE: [&str; 12] = [
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "embargo_until",
    "embargo-until",
];
const KEYS: [&str; 9] = [
    "problem_format_version",
    "type",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
    "limits",
    "languages",
    "constants",
];
const LIMITS: [&str; 9] = [
    "time_limit",
    "time_resolution",
    "time_multiplier",
    "time_multipliers",
    "time_safety_margin",
    "memory",
    "output",
    "validation_time",
    "validation_passes",
];

#[derive(Debug, Default)]
pub struct Metadata {
    pub legacy: bool,
    pub scoring: bool,
    pub interactive: bool,
    pub multi_pass: bool,
    /// `None` if the file leaves it to whether there is an output validator.
    pub custom_validation: Option<bool>,
    /// The output validator scores every case that it accepts.
    pub validator_scores: bool,
    pub validator_flags: Vec<String>,
    pub lower_is_better: bool,
    pub timing: Timing,
    pub limits: Limits,
    /// With no programs yet.
    pub checking: Checking,
    /// With no included files yet.
    pub constants: AddedFiles,
}

impl Metadata {
    pub fn read(root: Root, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let document =
            PackageReader::new(root, &AddedFiles::default(), warnings).yaml(&root.join("problem.yaml"))?;
        let entries = document.as_ref().map_or(Ok(Vec::new()), |document| document.entries())?;
        let version = entries.iter().find(|entry| entry.key == "problem_format_version");
        let legacy = version.map_or(Ok(true), is_legacy)?;
        let timing = Timing::new(if legacy { 5.0 } else { 2.0 });
        let (memory, output) = (Bytes::mib(2048), Bytes::mib(8));
        let limits = Limits { memory, stack: memory, output, counts_stderr: !legacy, ..Limits::default() };
        let checking =
            Checking { protocol: Protocol::Icpc, time: Duration::from_secs(60), ..Checking::default() };
        let mut metadata = Self { legacy, timing, limits, checking, ..Self::default() };
        for entry in &entries {
            metadata.take(entry, warnings)?;
        }
        if metadata.interactive {
            // The output limit is for files, and judges do not count what goes through a pipe.
            metadata.limits.output = metadata.limits.output.max(Bytes::mib(256));
        }
        metadata.checking.sees_solution = !legacy;
        metadata.checking.passes = if metadata.multi_pass { metadata.checking.passes.max(2) } else { 1 };
        domjudge_time_limit(root, &mut metadata.limits, warnings)?;
        Ok(metadata)
    }

    fn take(&mut self, entry: &KeyValue, warnings: &mut Vec<Diagnostic>) -> Result<()> {
        match entry.key {
            "problem_format_version" => {}
            "type" | "validation" => entry.words()?.iter().try_for_each(|word| self.kind(entry, word))?,
            "validator_flags" => self.validator_flags = entry.words()?,
            "grading" | "scoring" => {
                for entry in entry.entries()? {
                    match entry.key {
                        "objective" => {
                            self.lower_is_better = entry.choice(&[("max", false), ("min", true)])?
                        }
                        "show_test_data_groups" => {}
                        _ => unknown_key(&entry, &["objective"], warnings)?,
                    }
                }
            }
            "limits" => entry.entries()?.iter().try_for_each(|entry| self.limit(entry, warnings))?,
            "languages" if entry.words()? == ["all"] => {}
            "allow_file_writing" if entry.boolean()? => {}
            "languages" | "allow_file_writing" => warnings.push(unenforced(entry)),
            "constants" => {
                entry.entries()?.iter().try_for_each(|entry| constant(entry, &mut self.constants))?
            }
            key if DESCRIPTIVE.contains(&key) => {}
            _ => unknown_key(entry, &KEYS, warnings)?,
        }
        Ok(())
    }

    /// One word of `type` or of `validation`.
    fn kind(&mut self, entry: &KeyValue, word: &str) -> Result<()> {
        let words: &[&str] = match entry.key {
            "type" => &["pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"],
            _ => &["default", "custom", "score", "interactive", "multi-pass"],
        };
        match entry.choose(word, &words.iter().map(|word| (*word, *word)).collect::<Vec<_>>())? {
            "submit-answer" => {
                return Err(
                    entry.error("submit-answer problems are not supported", "Blockhouse judges programs")
                );
            }
            "scoring" => self.scoring = true,
            "interactive" => self.interactive = true,
            "multi-pass" => self.multi_pass = true,
            "score" => self.validator_scores = true,
            "default" => self.custom_validation = Some(false),
            "custom" => self.custom_validation = Some(true),
            _ => {}
        }
        Ok(())
    }

    fn limit(&mut self, entry: &KeyValue, warnings: &mut Vec<Diagnostic>) -> Result<()> {
        let size = || entry.number_in(1.0, 1e6).map(|mib| Some(Bytes::kib((mib * 1024.0) as u64)));
        let factor = |entry: &KeyValue| entry.number_in(1.0, 1000.0);
        match entry.key {
            "time_limit" => self.limits.state(Some(entry.quantity(parse_duration)?), None, None),
            "memory" => self.limits.state(None, size()?, None),
            "output" => self.limits.state(None, None, size()?),
            "time_resolution" => self.timing.resolution = entry.quantity(parse_duration)?,
            "time_multiplier" => self.timing.above_accepted = factor(entry)?,
            "time_multipliers" => {
                for entry in entry.entries()? {
                    match entry.key {
                        "ac_to_time_limit" => self.timing.above_accepted = factor(&entry)?,
                        "time_limit_to_tle" => warnings.push(unenforced(&entry)),
                        _ => unknown_key(&entry, &["ac_to_time_limit", "time_limit_to_tle"], warnings)?,
                    }
                }
            }
            "validation_time" => self.checking.time = entry.quantity(parse_duration)?,
            "validation_passes" => self.checking.passes = entry.number_in(2.0, 1000.0)? as u32,
            "code" | "compilation_time" | "compilation_memory" | "validation_memory"
            | "validation_output" | "time_safety_margin" => warnings.push(unenforced(entry)),
            _ => unknown_key(entry, &LIMITS, warnings)?,
        }
        Ok(())
    }
}

fn unenforced(entry: &KeyValue) -> Diagnostic {
    Diagnostic::new(format!("`{}` in problem.yaml is not enforced", entry.key))
}

fn is_legacy(version: &KeyValue) -> Result<bool> {
    match version.scalar()? {
        "legacy" | "legacy-icpc" => Ok(true),
        "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft" => Ok(false),
        other => {
            Err(version
                .error(format!("unknown format version `{other}`"), "Blockhouse reads legacy and 2025-09"))
        }
    }
}

/// A constant is one value, or a table of its `value` and other spellings of it.
fn constant(entry: &KeyValue, added: &mut AddedFiles) -> Result<()> {
    let variants = if entry.is_table() { entry.entries()? } else { vec![entry.clone()] };
    for variant in variants {
        let key = if entry.is_table() { variant.key } else { "value" };
        let plain = (key == "value").then(|| entry.key.to_owned());
        for name in plain.into_iter().chain([format!("{}.{key}", entry.key)]) {
            added.constants.insert(name, variant.scalar()?.to_owned());
        }
    }
    Ok(())
}

/// `problem.yaml` beats `domjudge-problem.ini`, which beats `.timelimit`.
fn domjudge_time_limit(root: Root, limits: &mut Limits, warnings: &mut Vec<Diagnostic>) -> Result<()> {
    for file in ["domjudge-problem.ini", ".timelimit"] {
        let path = root.join(file);
        if !path.exists() {
            continue;
        }
        let text = text::read(&path, Bytes::kib(64))?;
        let mut stated = (file == ".timelimit").then(|| text.trim());
        for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
            match key.trim() {
                "timelimit" => stated = Some(value.trim().trim_matches(['"', '\''])),
                key @ ("special_run" | "special_compare") => warnings.push(
                    Diagnostic::new(format!(
                        "`{key}` in {file} names a program on a DOMjudge server, and is ignored"
                    ))
                    .help("name your copy of it with --checker or --interactor"),
                ),
                _ => {}
            }
        }
        let Some(stated) = stated else { continue };
        let time = parse_duration(stated).map_err(|why| Diagnostic::new(format!("{file}: {why}")))?;
        if limits.time_assumed {
            limits.state(Some(time), None, None);
        } else if limits.time != time {
            let [ignored, taken] = [time, limits.time].map(units::duration);
            warnings.push(Diagnostic::new(format!("{file} says {ignored}, but the time limit is {taken}")));
        }
    }
    Ok(())
}
