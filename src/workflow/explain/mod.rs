//! `explain`: from a failing input to the line at fault, by experiment.

mod checks;
mod failing;
mod ranking;
mod repair;
mod reports;
mod survey;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::edited::{Manner, Subject};
use super::examiner::{Examiner, Fresh};
use super::search::{self, Search, Setup};
use super::stress::{self, Request, Stress};
use crate::diagnostic::Result;
use crate::event::Event;
use crate::judge::{Judge, Worker};
use crate::language::Source;
use crate::mutate::{self, Dialect, Edit};
use crate::pool;
use crate::toolchain::Program;
use crate::verdict::Verdict;
use failing::Failing;
use repair::{Repair, Repairing};
use survey::Survey;

/// The share of the time that is kept for runs that are under way to end in.
const RESERVE_SHARE: f64 = 0.1;

pub struct Plan {
    pub against: Option<PathBuf>,
    pub time: Duration,

    pub jobs: usize,
}

pub struct Explanation<'a> {
    /// The solution's verdict and counterexample, as `stress` gives them.
    pub stress: Stress<'a>,
    pub outcome: Outcome,
    /// Best first.
    pub findings: Vec<Finding>,
}

pub enum Outcome {
    Unbuilt,
    /// Nothing was found that it fails.
    Passes(Passed),
    /// With how far the search for a repair got, or why there was none.
    Fails(Result<Tally>),
}

#[derive(Debug, Clone, Copy)]
pub struct Tally {
    pub tried: usize,
    /// The edits that could change how the failing run ends.
    pub total: usize,
}

/// Something to say about one line.
#[derive(Debug, Clone)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    pub cause: String,
    /// The text of the line, or of all the lines that an edit changes.
    pub code: String,
    pub proof: Proof,
}

/// What a finding rests on.
#[derive(Debug, Clone, PartialEq)]
pub enum Proof {
    /// An edit, with the code that it makes and what that passes.
    Edit {
        after: String,
        passed: Passed,
    },
    /// A check stopped the program there.
    Sanitizer,
    Compiler,
}

/// What a program has passed, failing nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Passed {
    /// Fewer than all, if time ran out.
    pub cases: usize,
    pub all_cases: usize,
    /// `None` if there is nothing to make fresh inputs from, or to judge them by.
    pub fresh: Option<Fresh>,
    /// The sanitizers still stop it where they stopped the original.
    pub is_suspect: bool,
}

impl Passed {
    /// Whether this is enough to call an edit a repair.
    pub fn is_proof(&self) -> bool {
        self.cases == self.all_cases && self.fresh.is_some() && !self.is_suspect
    }
}

pub fn explain<'a>(judge: &'a Judge<'a>, source: &'a Source, plan: &Plan) -> Result<Explanation<'a>> {
    let (start, workers) = (Instant::now(), &mut judge.workers(plan.jobs));
    let named = plan.against.as_deref().map(|path| judge.problem.source(path)).transpose()?;
    let without_reference =
        named.as_ref().or(judge.problem.reference.as_ref()).is_some_and(|it| it.path == source.path);
    let setup = Setup { against: plan.against.clone(), without_reference, ..Setup::default() };
    let (search, mut builds) = Search::prepare(judge, workers, &setup, &[source])?;
    let request = Request { setup, plan: search::Plan::default(), jobs: plan.jobs, save: false };
    let examiner = Examiner::new(search, request.plan.seed, start + plan.time.mul_f64(1.0 - RESERVE_SHARE));
    let (build, mut findings, mut found) = (builds.remove(0), Vec::new(), search::Outcome::default());
    let outcome = match &build {
        Err(unbuilt) => {
            findings = checks::complaints(source, unbuilt, 1);
            Outcome::Unbuilt
        }
        Ok(program) => match failing::find(&examiner, workers, program)? {
            Err(passed) => {
                found.coverage.tried = passed.cases as u64 + passed.fresh.map_or(0, |fresh| fresh.tests);
                found.exhausted = passed.fresh.is_some_and(|fresh| fresh.are_all);
                Outcome::Passes(passed)
            }
            Ok(failing) => {
                let tally = match diagnose(&examiner, workers, program, &failing, &mut findings) {
                    Err(error) if judge.interrupt.is_set() => Err(error),
                    tally => tally?,
                };
                (found.coverage.tried, found.coverage.failed) = (1, 1);
                found.counterexample = Some(failing.counterexample);
                Outcome::Fails(tally)
            }
        },
    };
    let stress =
        stress::conclude(&examiner.search, &request, [(source, build)].into_iter(), vec![found], start)?;
    Ok(Explanation { stress, outcome, findings })
}

type Job<'a> = &'a mut (dyn FnMut(&mut Worker) + Send);

/// Adds what the checks and the search for a repair find. The inner error says why there was no such search.
fn diagnose(
    examiner: &Examiner,
    workers: &mut [Worker],
    program: &Program,
    failing: &Failing,
    findings: &mut Vec<Finding>,
) -> Result<Result<Tally>> {
    let (judge, witness) = (examiner.judge, &failing.witness);
    let head = |content: &crate::content::Content| {
        String::from_utf8_lossy(&content.head(1 << 20).unwrap_or_default()).into_owned()
    };
    let (input, answer) = (head(&witness.input), witness.answer.as_ref().map(head).unwrap_or_default());
    let words: Vec<&str> = answer.split_whitespace().take(20).collect();
    let subject = Subject::open(judge, program, examiner.deadline);
    let mut edits =
        subject.as_ref().map_err(Clone::clone).and_then(|it| mutate::edits(it.dialect, &it.text, &words));

    (judge.events)(Event::Progress { label: "running it with checks", done: 0, total: None });
    let (mut checked, mut surveyed) = (Ok(Vec::new()), None);
    let check: Job =
        &mut |worker| checked = checks::findings(judge, worker, program, &witness.input, examiner.deadline);
    let survey: Job = &mut |worker| {
        if let (Ok(subject), Ok(edits)) = (&subject, &mut edits) {
            surveyed = Some(survey::survey(subject, worker, edits, witness));
        }
    };
    // Each is one slow build, so they run side by side.
    pool::map(workers, [check, survey], |worker, job| job(worker));
    *findings = checked?;
    let (subject, mut edits, survey) = match (subject, edits, surveyed.transpose()?) {
        (Ok(subject), Ok(edits), Some(survey)) => (subject, edits, survey),
        (_, edits, _) => return Ok(edits.map(|edits| Tally { tried: 0, total: edits.len() })),
    };

    let own: Vec<&Finding> = findings.iter().filter(|finding| finding.file == subject.file).collect();
    let sanitized = own.iter().find(|finding| finding.proof == Proof::Sanitizer).map(|finding| finding.line);
    ranking::Clues { findings: own, input: &input, answer: &answer }.weigh(&mut edits);
    let repairing = arrange(&subject, examiner, failing, &survey, sanitized, &mut edits);
    let (repairs, tried) = repairing.search(workers, &edits)?;
    let (proven, unproven): (Vec<_>, Vec<_>) =
        repairs.into_iter().partition(|repair| repair.passed.is_proof());
    findings.splice(..0, proven.into_iter().map(|repair| finding(&subject, repair)));
    findings.extend(unproven.into_iter().map(|repair| finding(&subject, repair)));
    Ok(Ok(Tally { tried, total: edits.len() }))
}

/// Decides how edits are built and how long each may run, and puts them in the order to try them in.
fn arrange<'a>(
    subject: &'a Subject<'a>,
    examiner: &'a Examiner<'a>,
    failing: &'a Failing<'a>,
    survey: &Survey,
    sanitized: Option<usize>,
    edits: &mut Vec<Edit>,
) -> Repairing<'a> {
    // Undefined behaviour that a quick build happens to survive is made to fail by the checks.
    let manner = if !survey.fails && sanitized.is_some() { Manner::Checked } else { Manner::Quick };
    if let Some(lines) = survey.reached.as_ref().filter(|_| survey.fails) {
        ranking::keep_reached(edits, lines);
    }
    if !survey.fails && manner == Manner::Quick {
        edits.iter_mut().for_each(|edit| edit.site = None);
    }
    let start = Duration::from_millis(match subject.dialect {
        Dialect::Java => 150,
        Dialect::Python => 40,
        _ if manner == Manner::Checked => 20,
        _ => 1,
    });
    let run = survey.run.unwrap_or_default().max(start);
    let build = if subject.dialect == Dialect::Python { Duration::ZERO } else { survey.build };
    ranking::order(edits, build, run);
    let limit = subject.judge.problem.limits.time;
    let patience =
        (3 * run + Duration::from_millis(30) + Duration::from_micros(failing.witness.input.len())).min(limit);
    let retries = failing.counterexample.failure.verdict() != Verdict::Wa && patience < limit;
    Repairing { subject, examiner, witness: &failing.witness, manner, patience, retries, sanitized }
}

fn finding(subject: &Subject, Repair { edit, passed }: Repair) -> Finding {
    let (code, after) = edit.lines(&subject.text);
    let (file, cause) = (subject.file.clone(), edit.describe(&subject.text));
    Finding { file, line: edit.line, cause, code, proof: Proof::Edit { after, passed } }
}
