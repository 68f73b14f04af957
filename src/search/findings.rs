//! From the results of a search to each solution's verdict, with its counterexample kept on disk.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::confirm::port_differences::{self, Ending};
use super::evidence::{Claim, Evidence};
use super::failure::Counterexample;
use super::inputs::provenance::Provenance;
use super::inputs::validity::whole;
use super::save;
use super::setup::Search;
use super::stress::tally::SearchResult;
use crate::diagnostic::{Context, Result};
use crate::diff::{self, Excerpt};
use crate::judge::{Judge, Judgement};
use crate::language::Source;
use crate::problem::Problem;
use crate::toolchain::Build;
use crate::verdict::Verdict;

/// What a search found of each solution.
pub struct Findings<'a> {
    pub problem: &'a Problem,
    pub seed: u64,
    /// The reference or the original.
    pub against: Option<Source>,
    pub is_original: bool,
    pub provenance: Provenance,
    /// The name of the count that says how large a test is.
    pub lead: Option<String>,
    pub entries: Vec<SolutionResult<'a>>,
    pub elapsed: Duration,
    pub interrupted: bool,
}

/// One solution's result.
pub struct SolutionResult<'a> {
    pub source: &'a Source,
    pub evidence: Evidence,
    /// Why it failed, if it did.
    pub message: String,
    /// The compiler's.
    pub log: String,
    pub outcome: SearchResult<'a>,
    pub found: Option<KeptCounterexample>,
    /// The outcome's second counterexample.
    pub second: Option<KeptCounterexample>,
}

impl SolutionResult<'_> {
    pub fn claim(&self) -> Claim {
        self.evidence.claim()
    }

    pub fn verdict(&self) -> Verdict {
        self.claim().verdict()
    }
}

/// A counterexample, ready to be shown.
pub struct KeptCounterexample {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub excerpt: Option<Excerpt>,
    /// The file that `excerpt` is of, where a port differs in that and not in its output.
    pub file: Option<String>,
    pub hints: Vec<String>,
    /// Its input in the cache, beside its answer.
    pub kept: PathBuf,
    /// Its input among the cases, as shown.
    pub saved: Option<String>,
}

/// `outcomes` has one for each build that succeeded.
pub fn conclude<'a>(
    search: &Search<'a>,
    seed: u64,
    save: bool,
    builds: impl Iterator<Item = (&'a Source, Build)>,
    outcomes: Vec<SearchResult<'a>>,
    started: Instant,
) -> Result<Findings<'a>> {
    let (judge, mut outcomes) = (search.judge, outcomes.into_iter());
    let entry = |(source, build): (&'a Source, Build)| {
        let outcome =
            if build.is_ok() { outcomes.next().unwrap_or_default() } else { SearchResult::default() };
        let failure = match (&build, &outcome.counterexample) {
            (Err(unbuilt), _) => Some((unbuilt.verdict, &unbuilt.message)),
            (_, found) => {
                found.as_ref().map(|found| (found.failure.verdict(), &found.failure.judgement.message))
            }
        };
        let evidence = search.evidence(outcome.counts, failure.map(|(verdict, _)| verdict));
        let message = failure.map(|(_, message)| message.clone()).unwrap_or_default();
        let found = outcome.counterexample.as_ref().map(|found| present(judge, found, save)).transpose()?;
        let second = outcome.second.as_ref().map(|found| present(judge, found, save)).transpose()?;
        Ok(SolutionResult {
            second,
            source,
            evidence,
            message,
            log: build.err().map(|unbuilt| unbuilt.log).unwrap_or_default(),
            outcome,
            found,
        })
    };
    Ok(Findings {
        problem: &judge.problem,
        seed,
        against: search.reference.as_ref().map(|reference| reference.source().clone()),
        is_original: search.is_original,
        provenance: search.validity.provenance.clone(),
        lead: search.validity.spec.as_ref().and_then(|spec| spec.lead_name()).map(Into::into),
        entries: builds.map(entry).collect::<Result<_>>()?,
        elapsed: started.elapsed(),
        interrupted: judge.interrupt.is_set(),
    })
}

fn present(judge: &Judge, found: &Counterexample, save: bool) -> Result<KeptCounterexample> {
    let (problem, failure) = (&judge.problem, &found.failure);
    let output = &failure.judgement.run.stdout;
    let is_else_alike = |original: &&Judgement| {
        Ending::of(original) == Ending::of(&failure.judgement) && failure.judgement.difference.is_none()
    };
    let file =
        match failure.expected.as_ref().filter(|_| failure.verdict() == Verdict::Wa).filter(is_else_alike) {
            Some(original) => {
                port_differences::file_difference(original, &failure.judgement, failure.case.rule)?
            }
            None => None,
        };
    let differing = match file.as_ref().and_then(|file| file.texts.as_ref()) {
        Some((wanted, written, difference)) => Some((wanted, written, difference)),
        None => failure.answer().zip(failure.judgement.difference.as_ref()).map(|(it, at)| (it, output, at)),
    };
    let answer =
        failure.answer().filter(|_| failure.expected.as_ref().is_some_and(|run| run.verdict == Verdict::Ac));
    Ok(KeptCounterexample {
        input: whole("the input", &failure.case.input)?,
        answer: failure.answer().map(|answer| whole("the answer", answer)).transpose()?,
        output: output.head(16 << 20).to("read the output")?,
        excerpt: differing
            .and_then(|(answer, output, difference)| diff::excerpt(answer, output, difference).ok()),
        hints: differing
            .filter(|_| problem.checking.compares())
            .and_then(|(answer, output, difference)| diff::hints(answer, output, difference).ok())
            .unwrap_or_default(),
        file: file.as_ref().map(|file| file.name.clone()),
        kept: save::counterexample(judge, found)?,
        saved: match failure.case.stored {
            Some(stored) => save.then(|| stored.input.name.clone()),
            None => save.then(|| save::add_case(judge, "stress", &failure.case.input, answer)).flatten(),
        },
    })
}
