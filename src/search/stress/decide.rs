//! Decides the tests of one batch. Packing is only a speed-up, so a pack that fails is taken apart.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::Ordering;

use super::answer::{AnsweredCase, ReferenceRun};
use super::state::{ProgramUnderTest, StressState};
use super::tally::BatchTally;
use super::time_budget::Load;
use super::timed_run::TimedRun;
use crate::diagnostic::Result;
use crate::judge::{Ending, FastPath, FastPaths, Judgement, LoadedCase, Worker};
use crate::rng::Rng;
use crate::search::batch::{Batch, Origin};
use crate::search::confirm::port_differences;
use crate::search::confirm::rerun::Confirmation;
use crate::search::counts::OutcomeKind::{
    self, BothCrashed, Differing, Failed, Passed, Unanswered, Unfinished,
};
use crate::search::counts::{Extent, Strength, TestOutcome};
use crate::search::differences::known::InputKey;
use crate::search::differences::sorting::input_key;
use crate::search::failure::{Failure, is_limit};
use crate::verdict::Verdict;

/// Some consecutive tests of the batch.
pub(super) type Tests = Range<usize>;

/// What the programs share while they are judged on one batch. The flag is for the tests in reverse.
pub type Answers<'a> = HashMap<(Tests, bool), AnsweredCase<'a>>;

/// Judges one subject on one batch.
pub struct BatchJudge<'s, 'a> {
    pub(super) state: &'s StressState<'s, 'a>,
    pub(super) subject: &'s ProgramUnderTest<'s>,
    worker: &'s mut Worker,
    batch: &'s Batch<'s, 'a>,
    /// The batch's number in the search.
    number: u64,
    answers: &'s mut Answers<'a>,
    /// One for each test.
    outcomes: Vec<Option<TestOutcome>>,
    pub(super) tally: BatchTally<'a>,
    /// How many tests have failed alone.
    pub(super) lone_failures: usize,
    /// Some tests were left for lack of time.
    is_cut_short: bool,
}

impl<'s, 'a> BatchJudge<'s, 'a> {
    pub fn tally(
        state: &'s StressState<'s, 'a>,
        subject: usize,
        worker: &'s mut Worker,
        (number, batch): (u64, &'s Batch<'s, 'a>),
        answers: &'s mut Answers<'a>,
    ) -> Result<BatchTally<'a>> {
        let mut outcomes = vec![None; batch.tests.len()];
        if batch.origin == Origin::Proof {
            outcomes[0] = state.progress.lock().totals[subject].outcome(batch.ids[0]);
        }
        let (subject, tally) = (&state.subjects[subject], BatchTally::default());
        let mut this = Self {
            state,
            subject,
            worker,
            batch,
            number,
            answers,
            outcomes,
            tally,
            lone_failures: 0,
            is_cut_short: false,
        };
        if this.proof().is_none() {
            this.in_parts(0..batch.tests.len(), subject.most_tests.load(Ordering::Relaxed))?;
        }
        if state.sorts() && state.progress.lock().totals[subject.index].sightings.has_room() {
            let is_equal = |index: &usize| {
                this.outcomes[*index].is_some_and(|it| matches!(it.kind, Passed | BothCrashed))
            };
            let keys = (0..batch.tests.len()).filter(is_equal).map(|index| this.key_of(index));
            this.tally.equal = keys.collect::<Result<_>>()?;
        }
        let proved = this.proof().is_some_and(TestOutcome::is_decided).into();
        let tests = batch.ids.iter().zip(&*batch.tests).zip(this.outcomes);
        let outcomes = tests.filter_map(|((&id, test), outcome)| Some((id, Extent::of(test), outcome?)));
        Ok(BatchTally { outcomes: outcomes.collect(), proved, ..this.tally })
    }

    /// In a batch of the proof: its test's outcome, once that is strong enough.
    fn proof(&self) -> Option<TestOutcome> {
        let outcome = self.outcomes.first().filter(|_| self.batch.origin == Origin::Proof)?;
        outcome.filter(|it| it.strength == Strength::Proof)
    }

    fn in_parts(&mut self, tests: Tests, each: usize) -> Result<()> {
        for start in tests.clone().step_by(each) {
            if self.tally.failures.any() && !self.state.options.keep_going {
                break;
            }
            if start > tests.start && self.state.is_late() && self.batch.origin != Origin::Stored {
                self.is_cut_short = true;
                break;
            }
            self.settle(start..tests.end.min(start.saturating_add(each)))?;
        }
        Ok(())
    }

    fn settle(&mut self, tests: Tests) -> Result<()> {
        let (state, subject, origin) = (self.state, self.subject, self.batch.origin);
        let (search, load) = (state.search, Load::of(&self.batch.tests[tests.clone()]));
        let Some(allowance) = state.allowance(subject, load) else {
            return self.count(tests, Unfinished, None);
        };
        let AnsweredCase { case, reference } = self.answered(&tests, false)?;
        let (many, half) = (tests.len() > 1, tests.len().div_ceil(2));
        let expected = match reference {
            ReferenceRun::Answer(run) if run.verdict == Verdict::Ac || !many => Some(*run),
            ReferenceRun::Invalid if !many => {
                self.tally.invalid += u64::from(origin == Origin::Proof);
                return Ok(());
            }
            ReferenceRun::NoReference => None,
            // One test has spoilt the pack. Among endless random tests, it is enough to rescue a few.
            _ if many && !self.batch.is_expendable => return self.in_parts(tests, half),
            ReferenceRun::Answer(_) | ReferenceRun::Crash | ReferenceRun::Invalid if many => {
                if state.options.count.is_some() && !matches!(reference, ReferenceRun::Invalid) {
                    self.count(tests.start + half..tests.end, Unanswered, None)?;
                }
                return self.settle(tests.start..tests.start + half);
            }
            ReferenceRun::Crash if search.has_unverified_inputs() => {
                return self.count(tests, Unanswered, None);
            }
            _ => None,
        };
        let needs_answer = state.options.restriction.as_ref().is_some_and(|it| it.needs_answer);
        if (search.is_original || needs_answer) && expected.is_none() {
            return self.count(tests, Unanswered, None);
        }
        let pace = (load, allowance, state.mode_for(origin));
        let timed = match origin == Origin::Stored {
            true => TimedRun::Judged(Box::new(self.run(&case, expected.as_ref())?)),
            false => state.run_timed(self.worker, subject, pace, &case, expected.as_ref())?,
        };
        let (judgement, is_confirmed) = match timed {
            TimedRun::Judged(judgement) => (*judgement, false),
            TimedRun::TimedOut(judgement) => (*judgement, true),
            TimedRun::Unfinished => return self.count(tests, Unfinished, None),
            TimedRun::Stopped => {
                self.is_cut_short = true;
                return Ok(());
            }
        };
        self.tally.usage.add(&judgement.run);
        if let Some(expected) = &expected {
            self.tally.reference_usage.add(&expected.run);
            self.tally.original_succeeded |= expected.verdict == Verdict::Ac;
            if expected.verdict != Verdict::Ac {
                self.tally.original_trouble.get_or_insert_with(|| expected.message.clone());
            }
            self.tally.has_output |=
                port_differences::has_output(expected, search.judge.problem.checking.stderr);
        }
        let run = Failure::new(case, expected, judgement);
        if run.is_failure() {
            let is_bounded = search.validity.spec.as_ref().is_some_and(|spec| spec.most_tests().is_some());
            return match many && !(is_confirmed && is_bounded) {
                true => self.take_apart(tests, run),
                false => self.enter(tests, run, is_confirmed),
            };
        }
        let kind = self.kind_of_pass(&run);
        self.count(tests.clone(), kind, Some(&run))?;
        if matches!(kind, Unanswered | Differing) || search.checks_alone() || state.options.checks_answered {
            match state.run_with_checks(self.worker, subject, load, &run.case)? {
                Some(Some(failure)) => return self.enter(tests, failure, false),
                Some(None) => {
                    self.outcomes[tests.clone()].iter_mut().flatten().for_each(|it| it.ran_with_checks = true)
                }
                None => {}
            }
        }
        if many { self.cross_check(tests) } else { Ok(()) }
    }

    fn kind_of_pass(&self, run: &Failure) -> OutcomeKind {
        match &run.expected {
            _ if run.verdict() == Verdict::Unknown => Differing,
            Some(expected) if expected.ending() == Ending::Crash => BothCrashed,
            None if !self.state.search.decides_without_answer() => Unanswered,
            _ => Passed,
        }
    }

    /// Counts `tests` by what becomes of their failure on a second look.
    fn enter(&mut self, tests: Tests, failure: Failure<'a>, is_confirmed: bool) -> Result<()> {
        let (search, options, program) = (self.state.search, self.state.options, self.subject.program);
        // A test that has failed in a pack, and then does in a plain run, has had its second look.
        let has_failed_before = self.outcomes[tests.start].is_some_and(|it| it.kind == Failed);
        let is_confirmed = is_confirmed || has_failed_before && !failure.was_warm();
        let if_it_passes = self.kind_of_pass(&failure);
        let confirmation = match is_confirmed {
            _ if search.suspects_input(self.worker, &failure, (program, self.batch.origin), options)? => {
                Confirmation::Undecided
            }
            true => Confirmation::Fails(Box::new(failure)),
            false => search.confirm(self.worker, program, failure, options)?,
        };
        let kind = match confirmation {
            Confirmation::Fails(failure) => {
                let (is_blamed, is_alone) = (failure.verdict().blames_program(), tests.len() == 1);
                self.lone_failures += usize::from(is_alone);
                self.sight(&failure)?;
                self.tally.failures.note(*failure);
                match is_blamed {
                    true if is_alone => Failed,
                    true => Passed,
                    false => Unanswered,
                }
            }
            Confirmation::Passes => if_it_passes,
            Confirmation::Undecided => Unanswered,
        };
        self.count(tests, kind, None)
    }

    fn sight(&mut self, failure: &Failure<'a>) -> Result<()> {
        if self.state.sorts() {
            self.tally.sightings.extend(self.state.search.sight(
                self.worker,
                self.subject.program,
                failure,
            )?);
        }
        Ok(())
    }

    /// That of one test as an input of its own.
    pub(super) fn key_of(&self, index: usize) -> Result<InputKey> {
        let (search, batch) = (self.state.search, self.batch);
        let text = batch.input_of(search.validity.spec.as_ref(), batch.tests[index..=index].iter());
        input_key(&search.case_of(text, batch.stored.as_deref()).input)
    }

    /// Now and then, runs one test of a pack that has passed alone.
    fn cross_check(&mut self, tests: Tests) -> Result<()> {
        let (seed, is_whole) = (self.state.options.seed, tests.len() == self.batch.tests.len());
        if !is_whole || !FastPaths::is_sampled(FastPath::Packing, seed, self.number) {
            return Ok(());
        }
        if self.fails_alone(tests.start + Rng::new(!seed, self.number).below(tests.len()))? {
            self.state.search.judge.fast_paths.turn_off(FastPath::Packing, self.subject.program);
        }
        Ok(())
    }

    pub(super) fn fails_alone(&mut self, index: usize) -> Result<bool> {
        let before = self.lone_failures;
        self.settle(index..index + 1).map(|()| self.lone_failures > before)
    }

    /// Finds the tests of a failed pack that fail alone. If none does, the pack itself is the failure.
    fn take_apart(&mut self, tests: Tests, failure: Failure<'a>) -> Result<()> {
        let (search, options, program) = (self.state.search, self.state.options, self.subject.program);
        if options.keep_going && self.by_position(&tests, &failure)? {
            return Ok(());
        }
        let broke_limit = is_limit(failure.verdict());
        let bounded = search.validity.spec.as_ref().is_some_and(|spec| spec.most_tests().is_some());
        let is_fair = !broke_limit
            || bounded
            || self.batch.origin == Origin::Stored && tests.len() == self.batch.tests.len();
        let lone_failures = self.lone_failures;
        if failure.verdict() == Verdict::Tle && is_fair && !options.keep_going {
            // Each step of a bisection would take the whole time limit, and the shrinker has a quicker way.
            if let Confirmation::Fails(failure) = search.confirm(self.worker, program, failure, options)? {
                self.tally.failures.note(*failure);
                return self.count(tests, Passed, None);
            }
            return self.in_parts(tests.clone(), tests.len().div_ceil(2));
        }
        let each = tests.len().div_ceil(if broke_limit { 8 } else { 2 });
        self.in_parts(tests, each)?;
        let failures = &self.tally.failures;
        if self.lone_failures > lone_failures
            || failures.of_pack.is_some()
            || failures.any() && !options.keep_going
        {
            return Ok(());
        }
        // A limit may yet be broken by one test alone, which time did not allow to be found.
        let is_open = self.is_cut_short && broke_limit;
        if !is_fair {
            self.subject.most_tests.fetch_min(2 * each, Ordering::Relaxed);
        } else if !is_open
            && !search.suspects_input(self.worker, &failure, (program, self.batch.origin), options)?
            && let Confirmation::Fails(failure) = search.confirm(self.worker, program, failure, options)?
        {
            self.sight(&failure)?;
            self.tally.failures.of_pack = Some(*failure);
        }
        Ok(())
    }

    pub(super) fn run(&mut self, case: &LoadedCase, expected: Option<&Judgement>) -> Result<Judgement> {
        let mode = self.state.mode_for(self.batch.origin);
        self.state.search.attempt(self.worker, self.subject.program, case, mode, expected)
    }

    /// Notes what became of `tests`, which made one input. Without a `run`, no warm process had a say in that.
    pub(super) fn count(&mut self, tests: Tests, kind: OutcomeKind, run: Option<&Failure>) -> Result<()> {
        let strength = match self.batch.origin {
            _ if tests.len() > 1 => Strength::Packed,
            Origin::Proof => Strength::Proof,
            origin if origin == Origin::Stored || run.is_some_and(Failure::was_warm) => Strength::Alone,
            _ => Strength::Proof,
        };
        tests.for_each(|index| self.note(index, kind, strength));
        Ok(())
    }

    pub(super) fn note(&mut self, index: usize, kind: OutcomeKind, strength: Strength) {
        self.outcomes[index] =
            Some(TestOutcome { kind, strength, ran_with_checks: false }.or(self.outcomes[index]));
    }

    /// The input of `tests`, with what the reference made of it. All programs get the one answer.
    pub(super) fn answered(&mut self, tests: &Tests, reversed: bool) -> Result<AnsweredCase<'a>> {
        let (Self { state, batch, .. }, key) = (&*self, (tests.clone(), reversed));
        if let Some(answered) = self.answers.get(&key) {
            return Ok(answered.clone());
        }
        let (tests, spec) = (&batch.tests[tests.clone()], state.search.validity.spec.as_ref());
        let input = if reversed {
            batch.input_of(spec, tests.iter().rev())
        } else {
            batch.input_of(spec, tests.iter())
        };
        let case = state.search.case_of(input, batch.stored.as_deref());
        let reference = self.state.ask_reference(self.worker, self.batch.origin, &case, tests)?;
        Ok(self.answers.entry(key).or_insert(AnsweredCase { case, reference }).clone())
    }
}
