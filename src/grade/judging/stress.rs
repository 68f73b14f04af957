//! `grade --stress`: the smallest generated input that a failing program gets wrong.

use std::time::Duration;

use super::cases::{sample, sample_of_input};
use super::excerpts::localise;
use crate::diagnostic::{Diagnostic, Result};
use crate::grade::store::fingerprints;
use crate::grade::store::record::{self, FailingInput, Record, RunExcerpt};
use crate::judge::{Judge, Worker};
use crate::search::{self, Failure, Roles, Search};
use crate::toolchain::Program;

/// Students with the same mistake get the same input, on every run.
const SEED: u64 = 731_905_417;

pub struct FeedbackSearch<'a> {
    /// `None` where only other machines search.
    search: Option<Search<'a>>,
    options: search::SearchOptions,
    pub digest: String,
}

impl<'a> FeedbackSearch<'a> {
    /// `None`, with a warning, if there can be no search: that must not hold up the grades.
    pub fn prepare(judge: &'a Judge, workers: &mut [Worker], time: Duration, is_here: bool) -> Option<Self> {
        let problem = &judge.problem;
        // A guessed spec would be made from the hidden cases, and might blame a student for an invalid input.
        let search = if problem.inputs.spec.is_none() && problem.inputs.generator.is_none() {
            Err(Diagnostic::new("there is no input.spec and no generator"))
        } else {
            is_here.then(|| Search::prepare(judge, workers, &Roles::default(), &[])).transpose()
        };
        let search = search.map_err(|error| warn(judge, "--stress is left out", error)).ok()?;
        Some(Self {
            search: search.map(|(search, _)| search),
            options: search::SearchOptions {
                seed: SEED,
                time: Some(time),
                shrink: Some(time),
                quiet: true,
                ..Default::default()
            },
            digest: fingerprints::search(problem, time),
        })
    }

    pub fn is_due(&self, record: &Record) -> bool {
        record.cases.iter().any(|case| case.verdict.blames_program())
            && record.search.as_ref().is_none_or(|search| search.digest != self.digest)
    }

    pub fn add_to(&self, record: &mut Record, worker: &mut Worker, program: &Program) {
        let Some(search) = self.search.as_ref().filter(|_| self.is_due(record)) else { return };
        let found =
            search.run(std::slice::from_mut(worker), &[program], &self.options).and_then(|outcomes| {
                let found = outcomes.into_iter().find_map(|outcome| outcome.counterexample);
                let found = found.filter(|found| found.failure.verdict().blames_program());
                found.map(|found| present(program, &found.failure)).transpose()
            });
        match found {
            Ok(counterexample) => {
                record.search = Some(record::StoredSearch { digest: self.digest.clone(), counterexample })
            }
            Err(error) => warn(search.judge, &format!("no search for {}", record.grade.student.label), error),
        }
    }
}

/// A search that fails must not hold up the grades.
pub fn warn(judge: &Judge, what: &str, cause: Diagnostic) {
    if !judge.interrupt.is_set() {
        judge.events.warn(cause.prefixed(&format!("{what}: ")));
    }
}

fn present(program: &Program, failure: &Failure) -> Result<FailingInput> {
    Ok(FailingInput {
        input: sample_of_input(&failure.case.input)?,
        answer: failure.answer().map(sample).transpose()?.unwrap_or_default(),
        verdict: failure.verdict(),
        message: localise(&failure.judgement.message, &program.source().path),
        evidence: RunExcerpt::of(&failure.judgement, program, failure.answer())?,
    })
}
