//! The cases under `data/`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::metadata::Metadata;
use super::settings::{Settings, default_rule};
use super::{contents, points, read_yaml};
use crate::diagnostic::{Diagnostic, Result};
use crate::diff::Mode;
use crate::problem::case::Store;
use crate::problem::files::{self, DEEPEST, extension, file_name, list};
use crate::problem::{Case, CaseFile, Problem, Setup};

/// A folder under `data/`, or `data/` itself, whose name is empty.
pub struct Folder {
    pub name: String,
    pub settings: Settings,
    /// It has a YAML file of its own.
    pub configured: bool,
    /// In judging order.
    pub members: Vec<Item>,
}

pub enum Item {
    /// An index into the problem's cases.
    Case(usize),
    Folder(Box<Folder>),
}

struct Loader<'a> {
    problem: &'a mut Problem,
    metadata: &'a Metadata,
    orphans: Vec<String>,
}

pub fn load(problem: &mut Problem, metadata: &Metadata) -> Result<()> {
    let data = problem.root.join("data");
    problem.searched.cases = format!("{}/sample and secret", data.display());
    let mut loader = Loader { problem, metadata, orphans: Vec::new() };
    let root = loader.folder(&data, String::new(), &Settings::default())?;
    // Inputs from elsewhere are judged as the secret ones are.
    let secret = root.members.iter().find_map(|item| match item {
        Item::Folder(folder) if folder.name == "secret" => Some(&folder.settings),
        _ => None,
    });
    let mut setup = loader.setup(secret.unwrap_or(&root.settings))?;
    let orphans = loader.orphans;
    problem.rule = setup.rule.take().unwrap_or_default();
    problem.setup = setup;
    for case in &mut problem.cases {
        case.setup.rule.take_if(|rule| *rule == problem.rule);
    }
    if !orphans.is_empty() {
        problem.unpaired.push(
            Diagnostic::new(format!("there is no .in file for {}", list(orphans)))
                .help("add it, or remove the answer"),
        );
    }
    let has_secrets = problem.cases.iter().any(|case| case.name.starts_with("secret/"));
    if !has_secrets && problem.root.join("generators/generators.yaml").exists() {
        let error =
            Diagnostic::new("data/secret has no cases, and generators/generators.yaml is not supported");
        problem.unpaired.push(error.help("write the cases first, with `bt generate` from BAPCtools"));
    }
    if metadata.scoring {
        points::assign(problem, metadata, &root)?;
    } else {
        // In a scoring problem a new case there would change the points.
        problem.cases_folder = data.join("secret");
    }
    Ok(())
}

impl Loader<'_> {
    fn folder(&mut self, path: &Path, name: String, above: &Settings) -> Result<Folder> {
        if name.matches('/').count() == DEEPEST {
            return Err(Diagnostic::new(format!("data/{name} is nested {DEEPEST} folders deep"))
                .help("move its cases up"));
        }
        let document = match read_yaml(self.problem, &path.join("test_group.yaml"))? {
            None => read_yaml(self.problem, &path.join("testdata.yaml"))?,
            document => document,
        };
        let settings = above.below(document.as_ref(), &mut self.problem.warnings)?;
        let mut paths = contents(path)?;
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
                    self.orphans.push(self.problem.name_of(&path))
                }
                _ if !path.is_dir() => {}
                _ if name.is_empty() && inner != "sample" && inner != "secret" => {
                    let warning = Diagnostic::new(format!(
                        "data/{inner} is not used: only sample and secret are judged"
                    ));
                    self.problem.warnings.push(warning);
                }
                _ => members.push(Item::Folder(self.folder(&path, inner, &settings)?.into())),
            }
        }
        Ok(Folder { name, settings, configured: document.is_some(), members })
    }

    fn case(
        &mut self,
        input: &Path,
        name: String,
        above: &Settings,
        present: &HashSet<PathBuf>,
    ) -> Result<Item> {
        let beside =
            |extension: &str| Some(input.with_extension(extension)).filter(|path| present.contains(path));
        let document = beside("yaml").map_or(Ok(None), |path| read_yaml(self.problem, &path))?;
        let settings = above.below(document.as_ref(), &mut self.problem.warnings)?;
        let file = |path: PathBuf| CaseFile::new(self.problem.name_of(&path), Store::Disk(path));
        let mut case = Case::new(name, file(input.to_owned()), beside("ans").map(file));
        case.hidden = !settings.full_feedback.unwrap_or(case.name.starts_with("sample/"));
        case.setup = Setup { files: beside("files"), ..self.setup(&settings)? };
        if case.setup.rule.as_ref().is_some_and(|rule| rule.mode == Mode::Exact) {
            case.answer.iter_mut().for_each(CaseFile::keep_raw);
        }
        self.problem.cases.push(case);
        Ok(Item::Case(self.problem.cases.len() - 1))
    }

    fn setup(&self, settings: &Settings) -> Result<Setup> {
        let checker_args = [&self.metadata.validator_flags[..], &settings.checker_args].concat();
        let rule = (self.problem.checking.compares() && self.problem.lacking.is_none()).then(|| default_rule(&checker_args)).transpose().map_err(|message| {
            let place = settings.checker_args_mark.as_ref().and_then(|mark| mark.place.clone());
            let help = "it takes case_sensitive, space_change_sensitive, and float_tolerance, float_absolute_tolerance \
                        or float_relative_tolerance with a number";
            let message = if place.is_some() { message } else { format!("validator_flags in problem.yaml: {message}") };
            Diagnostic { message, place, help: Some(help.into()) }
        })?;
        Ok(Setup {
            rule,
            args: settings.args.clone(),
            checker_args,
            validator_args: settings.validator_args.clone(),
            ..Setup::default()
        })
    }
}
