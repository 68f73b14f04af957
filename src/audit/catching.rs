//! Running the cases on each edit of the reference.

use std::time::Duration;

use crate::diagnostic::Result;
use crate::edits::{Edit, ILL_TYPED};
use crate::event::{Stage, Steps};
use crate::exec::Exit;
use crate::explain::mutants::{BuildProfile, MutantBuild, SharedBuilds, SubjectProgram};
use crate::judge::{LoadedCase, RunMode, Worker};
use crate::pool;
use crate::problem::Limits;
use crate::search::TestSuite;
use crate::suite::{Entry, JudgedCase};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// An edit that takes this many times as long as the reference, and this much more, is taken to hang.
const SLOWER: u32 = 10;
const SLACK: Duration = Duration::from_millis(100);

pub enum MutantOutcome {
    /// It is not a valid program.
    Invalid,
    Untried,
    /// With the case's place among the suite's, if only one catches it.
    Caught {
        only_by: Option<usize>,
    },
    Survives(Program),
}

impl MutantOutcome {
    pub fn survivor(&self) -> Option<&Program> {
        if let Self::Survives(program) = self { Some(program) } else { None }
    }
}

/// A case that the reference passes, and the limits that its edits get there.
pub struct PassedCase {
    case: usize,
    limits: Limits,
}

/// The outcome of each edit, in order.
pub fn outcomes(
    suite: &TestSuite,
    subject: &SubjectProgram,
    workers: &mut [Worker],
    edits: &[Edit],
    passed_cases: &[PassedCase],
) -> Result<Vec<MutantOutcome>> {
    let batches = SharedBuilds::new(subject, edits, BuildProfile::Usual, workers.len());
    let run = |workers: &mut [Worker], indices: &[usize]| {
        let steps = Steps::begin(&suite.judge.events, Stage::RunningCasesOnEdits, indices.len());
        let results = pool::map(workers, indices, |worker, &index| {
            if subject.is_late() {
                return Ok((MutantOutcome::Untried, false));
            }
            steps.advance();
            let edit = &edits[index];
            let program = match batches.get(worker, index)? {
                MutantBuild::Ready(variant) => variant.program,
                MutantBuild::Invalid => return Ok((MutantOutcome::Invalid, true)),
                MutantBuild::Apart => {
                    return Ok((
                        outcome_alone(suite, subject, worker, edit, passed_cases, RunMode::Fast)?,
                        false,
                    ));
                }
            };
            let (outcome, failure) = outcome(suite, worker, program, passed_cases, RunMode::Fast)?;
            if let Some((case, verdict)) = failure {
                subject.cross_check(worker, edit, BuildProfile::Usual, (&case, verdict))?;
            }
            Ok((outcome, true))
        });
        let is_interrupted = suite.judge.interrupt.is_set();
        let excuse = |result: Result<_>| {
            if is_interrupted { result.or(Ok((MutantOutcome::Untried, false))) } else { result }
        };
        results.into_iter().map(excuse).collect::<Result<Vec<_>>>()
    };
    // With each outcome, whether it came from a shared build.
    let mut outcomes = run(workers, &Vec::from_iter(0..edits.len()))?;
    outcomes.resize_with(edits.len(), || (MutantOutcome::Untried, false));
    if !subject.shares_builds() {
        let in_doubt: Vec<usize> = (0..edits.len()).filter(|&index| outcomes[index].1).collect();
        for (&index, again) in in_doubt.iter().zip(run(workers, &in_doubt)?) {
            outcomes[index] = again;
        }
    }
    Ok(outcomes.into_iter().map(|(outcome, _)| outcome).collect())
}

/// The outcome of `edit` on a build of its own.
pub fn outcome_alone(
    suite: &TestSuite,
    subject: &SubjectProgram,
    worker: &mut Worker,
    edit: &Edit,
    passed_cases: &[PassedCase],
    mode: RunMode,
) -> Result<MutantOutcome> {
    if subject.is_late() {
        return Ok(MutantOutcome::Untried);
    }
    Ok(match subject.build_alone(worker, edit, BuildProfile::Usual)? {
        Some(program) => outcome(suite, worker, program, passed_cases, mode)?.0,
        None if subject.is_late() => MutantOutcome::Untried,
        None => MutantOutcome::Invalid,
    })
}

pub fn passed_cases(
    suite: &TestSuite,
    workers: &mut [Worker],
    reference: &Program,
) -> Result<Vec<PassedCase>> {
    let (judge, generous) = (suite.judge, suite.judge.reference_limits());
    let passed_case = |case, judged: Result<JudgedCase>| {
        let judgement = judged?.judgement.judged()?;
        let time =
            (judgement.run.cpu * SLOWER + SLACK).min(judge.problem.limits.time.max(judgement.run.cpu * 3));
        Ok((judgement.verdict == Verdict::Ac)
            .then(|| PassedCase { case, limits: Limits { time, ..generous.clone() } }))
    };
    let passed_cases = suite.stored.run_one(
        workers,
        Entry::plain(reference, &generous),
        None,
        |_| !suite.is_late(),
        passed_case,
    );
    passed_cases.into_iter().flatten().filter_map(Result::transpose).collect()
}

/// With the first case that catches it. Stops at the second, which shows that neither is needed for it.
fn outcome<'a>(
    suite: &TestSuite<'a>,
    worker: &mut Worker,
    program: Program,
    passed_cases: &[PassedCase],
    mode: RunMode,
) -> Result<(MutantOutcome, Option<(LoadedCase<'a>, Verdict)>)> {
    let (mut only_by, mut failure) = (None, None);
    for PassedCase { case, limits } in passed_cases {
        if suite.is_late() {
            return Ok((MutantOutcome::Untried, None));
        }
        let test = suite.stored.load(worker, *case)?.with_limits(limits);
        match verdict(suite, worker, &test, &program, mode)? {
            None => return Ok((MutantOutcome::Invalid, None)),
            Some(Verdict::Ac) => {}
            Some(_) if failure.is_some() => return Ok((MutantOutcome::Caught { only_by: None }, failure)),
            Some(verdict) => (only_by, failure) = (Some(*case), Some((test, verdict))),
        }
    }
    Ok((
        if failure.is_some() { MutantOutcome::Caught { only_by } } else { MutantOutcome::Survives(program) },
        failure,
    ))
}

/// How `program` does on `test`, unless that shows it to be no valid program.
pub fn verdict(
    suite: &TestSuite,
    worker: &mut Worker,
    test: &LoadedCase,
    program: &Program,
    mode: RunMode,
) -> Result<Option<Verdict>> {
    let judgement = suite.judge(worker, program, test, mode)?;
    Ok((judgement.run.exit != Exit::Code(ILL_TYPED)).then_some(judgement.verdict))
}
