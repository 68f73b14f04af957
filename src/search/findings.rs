//! From the results of a search to each solution's verdict, with its counterexample kept on disk.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::confirm::port_differences;
use super::differences::known::Standing;
use super::evidence::{Claim, Evidence};
use super::failure::{Counterexample, Failure};
use super::inputs::provenance::Provenance;
use super::inputs::validity::whole;
use super::save::{self, UnsavedCase};
use super::setup::Search;
use super::stress::tally::SearchResult;
use crate::diagnostic::{Context, Result};
use crate::diff::{self, Excerpt};
use crate::judge::{Ending, without_names};
use crate::language::Source;
use crate::problem::{OwnRule, Problem, StderrRule};
use crate::spec::MOST_INPUT;
use crate::toolchain::{Build, Program};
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
    /// The example of each kind of difference, in their order.
    pub examples: Vec<KeptCounterexample>,
}

impl SolutionResult<'_> {
    pub fn claim(&self) -> Claim {
        self.evidence.claim()
    }

    /// Whether it differs from its original, but only as the baseline knows.
    pub fn is_known_to_differ(&self) -> bool {
        let differences = &self.outcome.differences;
        self.verdict().blames_program() && !differences.kinds.is_empty() && differences.new_kinds() == 0
    }

    /// What the exit status goes by: its claim, but for known differences.
    pub fn claim_beyond_baseline(&self) -> Claim {
        let failure = self.evidence.failure.filter(|_| !self.is_known_to_differ());
        Evidence { failure, ..self.evidence }.claim()
    }

    pub fn verdict(&self) -> Verdict {
        self.claim().verdict()
    }
}

/// A counterexample, ready to be shown.
#[derive(Clone)]
pub struct KeptCounterexample {
    pub answer: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub excerpt: Option<Excerpt>,
    pub hints: Vec<String>,
    /// Its input in the cache, beside its answer.
    pub kept: PathBuf,
    /// Its input among the cases, as shown.
    pub saved: Option<String>,
    /// As it would be saved.
    pub case: UnsavedCase,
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
        let present = |found, save| present(search, source, found, save);
        let examples = outcome
            .differences
            .kinds
            .iter()
            .map(|it| present(&it.example, save && it.standing != Standing::Known));
        let examples = examples.collect::<Result<Vec<_>>>()?;
        let found = match (&outcome.counterexample, examples.first()) {
            (Some(found), Some(first)) if found.failure.verdict().blames_program() => Some(first.clone()),
            (found, _) => found.as_ref().map(|found| present(found, save)).transpose()?,
        };
        let second = outcome.second.as_ref().map(|found| present(found, save)).transpose()?;
        Ok(SolutionResult {
            second,
            examples,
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

/// The case that fails in `run` as `failure` did in the search.
fn case_of(search: &Search, source: &Source, failure: &Failure) -> UnsavedCase {
    let (checking, rule) = (&search.judge.problem.checking, failure.case.rule);
    let Some(original) = failure.expected.as_ref().filter(|_| search.is_original) else {
        let is_answered = failure.expected.as_ref().is_some_and(|run| run.verdict == Verdict::Ac);
        return UnsavedCase::from(&if is_answered { failure.answered() } else { failure.case.clone() });
    };
    let input = failure.case.input.clone();
    // A case's text cannot allow for a port that calls itself otherwise.
    let is_renamed = |it: &Program| {
        it.source().path.file_name() != source.path.file_name()
            && without_names(&original.run.stderr, &[it]) != original.run.stderr
    };
    let stderr = match checking.stderr {
        StderrRule::Exact if search.reference.as_ref().is_some_and(is_renamed) => StderrRule::Presence,
        rule => rule,
    };
    UnsavedCase {
        answer: (original.ending() != Ending::Crash).then(|| original.run.stdout.clone()),
        expected: port_differences::expected(&input, original, &failure.judgement, stderr),
        rule: OwnRule {
            mode: Some(rule.mode),
            tolerance: rule.tolerance.map(|it| it.absolute),
            ignore_case: rule.ignore_case.then_some(true),
        },
        input,
    }
}

fn present(
    search: &Search,
    source: &Source,
    found: &Counterexample,
    save: bool,
) -> Result<KeptCounterexample> {
    let (judge, failure) = (search.judge, &found.failure);
    let (output, differing) = (&failure.judgement.run.stdout, failure.judgement.differing(failure.answer()));
    let case = case_of(search, source, failure);
    let unshrunk =
        found.unshrunk.as_ref().map(|input| input.shown(usize::MAX)).transpose().to("read the input")?;
    let others =
        [("printed", Some(output).filter(|it| it.len() <= MOST_INPUT.0)), ("unshrunk", unshrunk.as_ref())];
    Ok(KeptCounterexample {
        answer: failure.answer().map(|answer| whole("the answer", answer)).transpose()?,
        output: output.head(16 << 20).to("read the output")?,
        excerpt: differing
            .and_then(|(answer, output, difference)| diff::excerpt(answer, output, difference).ok()),
        hints: differing
            .filter(|_| judge.problem.checking.compares())
            .and_then(|(answer, output, difference)| diff::hints(answer, output, difference).ok())
            .unwrap_or_default(),
        kept: save::keep(judge, &case, &others)?,
        saved: match failure.case.stored.filter(|_| !search.is_original) {
            Some(stored) => save.then(|| stored.input.name.clone()),
            None => save.then(|| save::add_case(judge, "stress", &case)).flatten(),
        },
        case,
    })
}
