//! Getting a small input that the solution fails, from the cases or by a search.

use std::time::{Duration, Instant};

use super::finding::Passed;
use crate::diagnostic::Result;
use crate::event::Stage;
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::problem::Limits;
use crate::search::{Counterexample, DEFAULT_TIME, LARGE_CASE, SearchOptions, TestCounts, Tracing, text_of};
use crate::search::{SpecSource, StoredResult, Stressed, TestSuite, judge_stored};
use crate::suite::{JudgedCase, Suite};
use crate::toolchain::Program;
use crate::verdict::Verdict;

const BRIEF: Duration = Duration::from_secs(2);
const SHRINKING: Duration = Duration::from_secs(2);
/// How many tests a search under the language's checks makes at most.
const CHECKED_TESTS: u64 = 500;

/// A counterexample, and the input to try edits on.
pub struct Failing<'a> {
    pub counterexample: Counterexample<'a>,
    /// The counterexample itself, unless shrinking may have made that invalid.
    pub witness: LoadedCase<'a>,
    /// How the solution does on the witness.
    pub judgement: Judgement,
}

/// A failure, or else what the program passed. The plain search takes at most half of the time, and each other step a quarter.
pub fn find<'a>(
    suite: &TestSuite<'a>,
    workers: &mut [Worker],
    program: &Program,
) -> Result<Result<Failing<'a>, (Passed, TestCounts)>> {
    let share = suite.time_left() / 4;
    let (passed, stored) = first_failing_case(
        &suite.stored,
        workers,
        program,
        Instant::now() + share,
        Some(Stage::RunningCases),
    )?;
    let options = |time: Duration| SearchOptions {
        quiet: false,
        tracing: Tracing::Sampled,
        most_to_prove: usize::MAX,
        ..suite.options(time.min(2 * share), Some(SHRINKING.min(share)))
    };
    let searched = match &stored {
        Some(failed) if failed.case.input.len() <= LARGE_CASE => Stressed::Passed(TestCounts::default()),
        Some(_) => suite.stress(workers, program, &options(BRIEF))?,
        None => match suite.stress(workers, program, &options(DEFAULT_TIME))? {
            Stressed::Passed(counts) => search_with_checks(suite, workers, program, options(share))?
                .unwrap_or(Stressed::Passed(counts)),
            failed => failed,
        },
    };
    let (counterexample, original) = match (searched, stored) {
        (Stressed::Failed(found), _) => (*found, None),
        (Stressed::Passed(counts), None) => {
            let (stored, differing) = (passed.cases as u64, counts.differing + passed.differing as u64);
            let counts = TestCounts { stored, differing, ..counts };
            return Ok(Err((Passed { fresh: suite.fresh(counts), ..passed }, counts)));
        }
        (_, Some(failed)) => {
            let (test, failure) = (failed.case.clone(), suite.search.stored_failure(failed));
            (suite.search.reduce(workers, program, failure, &options(BRIEF))?, Some(test))
        }
    };
    let text = text_of("the input", &counterexample.failure.case.input)?;
    let follows_spec = matches!(suite.search.validity.choices("", &text), Ok(Some(_)));
    let is_guess = suite.search.validity.provenance.source == Some(SpecSource::Samples);
    let mut witness = match (&counterexample.unshrunk, original) {
        (None, Some(test)) => test,
        (_, Some(test)) if is_guess && test.input.len() <= LARGE_CASE => test,
        (Some(_), _) if counterexample.checked || follows_spec => counterexample.failure.answered(),
        (Some(_), Some(test)) => test,
        (Some(input), None) => {
            let again = suite
                .search
                .try_input(
                    &mut workers[0],
                    program,
                    &counterexample.failure.case.with_input(input.clone()),
                    &options(BRIEF),
                )
                .ok()
                .flatten();
            again.as_ref().unwrap_or(&counterexample.failure).answered()
        }
        (None, None) => counterexample.failure.answered(),
    };
    let (judge, worker) = (suite.judge, &mut workers[0]);
    let limits = Limits { time: judge.problem.limits.time.min(BRIEF), ..judge.problem.limits.clone() };
    // A crash is found without an answer, but with one the witness rules out far more edits.
    if let Some(reference) = suite.search.reference.as_ref().filter(|_| !witness.has_result()) {
        let run = suite.judge(worker, reference, &witness.with_limits(&limits), RunMode::Brief)?;
        witness = if run.verdict == Verdict::Ac { witness.answered_by(&run) } else { witness };
    }
    let is_shown = witness.input.equals(&counterexample.failure.case.input).unwrap_or(false);
    let judgement = if is_shown {
        counterexample.failure.judgement.clone()
    } else {
        judge.judge(worker, program, &witness.with_limits(&limits), RunMode::Brief)?
    };
    Ok(Ok(Failing { counterexample, witness, judgement }))
}

/// An array that is too small, or an overflow, often does no harm in one build, and yet fails in the judge's.
fn search_with_checks<'a>(
    suite: &TestSuite<'a>,
    workers: &mut [Worker],
    program: &Program,
    options: SearchOptions,
) -> Result<Option<Stressed<'a>>> {
    // On a guessed input, such a fault may be the guess's.
    let is_guess = suite.search.validity.provenance.source == Some(SpecSource::Samples);
    if is_guess || program.source().traits().profiles.checked_flags.is_empty() {
        return Ok(None);
    }
    let options = SearchOptions {
        run_time_checks: true,
        checks_answered: true,
        count: Some(CHECKED_TESTS),
        tracing: Tracing::Off,
        ..options
    };
    Ok(Some(suite.stress(workers, program, &options)?).filter(|it| matches!(it, Stressed::Failed(_))))
}

/// The cases that pass by `end`, and the smallest that fails. `stage` is for a bar of progress.
pub fn first_failing_case<'a>(
    stored: &Suite<'a>,
    workers: &mut [Worker],
    program: &Program,
    end: Instant,
    stage: Option<Stage>,
) -> Result<(Passed, Option<JudgedCase<'a>>)> {
    let StoredResult { passed, unanswered, differing, mut failed } =
        judge_stored(stored, workers, &[program], Some(end), stage)?.remove(0);
    if let Some(JudgedCase { case, judgement }) =
        failed.as_mut().filter(|it| it.judgement.verdict == Verdict::Wa)
    {
        judgement.hints.extend(case.cleaning_hint());
    }
    let (unanswered, all_cases) = (unanswered + differing, stored.cases.len());
    Ok((Passed { cases: passed, unanswered, differing, all_cases, ..Passed::default() }, failed))
}
