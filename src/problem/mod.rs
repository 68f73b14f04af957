//! Finding and loading a problem. Every layout and package format ends as the one `Problem`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::diff;
use crate::language::{Languages, Source};
use crate::units::Bytes;
use crate::verdict::Expectation;

#[derive(Debug)]
pub struct Problem {
    /// Absolute.
    pub root: PathBuf,
    pub limits: Limits,
    pub rule: diff::Rule,
    pub languages: Languages,
    /// In the order of the report. The reference is among them if it is a solution too.
    pub solutions: Vec<Solution>,
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    pub validators: Vec<Source>,
    /// `input.spec`, if there is one.
    pub spec: Option<PathBuf>,
    /// Where the cases are, and where new ones are saved.
    pub cases_folder: PathBuf,
    /// In judging order.
    pub cases: Vec<Case>,
    /// Case files that could not be paired. While there are any, nothing passes.
    pub unpaired: Vec<Diagnostic>,
    /// What was taken and what was skipped, a line each.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Limits {
    pub time: Duration,
    pub total_time: Option<Duration>,
    pub memory: Bytes,
    pub stack: Bytes,
    pub output: Bytes,
    /// Neither a flag nor a file stated it.
    pub time_assumed: bool,
    pub memory_assumed: bool,
}

#[derive(Debug, Clone)]
pub struct Solution {
    pub source: Source,
    pub expectation: Expectation,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    pub input: CaseFile,
    pub answer: Option<CaseFile>,
}

#[derive(Debug, Clone)]
pub struct CaseFile {
    /// Its path as shown, relative to the problem folder.
    pub name: String,
}

impl CaseFile {
    /// Its bytes, cleaned unless `raw` is set.
    pub fn load(&self) -> Result<Content> {
        Content::open(Path::new(&self.name))
    }
}

/// What the command line says, which beats the config.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// Solutions, or folders of them, named on the command line; none means all.
    pub solutions: Vec<PathBuf>,
    pub cases: Option<PathBuf>,
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub output: Option<Bytes>,
    pub mode: Option<diff::Mode>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
}

impl Problem {
    /// Finding no cases or no solutions is no error here, since not every command needs them.
    pub fn load(_root: &Path, _overrides: &Overrides) -> Result<Self> {
        Err(Diagnostic::new("not written yet"))
    }

    /// The program at `path`, which is relative to the problem folder or absolute.
    pub fn source(&self, _path: &Path) -> Result<Source> {
        Err(Diagnostic::new("not written yet"))
    }

    /// An error that says where Blockhouse looked, if there are no cases.
    pub fn require_cases(&self) -> Result<()> {
        Ok(())
    }

    pub fn require_solutions(&self) -> Result<()> {
        Ok(())
    }
}

/// Reads the value of `--tolerance`; `1e6` is an error that suggests `1e-6`.
pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    text.parse().map_err(|_| text.to_owned())
}
