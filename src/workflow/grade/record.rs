//! What is kept of one submission: the format of the files in `results/`.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::CaseInfo;
use crate::diagnostic::Diagnostic;
use crate::diff::Row;
use crate::problem::submissions::Student;
use crate::problem::{Award, Credit, Group, Score};
use crate::verdict::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// A program was found. The verdict says how it fared.
    Judged,
    /// On the roster, with nothing handed in.
    Missing,
    /// No program among the files, or several.
    NoProgram,
    /// Not unpacked, as too large or unsafe.
    Refused,
    /// Its turn has not come, or its shard did not finish.
    Pending,
}

/// A student's row in the gradebook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    #[serde(flatten)]
    pub student: Student,
    pub status: Status,
    pub verdict: Verdict,
    pub message: String,
    /// `None` when the student is not the reason that there is no score.
    pub score: Option<f64>,
    pub max_score: f64,
    /// The file or folder that was judged.
    pub program: Option<String>,
    pub language: Option<String>,
    pub passed: usize,
    /// The case that gave the verdict.
    pub failed_case: Option<String>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    #[serde(flatten)]
    pub grade: Grade,
    /// A digest of the files, and one of the limits, rules and commands that they were judged by.
    pub files: String,
    pub settings: String,
    pub build_log: String,
    /// In the problem's order. Empty unless the program was built.
    pub cases: Vec<CaseResult>,
    pub search: Option<Search>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    /// Of its input, its answer and whatever else is the case's own.
    pub digest: String,
    pub verdict: Verdict,
    pub message: String,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// A checker's partial credit.
    pub award: Option<Award>,
    /// It was accepted, and is TLE only for taking the total over its limit.
    pub crosses_total_time: bool,
    /// Kept for a failure only.
    pub evidence: Option<Evidence>,
}

/// What a program did on an input that it failed, cut to a size that a page can show.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub output: String,
    /// Of the whole output.
    pub output_digest: String,
    pub stderr: String,
    /// What each side of an interaction said.
    pub transcript: String,
    pub diff: Vec<Row>,
    pub hints: Vec<String>,
}

/// A search for a small input on which the program fails.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// Of what the search depended on.
    pub digest: String,
    pub counterexample: Option<Counterexample>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub answer: String,
    pub verdict: Verdict,
    pub message: String,
    pub evidence: Evidence,
}

impl Record {
    pub const FORMAT: u32 = 1;

    pub fn new(grade: Grade) -> Self {
        Self {
            format: Self::FORMAT,
            grade,
            files: String::new(),
            settings: String::new(),
            build_log: String::new(),
            cases: Vec::new(),
            search: None,
        }
    }
}

pub fn score(cases: &[CaseResult], points: &Group) -> Score {
    let credit = |case: &CaseResult| Credit { passed: case.verdict == Verdict::Ac, award: case.award };
    let credits: HashMap<&str, Credit> =
        cases.iter().map(|case| (case.name.as_str(), credit(case))).collect();
    points.score(&|name| credits.get(name).copied().unwrap_or_default())
}

impl CaseResult {
    pub fn unjudged(case: &CaseInfo, cause: &Diagnostic) -> Self {
        Self {
            name: case.name.clone(),
            digest: case.digest.clone(),
            verdict: Verdict::Je,
            message: cause.to_string(),
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            award: None,
            crosses_total_time: false,
            evidence: None,
        }
    }

    pub fn is_judged(&self) -> bool {
        self.verdict == Verdict::Ac || self.verdict.blames_program()
    }
}

impl Grade {
    pub fn end(&mut self, status: Status, verdict: Verdict, message: String) {
        (self.status, self.verdict, self.message) = (status, verdict, message);
    }

    /// The message, after the name of the case that it is about.
    pub fn reason(&self) -> String {
        self.failed_case
            .as_ref()
            .map_or_else(|| self.message.clone(), |case| format!("{case}: {}", self.message))
    }

    /// The outcome in a few words that hold no measurement, so that they are the same on every run.
    pub fn outcome(&self) -> String {
        match (self.status, &self.failed_case) {
            (Status::Judged, Some(case)) if self.score.is_some() => {
                format!("{} on {case}", self.verdict.words())
            }
            (Status::Judged, None) if self.score.is_some() => self.verdict.words().into(),
            _ => self.message.clone(),
        }
    }

    /// A word for the kind of outcome: the verdict, if there was a program.
    pub fn kind(&self) -> String {
        match self.status {
            Status::Judged => self.verdict.to_string(),
            Status::Missing => "missing".into(),
            Status::NoProgram => "no program".into(),
            Status::Refused => "refused".into(),
            Status::Pending => "pending".into(),
        }
    }
}
