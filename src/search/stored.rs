//! The stored cases, which a search judges before it makes inputs of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::failure::{Failure, is_of_output};
use super::setup::{CHECK_TIME, Search};
use crate::diagnostic::Result;
use crate::event::Stage;
use crate::judge::{Judgement, Worker};
use crate::suite::{Entry, JudgedCase, Suite, smallest_first};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// A failing case that is larger is slow to shrink, so a brief search for a small failure comes first.
pub const LARGE_CASE: u64 = 4 << 10;

/// How one program did on the stored cases.
#[derive(Default)]
pub struct StoredResult<'a> {
    /// Those whose output was checked.
    pub passed: usize,
    /// Those with no answer, on which it only ran to its end.
    pub unanswered: usize,
    /// Those whose output is not the answer, where several are right.
    pub differing: usize,
    /// The smallest that it fails.
    pub failed: Option<JudgedCase<'a>>,
}

/// Judges each program on the cases of `suite`, until it fails one or the `deadline` comes.
pub fn judge_stored<'a>(
    suite: &Suite<'a>,
    workers: &mut [Worker],
    programs: &[&Program],
    deadline: Option<Instant>,
    stage: Option<Stage>,
) -> Result<Vec<StoredResult<'a>>> {
    let entries: Vec<Entry> =
        programs.iter().map(|it| Entry::plain(it, &suite.judge.problem.limits)).collect();
    let first_failed: Vec<AtomicUsize> = programs.iter().map(|_| usize::MAX.into()).collect();
    let is_wanted = |row: usize, index| {
        index < first_failed[row].load(Ordering::Relaxed) && deadline.is_none_or(|end| Instant::now() < end)
    };
    let keep = |row: usize, index, judged: Result<JudgedCase<'a>>| {
        let (judged, mut result) = (judged?, StoredResult::default());
        match judged.judgement.verdict {
            Verdict::Ac if suite.can_decide(&judged.case) => result.passed = 1,
            Verdict::Ac => result.unanswered = 1,
            Verdict::Unknown => result.differing = 1,
            _ => {
                first_failed[row].fetch_min(index, Ordering::Relaxed);
                result.failed = Some(judged);
            }
        }
        Ok(result)
    };
    let add = |sum: StoredResult<'a>, next: Result<StoredResult<'a>>| match sum.failed {
        Some(_) => Ok(sum),
        None => next.map(|next| StoredResult {
            passed: sum.passed + next.passed,
            unanswered: sum.unanswered + next.unanswered,
            differing: sum.differing + next.differing,
            failed: next.failed,
        }),
    };
    let rows = suite.run(workers, &entries, stage, is_wanted, keep);
    rows.into_iter().map(|row| row.into_iter().flatten().try_fold(StoredResult::default(), add)).collect()
}

impl<'a> Search<'a> {
    /// As `run` judges them, but a case with no answer waits only briefly for the reference.
    pub(super) fn judge_stored(
        &self,
        workers: &mut [Worker],
        programs: &[&Program],
    ) -> Result<Vec<StoredResult<'a>>> {
        let mut cases = smallest_first(&self.judge.problem);
        cases.retain(|case| case.input.recipe().is_none());
        let suite =
            Suite::new(self.judge, cases, self.reference.clone().map(Ok)).with_answers_within(CHECK_TIME);
        judge_stored(&suite, workers, programs, None, Some(Stage::RunningCases))
    }

    /// The failure of a stored `case`, whose answer stands for a run of the reference.
    pub fn stored_failure(&self, JudgedCase { case, judgement }: JudgedCase<'a>) -> Failure<'a> {
        let expected = case.answer.clone().map(|stdout| {
            Judgement::new(
                Verdict::Ac,
                String::new(),
                crate::exec::Execution { stdout, ..judgement.run.clone() },
            )
        });
        let mut case = case.with_answer(None);
        case.checks_alone = self.checks_alone();
        Failure::new(case, expected, judgement)
    }

    /// Whether anything could tell that a smaller input fails in the same way.
    pub(super) fn can_shrink(&self, failure: &Failure) -> bool {
        self.reference.is_some() || !is_of_output(failure.verdict()) || self.decides_without_answer()
    }
}
