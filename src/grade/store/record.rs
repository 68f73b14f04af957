//! What is kept of one submission: the format of the files in `results/`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::diff::Row;
use crate::grade::judging::setting_checks::Setting;
use crate::grade::student::Student;
use crate::problem::{Award, Case};
use crate::suite::CaseResult;
use crate::units::Bytes;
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
    /// Nothing handed in for some exercise, and the others passed. Never stored.
    Incomplete,
    /// Left as it is in the LMS. Never stored.
    Excused,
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
    /// The program is a file that is not named as the task asks, or one of two uploads.
    #[serde(default)]
    pub is_guess: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    #[serde(flatten)]
    pub grade: Grade,
    /// A digest of the files, and one of the limits, rules and commands that they were judged by.
    pub files: String,
    pub settings: String,
    /// A digest of the compiler or interpreter.
    #[serde(default)]
    pub toolchain: String,
    /// Why the program was not built, or not run.
    #[serde(default)]
    pub failure: Option<(Verdict, String)>,
    pub build_log: String,
    /// In the problem's order. Empty unless the program was built.
    pub cases: Vec<StoredCase>,
    pub search: Option<StoredSearch>,
    /// The student's own code.
    #[serde(default)]
    pub sources: Vec<SourceFile>,
    /// What the compiler said of its lines.
    #[serde(default)]
    pub remarks: Vec<LineRemark>,
    /// The lines that `--explain` found, best first. `None` until it has looked.
    #[serde(default)]
    pub suspects: Option<Vec<SuspectLine>>,
    /// The compiler flags that would change whether it builds.
    #[serde(default)]
    pub would_change: Vec<Setting>,
    /// It was also run on the cases as they were saved, where those were changed.
    #[serde(default)]
    pub tried_raw: bool,
    /// There is no program because there are several.
    #[serde(default)]
    pub is_ambiguous: bool,
    /// The verdicts of the other files that could be the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Record>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SuspectLine {
    pub file: String,
    pub line: usize,
    /// The line as it would pass every case.
    pub repair: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineRemark {
    /// The name of a `SourceFile`.
    pub file: String,
    pub line: usize,
    pub kind: RemarkKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RemarkKind {
    Error,
    Warning,
    /// The program stopped there, on a case that the student may see.
    Crash,
    Suspect,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredCase {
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
    pub evidence: Option<RunExcerpt>,
    /// The settings that would change its verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub would_change: Vec<Setting>,
}

/// What a program did on an input that it failed, cut to a size that a page can show.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RunExcerpt {
    pub output: String,
    /// Of the whole output.
    pub output_digest: String,
    pub stderr: String,
    /// What each side of an interaction said.
    pub transcript: String,
    pub diff: Vec<Row>,
    pub hints: Vec<String>,
    /// What an ICPC validator wrote for the student.
    #[serde(default)]
    pub team_message: String,
    /// If the fault is in a file or the error output, `output` is the start of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wanted: Option<WantedText>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WantedText {
    /// A file's path, or `stderr`.
    pub name: String,
    /// Its start. Empty if the fault is that it is there, or is not.
    pub text: String,
}

/// A search for a small input on which the program fails.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredSearch {
    /// Of what the search depended on.
    pub digest: String,
    pub counterexample: Option<FailingInput>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FailingInput {
    pub input: String,
    pub answer: String,
    pub verdict: Verdict,
    pub message: String,
    pub evidence: RunExcerpt,
}

impl Record {
    pub const FORMAT: u32 = 1;

    pub fn new(grade: Grade) -> Self {
        Self { format: Self::FORMAT, grade, ..Self::default() }
    }

    /// Without what only a page needs.
    pub fn into_verdicts(self) -> Self {
        Self { sources: Vec::new(), ..self }
    }

    /// As it would be had its only file been called `new`. No student may come by another's name through it.
    pub fn rename_file(&mut self, old: &str, new: &str) {
        let cases = self.cases.iter_mut().map(|case| (&mut case.message, case.evidence.as_mut()));
        let found = self.search.iter_mut().flat_map(|search| &mut search.counterexample);
        let runs = cases.chain(found.map(|it| (&mut it.message, Some(&mut it.evidence))));
        let of_runs = runs.flat_map(|(message, evidence)| {
            let shown = evidence.into_iter().flat_map(|it| it.hints.iter_mut().chain([&mut it.stderr]));
            shown.chain([message])
        });
        let texts = of_runs
            .chain(self.remarks.iter_mut().flat_map(|remark| [&mut remark.file, &mut remark.text]))
            .chain(self.suspects.iter_mut().flatten().map(|suspect| &mut suspect.file))
            .chain(self.failure.iter_mut().map(|(_, message)| message))
            .chain([&mut self.build_log]);
        texts.for_each(|text| *text = text.replace(old, new));
    }
}

impl StoredCase {
    pub fn new(result: &CaseResult, digest: &str, evidence: Option<RunExcerpt>) -> Self {
        Self {
            name: result.case.name.clone(),
            digest: digest.to_owned(),
            verdict: result.verdict,
            message: result.message.clone(),
            cpu_ms: result.cpu.as_micros() as f64 / 1e3,
            wall_ms: result.wall.as_micros() as f64 / 1e3,
            memory_kib: result.memory.as_kib(),
            award: result.award,
            crosses_total_time: result.crosses_total_time,
            evidence,
            would_change: Vec::new(),
        }
    }

    pub fn result<'a>(&self, case: &'a Case) -> CaseResult<'a> {
        let duration = |ms: f64| Duration::from_micros((ms * 1e3).round() as u64);
        CaseResult {
            verdict: self.verdict,
            cpu: duration(self.cpu_ms),
            wall: duration(self.wall_ms),
            memory: Bytes::kib(self.memory_kib.min(u64::MAX >> 10)),
            award: self.award,
            crosses_total_time: self.crosses_total_time,
            ..CaseResult::unjudged(case, self.message.clone())
        }
    }
}

impl Default for Grade {
    fn default() -> Self {
        Self {
            student: Student::default(),
            status: Status::Pending,
            verdict: Verdict::Je,
            message: "not graded yet".into(),
            score: None,
            max_score: 0.0,
            program: None,
            language: None,
            passed: 0,
            failed_case: None,
            notes: Vec::new(),
            is_guess: false,
        }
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
            Status::Incomplete => "incomplete".into(),
            Status::Excused => "excused".into(),
        }
    }
}
