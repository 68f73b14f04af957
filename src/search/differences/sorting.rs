//! Finds the kind of one difference, by running both programs without each of its options.

use std::time::Duration;

use super::kind::{DifferenceKind, RunEnd, Symptom, option_name};
use super::known::{InputKey, ResultKey, SortedDifference, Standing};
use super::sightings::Sighting;
use crate::case_input::CaseInput;
use crate::content::Content;
use crate::diagnostic::{Context, Result};
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::problem::{Limits, StderrRule};
use crate::search::failure::{Failure, is_limit};
use crate::search::inputs::validity::text_of;
use crate::search::setup::Search;
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// The most inputs that are tried for one difference.
const MOST_TRIALS: usize = 64;

/// A trial gets this much time beyond what the first run suggests.
const BRIEF: Duration = Duration::from_millis(300);

pub fn input_key(input: &CaseInput) -> Result<InputKey> {
    let hash = input.hash().to("read an input")?;
    Ok(hash.as_bytes()[..6].iter().fold(0, |key, byte| key << 8 | u64::from(*byte)))
}

/// Of all that is compared of a port's `run`, if that had printed `stdout`.
pub fn result_key(run: &Judgement, stdout: &Content, stderr: StderrRule) -> Result<ResultKey> {
    let (mut hasher, end) = (blake3::Hasher::new(), RunEnd::of(run));
    // Which limit a runaway program meets first depends on the machine.
    let ending = Some(end).filter(|_| !is_limit(run.verdict));
    hasher.update(&serde_json::to_vec(&ending).unwrap_or_default());
    if matches!(end, RunEnd::Status(_)) {
        let files = run.changed_files.iter().map(|(name, content)| (name.as_str(), content.as_ref()));
        for (name, content) in [("", Some(stdout))].into_iter().chain(files) {
            let hash = content.map(Content::hash).transpose().to("read an output")?;
            hasher.update(name.as_bytes()).update(&hash.map_or([0; 32], Into::into));
        }
        match stderr {
            StderrRule::Ignore => {}
            StderrRule::Presence => _ = hasher.update(&[run.run.stderr.is_empty().into()]),
            StderrRule::Exact => _ = hasher.update(&run.run.stderr),
        }
    }
    Ok(Some(hasher.finalize().as_bytes()[..3].iter().fold(0, |key, byte| key << 8 | u32::from(*byte))))
}

impl<'a> Search<'a> {
    /// `None` unless `failure` is that of a port, and the port is to blame.
    pub fn symptom(&self, failure: &Failure) -> Result<Option<Symptom>> {
        let original =
            failure.expected.as_ref().filter(|_| self.is_original && failure.verdict().blames_program());
        original.map(|it| Symptom::of(failure, it, self.judge.problem.checking.stderr)).transpose()
    }

    /// The kind of `failure` and its standing, on the same condition.
    pub fn sight(
        &self,
        worker: &mut Worker,
        port: &Program,
        failure: &Failure<'a>,
    ) -> Result<Option<Sighting<'a>>> {
        let Some(symptom) = self.symptom(failure)? else { return Ok(None) };
        let (needed, needs_option) = self.needed_args(worker, port, failure, &symptom)?;
        let (input, run) = (&failure.case.input, &failure.judgement);
        let spec = self.validity.spec.as_ref().filter(|spec| spec.packs() && !is_limit(run.verdict));
        let tests = spec.and_then(|spec| spec.split(&input.text().ok()?));
        let mut options = Vec::from_iter(needed.iter().filter_map(|arg| option_name(arg)).map(String::from));
        options.sort();
        let result = result_key(run, &run.run.stdout, self.judge.problem.checking.stderr)?;
        let sorted = SortedDifference {
            kind: DifferenceKind { options, symptom, packed: tests.is_some_and(|tests| tests.len() > 1) },
            needs_option,
            input: input_key(input)?,
            result: result.filter(|_| !failure.unsteady),
        };
        Ok(Some(Sighting { failure: Some(failure.clone()), ..self.against_baseline(port, sorted) }))
    }

    pub fn against_baseline(&self, port: &Program, sorted: SortedDifference) -> Sighting<'a> {
        let known = self.known.get(port.name());
        let standing = known.map_or(Standing::New, |(known, is_same)| known.standing(&sorted, *is_same));
        let is_recorded = known.is_some_and(|(known, _)| known.record.differing.contains_key(&sorted.input));
        Sighting { sorted, standing, is_presumed: standing == Standing::Known && !is_recorded, failure: None }
    }

    /// The arguments that are left once each option is gone that `symptom` can do without, alone or with the word after
    /// it. Also whether the programs agreed without one of those that are left.
    fn needed_args(
        &self,
        worker: &mut Worker,
        port: &Program,
        failure: &Failure<'a>,
        symptom: &Symptom,
    ) -> Result<(Vec<String>, bool)> {
        let (mut input, mut needs_option, mut next) = (failure.case.input.clone(), false, 0);
        if omissions(&input.args).is_empty() {
            return Ok((input.args, false));
        }
        let took = failure.expected.as_ref().map_or(Duration::ZERO, |original| original.run.cpu);
        let patience = BRIEF + took * 4;
        // A hang would take the whole limit in each trial.
        let own =
            if symptom.exit == RunEnd::TimeLimit { patience } else { BRIEF + failure.judgement.run.cpu * 4 };
        let limits = Limits { time: failure.case.limits.time.min(own), ..failure.case.limits.clone() };
        let is_described = self.fits_spec(&input)?;
        for _ in 0..MOST_TRIALS {
            let Some(args) = omissions(&input.args).into_iter().nth(next) else { break };
            next += 1;
            let case = failure.case.with_input(CaseInput { args, ..input.clone() }).with_limits(&limits);
            if is_described && !self.fits_spec(&case.input)? {
                continue;
            }
            let Some(run) = self.run_both(worker, port, case, patience)? else { continue };
            if self.symptom(&run)?.as_ref() == Some(symptom) {
                (input, needs_option, next) = (run.case.input, false, 0);
            } else if run.verdict() == Verdict::Ac {
                // Two complaints of a missing option say nothing of where the fault is.
                let end = run.expected.as_ref().map(RunEnd::of);
                needs_option |= end == Some(RunEnd::Status(0)) || end == Some(symptom.original_exit);
            }
        }
        Ok((input.args, needs_option))
    }

    /// True if there is no spec.
    pub(super) fn fits_spec(&self, input: &CaseInput) -> Result<bool> {
        Ok(self.validity.choices("", &text_of("the input", input)?).is_ok())
    }

    /// `None` if a validator rejects `case`, or the original does not answer it within `patience`.
    pub(super) fn run_both(
        &self,
        worker: &mut Worker,
        port: &Program,
        case: LoadedCase<'a>,
        patience: Duration,
    ) -> Result<Option<Failure<'a>>> {
        if self.validity.objection(self.judge, worker, &case, RunMode::Fast)?.is_some() {
            return Ok(None);
        }
        let original = self.ask(worker, &case, patience, self.quick_mode())?;
        let Some(original) = original.filter(|run| self.is_answer(run)) else { return Ok(None) };
        let judgement = self.attempt(worker, port, &case, self.quick_mode(), Some(&original))?;
        Ok(Some(Failure::new(case, Some(original), judgement)))
    }
}

/// `args` without one option, or without one and its value.
fn omissions(args: &[String]) -> Vec<Vec<String>> {
    let is_option = |index: usize| args.get(index).map(|arg| option_name(arg).is_some());
    let spans = (0..args.len()).filter(|start| is_option(*start) == Some(true)).flat_map(|start| {
        let with_value = (is_option(start + 1) == Some(false)).then_some((start, 2));
        [(start, 1)].into_iter().chain(with_value)
    });
    spans.map(|(start, len)| [&args[..start], &args[start + len..]].concat()).collect()
}
