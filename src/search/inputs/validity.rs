//! Whether an input is valid, by the spec and by the validator programs.

use super::provenance::{Provenance, SpecSource};
use crate::case_input::CaseInput;
use crate::content::{Content, IN_MEMORY};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::judge::{Judge, LoadedCase, RunMode, Worker};
use crate::problem::Problem;
use crate::search::traits::shared::SharedTraits;
use crate::shrink::{Choice, Example};
use crate::spec::{self, MOST_INPUT, Spec};
use crate::toolchain::Program;

/// The most stored cases that are taken for samples, and the most bytes in one.
const MOST_SAMPLES: usize = 20;
const MOST_SAMPLE_BYTES: u64 = 4 << 10;

pub struct Validity {
    pub spec: Option<Spec>,
    pub provenance: Provenance,
    pub validators: Vec<Program>,
    /// What the samples have in common. Nothing, unless an unread rule may be the reason.
    pub shared: SharedTraits,
    /// The most numbers and letters in a test of the samples, on the same condition.
    pub largest_sample: usize,
}

impl Validity {
    /// Whether an input that passes is known to be valid.
    pub fn is_known(&self) -> bool {
        self.spec.is_some() && !self.provenance.is_guess() || !self.validators.is_empty()
    }

    /// Why a validator program rejects `case`, if one does. Only a `Confirmed` or plain objection may be shown.
    pub fn objection(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        case: &LoadedCase,
        mode: RunMode,
    ) -> Result<Option<String>> {
        for validator in &self.validators {
            if let Some(why) = judge.validate(worker, validator, case, mode)? {
                return Ok(Some(why));
            }
        }
        Ok(None)
    }

    /// Why a stored `case` does not fit the spec of the statement. A spec of the user's may be narrower on purpose.
    pub fn misfit(&self, case: &LoadedCase) -> Option<String> {
        let is_read = self.provenance.source == Some(SpecSource::Statement);
        let stored = case.stored.filter(|_| is_read && case.input.len() <= IN_MEMORY as u64)?;
        let why = self.choices(&stored.input.name, &case.input.text().ok()?).err()?.message;
        Some(format!("{} does not fit the spec: {why}", stored.input.name))
    }

    /// A warning if the spec takes none of the first stored cases, as when it has the wrong shape.
    pub fn check_spec(&self, problem: &Problem) -> Option<Diagnostic> {
        // A spec has one way to space a call, and people have others.
        let spec = self.spec.as_ref().filter(|_| problem.checking.call.is_none())?;
        let loaded = problem.cases.iter().take(5).flat_map(|case| LoadedCase::read_input(problem, case));
        let small = loaded.filter(|case| case.input.len() <= IN_MEMORY as u64);
        let read =
            small.filter_map(|case| Some(self.choices(&case.stored?.input.name, &case.input.text().ok()?)));
        let first = read.map(Result::err).collect::<Option<Vec<_>>>()?.into_iter().next()?;
        let message = format!("{} rejects the stored cases: {}", spec.name, first.message);
        Some(Diagnostic { message, ..first }.help(
            "unless it is only narrower than the statement, its inputs are not valid, and a failure on one proves nothing",
        ))
    }

    /// Each test of the small stored cases, as an input of its own, if the spec is a guess. With a spec of the
    /// user's there are none, since a teacher's hidden cases must not show through.
    pub fn sample_choices(&self, problem: &Problem) -> Vec<Vec<Choice>> {
        let Some(spec) = self.spec.as_ref().filter(|_| self.provenance.is_guess()) else { return Vec::new() };
        let small = problem.cases.iter().filter(|case| case.input.size_on_disk() <= MOST_SAMPLE_BYTES);
        let texts = small.take(MOST_SAMPLES).filter_map(|case| case.input.load().ok()?.head(IN_MEMORY).ok());
        let tests = |text: Vec<u8>| match spec.split(&text).filter(|_| spec.packs()) {
            Some(spans) => spans.into_iter().map(|span| spec.pack([&text[span]].into_iter())).collect(),
            None => vec![text],
        };
        texts.flat_map(tests).filter_map(|input| Some(self.choices("", &input).ok()??.choices)).collect()
    }

    /// Notes what the samples are like.
    pub fn learn_from_samples(&mut self, problem: &Problem) {
        let (samples, Some(spec)) = (self.sample_choices(problem), &self.spec) else { return };
        let size = |sample: &Vec<Choice>| sample.iter().filter(|choice| choice.is_number()).count();
        self.largest_sample = samples.iter().map(size).max().unwrap_or(0);
        let nothing_read = self.provenance.source == Some(SpecSource::Samples);
        self.shared = SharedTraits::of(spec, &samples, &self.provenance.unread, nothing_read);
    }

    /// The choices of `input`, which is called `name`, if there is a spec. Surplus blanks are forgiven,
    /// since programs print them and people paste them.
    pub fn choices(&self, name: &str, input: &[u8]) -> Result<Option<Example>> {
        let read = |spec: &Spec| spec.read(name, input).or_else(|_| spec.read(name, &spec::tidy(input)));
        self.spec.as_ref().map(read).transpose()
    }
}

pub fn check_size(name: &str, size: u64) -> Result<()> {
    if size > MOST_INPUT.0 {
        let limit = MOST_INPUT.exact();
        return Err(Diagnostic::new(format!(
            "{name} is over {limit}, the limit for an input to check or shrink"
        )));
    }
    Ok(())
}

/// All of `input`, unless it is over the limit.
pub fn whole(name: &str, input: &Content) -> Result<Vec<u8>> {
    check_size(name, input.len())?;
    input.head(usize::MAX).to(&format!("read {name}"))
}

/// The same for the form of `input` as one text.
pub fn text_of(name: &str, input: &CaseInput) -> Result<Vec<u8>> {
    check_size(name, input.len())?;
    input.text().to(&format!("read {name}"))
}
