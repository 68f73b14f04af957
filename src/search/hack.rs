//! The search for the costliest valid input.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::batch::Batch;
use super::counts::TestCounts;
use super::evidence::{Evidence, Oracle};
use super::failure::Failure;
use super::options::SearchOptions;
use super::save;
use super::setup::{Search, no_inputs};
use super::strategies::strategy::{Cost, Feedback};
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Stage;
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::pool;
use crate::spec::Recipe;
use crate::toolchain::Program;
use crate::verdict::Verdict;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Time,
    Memory,
}

/// One input, and how the program did on it in a plain run.
#[derive(Debug, Clone)]
pub struct MeasuredInput<'a> {
    pub case: LoadedCase<'a>,
    pub judgement: Judgement,
    /// What made it, if the spec did.
    pub recipe: Option<Recipe>,
}

#[derive(Debug)]
pub struct Hacked<'a> {
    pub evidence: Evidence,
    pub costliest: MeasuredInput<'a>,
    /// Its input in the cache.
    pub kept: PathBuf,
}

#[derive(Default)]
struct Costliest<'a> {
    best: Option<(Cost, MeasuredInput<'a>)>,
    tried: u64,
    stored: u64,
}

impl<'a> Costliest<'a> {
    fn has_failed(&self) -> bool {
        self.best.as_ref().is_some_and(|(cost, _)| cost.fails)
    }

    fn keep_if_costlier(&mut self, cost: Cost, input: MeasuredInput<'a>) {
        if self.best.as_ref().is_none_or(|(best, _)| cost > *best) {
            self.best = Some((cost, input));
        }
    }
}

impl Goal {
    fn cost(self, Judgement { verdict, run, .. }: &Judgement) -> Cost {
        let amount = if self == Self::Time { run.cpu.as_micros() } else { run.memory.0.into() };
        Cost { fails: *verdict != Verdict::Ac, amount }
    }
}

impl<'a> Search<'a> {
    /// Searches until `program` fails or the options say to stop. After a Ctrl-C it returns what it has.
    pub fn hack(
        &self,
        workers: &mut [Worker],
        program: &Program,
        goal: Goal,
        options: &SearchOptions,
    ) -> Result<Hacked<'a>> {
        let (options, started) = (&options.after_preparing(), Instant::now());
        let (mut explorer, found) = (self.plan_for_cost(options)?, Mutex::new(Costliest::default()));
        let has_begun = AtomicBool::new(false);
        let goes_on = || {
            let found = found.lock();
            // There must be time for this run, and for measuring the best again.
            let needed = found.best.as_ref().map_or(Duration::ZERO, |(_, best)| best.judgement.run.wall * 2);
            let has_time = options.time.is_none_or(|time| started.elapsed() + needed < time);
            (!has_begun.swap(true, Ordering::Relaxed) || has_time)
                && (options.keep_going || !found.has_failed())
                && !self.judge.interrupt.is_set()
        };
        let examine = |worker: &mut Worker, _, batch: &Batch| {
            let Some(input) = self.measure(worker, program, batch, options)? else {
                return Ok(Feedback::default());
            };
            let (cost, found) = (goal.cost(&input.judgement), &mut *found.lock());
            found.tried += 1;
            found.keep_if_costlier(cost, input);
            if let Some((_, best)) = &found.best {
                let (tried, run) = (found.tried, &best.judgement.run);
                self.progress(
                    options,
                    Stage::Hacking { tried, cpu: run.cpu, memory: run.memory },
                    tried,
                    options.count,
                );
            }
            Ok(Feedback { cost: Some(cost), ..Feedback::default() })
        };
        let result = self
            .measure_stored(workers, program, goal, &found)
            .and_then(|()| explorer.run(workers, goes_on, examine))
            .and_then(|()| self.check_generator(&explorer.corpus.repeats, options));
        let (Costliest { best, tried, stored }, is_interrupted) =
            (found.into_inner(), self.judge.interrupt.is_set());
        if !is_interrupted {
            result?;
        }
        let Some((_, mut costliest)) = best else {
            self.judge.interrupt.check()?;
            return Err(if self.has_inputs() {
                Diagnostic::new("no valid input could be tried")
            } else {
                no_inputs(&self.judge.problem)
            });
        };
        // The highest of many measurements is too high, and the others ran beside it.
        if costliest.judgement.verdict == Verdict::Ac && !is_interrupted {
            costliest.judgement =
                self.judge.run(&mut workers[0], program, &costliest.case, RunMode::Plain)?.judged()?;
        }
        let valid = (options.exhaustive && explorer.is_used_up && !is_interrupted).then_some(tried);
        let counts =
            TestCounts { tried, alone: tried, proved: tried, valid, stored, ..TestCounts::default() };
        let failure = Some(costliest.judgement.verdict).filter(|&verdict| verdict != Verdict::Ac);
        let evidence = Evidence { oracle: Oracle::Limits, ..self.evidence(counts, failure) };
        Ok(Hacked { evidence, kept: save::input(self.judge, &costliest.case.input)?, costliest })
    }

    /// No climb can start from a stored case, so only one that fails is kept.
    fn measure_stored(
        &self,
        workers: &mut [Worker],
        program: &Program,
        goal: Goal,
        found: &Mutex<Costliest<'a>>,
    ) -> Result<()> {
        let problem = &self.judge.problem;
        let cases = problem.cases.iter().filter(|case| case.input.recipe().is_none());
        let results = pool::map(workers, cases.take_while(|_| !found.lock().has_failed()), |worker, case| {
            let case = LoadedCase::read_input(problem, case)?;
            let judgement = self.judge.run(worker, program, &case, RunMode::Plain)?.judged()?;
            let (cost, found) = (goal.cost(&judgement), &mut *found.lock());
            found.stored += 1;
            if cost.fails {
                found.keep_if_costlier(cost, MeasuredInput { case, judgement, recipe: None });
            }
            Ok(())
        });
        results.into_iter().collect()
    }

    /// `None` if the batch is empty, or its input is not valid.
    fn measure(
        &self,
        worker: &mut Worker,
        program: &Program,
        batch: &Batch,
        options: &SearchOptions,
    ) -> Result<Option<MeasuredInput<'a>>> {
        let Some(input) = batch.input(self.validity.spec.as_ref()) else { return Ok(None) };
        let case = LoadedCase::of_text(&self.judge.problem, input);
        if batch.origin.is_from_spec() && self.is_skipped(worker, &case, options)? {
            return Ok(None);
        }
        let judgement = self.judge.run(worker, program, &case, RunMode::Plain)?.judged()?;
        self.judge.interrupt.check()?;
        let failure = Failure::new(case, None, judgement);
        if failure.verdict() == Verdict::Re
            && self.suspects_input(worker, &failure, (program, batch.origin), options)?
        {
            return Ok(None);
        }
        Ok(Some(MeasuredInput {
            case: failure.case,
            judgement: failure.judgement,
            recipe: batch.recipe.clone(),
        }))
    }
}
