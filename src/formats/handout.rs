//! `handout.json`, which marks a folder that `handout` wrote, and states what its config and its cases cannot.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::description::{CaseSet, Description};
use crate::config::CaseConfig;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::diff::Rule;
use crate::diff::prompts::AnswerPrompts;
use crate::problem::{Case, CaseFile, Group, Problem, Root, Storage, Worth};
use crate::sys::Slashed;
use crate::text;
use crate::units::Bytes;

pub const FILE: &str = "handout.json";
pub const CASES: &str = "cases";
const LARGEST: Bytes = Bytes::mib(64);

/// The uppermost has `contents`, and each problem's has `problem`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct HandoutFile {
    pub format: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contents: Option<HandoutContents>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<HandedProblem>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct HandoutContents {
    pub hidden: Withheld,
    /// The teacher's files, which are no part of a student's work, each with its `digest`.
    pub files: BTreeMap<String, String>,
}

/// What a handout lacks of its assignment.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Withheld {
    pub cases: usize,
    /// Those of the grade that depend on these cases.
    pub points: f64,
}

/// How a problem is judged, whether that came from its config, its statement or its package.
#[derive(Debug, Serialize, Deserialize)]
pub struct HandedProblem {
    time: Option<Duration>,
    memory: Option<u64>,
    output: u64,
    counts_stderr: bool,
    any_answer: bool,
    rule: Rule,
    points: Group,
    cases: Vec<HandedCase>,
    /// What a misnamed program is renamed to.
    stem: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct HandedCase {
    name: String,
    has_answer: bool,
    rule: Option<Rule>,
    time: Option<Duration>,
    worth: Worth,
    checker_args: Vec<String>,
    prompts: Option<AnswerPrompts>,
}

pub fn is_handout(folder: &Path) -> bool {
    folder.join(FILE).is_file()
}

/// Of a file's text, however a student's editor or git has saved that.
pub fn digest(content: Content) -> Result<String> {
    Ok(text::clean(content).and_then(|it| it.hash()).to("read a file of the handout")?.to_hex()[..16].into())
}

impl HandoutFile {
    pub const FORMAT: u32 = 1;

    /// Empty if `folder` is no handout.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !is_handout(folder) {
            return Ok(Self::default());
        }
        let read = serde_json::from_str(&text::read(&path, LARGEST)?).map_err(|error| error.to_string());
        let known = |file: Self| {
            (file.format == Self::FORMAT).then_some(file).ok_or("it is a later release's".into())
        };
        read.and_then(known).map_err(|why| {
            Diagnostic::new(format!("cannot read {}: {why}", path.slashed()))
                .help("copy it from the handout again, or rename it if `blockhouse handout` did not write it")
        })
    }
}

impl HandedCase {
    pub fn of(case: &Case, has_answer: bool, prompts: Option<AnswerPrompts>) -> Self {
        let (name, options) = (case.name.clone(), case.options.clone());
        let (rule, time, worth, checker_args) =
            (options.rule, options.time, options.worth, options.checker_args);
        Self { name, has_answer, rule, time, worth, checker_args, prompts }
    }

    fn case(self, root: Root) -> Result<Case> {
        let part = |end: &str| root.join(CASES).join(format!("{}.{end}", self.name));
        let file = |end: &str| CaseFile::new(root.name_of(&part(end)), Storage::Disk(part(end)));
        let mut case = Case::new(self.name.clone(), file("in"), self.has_answer.then(|| file("ans")));
        if part("toml").exists() {
            let config = CaseConfig::parse(&file("toml").name, text::read(&part("toml"), LARGEST)?)?;
            if config.raw {
                case.keep_raw();
            }
            (case.options, case.config) = (config.laid_over(case.options), Some(file("toml")));
        }
        let options = &mut case.options;
        [options.files, options.expected] =
            ["files", "expected"].map(|end| Some(part(end)).filter(|it| it.is_dir()));
        (options.rule, options.time, options.worth) = (self.rule, self.time, self.worth);
        (options.checker_args, options.answer_prompts) = (self.checker_args, self.prompts);
        Ok(case)
    }
}

impl HandedProblem {
    pub fn of(problem: &Problem, points: Group, cases: Vec<HandedCase>) -> Self {
        let limits = &problem.limits;
        Self {
            time: (!limits.time_assumed).then_some(limits.time),
            memory: (!limits.memory_assumed).then_some(limits.memory.0),
            output: limits.output.0,
            counts_stderr: limits.counts_stderr,
            any_answer: problem.checking.any_answer,
            rule: problem.rule.clone(),
            points,
            cases,
            stem: problem.package.added.supplied.stem.clone(),
        }
    }

    pub fn description(self, root: Root) -> Result<Description> {
        let cases = self.cases.into_iter().map(|case| case.case(root)).collect::<Result<_>>()?;
        let searched = root.join(CASES).slashed();
        let cases = CaseSet { cases, points: Some(self.points), searched, ..CaseSet::default() };
        let mut found = Description { rule: self.rule, cases, ..Description::default() };
        found.package.added.supplied.stem = self.stem;
        found.limits.state(self.time, self.memory.map(Bytes), Some(Bytes(self.output)));
        (found.limits.counts_stderr, found.checking.any_answer) = (self.counts_stderr, self.any_answer);
        Ok(found)
    }
}
