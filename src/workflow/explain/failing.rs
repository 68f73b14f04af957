//! Getting a small input that the solution fails, from the cases or by a search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::Passed;
use crate::diagnostic::Result;
use crate::judge::{Judgement, Worker};
use crate::pool;
use crate::problem::Limits;
use crate::toolchain::Program;
use crate::verdict::Verdict;
use crate::workflow::Steps;
use crate::workflow::examiner::{Examiner, Stressed, Test};
use crate::workflow::search::{Counterexample, DEFAULT_TIME, Failure, Plan, whole};

/// A failing case that is larger is slow to shrink, so a brief search for a small failure comes first.
const LARGE_CASE: u64 = 4 << 10;
const BRIEF: Duration = Duration::from_secs(2);
const SHRINKING: Duration = Duration::from_secs(5);

/// A counterexample, and the input to try edits on.
pub struct Failing<'a> {
    pub counterexample: Counterexample,
    /// The counterexample itself, unless shrinking may have made that invalid.
    pub witness: Test<'a>,
    /// How the solution does on the witness.
    pub judgement: Judgement,
}

/// A failure, or else what the program passed. Each of the steps takes at most a quarter of the time.
pub fn find<'a>(
    examiner: &Examiner<'a>,
    workers: &mut [Worker],
    program: &Program,
) -> Result<Result<Failing<'a>, Passed>> {
    let share = examiner.time_left() / 4;
    let (cases, stored) = first_failing_case(examiner, workers, program, Instant::now() + share)?;
    let plan =
        |time: Duration| Plan { quiet: false, ..examiner.plan(time.min(share), Some(SHRINKING.min(share))) };
    let searched = match &stored {
        Some((test, _)) if test.input.len() <= LARGE_CASE => Stressed::Passed(None),
        Some(_) => examiner.stress(workers, program, &plan(BRIEF))?,
        None => examiner.stress(workers, program, &plan(DEFAULT_TIME))?,
    };
    let (counterexample, original) = match (searched, stored) {
        (Stressed::Failed(found), _) => (*found, None),
        (Stressed::Passed(fresh), None) => {
            return Ok(Err(Passed { cases, all_cases: examiner.cases.len(), fresh, is_suspect: false }));
        }
        (_, Some((test, judgement))) => {
            (shrink(examiner, workers, program, &test, judgement, plan(BRIEF))?, Some(test))
        }
    };
    let text = whole("the input", &counterexample.failure.input)?;
    let follows_spec = matches!(examiner.search.validity.choices("", &text), Ok(Some(_)));
    let mut witness = match (&counterexample.unshrunk, original) {
        (None, Some(test)) => test,
        (Some(_), _) if counterexample.checked || follows_spec => Test::from(&counterexample.failure),
        (Some(_), Some(test)) => test,
        (Some(input), None) => {
            let again =
                examiner.search.try_input(&mut workers[0], program, input, &plan(BRIEF)).ok().flatten();
            Test::from(again.as_ref().unwrap_or(&counterexample.failure))
        }
        (None, None) => Test::from(&counterexample.failure),
    };
    let (judge, worker) = (examiner.judge, &mut workers[0]);
    let limits = Limits { time: judge.problem.limits.time.min(BRIEF), ..judge.problem.limits.clone() };
    // A crash is found without an answer, but with one the witness rules out far more edits.
    if let Some(reference) = examiner.search.reference.as_ref().filter(|_| witness.answer.is_none()) {
        let run = witness.judge(judge, worker, reference, &limits, true)?;
        witness.answer = Some(run.run.stdout).filter(|_| run.verdict == Verdict::Ac);
    }
    let is_shown = witness.input.len() == counterexample.failure.input.len();
    let judgement = if is_shown {
        counterexample.failure.judgement.clone()
    } else {
        witness.judge(judge, worker, program, &limits, true)?
    };
    Ok(Ok(Failing { counterexample, witness, judgement }))
}

/// How many cases pass by `end`, and the smallest that fails.
fn first_failing_case<'a>(
    examiner: &Examiner<'a>,
    workers: &mut [Worker],
    program: &Program,
    end: Instant,
) -> Result<(usize, Option<(Test<'a>, Judgement)>)> {
    let (judge, has_failed) = (examiner.judge, AtomicBool::new(false));
    let steps = Steps::begin(judge.events, "running the cases", examiner.cases.len());
    let cases =
        (0..examiner.cases.len()).take_while(|_| !has_failed.load(Ordering::Relaxed) && Instant::now() < end);
    let results = pool::map(workers, cases, |worker, index| {
        let test = examiner.case(worker, index)?;
        let judgement = test.judge(judge, worker, program, &judge.problem.limits, false)?;
        steps.advance();
        has_failed.fetch_or(judgement.verdict != Verdict::Ac, Ordering::Relaxed);
        let is_decided = test.answer.is_some() || !judge.problem.checking.needs_answer();
        Ok((is_decided, (judgement.verdict != Verdict::Ac).then_some((test, judgement))))
    });
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;
    Ok((results.iter().filter(|result| result.0).count(), results.into_iter().find_map(|result| result.1)))
}

fn shrink(
    examiner: &Examiner,
    workers: &mut [Worker],
    program: &Program,
    test: &Test,
    judgement: Judgement,
    plan: Plan,
) -> Result<Counterexample> {
    let search = &examiner.search;
    // The stored answer stands for the reference's run.
    let expected = test.answer.clone().map(|stdout| {
        Judgement::new(Verdict::Ac, String::new(), crate::exec::Execution { stdout, ..judgement.run.clone() })
    });
    let can_tell = search.reference.is_some()
        || judgement.verdict != Verdict::Wa
        || !examiner.judge.problem.checking.needs_answer();
    let failure = Failure { input: test.input.clone(), expected, judgement, unsteady: false };
    let found = search.reduce(
        workers,
        program,
        failure,
        &Plan { shrink: plan.shrink.filter(|_| can_tell), ..plan },
    )?;
    Ok(Counterexample { checked: found.checked || found.unshrunk.is_none(), ..found })
}
