//! The cases under `data/`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::folder::{DataFolder, DataItem};
use super::metadata::Metadata;
use super::reader::PackageReader;
use super::settings::{DataSettings, default_rule};
use super::{generators, points};
use crate::diagnostic::{Diagnostic, Result};
use crate::diff::Mode;
use crate::files::{self, DEEPEST, extension, file_name};
use crate::formats::description::{CaseSet, Description};
use crate::language::Source;
use crate::problem::{Case, CaseFile, CaseOptions, Storage};
use crate::sys::Slashed;
use crate::units::list;

struct Loader<'a, 'r> {
    reader: &'a mut PackageReader<'r>,
    metadata: &'a Metadata,
    /// The default output validator is in use.
    compares: bool,
    cases: Vec<Case>,
    /// Answers with no input.
    orphans: Vec<String>,
}

/// Adds the cases to what was `found`. The rule and the options of the secret ones also hold for inputs from elsewhere.
pub fn read(reader: &mut PackageReader, metadata: &Metadata, found: &mut Description) -> Result<()> {
    let compares = found.checking.compares() && found.checker_error.is_none();
    let data = reader.root.join("data");
    let mut loader = Loader { reader, metadata, compares, cases: Vec::new(), orphans: Vec::new() };
    let top = loader.folder(&data, String::new(), &DataSettings::default())?;
    let mut options =
        loader.options(&top.folders().find(|folder| folder.name == "secret").unwrap_or(&top).settings)?;
    let Loader { mut cases, orphans, .. } = loader;
    let rule = options.rule.take().unwrap_or_default();
    for case in &mut cases {
        case.options.rule.take_if(|own| *own == rule);
    }
    reader.warnings.extend(unknown_validators(&cases, &found.validators));
    let secrets = cases.iter().filter(|case| case.name.starts_with("secret/")).count();
    let mut errors = Vec::from_iter(generators::not_generated(reader, secrets));
    if !orphans.is_empty() {
        let error = Diagnostic::new(format!("there is no .in file for {}", list(orphans)));
        errors.push(error.help("add it, or remove the answer"));
    }
    let points =
        if metadata.scoring { points::assign(&top, &mut cases, metadata, reader.warnings)? } else { None };
    // In a scoring problem a new case there would change the points.
    let folder = (!metadata.scoring).then(|| data.join("secret"));
    let searched = format!("{}/sample and secret", data.slashed());
    found.cases = CaseSet { cases, points, folder, pattern: None, errors, searched };
    (found.rule, found.options) = (rule, options);
    Ok(())
}

/// A warning if arguments are given to a validator that is not run.
fn unknown_validators(cases: &[Case], validators: &[Source]) -> Option<Diagnostic> {
    let given = cases.iter().flat_map(|case| &case.options.validator_args);
    let mut names: BTreeSet<&str> = given.filter_map(|(name, _)| name.as_deref()).collect();
    for validator in validators {
        names.remove(&*files::stem(&validator.path));
        names.remove(&*file_name(&validator.path));
    }
    (!names.is_empty()).then(|| {
        Diagnostic::new(format!(
            "there are arguments for the input validator {}, which is not run",
            list(names)
        ))
        .help("use the name of a program in input_validators/")
    })
}

impl Loader<'_, '_> {
    fn folder(&mut self, path: &Path, name: String, above: &DataSettings) -> Result<DataFolder> {
        if name.matches('/').count() == DEEPEST {
            return Err(Diagnostic::new(format!("data/{name} is nested {DEEPEST} folders deep"))
                .help("move its cases up"));
        }
        let document = match self.reader.yaml(&path.join("test_group.yaml"))? {
            None => self.reader.yaml(&path.join("testdata.yaml"))?,
            document => document,
        };
        let settings = above.below(document.as_ref(), self.reader.warnings)?;
        let mut paths = self.reader.contents(path)?;
        let present: HashSet<PathBuf> = paths.iter().cloned().collect();
        let name_of = |path: &Path| {
            if extension(path) == "in" { files::stem(path) } else { file_name(path) }.into_owned()
        };
        paths.sort_by_cached_key(|path| name_of(path));
        let mut members = Vec::new();
        for path in paths {
            let inner = if name.is_empty() { name_of(&path) } else { format!("{name}/{}", name_of(&path)) };
            let has_input = || present.contains(&path.with_extension("in"));
            match extension(&path) {
                "in" => members.push(self.case(&path, inner, &settings, &present)?),
                "ans" | "files" if has_input() => {}
                "ans" if !present.contains(&path.with_extension("interaction")) => {
                    self.orphans.push(self.reader.root.name_of(&path))
                }
                _ if !path.is_dir() => {}
                _ if name.is_empty() && inner != "sample" && inner != "secret" => {
                    let warning = Diagnostic::new(format!(
                        "data/{inner} is not used: only sample and secret are judged"
                    ));
                    self.reader.warnings.push(warning);
                }
                _ => members.push(DataItem::Folder(self.folder(&path, inner, &settings)?.into())),
            }
        }
        Ok(DataFolder { name, settings, configured: document.is_some(), members })
    }

    fn case(
        &mut self,
        input: &Path,
        name: String,
        above: &DataSettings,
        present: &HashSet<PathBuf>,
    ) -> Result<DataItem> {
        let beside =
            |extension: &str| Some(input.with_extension(extension)).filter(|path| present.contains(path));
        let document = beside("yaml").map_or(Ok(None), |path| self.reader.yaml(&path))?;
        let settings = above.below(document.as_ref(), self.reader.warnings)?;
        let file = |path: PathBuf| CaseFile::new(self.reader.root.name_of(&path), Storage::Disk(path));
        let mut case = Case::new(name, file(input.to_owned()), beside("ans").map(file));
        case.hidden = !settings.full_feedback.unwrap_or(case.name.starts_with("sample/"));
        case.options = CaseOptions { files: beside("files"), ..self.options(&settings)? };
        if case.options.rule.as_ref().is_some_and(|rule| rule.mode == Mode::Exact) {
            case.answer.iter_mut().for_each(CaseFile::keep_raw);
        }
        self.cases.push(case);
        Ok(DataItem::Case(self.cases.len() - 1))
    }

    fn options(&self, settings: &DataSettings) -> Result<CaseOptions> {
        let checker_args = [&self.metadata.validator_flags[..], &settings.checker_args].concat();
        let unknown_flag = |message: String| {
            let error = match &settings.checker_args_location {
                Some(location) => location.error(message, ""),
                None => Diagnostic::new(format!("validator_flags in problem.yaml: {message}")),
            };
            error.help(
                "it takes case_sensitive, space_change_sensitive, and float_tolerance, float_absolute_tolerance \
                 or float_relative_tolerance with a number",
            )
        };
        let rule = self.compares.then(|| default_rule(&checker_args)).transpose().map_err(unknown_flag)?;
        Ok(CaseOptions {
            rule,
            args: settings.args.clone(),
            checker_args,
            validator_args: settings.validator_args.clone(),
            ..CaseOptions::default()
        })
    }
}
