//! Whether a patch that passes the sample is a repair. It meets the cheapest test first:
//!
//! | Step | Build | Inputs |
//! |---|---|---|
//! | Known | The trial's | All that were drawn so far, those that failed other patches first |
//! | Cases | Its own, as the original's | Every case, and the witness |
//! | Near | The trial's | New small ones, half of them close to one that the original fails |
//! | Search | Its own | Fresh ones, as `stress` makes them |
//! | Checks | With sanitizers | The sample |

use std::time::Duration;

use super::round::Round;
use crate::diagnostic::Result;
use crate::edits::{EditKind, Patch};
use crate::explain::checks::{self, Checked};
use crate::explain::failing::first_failing_case;
use crate::explain::finding::{Passed, Proof};
use crate::explain::mutants::{BuildProfile, Variant};
use crate::explain::sample::{KnownTest, Sampler};
use crate::judge::{LoadedCase, RunMode, Worker};
use crate::pool;
use crate::search::{Counterexample, FreshTests, Stressed, TestSuite};
use crate::suite::Suite;
use crate::toolchain::Program;
use crate::verdict::Verdict;

const NEAR: (usize, Duration) = (400, Duration::from_millis(700));
const SEARCH: Duration = Duration::from_millis(1500);
/// A program that is slow to start gets more rounds of that, until it has passed enough tests.
const MOST_ROUNDS: usize = 30;
/// How many known tests are tried before all the others.
const FIRST_KNOWN: usize = 30;

pub enum Verified<'a> {
    Passed(Passed),
    Fails(Box<LoadedCase<'a>>),
    /// It does not compile alone, or only seems to work: the checks object to it.
    Unsound,
}

pub struct Verifier<'v, 'a> {
    pub stored: &'v Suite<'a>,
    /// Where fresh inputs come from, if anywhere.
    pub suite: Option<&'v TestSuite<'a>>,
    pub sampler: Option<Sampler<'v, 'a>>,
    pub checked: &'v Checked,
}

impl<'a> Verifier<'_, 'a> {
    /// `patch` is one of `round`, and `variant` its build. What is drawn on the way and passed joins `known`.
    pub fn verify(
        &self,
        workers: &mut [Worker],
        round: &Round<'_, 'a>,
        (patch, variant): (&Patch, &Variant),
        known: &mut Vec<KnownTest<'a>>,
    ) -> Result<Verified<'a>> {
        let (subject, judge) = (&round.subject, round.subject.judge);
        let (first, rest) = known.split_at(known.len().min(FIRST_KNOWN));
        for tests in [first, rest] {
            if let Some(case) = first_failure(workers, round, variant, tests)? {
                return Ok(Verified::Fails(case.into()));
            }
        }
        let edit = patch.joined(&subject.text);
        let Some(program) = subject.build_alone(&mut workers[0], &edit, BuildProfile::Usual)? else {
            return Ok(Verified::Unsound);
        };
        let witness = &round.sample.witness().case;
        if judge.judge(&mut workers[0], &program, witness, RunMode::Plain)?.judged()?.verdict != Verdict::Ac {
            return Ok(Verified::Unsound);
        }
        let (mut passed, failed) =
            first_failing_case(self.stored, workers, &program, subject.deadline, None)?;
        if let Some(failed) = failed {
            return Ok(Verified::Fails(failed.case.into()));
        }
        let mut near = Vec::new();
        if let Some(sampler) = &self.sampler {
            near = sampler.draw(workers, &round.sample.failing, NEAR, |_, case| Ok(KnownTest::new(case)))?;
            if let Some(case) = first_failure(workers, round, variant, &near)? {
                return Ok(Verified::Fails(case.into()));
            }
        }
        let drawn = if subject.is_late() { 0 } else { near.len() as u64 };
        known.extend(near);
        // In C++ the checks take longer to build than the search takes to run.
        let (searched, is_clean) = std::thread::scope(|scope| {
            let check = || self.runs_clean(&mut judge.workers(1)[0], round, patch);
            let aside =
                (workers.len() > 1).then(|| std::thread::Builder::new().spawn_scoped(scope, check).ok());
            let searched = self.search(workers, &program, drawn);
            let joined =
                aside.flatten().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            (searched, joined.unwrap_or_else(check))
        });
        match (searched?, is_clean?) {
            (Err(found), _) => return Ok(Verified::Fails(found.failure.answered().into())),
            (_, Some(false)) => return Ok(Verified::Unsound),
            (Ok(fresh), is_clean) => (passed.fresh, passed.is_unchecked) = (fresh, is_clean.is_none()),
        }
        passed.is_one_answer = judge.problem.checking.needs_answer()
            && known.iter().all(|test| test.answer == known[0].answer)
            && passed.fresh.is_some();
        Ok(Verified::Passed(passed))
    }

    /// `drawn` new tests have been passed already.
    fn search(
        &self,
        workers: &mut [Worker],
        program: &Program,
        drawn: u64,
    ) -> Result<Result<Option<FreshTests>, Box<Counterexample<'a>>>> {
        let Some(suite) = self.suite else { return Ok(Ok(None)) };
        let mut total: Option<FreshTests> = None;
        for _ in 0..MOST_ROUNDS {
            let start = std::time::Instant::now();
            let fresh = match suite.stress(workers, program, &suite.thorough_options(SEARCH))? {
                Stressed::Passed(counts) => suite.fresh(counts),
                Stressed::Failed(found) => return Ok(Err(found)),
            };
            let Some(fresh) = fresh else { break };
            let earlier = if fresh.are_all { 0 } else { total.map_or(drawn, |total| total.tests) };
            let sum = *total.insert(FreshTests { tests: earlier + fresh.tests, ..fresh });
            // A search that ends early has run out of inputs, and another would only repeat them.
            if Passed::is_enough(sum) || start.elapsed() < SEARCH {
                break;
            }
        }
        Ok(Ok(total))
    }

    /// Whether the sanitizers let it through the sample, and the compiler has no new warning. `None` if time ran out.
    fn runs_clean(&self, worker: &mut Worker, round: &Round, patch: &Patch) -> Result<Option<bool>> {
        let subject = &round.subject;
        if BuildProfile::Checked.flags(subject.traits).is_empty() {
            return Ok(Some(true));
        }
        let edit = patch.joined(&subject.text);
        // Without sanitizers the original could not be checked either.
        if let Some(checked) = subject.build_alone(worker, &edit, BuildProfile::Checked)? {
            for test in round.sample.all().take_while(|_| !subject.is_late()) {
                if checks::crash(
                    subject.judge,
                    worker,
                    (&checked, Some(subject)),
                    &test.case,
                    subject.deadline,
                )?
                .is_some()
                {
                    return Ok(Some(false));
                }
            }
        }
        // No sanitizer sees a variable that is never set.
        if [EditKind::Statement, EditKind::Variable, EditKind::Misplaced]
            .into_iter()
            .any(|kind| patch.has(kind))
        {
            let known = self.checked.wait().iter().flatten().filter(|it| it.proof == Proof::Compiler).count();
            if checks::warnings(subject, worker, &edit.apply(&subject.text))?.len() > known {
                return Ok(Some(false));
            }
        }
        Ok((!subject.is_late()).then_some(true))
    }
}

fn first_failure<'a>(
    workers: &mut [Worker],
    round: &Round,
    variant: &Variant,
    tests: &[KnownTest<'a>],
) -> Result<Option<LoadedCase<'a>>> {
    let shares = tests.chunks(tests.len().div_ceil(workers.len()).max(FIRST_KNOWN));
    let failures = pool::map(workers, shares, |worker, tests| {
        let runs: Vec<_> = tests.iter().map(|test| (variant, test)).collect();
        let outcomes = round.survey.runner.run(&round.subject, worker, &runs)?;
        // Such a build is slow to run, so here a time-out proves nothing.
        let failed = outcomes.iter().position(|it| ![Verdict::Ac, Verdict::Tle].contains(&it.verdict));
        Ok(failed.map(|index| tests[index].case.clone()))
    });
    failures.into_iter().find_map(Result::transpose).transpose()
}
