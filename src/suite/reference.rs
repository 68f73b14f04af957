//! Checking the trusted program against the stored answers.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::cases::{Suite, smallest_first};
use super::runner::{Entry, JudgedCase};
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Stage;
use crate::judge::{Judge, Worker};
use crate::language::Source;
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// Builds it, and refuses it if it gives a wrong answer on a stored case. It may be too slow for some.
pub fn checked_reference(judge: &Judge, workers: &mut [Worker], source: &Source) -> Result<Program> {
    let built = judge.build(&mut workers[0], source)?;
    let program = built.map_err(|unbuilt| unbuilt.into_error("the reference", source))?;
    check_reference(judge, workers, &program, None).map(|()| program)
}

/// Refuses `reference` if it is wrong on a stored case that it answers within `patience`.
/// Once that has run out, inputs that are no shorter are not tried.
pub fn check_reference(
    judge: &Judge,
    workers: &mut [Worker],
    reference: &Program,
    patience: Option<Duration>,
) -> Result<()> {
    let cases = if patience.is_some() {
        smallest_first(&judge.problem)
    } else {
        judge.problem.cases.iter().collect()
    };
    let suite = Suite::new(
        judge,
        cases.into_iter().filter(|case| case.answer.is_some() || case.options.states_result()).collect(),
        None,
    );
    let mut limits = judge.reference_limits();
    limits.time = limits.time.min(patience.unwrap_or(Duration::MAX));
    let (too_long, size) = (AtomicU64::new(u64::MAX), |index: usize| suite.cases[index].input.size_on_disk());
    let check = |index, judged: Result<JudgedCase>| {
        let JudgedCase { case, judgement } = judged?;
        let cleaning = case.cleaning_hint().map_or(String::new(), |hint| format!("; or else {hint}"));
        if judgement.verdict == Verdict::Tle && patience.is_some() {
            too_long.fetch_min(size(index), Ordering::Relaxed);
        }
        if judgement.verdict != Verdict::Wa || judgement.award.is_some() {
            return Ok(());
        }
        let (name, case) = (reference.name(), &suite.cases[index].name);
        Err(Diagnostic::new(format!("the reference {name} is wrong on {case}: {}", judgement.message))
            .help(format!("mend the reference or that answer, or name another in blockhouse.toml{cleaning}")))
    };
    let (entry, stage) = (Entry::plain(reference, &limits), Some(Stage::CheckingReference));
    let checks =
        suite.run_one(workers, entry, stage, |index| size(index) < too_long.load(Ordering::Relaxed), check);
    judge.interrupt.check().and(checks.into_iter().flatten().collect())
}
