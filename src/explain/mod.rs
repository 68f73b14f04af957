//! `explain`: from a failing input to the line at fault, by experiment.

mod calls;
mod checks;
mod coverage;
mod diagnosis;
mod failing;
mod finding;
mod limits;
pub mod mutants;
mod pattern;
mod ranking;
mod repair;
mod runner;
mod sample;
mod usual_mistakes;

use crate::spec::Spec;
use std::time::{Duration, Instant};

use crate::diagnostic::Result;
use crate::event::{EarlyFinding, Events};
use crate::judge::{Judge, Worker};
use crate::language::Source;
use crate::search::{self, Findings, Roles, Search, TestSuite};
use crate::suite::{JudgedCase, Suite};
use crate::toolchain::Program;
pub use checks::crash_line;
pub use diagnosis::FailureFacts;
use diagnosis::Investigation;
pub use finding::{EditCount, FileHunk, Finding, LineEvidence, Passed, PatchScore, Proof, Reach};
pub use pattern::{Condition, FormFault, InputPattern};
use sample::KnownTest;

/// The share of the time that is kept for runs that are under way to end in.
const RESERVE_SHARE: f64 = 0.1;

pub struct ExplainOptions {
    pub roles: Roles,
    pub seed: Option<u64>,
    pub time: Duration,
    pub jobs: usize,
}

pub struct Explanation<'a> {
    /// The solution's verdict and counterexample, as `stress` gives them.
    pub stress: Findings<'a>,
    pub diagnosis: Diagnosis,
    /// Best first.
    pub findings: Vec<Finding>,
    /// What the spec calls the first number of an input.
    pub first_name: Option<String>,
}

pub enum Diagnosis {
    BuildFailure,
    /// Nothing was found that it fails.
    Passes(Passed),
    Fails(Box<FailureFacts>),
}

pub fn explain<'a>(
    judge: &'a Judge,
    source: &'a Source,
    options: &ExplainOptions,
) -> Result<Explanation<'a>> {
    let (start, workers) = (Instant::now(), &mut judge.workers(options.jobs));
    let named = options.roles.against.as_deref().map(|path| judge.problem.source(path)).transpose()?;
    let without_reference =
        named.as_ref().or(judge.problem.reference.as_ref()).is_some_and(|it| it.path == source.path);
    let setup = Roles { without_reference, ..options.roles.clone() };
    let (search, mut builds) = Search::prepare(judge, workers, &setup, &[source])?;
    let seed = options.seed.unwrap_or(search::SearchOptions::default().seed);
    let suite = TestSuite::new(search, seed, start + options.time.mul_f64(1.0 - RESERVE_SHARE));
    let (build, mut findings, mut found) = (builds.remove(0), Vec::new(), search::SearchResult::default());
    let diagnosis = match &build {
        Err(unbuilt) => {
            findings = checks::compile_errors((source, None), unbuilt, 1);
            Diagnosis::BuildFailure
        }
        Ok(program) => match failing::find(&suite, workers, program)? {
            Err((passed, counts)) => {
                found.counts = counts;
                Diagnosis::Passes(passed)
            }
            Ok(failing) => {
                let (stored, deadline, events) = (&suite.stored, suite.deadline, &judge.events);
                let witness = KnownTest::judged(failing.witness, &failing.judgement);
                let (verdict, message) = (witness.verdict, &failing.judgement.message);
                let input = &sample::head(
                    &witness.case.input.shown(sample::LARGEST_INPUT as usize).unwrap_or_default(),
                );
                events.found(EarlyFinding::Failure { verdict, input, message });
                let failure;
                (findings, failure) =
                    match (Investigation { stored, suite: Some(&suite), program, deadline, events })
                        .run(workers, witness)
                    {
                        Err(error) if judge.interrupt.is_set() => (
                            Vec::new(),
                            FailureFacts {
                                form: None,
                                pattern: None,
                                edits: Err(error),
                                is_unchecked: false,
                                unexamined: Vec::new(),
                            },
                        ),
                        result => result?,
                    };
                (found.counts.tried, found.counts.failed) = (1, 1);
                found.counterexample = Some(failing.counterexample);
                Diagnosis::Fails(failure.into())
            }
        },
    };
    let stress =
        search::conclude(&suite.search, seed, false, [(source, build)].into_iter(), vec![found], start)?;
    let first_name = suite.search.validity.spec.as_ref().and_then(Spec::first_name).map(str::to_owned);
    Ok(Explanation { stress, diagnosis, findings, first_name })
}

/// The lines at which `program` most likely fails the cases of `stored`, best first; none if it passes them.
/// It takes about `time` at most, and edited programs are confined as `program` is.
pub fn suspects(
    stored: &Suite,
    worker: &mut Worker,
    program: &Program,
    time: Duration,
) -> Result<Vec<Finding>> {
    let (workers, deadline) = (std::slice::from_mut(worker), Instant::now() + time);
    let (_, failed) = failing::first_failing_case(stored, workers, program, deadline, None)?;
    let Some(JudgedCase { case, judgement }) = failed.filter(|it| it.judgement.verdict.blames_program())
    else {
        return Ok(Vec::new());
    };
    let investigation = Investigation { stored, suite: None, program, deadline, events: &Events::none() };
    Ok(investigation.run(workers, KnownTest::judged(case, &judgement))?.0)
}
