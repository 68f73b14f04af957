//! Searching for inputs that catch what the cases miss, and choosing a few that catch it all.

use std::collections::BTreeSet;
use std::time::Duration;

use parking_lot::Mutex;

use super::catching::verdict;
use crate::diagnostic::Result;
use crate::event::{Stage, Steps};
use crate::judge::{LoadedCase, RunMode, Worker};
use crate::pool;
use crate::search::{Stressed, TestSuite};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// How long each edit is searched for in each round, at most. Most that can be exposed are in the first.
const ROUNDS: [Duration; 2] = [Duration::from_millis(150), Duration::from_secs(2)];
const SHRINKING: Duration = Duration::from_secs(1);

/// Whether `program` is a valid one that fails `test`.
pub fn fails(
    suite: &TestSuite,
    worker: &mut Worker,
    test: &LoadedCase,
    program: &Program,
    mode: RunMode,
) -> bool {
    let test = test.with_limits(&suite.judge.problem.limits);
    verdict(suite, worker, &test, program, mode)
        .is_ok_and(|verdict| verdict.is_some_and(|it| it != Verdict::Ac))
}

/// Inputs that some of `programs` fail, the smallest first.
pub fn expose<'a>(
    suite: &TestSuite<'a>,
    workers: &mut [Worker],
    programs: &[&Program],
) -> Result<Vec<LoadedCase<'a>>> {
    let found: Mutex<Vec<LoadedCase>> = Mutex::default();
    let known = || found.lock();
    let mut open: Vec<&Program> = programs.to_vec();
    for most in ROUNDS {
        // Half is kept for shrinking, and for confirming what is found.
        let share =
            suite.time_left().mul_f64(0.5 * workers.len() as f64 / open.len().max(workers.len()) as f64);
        let steps = Steps::begin(&suite.judge.events, Stage::SearchingForMissed, open.len());
        let left =
            pool::map(workers, open.into_iter().take_while(|_| !suite.is_late()), |worker, program| {
                steps.advance();
                let earlier = known().clone();
                if earlier.iter().any(|test| fails(suite, worker, test, program, RunMode::Fast)) {
                    return Ok(None);
                }
                Ok(
                    match suite.stress(
                        std::slice::from_mut(worker),
                        program,
                        &suite.options(most.min(share), Some(SHRINKING)),
                    )? {
                        Stressed::Passed(counts) => {
                            Some(program).filter(|_| !suite.fresh(counts).is_some_and(|fresh| fresh.are_all))
                        }
                        // Without the reference's answer it could be no case, and the reference may fail there too.
                        Stressed::Failed(found) if found.failure.verdict() != Verdict::Wa => {
                            let reference = suite.search.reference.as_ref();
                            let test = found.failure.case.clone();
                            let run = reference
                                .map(|reference| suite.judge(worker, reference, &test, RunMode::Plain))
                                .transpose()?;
                            known().extend(
                                run.filter(|run| run.verdict == Verdict::Ac)
                                    .map(|run| test.answered_by(&run)),
                            );
                            None
                        }
                        Stressed::Failed(found) => {
                            known().push(found.failure.answered());
                            None
                        }
                    },
                )
            });
        let left = left.into_iter().filter(|result| result.is_ok() || !suite.judge.interrupt.is_set());
        open = left.filter_map(Result::transpose).collect::<Result<_>>()?;
    }
    let mut tests = std::mem::take(&mut *known());
    tests.sort_by_key(|test| test.input.len());
    Ok(tests)
}

/// Some of the numbers below `tests` such that each set that is not empty holds one: greedily, lower ones first.
pub fn cover(sets: &[BTreeSet<usize>], tests: usize) -> Vec<usize> {
    let mut open: Vec<&BTreeSet<usize>> = sets.iter().filter(|set| !set.is_empty()).collect();
    let mut chosen = Vec::new();
    while let Some(best) = (0..tests)
        .rev()
        .max_by_key(|test| open.iter().filter(|set| set.contains(test)).count())
        .filter(|_| !open.is_empty())
    {
        open.retain(|set| !set.contains(&best));
        chosen.push(best);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cover_takes_what_catches_most_and_then_what_is_smallest() {
        let sets = [vec![0, 2], vec![1, 2], vec![], vec![3, 4]].map(BTreeSet::from_iter);
        assert_eq!(cover(&sets, 5), [2, 3]);
    }
}
