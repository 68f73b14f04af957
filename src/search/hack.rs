//! The search for the costliest valid input: extreme shapes first, and then a climb from the best of them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::batches::{Origin, Seen};
use super::counts::TestCounts;
use super::evidence::{Evidence, Oracle};
use super::failure::Failure;
use super::inputs::generator::{Generator, Repeats};
use super::options::SearchOptions;
use super::save;
use super::setup::{Search, no_inputs};
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Stage;
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::pool;
use crate::problem::Case;
use crate::rng::Rng;
use crate::spec::{Recipe, Spec, Test};
use crate::toolchain::Program;
use crate::verdict::Verdict;

/// The climb goes on from so many of the costliest inputs, since one measurement may be noise.
const KEPT: usize = 3;

/// After so many inputs in a row that had been tried already, there are taken to be no more.
const MOST_STALE: u64 = 300;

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

enum Candidate<'s, 'a> {
    Stored(&'a Case),
    Recipe(&'s Spec, Recipe),
    Listed(&'s Spec, &'s Test),
    /// The generator's nth.
    Generated(&'s Generator, u64),
}

#[derive(Default)]
struct Climb<'a> {
    /// The costliest first.
    best: Vec<MeasuredInput<'a>>,
    seen: Seen,
    repeats: Repeats,
    tried: u64,
    stored: u64,
    stale: u64,
    error: Option<Diagnostic>,
}

impl Climb<'_> {
    fn has_failed(&self) -> bool {
        self.best.first().is_some_and(|best| best.judgement.verdict != Verdict::Ac)
    }
}

impl Goal {
    /// A run that fails beats any that passes.
    fn cost(self, Judgement { verdict, run, .. }: &Judgement) -> (bool, u128) {
        (*verdict != Verdict::Ac, if self == Self::Time { run.cpu.as_micros() } else { run.memory.0.into() })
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
        let (options, climb, started) =
            (&options.after_preparing(), Mutex::new(Climb::default()), Instant::now());
        let listed = options.exhaustive.then(|| self.all_tests()).transpose()?;
        let first = self.validity.spec.as_ref().map_or(Vec::new(), |spec| spec.first_recipes(options.seed));
        let mut handed_out = 0;
        let next = |nth: u64| {
            let climb = climb.lock();
            // There must be time for this run, and for measuring the best again.
            let needed = climb.best.first().map_or(Duration::ZERO, |best| best.judgement.run.wall * 2);
            if options.time.is_some_and(|time| nth > 0 && started.elapsed() + needed >= time)
                || options.count.is_some_and(|count| nth >= count)
                || climb.has_failed() && !options.keep_going
                || climb.error.is_some()
                || climb.stale > MOST_STALE && listed.is_none()
                || self.judge.interrupt.is_set()
            {
                return None;
            }
            handed_out += 1;
            if let Some(generator) = &self.generator {
                return Some(Candidate::Generated(generator, nth));
            }
            let spec = self.validity.spec.as_ref()?;
            if let Some(listed) = listed {
                return listed.iter().nth_back(nth as usize).map(|test| Candidate::Listed(spec, test));
            }
            let rng = &mut Rng::new(options.seed, nth + 1);
            let parent = climb.best.get(rng.pick(&[0, 0, 0, 1, 2])).and_then(|trial| trial.recipe.as_ref());
            let parent = parent.unwrap_or(&first[rng.below(first.len())]);
            Some(Candidate::Recipe(
                spec,
                first.get(nth as usize).cloned().unwrap_or_else(|| spec.neighbour(parent, rng)),
            ))
        };
        let stored = self.judge.problem.cases.iter().filter(|case| case.input.recipe().is_none());
        let examine = |worker: &mut Worker, candidate: Candidate<'_, 'a>| {
            let is_stored = matches!(candidate, Candidate::Stored(_));
            let trial = self.try_candidate(worker, program, candidate, &climb, options);
            let climb = &mut *climb.lock();
            match trial {
                Ok(Some(trial)) => {
                    climb.tried += u64::from(!is_stored);
                    climb.stored += u64::from(is_stored);
                    // No climb can start from a stored case, so only one that fails is kept.
                    climb
                        .best
                        .extend(Some(trial).filter(|it| !is_stored || it.judgement.verdict != Verdict::Ac));
                    climb.best.sort_by_key(|trial| std::cmp::Reverse(goal.cost(&trial.judgement)));
                    climb.best.truncate(KEPT);
                    let Some(best) = climb.best.first() else { return };
                    let run = &best.judgement.run;
                    let stage = Stage::Hacking { tried: climb.tried, cpu: run.cpu, memory: run.memory };
                    self.progress(options, stage, climb.tried, options.count);
                }
                Ok(None) => {}
                Err(error) => drop(climb.error.get_or_insert(error)),
            }
        };
        pool::for_each(
            workers,
            stored.map(Candidate::Stored).take_while(|_| !climb.lock().has_failed()),
            examine,
        );
        pool::for_each(workers, (0..).map_while(next), examine);
        let Climb { best, tried, stored, error, .. } = climb.into_inner();
        let is_interrupted = self.judge.interrupt.is_set();
        error.filter(|_| !is_interrupted).map_or(Ok(()), Err)?;
        let Some(mut costliest) = best.into_iter().next() else {
            self.judge.interrupt.check()?;
            return Err(if self.has_inputs() {
                Diagnostic::new("no valid input could be tried")
            } else {
                no_inputs()
            });
        };
        // The highest of many measurements is too high, and the others ran beside it.
        if costliest.judgement.verdict == Verdict::Ac && !is_interrupted {
            costliest.judgement =
                self.judge.run(&mut workers[0], program, &costliest.case, RunMode::Plain)?.judged()?;
        }
        let valid = listed.filter(|listed| handed_out > listed.len() && !is_interrupted).map(|_| tried);
        let counts =
            TestCounts { tried, alone: tried, proved: tried, valid, stored, ..TestCounts::default() };
        let failure = Some(costliest.judgement.verdict).filter(|&verdict| verdict != Verdict::Ac);
        let evidence = Evidence { oracle: Oracle::Limits, ..self.evidence(counts, failure) };
        Ok(Hacked { evidence, kept: save::input(self.judge, &costliest.case.input)?, costliest })
    }

    /// `None` if its input has been tried, or is not valid.
    fn try_candidate(
        &self,
        worker: &mut Worker,
        program: &Program,
        candidate: Candidate<'_, 'a>,
        climb: &Mutex<Climb>,
        options: &SearchOptions,
    ) -> Result<Option<MeasuredInput<'a>>> {
        let (input, recipe) = match candidate {
            Candidate::Stored(case) => {
                let case = LoadedCase::read_input(&self.judge.problem, case)?;
                let judgement = self.judge.run(worker, program, &case, RunMode::Plain)?.judged()?;
                return Ok(Some(MeasuredInput { case, judgement, recipe: None }));
            }
            Candidate::Recipe(spec, recipe) => (spec.follow(&recipe, options.pack)?, Some(recipe)),
            Candidate::Listed(spec, test) => (spec.pack([&*test.text].into_iter()), None),
            Candidate::Generated(generator, nth) => (
                generator.make(self.judge, worker, &self.validity, Generator::argument(options.seed, nth))?,
                None,
            ),
        };
        let mut climb = climb.lock();
        let is_new = climb.seen.is_new(&input);
        climb.stale = if is_new { 0 } else { climb.stale + 1 };
        self.generator.iter().try_for_each(|generator| climb.repeats.note(generator, is_new))?;
        drop(climb);
        let case = LoadedCase::of_input(&self.judge.problem, input.into());
        if !is_new || self.generator.is_none() && self.is_skipped(worker, &case, options)? {
            return Ok(None);
        }
        let judgement = self.judge.run(worker, program, &case, RunMode::Plain)?.judged()?;
        self.judge.interrupt.check()?;
        let failure = Failure::new(case, None, judgement);
        if failure.verdict() == Verdict::Re
            && self.suspects_input(worker, &failure, (program, Origin::Random), options)?
        {
            return Ok(None);
        }
        Ok(Some(MeasuredInput { case: failure.case, judgement: failure.judgement, recipe }))
    }
}
