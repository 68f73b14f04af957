//! `cases audit`: the small mistakes that could be made in the reference without any case noticing.

mod catching;
mod killing_inputs;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::case_input::CaseInput;
use crate::diagnostic::{Diagnostic, Result};
use crate::edits::{self, Edit, EditKind};
use crate::event::{Stage, Steps};
use crate::explain::mutants::{BuildProfile, SubjectProgram, check_sites};
use crate::judge::{Judge, RunMode, Worker};
use crate::pool;
use crate::search::TestSuite;
use crate::search::{self, Roles, Search};
use crate::toolchain::Program;
use catching::MutantOutcome;

/// The most edits that are made, the likeliest.
const MOST_EDITS: usize = 1500;
/// An edit that needs a build of its own must be at least this likely.
const WORTH_A_BUILD: f64 = 0.3;
/// The share of the time that may go to running the cases, and the share that is kept for ending in time.
const CATCHING_SHARE: f64 = 0.55;
const RESERVE_SHARE: f64 = 0.05;

pub struct AuditOptions {
    pub spec: Option<PathBuf>,
    pub seed: Option<u64>,
    pub time: Duration,
    pub jobs: usize,
    pub save: bool,
}

#[derive(Default)]
pub struct Audit {
    /// The file that was edited.
    pub file: String,
    pub seed: u64,
    pub caught: usize,
    /// No case catches these, and some other input does.
    pub missed: Vec<Mutant>,
    /// No input was found that catches these. Most do just what the reference does.
    pub undecided: Vec<Mutant>,
    /// Edits that there was no time to try on the cases.
    pub untried: usize,
    /// The cases that catch no edit that another does not.
    pub redundant: Vec<String>,
    pub cases: usize,
    /// A few inputs that together catch all the missed.
    pub killing_inputs: Vec<KillingInput>,
    pub is_guessed: bool,
    pub has_inputs: bool,
}

/// The reference with one edit.
pub struct Mutant {
    pub line: usize,
    pub before: String,
    pub after: String,
    /// Which of the killing inputs catches it.
    pub killing_input: Option<usize>,
}

pub struct KillingInput {
    pub input: CaseInput,

    /// Its input among the cases, as shown.
    pub saved: Option<String>,
}

impl Audit {
    pub fn total(&self) -> usize {
        self.caught + self.missed.len() + self.undecided.len()
    }
}

pub fn audit(judge: &Judge, options: &AuditOptions) -> Result<Audit> {
    let (problem, start, workers) = (&judge.problem, Instant::now(), &mut judge.workers(options.jobs));
    problem.require_cases()?;
    if problem.checking.any_answer {
        return Err(Diagnostic::new(
            "several answers are right, so no case can show that an output is wrong",
        )
        .help(problem.advise_new(
            "",
            "checker",
            ", or name one with --checker; `--mode tokens` compares all the same",
        )));
    }
    let (search, _) =
        Search::prepare(judge, workers, &Roles { spec: options.spec.clone(), ..Roles::default() }, &[])?;
    let reference = search.reference.clone().ok_or_else(|| {
        Diagnostic::new("there is no reference to make edits to").help(problem.advise_new(
            "call a right solution reference.* or brute.*, name one in blockhouse.toml, or ",
            "brute",
            "",
        ))
    })?;
    let seed = options.seed.unwrap_or(search::SearchOptions::default().seed);
    let suite = TestSuite::new(search, seed, start + options.time.mul_f64(1.0 - RESERVE_SHARE));
    let mut subject = SubjectProgram::open(judge, &reference, start + options.time.mul_f64(CATCHING_SHARE))?;
    let edits = breaking_edits(&subject, &mut workers[0])?;
    let passed_cases = catching::passed_cases(&suite, workers, &reference)?;
    let mut outcomes = catching::outcomes(&suite, &subject, workers, &edits, &passed_cases)?;
    let survivors: Vec<&Program> = outcomes.iter().filter_map(MutantOutcome::survivor).collect();
    let inputs = killing_inputs::expose(&suite, workers, &survivors)?;

    // An edit is missed only if, on a build of its own, it passes the cases and fails one of the inputs.
    subject.deadline = suite.deadline;
    let steps = Steps::begin(&judge.events, Stage::ConfirmingMissed, survivors.len());
    let failed = pool::map(workers, edits.iter().zip(&mut outcomes), |worker, (edit, outcome)| {
        let Some(program) = outcome.survivor() else { return Ok(BTreeSet::new()) };
        steps.advance();
        let fails = |worker: &mut Worker, index: usize, program: &Program, mode| {
            killing_inputs::fails(&suite, worker, &inputs[index], program, mode)
        };
        let mut failed: BTreeSet<usize> =
            (0..inputs.len()).filter(|&index| fails(worker, index, program, RunMode::Fast)).collect();
        if !failed.is_empty() {
            *outcome = match catching::outcome_alone(
                &suite,
                &subject,
                worker,
                edit,
                &passed_cases,
                RunMode::Brief,
            ) {
                Err(_) if judge.interrupt.is_set() => MutantOutcome::Untried,
                alone => alone?,
            };
            failed.retain(|&index| {
                outcome.survivor().is_some_and(|alone| fails(worker, index, alone, RunMode::Plain))
            });
        }
        Ok(failed)
    });
    let failed = failed.into_iter().collect::<Result<Vec<_>>>()?;
    let chosen = killing_inputs::cover(&failed, inputs.len());

    let is_guessed = suite.search.validity.provenance.is_guess();
    let has_inputs = suite.search.has_inputs();
    let mut audit = Audit {
        file: subject.program.files[0].name.clone(),
        seed,
        cases: suite.stored.cases.len(),
        is_guessed,
        has_inputs,
        ..Audit::default()
    };
    let mut is_needed = vec![false; suite.stored.cases.len()];
    for ((edit, outcome), failed) in edits.iter().zip(outcomes).zip(failed) {
        match outcome {
            MutantOutcome::Invalid => {}
            MutantOutcome::Untried => audit.untried += 1,
            MutantOutcome::Caught { only_by } => {
                audit.caught += 1;
                only_by.into_iter().for_each(|case| is_needed[case] = true);
            }
            MutantOutcome::Survives(_) => {
                let (before, after) = edit.lines(&subject.text);
                let killing_input = chosen.iter().position(|input| failed.contains(input));
                let list = if killing_input.is_some() { &mut audit.missed } else { &mut audit.undecided };
                list.push(Mutant { line: edit.line, before, after, killing_input });
            }
        }
    }
    let needed: Vec<&str> =
        suite.stored.cases.iter().zip(is_needed).filter(|it| it.1).map(|it| it.0.name.as_str()).collect();
    audit.redundant = problem
        .cases
        .iter()
        .map(|case| case.name.clone())
        .filter(|name| !needed.contains(&name.as_str()))
        .collect();

    for test in chosen.into_iter().map(|index| &inputs[index]) {
        let saved = options.save.then(|| search::save_case(problem, None, "audit", &test.into()));
        let saved = saved.transpose()?.map(|place| problem.name_of(&place.input));
        audit.killing_inputs.push(KillingInput { input: test.input.clone(), saved });
    }
    Ok(audit)
}

/// The edits that could break a right program, those that share builds first. Only the entry gets any: no
/// problem's cases are meant to test all of a library.
fn breaking_edits(subject: &SubjectProgram, worker: &mut Worker) -> Result<Vec<Edit>> {
    let mut edits = edits::edits(subject.rules, &subject.program.files[0].text, &[])?;
    edits.retain(|edit| !matches!(edit.kind, EditKind::Width | EditKind::Capacity));
    check_sites(subject, worker, &mut edits, BuildProfile::Quick)?;
    edits.retain(|edit| edit.site.is_some() || edit.likelihood >= WORTH_A_BUILD);
    edits.truncate(MOST_EDITS);
    edits.sort_by_key(|edit| edit.site.is_none());
    Ok(edits)
}
