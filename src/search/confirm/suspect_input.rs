//! Suspecting an input before the solution, where nothing of the user's vouches for the input.

use crate::case_input::CaseInput;
use crate::content::{Content, IN_MEMORY};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::judge::{LoadedCase, RunMode, Worker};
use crate::language::Source;
use crate::problem::Problem;
use crate::search::batch::Origin;
use crate::search::failure::{Failure, is_limit};
use crate::search::options::SearchOptions;
use crate::search::setup::Search;
use crate::shrink::{Choice, ChoiceKind};
use crate::suite::smallest_first;
use crate::toolchain::Program;
use crate::verdict::{Expectation, Verdict};

const CASES_TRIED: usize = 3;

/// The most bytes and the largest number in an input that any brute force answers.
const EASY_BYTES: u64 = 64;
const EASY_NUMBER: u128 = 16;

/// Whether the folder or the package of `source` says that it is right.
pub fn is_accepted(problem: &Problem, source: &Source) -> bool {
    let own = problem.solutions.iter().find(|solution| solution.source.path == source.path);
    own.is_some_and(|solution| solution.is_vouched_for && solution.expectation == Expectation::ACCEPTED)
}

impl Search<'_> {
    /// Whether an input on which the reference crashes is set aside.
    pub fn has_unverified_inputs(&self) -> bool {
        !self.validity.is_known() && !self.is_original
    }

    /// Whether an input of the spec may break a rule of the statement, with nothing to tell.
    pub fn may_break_unread_rules(&self) -> bool {
        self.has_unverified_inputs() && self.validity.provenance.has_unread_rules()
    }

    /// Whether `input` has a few small numbers, and no more than a sample. No brute force is slow on such an input, so
    /// one that times out on it is looking for an answer that an unread rule promises.
    pub fn is_as_easy_as_a_sample(&self, input: &CaseInput) -> bool {
        let may_be = self.validity.largest_sample > 0 && input.len() <= EASY_BYTES;
        let read = || self.validity.choices("", &input.text().ok()?).ok()?;
        may_be.then(read).flatten().is_some_and(|read| {
            let is_small = |choice: &Choice| {
                choice.kind == ChoiceKind::Pick || choice.value.unsigned_abs() <= EASY_NUMBER
            };
            read.size.choices as usize <= self.validity.largest_sample && read.choices.iter().all(is_small)
        })
    }

    /// Whether an output that is not the reference's may be right all the same.
    pub fn has_many_answers(&self) -> bool {
        self.judge.problem.checking.any_answer && !self.is_original
    }

    /// Whether `failure` more likely shows an invalid input than a wrong program. If so, it warns.
    pub fn suspects_input(
        &self,
        worker: &mut Worker,
        failure: &Failure,
        (program, origin): (&Program, Origin),
        options: &SearchOptions,
    ) -> Result<bool> {
        if !self.has_unverified_inputs() {
            return Ok(false);
        }
        let why = match self.reason_to_suspect(worker, failure, options)? {
            None if origin != Origin::Stored => self.sign_of_unread_rule(worker, program, failure)?,
            why => why,
        };
        let Some(why) = why else { return Ok(false) };
        self.warn(options, "suspect input", || {
            Diagnostic::new(format!("{why}, so that input may break a rule of the statement"))
                .help(self.keep_undecided(&failure.case.input))
        });
        Ok(true)
    }

    fn sign_of_unread_rule(
        &self,
        worker: &mut Worker,
        program: &Program,
        failure: &Failure,
    ) -> Result<Option<String>> {
        let sign = match self.odd_answer(failure.answer())? {
            Some(oddity) => format!("{} prints {oddity} on an input", self.reference_title()),
            None if self.crashes_on_no_sample(worker, program, failure)? => {
                format!("the solution crashes on an input ({})", failure.judgement.message)
            }
            None => return Ok(None),
        };
        Ok(Some(format!("some constraints are unread, and {sign}")))
    }

    /// What the reference prints that is no answer to a valid input, where nothing vouches for the input.
    pub fn odd_answer(&self, answer: Option<&Content>) -> Result<Option<String>> {
        let Some(answer) = answer.filter(|_| self.may_break_unread_rules()) else { return Ok(None) };
        let answer = answer.head(IN_MEMORY).to("read an answer")?;
        Ok(self.validity.provenance.answer_form.implausible_answer(&String::from_utf8_lossy(&answer)))
    }

    /// Right programs often crash on what their statement rules out, but not on its samples.
    fn crashes_on_no_sample(
        &self,
        worker: &mut Worker,
        program: &Program,
        failure: &Failure,
    ) -> Result<bool> {
        if failure.verdict() != Verdict::Re
            || failure.expected.is_none()
            || self.validity.provenance.unread.is_empty()
        {
            return Ok(false);
        }
        for case in smallest_first(&self.judge.problem).into_iter().take(CASES_TRIED) {
            let case = LoadedCase::read_input(&self.judge.problem, case)?;
            if self.judge.run(worker, program, &case, self.quick_mode())?.verdict == Verdict::Re {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn reason_to_suspect(
        &self,
        worker: &mut Worker,
        failure: &Failure,
        options: &SearchOptions,
    ) -> Result<Option<String>> {
        if failure.expected.is_none() {
            let patience = self.judge.problem.limits.time.min(options.time_left());
            let run = self.ask(worker, &failure.case, patience, RunMode::Brief)?;
            if let Some(run) = run.as_ref().filter(|run| run.verdict == Verdict::Re) {
                return Ok(Some(format!("{} crashes on an input ({})", self.reference_title(), run.message)));
            }
            let answer = run.as_ref().filter(|run| self.is_answer(run)).map(|run| &run.run.stdout);
            if let Some(oddity) = self.odd_answer(answer)? {
                return Ok(Some(format!("{} prints {oddity} on an input", self.reference_title())));
            }
        }
        Ok(self.accepted_that_fails(worker, failure)?.map(|accepted| match failure.expected {
            Some(_) => {
                format!(
                    "the accepted {} and {} disagree on an input",
                    accepted.name(),
                    self.reference_title()
                )
            }
            None => format!("the accepted {} fails on an input", accepted.name()),
        }))
    }

    /// An accepted solution that gets the guessed input of `failure` wrong too.
    pub fn accepted_that_fails(&self, worker: &mut Worker, failure: &Failure) -> Result<Option<&Program>> {
        if !self.has_unverified_inputs()
            || !self.validity.provenance.is_guess()
            || is_limit(failure.verdict())
        {
            return Ok(None);
        }
        let expected = failure.expected.as_ref().filter(|_| !self.has_many_answers());
        for accepted in &self.accepted {
            let run = self.attempt(worker, accepted, &failure.case, RunMode::Brief, expected)?;
            if matches!(run.verdict, Verdict::Wa | Verdict::Re) {
                return Ok(Some(accepted));
            }
        }
        Ok(None)
    }
}
