//! An editor's commands. Each calls what the command line calls, and turns the result into an outcome and marks.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::marks::{LineMark, Marker};
use super::outcome::{JobOutcome, TextHead, case_result, transcript};
use super::progress::JobProgress;
use crate::case_input::CaseInput;
use crate::diagnostic::{Diagnostic, Result};
use crate::explain::{self, Diagnosis, ExplainOptions};
use crate::grade::StudentFeedback;
use crate::judge::{Judge, Judgement, LoadedCase};
use crate::problem::{Overrides, Problem};
use crate::report::terminal::{self, Verbosity, View};
use crate::report::{claim, json};
use crate::search::{Findings, Roles, SearchOptions, Tracing, UnsavedCase};
use crate::suite::{CaseResult, JudgedCase};
use crate::units::{count, parse_duration};
use crate::verdict::Verdict;
use crate::workflows::edit_case::LARGEST_TEXT;
use crate::workflows::run::{RunOptions, RunPlan, ShownFailure};
use crate::workflows::stress::{self, StressOptions};
use crate::workflows::{Workspace, check};

/// As on the command line.
const EXPLAIN_TIME: Duration = Duration::from_secs(20);

pub const VIEW: View =
    View { verbosity: Verbosity::Normal, width: 100, folder: None, replay_flags: Vec::new() };

pub fn without_colour(report: &str) -> String {
    anstream::adapter::strip_str(report).to_string()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EditorCommand {
    Run,
    Stress,
    Explain,
    /// In a handout.
    Check,
}

impl EditorCommand {
    /// Each with its name and its title.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Run, "blockhouse.run", "Run"),
        (Self::Stress, "blockhouse.stress", "Stress"),
        (Self::Explain, "blockhouse.explain", "Explain"),
        (Self::Check, "blockhouse.check", "Check"),
    ];

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct JobOptions {
    /// The only cases to run.
    pub cases: Option<Vec<String>>,
    pub debug: Option<bool>,
    /// As `--for`.
    pub seconds: Option<f64>,
}

impl JobOptions {
    fn time(&self) -> Result<Option<Duration>> {
        let parse = |seconds| {
            parse_duration(&format!("{seconds}s")).map_err(|why| Diagnostic::new(format!("seconds: {why}")))
        };
        self.seconds.map(parse).transpose()
    }
}

/// The counterexample of a search.
#[derive(Clone)]
pub enum FoundCase {
    /// With its name.
    Stored(String),
    New(Box<UnsavedCase>),
}

#[derive(Default)]
pub struct JobResult {
    pub outcome: JobOutcome,
    /// The verdict in a few words.
    pub headline: String,
    /// It is the verdict that the solution's folder expects.
    pub is_expected: bool,
    pub marks: Vec<LineMark>,
    /// Only from `explain`.
    pub findings: Option<Vec<LineMark>>,
    pub found: Option<FoundCase>,
    /// An input on which the program crashed and named no line.
    pub silent_crash: Option<CaseInput>,
    /// Keep it until the result is sent: dropping it waits for work in the background.
    pub judge: Option<Judge>,
}

/// Grades all the work in the handout that is the folder of `workspace`.
pub fn check(workspace: &Workspace) -> Result<JobResult> {
    check::check(workspace, None, |work| {
        let student = StudentFeedback::of(work.grading.records(0)?, 0, work.grading);
        let report = without_colour(&terminal::handout::checked(work, &student, &VIEW));
        let is_whole = student.score.is_some() && work.missing.is_empty();
        let verdict = Some(work.grading.grades[0].verdict).filter(|it| *it != Verdict::Ac || is_whole);
        // It closes with the points.
        let message = report.lines().last().unwrap_or_default().to_owned();
        Ok(JobResult {
            headline: message.clone(),
            is_expected: verdict == Some(Verdict::Ac),
            outcome: JobOutcome { verdict, message, report, ..JobOutcome::default() },
            ..JobResult::default()
        })
    })
}

/// All that a command on one solution works with. `problem` is loaded for this job alone, so it is never stale.
pub struct JobContext<'a> {
    pub workspace: &'a Workspace,
    pub problem: &'a Problem,
    pub overrides: Overrides,
    pub options: &'a JobOptions,
    pub marker: Marker<'a>,
    pub progress: &'a JobProgress,
    pub marks_compile_errors: bool,
}

impl JobContext<'_> {
    pub fn run(&self) -> Result<JobResult> {
        let options = RunOptions {
            overrides: self.overrides.clone(),
            only: self.options.cases.clone().unwrap_or_default(),
            debug: self.options.debug == Some(true),
            ..RunOptions::default()
        };
        let plan = RunPlan::of(self.workspace, vec![self.problem.clone()], options)?;
        let told = Mutex::new(HashMap::new());
        let tell = |result: &CaseResult, run: Option<&JudgedCase>| {
            let is_new =
                || told.lock().insert(result.case.name.clone(), result.verdict) != Some(result.verdict);
            if self.progress.has_panel() && is_new() {
                let failed = run.filter(|_| result.verdict != Verdict::Ac).cloned();
                let failure = failed.and_then(|run| ShownFailure::new(self.problem, self.marker.source, run));
                self.progress
                    .tell_panel("case", json!({ "result": case_result(result, run, failure.as_ref()) }));
            }
        };
        let results = plan.run_telling(&tell)?;
        let Some((_, judged)) = results.outcomes().next() else { return Ok(JobResult::default()) };
        // A case may be known from deriving the time limit, or take the total over its own.
        judged.cases.iter().for_each(|result| tell(result, None));
        let (words, ran, all) = (judged.verdict.words(), judged.cases.len(), self.problem.cases.len());
        let headline = match judged.cases.iter().find(|it| it.verdict == judged.verdict) {
            Some(case) if case.is_unanswered => format!("no answer for {}", case.case.name),
            Some(failed) if judged.verdict != Verdict::Ac => format!("{words} on {}", failed.case.name),
            Some(_) if ran < all => format!("{words} on {ran} of {}", count(all, "case")),
            Some(_) => format!("{words} on {}", count(all, "case")),
            None => words.into(),
        };
        let message = if judged.message.is_empty() { &headline } else { &judged.message }.clone();
        let mut result =
            self.result(judged.verdict, message, &judged.log, terminal::run::report(&results, &VIEW));
        (result.headline, result.is_expected) = (headline, judged.breach.is_none());
        if let Some(ShownFailure { case, input, judgement, .. }) = &judged.failure {
            self.mark_crash(&mut result, &case.name, input, judgement);
        }
        Ok(JobResult { judge: plan.into_judge(), ..result })
    }

    pub fn stress(&self) -> Result<JobResult> {
        let (time, usual) = (self.options.time()?, SearchOptions::default());
        let deadline = time.map(|time| Instant::now() + time);
        let options =
            SearchOptions { time: time.or(usual.time), deadline, tracing: Tracing::Sampled, ..usual };
        let request =
            StressOptions { roles: Roles::default(), options, jobs: self.workspace.jobs, save: false };
        let judge = stress::judge(self.workspace, self.overrides.clone(), &request.roles, false)?
            .with_debug(self.options.debug == Some(true));
        let findings = stress::stress(&judge, &request)?;
        let mut result = self.searched(&findings, terminal::stress::report(&findings, true, &VIEW));
        if let Some(found) = &findings.entries[0].outcome.counterexample {
            let LoadedCase { input, .. } = &found.failure.case;
            self.mark_crash(&mut result, "the counterexample", input, &found.failure.judgement);
        }
        drop(findings);
        Ok(JobResult { judge: Some(judge), ..result })
    }

    pub fn explain(&self) -> Result<JobResult> {
        let options = ExplainOptions {
            roles: Roles::default(),
            seed: None,
            time: self.options.time()?.unwrap_or(EXPLAIN_TIME),
            jobs: self.workspace.jobs,
        };
        let judge = stress::judge(self.workspace, self.overrides.clone(), &options.roles, false)?;
        let source = judge.problem.source(&self.marker.source.path)?;
        let explanation = explain::explain(&judge, &source, &options)?;
        let mut result = self.searched(&explanation.stress, terminal::explain::report(&explanation, &VIEW));
        result.outcome.findings =
            Some(json!(Vec::from_iter(explanation.findings.iter().map(json::explain::finding))));
        let mut marks = Vec::new();
        match &explanation.diagnosis {
            Diagnosis::BuildFailure => {}
            Diagnosis::Passes(passed) if explanation.stress.entries[0].claim().is_clean() => {
                result.outcome.message = terminal::explain::passes(passed);
                result.headline = "nothing to explain".into();
            }
            _ => marks.extend(explanation.findings.iter().filter_map(|it| self.marker.finding(it))),
        }
        if let Some(repair) = marks.iter().find(|mark| !mark.repair.is_empty()) {
            result.headline += &format!("; a repair at line {}", repair.diagnostic.range.start.line + 1);
        }
        drop(explanation);
        Ok(JobResult { judge: Some(judge), findings: Some(marks), ..result })
    }

    fn result(&self, verdict: Verdict, message: String, log: &str, report: String) -> JobResult {
        let compile_log = (verdict == Verdict::Ce).then(|| log.to_owned());
        let marked = compile_log.iter().filter(|_| self.marks_compile_errors);
        JobResult {
            marks: marked.flat_map(|log| self.marker.compile_errors(log)).collect(),
            headline: verdict.words().into(),
            outcome: JobOutcome {
                verdict: Some(verdict),
                message,
                report,
                compile_log,
                ..JobOutcome::default()
            },
            ..JobResult::default()
        }
    }

    /// What `stress` and `explain` share.
    fn searched(&self, findings: &Findings, report: String) -> JobResult {
        let entry = &findings.entries[0];
        let mut result =
            self.result(entry.claim().shown_verdict(), claim::message(findings, entry), &entry.log, report);
        result.is_expected = entry.claim().is_clean();
        let Some((kept, facts)) = entry.found.as_ref().zip(entry.outcome.counterexample.as_ref()) else {
            if entry.log.is_empty() {
                result.headline = claim::summary(findings, entry);
            }
            return result;
        };
        let case = &facts.failure.case;
        result.headline += &match case.stored.map(|it| it.name.as_str()).or(entry.outcome.failed_case) {
            _ if facts.doubt.is_some() => format!(" {}", claim::DOUBTFUL),
            Some(name) => format!(" on {name}"),
            None => " on a new input".into(),
        };
        let doubts = without_colour(&terminal::stress::doubts(findings, entry, facts));
        result.outcome.counterexample = Some(json!({
            "verdict": facts.failure.verdict(),
            "message": result.outcome.message,
            "input": TextHead::of(&case.input.shown(LARGEST_TEXT.0 as usize).unwrap_or_default()),
            "answer": facts.failure.answer().map(TextHead::of),
            "output": TextHead::of(&facts.failure.judgement.run.stdout),
            "transcript": transcript(&facts.failure.judgement),
            "checked": facts.checked,
            "doubts": Vec::from_iter(doubts.lines().map(str::trim)),
            "failed_case": entry.outcome.failed_case,
        }));
        let new = || FoundCase::New(kept.case.clone().into());
        result.found = Some(case.stored.map_or_else(new, |stored| FoundCase::Stored(stored.name.clone())));
        result
    }

    fn mark_crash(&self, result: &mut JobResult, case: &str, input: &CaseInput, judgement: &Judgement) {
        if judgement.verdict == Verdict::Re {
            let message = format!("{} on {case}: {}", judgement.verdict.words(), judgement.message);
            match self.marker.crash(&judgement.run.stderr, &message) {
                Some(mark) => result.marks.push(mark),
                None => result.silent_crash = Some(input.clone()),
            }
        }
    }
}
