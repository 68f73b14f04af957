//! Checking the trusted program against the stored answers.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::cases::{Suite, smallest_first};
use super::runner::{Entry, JudgedCase};
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Stage;
use crate::judge::{Judge, LoadedCase, Worker};
use crate::language::Source;
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// Builds it, and refuses it if it gives a wrong answer on a stored case. It may be too slow for some.
pub fn checked_reference(judge: &Judge, workers: &mut [Worker], source: &Source) -> Result<Program> {
    let built = judge.build(&mut workers[0], source)?;
    let program = built.map_err(|unbuilt| unbuilt.into_error("the reference", source))?;
    check_reference(judge, workers, &program, None)?;
    require_a_result(judge, &mut workers[0], &program).map(|()| program)
}

/// Refuses a `reference` that answers every case, and each with nothing: a program that does nothing would pass.
fn require_a_result(judge: &Judge, worker: &mut Worker, reference: &Program) -> Result<()> {
    let problem = &judge.problem;
    if !problem.checking.compares()
        || problem.cases.is_empty()
        || !problem.cases.iter().all(|case| problem.lacks_answer(case))
    {
        return Ok(());
    }
    let is_call = problem.checking.call.is_some();
    let nothing: &[u8] = if is_call { b"None" } else { b"" };
    let suite = Suite::new(judge, smallest_first(problem), Some(Ok(reference.clone())));
    let is_nothing = |case: LoadedCase| {
        let answer = case.answer.filter(|answer| answer.len() < 100).and_then(|answer| answer.head(100).ok());
        case.expected.is_empty() && answer.is_some_and(|answer| answer.trim_ascii() == nothing)
    };
    if !(0..suite.cases.len()).all(|index| suite.load(worker, index).is_ok_and(is_nothing)) {
        return Ok(());
    }
    let (does, help) = match is_call {
        true => ("returns None", "end each input with the value to compare, as in `a = [2, 1]; order(a); a`"),
        false => (
            "prints nothing",
            "for Python functions, set `call = true` under [check]; if nothing is right, save it as an answer",
        ),
    };
    let name = reference.name();
    Err(Diagnostic::new(format!("the reference {name} {does} on every case, so an empty program would pass"))
        .help(help))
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
