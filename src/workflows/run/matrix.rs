//! Filling in the table of solutions against cases, and choosing the failure to show of each.

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;

use crate::diagnostic::Result;
use crate::event::Stage;
use crate::judge::{Judge, Worker};
use crate::problem::{Limits, Solution};
use crate::suite::prepare::Passes;
use crate::suite::{CaseResult, Entry, JudgedCase, Suite};
use crate::toolchain::{Build, BuildFailure};
use crate::verdict::Verdict;

/// Gets a case's result, with the whole run if there was one.
pub type CaseListener<'l> = dyn Fn(&CaseResult, Option<&JudgedCase>) + Sync + 'l;

pub struct BuiltSolution<'a> {
    pub solution: &'a Solution,
    pub build: Build,
    pub limits: Limits,
    is_reference: bool,
}

impl<'a> BuiltSolution<'a> {
    pub fn new(judge: &Judge, solution: &'a Solution, build: Result<Build>) -> Self {
        let is_reference = Some(&solution.source) == judge.problem.reference.as_ref();
        let lenient = is_reference && !solution.is_vouched_for;
        Self {
            solution,
            build: build.unwrap_or_else(|error| Err(BuildFailure::new(Verdict::Je, error.to_string()))),
            limits: if lenient { judge.reference_limits() } else { judge.problem.limits.clone() },
            is_reference,
        }
    }
}

/// One solution's runs.
#[derive(Default)]
pub struct SolutionRuns<'a> {
    /// For each case that applies to it, in order, its result, unless it was never run.
    pub results: Vec<Option<CaseResult<'a>>>,
    /// The failure to show: an unexpected one before any other, one that is UNKNOWN last, and then the earliest.
    pub failure: Option<JudgedCase<'a>>,
}

/// A row for each of `solutions`. With `fail_fast`, a row ends at its first failure.
pub fn fill<'a>(
    suite: &Suite<'a>,
    workers: &mut [Worker],
    solutions: &[BuiltSolution],
    passes: &Passes,
    fail_fast: bool,
    listener: &CaseListener,
) -> Vec<SolutionRuns<'a>> {
    let problem = &suite.judge.problem;
    let (built, entries): (Vec<&BuiltSolution>, Vec<Entry>) = (solutions.iter())
        .filter_map(|it| Some((it, Entry::plain(it.build.as_ref().ok()?, &it.limits))))
        .unzip();
    let applies =
        |row: usize, index: usize| !built[row].is_reference || !problem.lacks_answer(suite.cases[index]);
    let known = |row: usize, index: usize| {
        let key = || (entries[row].program.name().to_owned(), suite.cases[index].name.clone());
        (!passes.is_empty()).then(|| passes.get(&key())).flatten()
    };
    let failed_at: Vec<AtomicUsize> = built.iter().map(|_| usize::MAX.into()).collect();
    let shown: Vec<Mutex<Option<_>>> = built.iter().map(|_| Mutex::default()).collect();
    let is_wanted = |row: usize, index: usize| {
        let is_needless = fail_fast && failed_at[row].load(Ordering::Relaxed) < index;
        applies(row, index) && known(row, index).is_none() && !is_needless
    };
    let keep = |row: usize, index: usize, judged: Result<JudgedCase<'a>>| {
        let result = CaseResult::of(problem, suite.cases[index], &judged);
        listener(&result, judged.as_ref().ok());
        if result.verdict != Verdict::Ac {
            let is_unknown = result.verdict == Verdict::Unknown;
            if !is_unknown {
                failed_at[row].fetch_min(index, Ordering::Relaxed);
            }
            let is_expected = built[row].solution.expectation.permitted.contains(result.verdict);
            let rank = (is_unknown, fail_fast || is_expected, index);
            let mut shown = shown[row].lock();
            if let Ok(mut judged) = judged
                && shown.as_ref().is_none_or(|(best, _)| rank < *best)
            {
                (judged.judgement.verdict, judged.judgement.message) =
                    (result.verdict, result.message.clone());
                *shown = Some((rank, judged));
            }
        }
        result
    };
    let table = suite.run(workers, &entries, Some(Stage::Judging), is_wanted, keep);
    let mut rows = table.into_iter().zip(shown).enumerate().map(|(row, (results, shown))| {
        let earlier = |index| known(row, index).map(|pass| CaseResult::new(suite.cases[index], pass));
        let own = results.into_iter().enumerate().filter(|(index, _)| applies(row, *index));
        // Which later cases had already begun is chance, so none of them is reported.
        let last = if fail_fast { failed_at[row].load(Ordering::Relaxed) } else { usize::MAX };
        let results =
            own.take_while(|(index, _)| *index <= last).map(|(index, it)| it.or_else(|| earlier(index)));
        SolutionRuns { results: results.collect(), failure: shown.into_inner().map(|(_, judged)| judged) }
    });
    solutions.iter().map(|it| it.build.as_ref().ok().and_then(|_| rows.next()).unwrap_or_default()).collect()
}
