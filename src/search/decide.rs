//! Decides the tests of one batch. Packing is only a speed-up, so a pack that fails is taken apart.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::Ordering;

use super::batches::{Batch, Origin};
use super::budget::Load;
use super::confirm::Confirmation;
use super::failure::{Failure, is_limit};
use super::pace::Paced;
use super::question::{Question, Reply};
use super::state::{State, Subject};
use super::tally::Tally;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::diff;
use crate::judge::{FastPath, FastPaths, Judgement, LoadedCase, Worker};
use crate::rng::Rng;
use crate::verdict::Verdict;

/// Some consecutive tests of the batch.
type Tests = Range<usize>;

pub struct BatchJudge<'s, 'a> {
    state: &'s State<'s, 'a>,
    worker: &'s mut Worker,
    batch: &'s Batch<'s, 'a>,
    /// The batch's number in the search.
    number: u64,
    /// Shared by all subjects. The flag is for the tests in reverse.
    questions: HashMap<(Tests, bool), Question<'a>>,
}

impl<'s, 'a> BatchJudge<'s, 'a> {
    pub fn new(
        state: &'s State<'s, 'a>,
        worker: &'s mut Worker,
        batch: &'s Batch<'s, 'a>,
        number: u64,
    ) -> Self {
        Self { state, worker, batch, number, questions: HashMap::new() }
    }

    pub fn of(&mut self, subject: &Subject) -> Result<Tally<'a>> {
        let mut tally = Tally::default();
        self.in_parts(
            subject,
            0..self.batch.tests.len(),
            subject.most_tests.load(Ordering::Relaxed),
            &mut tally,
        )?;
        Ok(tally)
    }

    fn in_parts(
        &mut self,
        subject: &Subject,
        tests: Tests,
        each: usize,
        tally: &mut Tally<'a>,
    ) -> Result<()> {
        for start in tests.clone().step_by(each) {
            if tally.has_failed() && !self.state.options.keep_going {
                break;
            }
            if start > tests.start && self.state.is_late() && !self.batch.origin.is_stored() {
                tally.cut_short = true;
                break;
            }
            self.settle(subject, start..tests.end.min(start.saturating_add(each)), tally)?;
        }
        Ok(())
    }

    fn settle(&mut self, subject: &Subject, tests: Tests, tally: &mut Tally<'a>) -> Result<()> {
        let (search, load) = (self.state.search, Load::of(&self.batch.tests[tests.clone()]));
        let Some(allowance) = self.state.allowance(subject, load) else {
            tally.coverage.unfinished += self.count(tests, false, tally);
            return Ok(());
        };
        let Question { case, reply } = self.question(&tests, false)?;
        let (many, half) = (tests.len() > 1, tests.len().div_ceil(2));
        let thorough = self.batch.origin != Origin::Random;
        let expected = match reply {
            Reply::Answer(run) if run.verdict == Verdict::Ac || !many => Some(*run),
            Reply::Invalid if !many => return Ok(()),
            Reply::Nobody => None,
            // One test has spoilt the pack. Among endless random tests, it is enough to rescue a few.
            _ if many && thorough => return self.in_parts(subject, tests, half, tally),
            Reply::Answer(_) | Reply::Crash | Reply::Invalid if many => {
                if self.state.options.count.is_some() && !matches!(reply, Reply::Invalid) {
                    self.count(tests.start + half..tests.end, false, tally);
                }
                return self.settle(subject, tests.start..tests.start + half, tally);
            }
            Reply::Crash if search.doubts_inputs() => {
                self.count(tests, false, tally);
                return Ok(());
            }
            _ => None,
        };
        let decides = expected.is_some() || !search.judge.problem.checking.needs_answer();
        if search.is_original && expected.is_none() {
            self.count(tests, false, tally);
            return Ok(());
        }
        let paced = match self.batch.origin.is_stored() {
            true => Paced::Judged(Box::new(self.run(subject, &case, expected.as_ref())?)),
            false => {
                self.state.run_paced(self.worker, subject, (load, allowance), &case, expected.as_ref())?
            }
        };
        let (judgement, is_confirmed) = match paced {
            Paced::Judged(judgement) => (*judgement, false),
            Paced::TimedOut(judgement) => (*judgement, true),
            Paced::Unfinished => {
                tally.coverage.unfinished += self.count(tests, false, tally);
                return Ok(());
            }
            Paced::Stopped => {
                tally.cut_short = true;
                return Ok(());
            }
        };
        tally.usage.add(&judgement.run);
        expected.iter().for_each(|expected| tally.reference_usage.add(&expected.run));
        let differs = judgement.verdict == Verdict::Unknown;
        if judgement.verdict == Verdict::Ac && decides {
            self.count(tests.clone(), true, tally);
            return if many { self.cross_check(subject, tests, tally) } else { Ok(()) };
        }
        if judgement.verdict == Verdict::Ac || differs {
            let checks = self.state.run_with_checks(self.worker, subject, load, &case)?;
            if let Some(Some(failure)) = checks {
                return self.enter(subject, tests, failure, false, tally);
            }
            let fresh = self.count(tests.clone(), false, tally);
            tally.coverage.differing += if differs { fresh } else { 0 };
            tally.coverage.run_with_checks += if checks.is_some() { fresh } else { 0 };
            return if many { self.cross_check(subject, tests, tally) } else { Ok(()) };
        }
        let failure = Failure::new(case, expected, judgement);
        let is_bounded = search.validity.spec.as_ref().is_some_and(|spec| spec.most_tests().is_some());
        if many && !(is_confirmed && is_bounded) {
            return self.take_apart(subject, tests, failure, tally);
        }
        self.enter(subject, tests, failure, is_confirmed, tally)
    }

    /// Counts `tests` by what becomes of their failure on a second look.
    fn enter(
        &mut self,
        subject: &Subject,
        tests: Tests,
        failure: Failure<'a>,
        is_confirmed: bool,
        tally: &mut Tally<'a>,
    ) -> Result<()> {
        let (search, options) = (self.state.search, self.state.options);
        let decides = failure.expected.is_some() || !search.judge.problem.checking.needs_answer();
        let confirmation = match is_confirmed {
            _ if search.suspects_input(
                self.worker,
                &failure,
                (subject.program, self.batch.origin),
                options,
            )? =>
            {
                Confirmation::Undecided
            }
            true => Confirmation::Fails(Box::new(failure)),
            false => search.confirm(self.worker, subject.program, failure, options)?,
        };
        let decided = match confirmation {
            Confirmation::Fails(failure) => {
                if tests.len() == 1 {
                    tally.coverage.failed += u64::from(self.batch.fresh[tests.start]);
                    tally.alone += 1;
                }
                tally.note(*failure);
                true
            }
            Confirmation::Passes => decides,
            Confirmation::Undecided => false,
        };
        self.count(tests, decided, tally);
        Ok(())
    }

    /// Now and then, runs one test of a pack that has passed alone.
    fn cross_check(&mut self, subject: &Subject, tests: Tests, tally: &mut Tally<'a>) -> Result<()> {
        let (seed, is_whole) = (self.state.options.seed, tests.len() == self.batch.tests.len());
        if !is_whole || !FastPaths::is_sampled(FastPath::Packing, seed, self.number) {
            return Ok(());
        }
        let (index, mut alone) =
            (tests.start + Rng::new(!seed, self.number).below(tests.len()), Tally::default());
        self.settle(subject, index..index + 1, &mut alone)?;
        if let Some(failure) = alone.failure {
            self.state.search.judge.fast_paths.turn_off(FastPath::Packing, subject.program);
            tally.note(failure);
        }
        Ok(())
    }

    /// Finds the tests of a failed pack that fail alone. If none does, the pack itself is the failure.
    fn take_apart(
        &mut self,
        subject: &Subject,
        tests: Tests,
        failure: Failure<'a>,
        tally: &mut Tally<'a>,
    ) -> Result<()> {
        let (search, options) = (self.state.search, self.state.options);
        if options.keep_going && self.by_position(subject, &tests, &failure, tally)? {
            return Ok(());
        }
        let broke_limit = is_limit(failure.verdict());
        let bounded = search.validity.spec.as_ref().is_some_and(|spec| spec.most_tests().is_some());
        let is_fair =
            !broke_limit || bounded || self.batch.origin.is_stored() && tests.len() == self.batch.tests.len();
        let alone = tally.alone;
        if failure.verdict() == Verdict::Tle && is_fair && !options.keep_going {
            // Each step of a bisection would take the whole time limit, and the shrinker has a quicker way.
            if let Confirmation::Fails(failure) =
                search.confirm(self.worker, subject.program, failure, options)?
            {
                self.count(tests, true, tally);
                tally.note(*failure);
                return Ok(());
            }
            return self.in_parts(subject, tests.clone(), tests.len().div_ceil(2), tally);
        }
        let each = tests.len().div_ceil(if broke_limit { 8 } else { 2 });
        self.in_parts(subject, tests, each, tally)?;
        if tally.alone > alone || tally.pack_failure.is_some() || tally.has_failed() && !options.keep_going {
            return Ok(());
        }
        if !is_fair {
            subject.most_tests.fetch_min(2 * each, Ordering::Relaxed);
        } else if !tally.cut_short
            && !search.suspects_input(self.worker, &failure, (subject.program, self.batch.origin), options)?
            && let Confirmation::Fails(failure) =
                search.confirm(self.worker, subject.program, failure, options)?
        {
            tally.pack_failure = Some(*failure);
        }
        Ok(())
    }

    /// Tells the failed tests by their lines, if both programs print a line a test, and the same lines
    /// for the tests in reverse. Says whether it could.
    fn by_position(
        &mut self,
        subject: &Subject,
        tests: &Tests,
        failure: &Failure,
        tally: &mut Tally<'a>,
    ) -> Result<bool> {
        let search = self.state.search;
        let Some(answer) =
            failure.answer().filter(|_| failure.verdict() == Verdict::Wa && !search.has_checker())
        else {
            return Ok(false);
        };
        let (answers, outputs) = (lines(answer)?, lines(&failure.judgement.run.stdout)?);
        if answers.len() != tests.len() || outputs.len() != tests.len() {
            return Ok(false);
        }
        let Question { case, reply: Reply::Answer(expected) } = self.question(tests, true)? else {
            return Ok(false);
        };
        let reversed = self.run(subject, &case, Some(&expected))?;
        let mirrors =
            |run: &Judgement, forward: &[Vec<u8>]| Ok(lines(&run.run.stdout)?.iter().rev().eq(forward));
        if reversed.verdict != Verdict::Wa || !mirrors(&expected, &answers)? || !mirrors(&reversed, &outputs)?
        {
            return Ok(false);
        }
        let mut wrong = Vec::new();
        for (index, (answer, output)) in tests.clone().zip(answers.into_iter().zip(outputs)) {
            let compare =
                |answer: Vec<u8>, output: Vec<u8>| diff::compare(&answer.into(), &output.into(), case.rule);
            if answer != output && compare(answer, output).to("compare the output")?.is_some() {
                wrong.push(index);
            }
        }
        let mut sample = Tally::default();
        wrong.first().map(|&first| self.settle(subject, first..first + 1, &mut sample)).transpose()?;
        let Some(confirmed) = sample.failure else { return Ok(false) };
        self.count(tests.clone(), true, tally);
        tally.coverage.failed += wrong.iter().filter(|&&index| self.batch.fresh[index]).count() as u64;
        tally.alone += wrong.len();
        tally.note(confirmed);
        Ok(true)
    }

    fn run(
        &mut self,
        subject: &Subject,
        case: &LoadedCase,
        expected: Option<&Judgement>,
    ) -> Result<Judgement> {
        self.state.search.attempt(self.worker, subject.program, case, self.state.mode, expected)
    }

    /// Says how many of `tests` are new.
    fn count(&self, tests: Tests, decided: bool, tally: &mut Tally<'a>) -> u64 {
        let before = tally.coverage.tried;
        let fresh = tests.filter(|&index| self.batch.fresh[index]);
        fresh.for_each(|index| tally.coverage.add_test(&self.batch.tests[index], decided));
        tally.coverage.tried - before
    }

    fn question(&mut self, tests: &Tests, reversed: bool) -> Result<Question<'a>> {
        let key = (tests.clone(), reversed);
        if let Some(question) = self.questions.get(&key) {
            return Ok(question.clone());
        }
        let tests = &self.batch.tests[tests.clone()];
        let texts = tests.iter().map(|test| &*test.text);
        let input = Content::from(match (&self.state.search.validity.spec, self.batch.origin) {
            (None, _) | (_, Origin::Whole { .. }) => tests[0].text.to_vec(),
            (Some(spec), _) if reversed => spec.pack(texts.rev()),
            (Some(spec), _) => spec.pack(texts),
        });
        let case = self.state.search.case_of(input, self.batch.stored.as_deref());
        let question =
            Question { reply: self.state.reply(self.worker, self.batch.origin, &case, tests)?, case };
        self.questions.insert(key, question.clone());
        Ok(question)
    }
}

fn lines(output: &Content) -> Result<Vec<Vec<u8>>> {
    let text = output.head(usize::MAX).to("read an output")?;
    Ok(text.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect())
}
