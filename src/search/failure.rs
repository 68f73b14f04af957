//! An input on which a program failed, as it was found and once it is shrunk.

use serde::Serialize;

use crate::case_input::CaseInput;
use crate::content::Content;
use crate::judge::{Judgement, LoadedCase};
use crate::toolchain::Program;
use crate::verdict::Verdict;

#[derive(Debug, Clone)]
pub struct Failure<'a> {
    /// With no answer: that is `expected`'s output.
    pub case: LoadedCase<'a>,
    /// The reference's run, if it gave an answer.
    pub expected: Option<Judgement>,
    pub judgement: Judgement,
    /// Other runs on this input printed something else, or passed.
    pub unsteady: bool,
    /// It fails with this hash seed, and passes with some other.
    pub hash_seed: Option<u32>,
    /// The build with run-time checks, if it is that which failed.
    pub checked_build: Option<Program>,
    /// The reference crashes on this input.
    pub reference_crashes: bool,
}

impl<'a> Failure<'a> {
    pub fn new(case: LoadedCase<'a>, expected: Option<Judgement>, judgement: Judgement) -> Self {
        Self {
            case,
            expected,
            judgement,
            unsteady: false,
            hash_seed: None,
            checked_build: None,
            reference_crashes: false,
        }
    }

    pub fn answer(&self) -> Option<&Content> {
        self.expected.as_ref().map(|expected| &expected.run.stdout)
    }

    /// Its case, with the answer.
    pub fn answered(&self) -> LoadedCase<'a> {
        self.expected.as_ref().map_or_else(|| self.case.clone(), |run| self.case.answered_by(run))
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    /// Whether it, or its answer, came from a warm process.
    pub fn was_warm(&self) -> bool {
        self.judgement.was_forked() || self.expected.as_ref().is_some_and(Judgement::was_forked)
    }

    /// Whether the run is one to show. That includes one on which the checker broke.
    pub fn is_failure(&self) -> bool {
        !matches!(self.verdict(), Verdict::Ac | Verdict::Unknown)
    }
}

#[derive(Debug, Clone)]
pub struct Counterexample<'a> {
    /// It has been run exactly as it stands, and plainly.
    pub failure: Failure<'a>,
    /// The input as it was found, if that was another.
    pub unshrunk: Option<CaseInput>,
    /// The user's spec or validator passed it, or it is a stored case.
    pub checked: bool,
    /// How many tests it holds, as far as is known.
    pub tests: usize,
    /// Shrinking was stopped, and might have got further.
    pub unfinished: bool,
    pub doubt: Option<InputDoubt>,
}

/// Why the input of a counterexample may break a rule that was not read.
#[derive(Debug, Clone, Serialize)]
pub struct InputDoubt {
    /// The unread rules, the likeliest first.
    pub rules: Vec<String>,
    /// What the input has and no sample has, the weightiest first.
    pub traits: Vec<String>,
    /// How many tests passed in a search that kept closer to the samples.
    pub passed: u64,
}

/// Whether the verdict came of checking the output, and so depends on the answer.
pub fn is_of_output(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Wa | Verdict::Je)
}

pub fn is_limit(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole)
}
