//! One program on one input, against the reference or the original; and making sure of a failure.

use std::time::{Duration, Instant};

use super::port_differences;
use crate::case_input::CaseInput;
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::{Ending, FastPath, Judgement, LoadedCase, RunMode, Worker, without_names};
use crate::problem::{Limits, StderrRule};
use crate::search::failure::{Failure, is_limit};
use crate::search::options::SearchOptions;
use crate::search::save;
use crate::search::setup::Search;
use crate::sys::Slashed;
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// How often a failure that does not show again is given another chance.
const RETRIES: usize = 5;

/// A counterexample that fails so many more times, or for so long, is taken to fail always.
const STEADY_RUNS: u32 = 8;
const STEADINESS_TIME: Duration = Duration::from_millis(400);

/// How many hash seeds are tried for one that makes it fail.
const MOST_SEEDS: u32 = 48;

impl<'a> Search<'a> {
    /// How the many runs of a search are made. Ports are timed against their original, so none is spared its start.
    pub fn quick_mode(&self) -> RunMode {
        if self.is_original { RunMode::Brief } else { RunMode::Fast }
    }

    /// The limits of the reference. An original has those of any solution.
    pub fn reference_limits(&self) -> Limits {
        if self.is_original { self.judge.problem.limits.clone() } else { self.judge.reference_limits() }
    }

    /// Runs the reference, if there is one, for at most `patience`.
    pub fn ask(
        &self,
        worker: &mut Worker,
        case: &LoadedCase,
        patience: Duration,
        mode: RunMode,
    ) -> Result<Option<Judgement>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        let limits = self.reference_limits();
        let limits = Limits { time: limits.time.min(patience), ..limits };
        let mode = if mode == RunMode::Fast { RunMode::Confirmed } else { mode };
        let run = self.judged(worker, reference, &case.with_answer(None).with_limits(&limits), mode)?;
        if run.verdict == Verdict::Je {
            let kept = save::input(self.judge, &case.input)?;
            return Err(Diagnostic::new(format!("cannot judge {}: {}", reference.name(), run.message))
                .help(format!("that input is kept as {}", kept.slashed())));
        }
        Ok(Some(run))
    }

    /// Whether a run of the reference is one that others can be held to.
    pub fn is_answer(&self, run: &Judgement) -> bool {
        match self.is_original {
            // What it would have done if it had not been refused is unknown.
            true => !is_limit(run.verdict) && run.refusal.is_none(),
            false => run.verdict == Verdict::Ac,
        }
    }

    /// Whether something other than the reference's answer decides what is right.
    pub fn has_checker(&self) -> bool {
        !self.judge.problem.checking.compares()
    }

    fn judged(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase,
        mode: RunMode,
    ) -> Result<Judgement> {
        let checking = &self.judge.problem.checking;
        // A port must say what its original says, whatever the interactor makes of that.
        let judgement = match self.is_original
            && checking.interactor.is_some()
            && checking.checkers.is_empty()
        {
            true => self.judge.run(worker, program, case, mode)?.compared(case.answer.as_ref(), case.rule)?,
            false => self.judge.judge(worker, program, case, mode)?,
        };
        self.judge.interrupt.check().map(|()| judgement)
    }

    /// Judges `program` against `expected`, the reference's run on `case`.
    pub fn attempt(
        &self,
        worker: &mut Worker,
        program: &Program,
        case: &LoadedCase,
        mode: RunMode,
        expected: Option<&Judgement>,
    ) -> Result<Judgement> {
        let case = &match expected.filter(|expected| expected.verdict == Verdict::Ac) {
            Some(original) if self.is_original => case.with_answer(Some(original.run.stdout.clone())),
            Some(reference) => case.answered_by(reference),
            None => case.with_answer(None),
        };
        let mut judgement = self.judged(worker, program, case, mode)?;
        if let Some((run, original)) = expected.zip(self.reference.as_ref())
            && self.judge.problem.checking.stderr == StderrRule::Exact
            && without_names(&run.run.stderr, &[original, program])
                == without_names(&judgement.run.stderr, &[original, program])
        {
            judgement.run.stderr.clone_from(&run.run.stderr);
        }
        match expected.filter(|_| self.is_original) {
            Some(original) if judgement.verdict.is_judged() && !is_limit(judgement.verdict) => {
                port_differences::held_to(original, judgement, case.rule, self.judge.problem.checking.stderr)
            }
            _ => Ok(judgement),
        }
    }

    /// Whether two runs of one program did the same, as far as anyone would notice.
    pub fn are_alike(&self, one: &Judgement, other: &Judgement) -> Result<bool> {
        let (ending, rule) = (one.ending(), &self.judge.problem.rule.between_outputs());
        let stderr = self.judge.problem.checking.stderr;
        let is_cut_short = ending == Ending::Crash || is_limit(one.verdict);
        Ok(one.verdict == other.verdict
            && ending == other.ending()
            && (is_cut_short
                || self.has_checker()
                || port_differences::output_difference(one, other, rule)?.is_none())
            && (is_cut_short || port_differences::mismatch(one, other, rule, stderr)?.is_none()))
    }

    /// The same input and answer, with `program` run afresh as `run` would run it.
    pub fn again(
        &self,
        worker: &mut Worker,
        program: &Program,
        failure: &Failure<'a>,
    ) -> Result<Failure<'a>> {
        let judgement =
            self.attempt(worker, program, &failure.case, RunMode::Plain, failure.expected.as_ref())?;
        Ok(Failure { judgement, ..failure.clone() })
    }

    /// `failure` with the answer of a plain run, if its own came from a fork server.
    pub fn with_plain_answer(&self, worker: &mut Worker, failure: &Failure<'a>) -> Result<Failure<'a>> {
        if !failure.expected.as_ref().is_some_and(Judgement::was_forked) {
            return Ok(failure.clone());
        }
        let expected =
            self.ask(worker, &failure.case, Duration::MAX, RunMode::Brief)?.filter(|run| self.is_answer(run));
        Ok(Failure { expected, ..failure.clone() })
    }

    /// Runs both programs again, to tell a true failure from load on the machine or an unsteady reference.
    pub fn confirm(
        &self,
        worker: &mut Worker,
        program: &Program,
        first: Failure<'a>,
        options: &SearchOptions,
    ) -> Result<Confirmation<'a>> {
        let program = &first.checked_build.clone().unwrap_or_else(|| program.clone());
        let depends_on_answer = first.verdict() == Verdict::Wa || self.is_original;
        if let Some(expected) = first.expected.as_ref().filter(|_| depends_on_answer) {
            // An original that reads stray memory may well do the same twice. A slow brute force is trusted.
            let reruns = match expected.run.cpu.as_millis() {
                ..100 if self.is_original => RETRIES,
                ..1500 => 1,
                _ => usize::from(self.is_original || expected.was_forked()),
            };
            for _ in 0..reruns {
                let second = self.ask(worker, &first.case, Duration::MAX, RunMode::Plain)?;
                if !second.map_or(Ok(true), |second| self.are_alike(expected, &second))? {
                    match self.reference.as_ref().filter(|_| expected.was_forked()) {
                        Some(reference) => self.judge.fast_paths.turn_off(FastPath::ForkServer, reference),
                        None => self.warn(options, "unsteady reference", || {
                            self.unsteady(&self.reference_title(), &first.case.input)
                        }),
                    }
                    return Ok(Confirmation::Undecided);
                }
            }
        }
        for retry in 0..if is_limit(first.verdict()) { 1 } else { RETRIES } {
            let again = self.again(worker, program, &first)?;
            if again.is_failure() {
                let unsteady = retry > 0 || !self.are_alike(&first.judgement, &again.judgement)?;
                return Ok(Confirmation::Fails(Box::new(Failure { unsteady, ..again })));
            }
        }
        if is_limit(first.verdict()) {
            return Ok(Confirmation::Passes);
        }
        if first.judgement.was_forked() {
            self.judge.fast_paths.turn_off(FastPath::ForkServer, program);
            return Ok(Confirmation::Passes);
        }
        Ok(Confirmation::Fails(Box::new(Failure { unsteady: true, ..first })))
    }

    /// Runs a quick `failure` a few more times, to see whether it takes luck and whether a hash seed settles that.
    pub fn with_steadiness(
        &self,
        worker: &mut Worker,
        program: &Program,
        mut failure: Failure<'a>,
        options: &SearchOptions,
    ) -> Result<Failure<'a>> {
        if options.quiet || is_limit(failure.verdict()) || self.judge.problem.hash_seed.is_some() {
            return Ok(failure);
        }
        let (end, mut seeded) = (Instant::now() + STEADINESS_TIME.min(options.time_left()), None);
        // A busy machine must not keep a quick program from its seed.
        let is_quick = failure.judgement.run.cpu < STEADINESS_TIME / 4;
        for seed in 1..=MOST_SEEDS {
            let fixed = program.with_hash_seed(seed);
            let is_open =
                if failure.unsteady { fixed.is_some() && seeded.is_none() } else { seed <= STEADY_RUNS };
            let has_time = Instant::now() + failure.judgement.run.cpu < end || is_quick && fixed.is_some();
            if !is_open || !has_time {
                break;
            }
            let again = self.again(worker, fixed.as_ref().unwrap_or(program), &failure)?;
            if again.verdict() != failure.verdict() {
                failure.unsteady = true;
            } else if fixed.is_some() && seeded.is_none() {
                seeded = Some(Failure { hash_seed: Some(seed), ..again });
            }
        }
        let Some(seeded) = seeded.filter(|_| failure.unsteady) else { return Ok(failure) };
        // It may be luck of another kind, such as `random`.
        let fixed = seeded.hash_seed.and_then(|seed| program.with_hash_seed(seed));
        for _ in 0..STEADY_RUNS {
            if self.again(worker, fixed.as_ref().unwrap_or(program), &seeded)?.verdict() != failure.verdict()
            {
                return Ok(failure);
            }
        }
        Ok(Failure { unsteady: true, ..seeded })
    }

    fn unsteady(&self, title: &str, input: &CaseInput) -> Diagnostic {
        Diagnostic::new(format!("{title} disagrees with itself: it gave different results on one input"))
            .help(format!(
                "look for uninitialised memory or unseeded randomness; {}",
                self.keep_undecided(input)
            ))
    }

    /// Keeps an input that a warning is about, and says where.
    pub fn keep_undecided(&self, input: &CaseInput) -> String {
        let kept = save::input(self.judge, input).map(|path| format!(", and is kept as {}", path.slashed()));
        format!("such an input is undecided{}", kept.unwrap_or_default())
    }
}

/// What became of a failure on a second look.
pub enum Confirmation<'a> {
    Fails(Box<Failure<'a>>),
    Passes,
    Undecided,
}
