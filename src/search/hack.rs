//! The search for the costliest valid input: extreme shapes first, and then a climb from the best of them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::batches::{Origin, Seen};
use super::context::{Search, no_inputs};
use super::failure::Failure;
use super::generator::{Generator, Repeats};
use super::options::SearchOptions;
use super::save;
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::rng::Rng;
use crate::spec::{Recipe, Spec, Test};
use crate::toolchain::Program;
use crate::verdict::Verdict;
use crate::{pool, units};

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
pub struct Trial {
    pub input: Content,
    pub judgement: Judgement,
    /// What made it, if the spec did.
    pub recipe: Option<Recipe>,
}

#[derive(Debug)]
pub struct Hacked {
    pub tried: u64,
    /// Every valid test was tried.
    pub exhausted: bool,
    pub costliest: Trial,
    /// Its input in the cache.
    pub kept: PathBuf,
}

enum Candidate<'s> {
    Recipe(&'s Spec, Recipe),
    Listed(&'s Spec, &'s Test),
    /// The generator's nth.
    Generated(&'s Generator, u64),
}

#[derive(Default)]
struct Climb {
    /// The costliest first.
    best: Vec<Trial>,
    seen: Seen,
    repeats: Repeats,
    tried: u64,
    stale: u64,
    error: Option<Diagnostic>,
}

impl Goal {
    /// A run that fails beats any that passes.
    fn cost(self, Judgement { verdict, run, .. }: &Judgement) -> (bool, u128) {
        (*verdict != Verdict::Ac, if self == Self::Time { run.cpu.as_micros() } else { run.memory.0.into() })
    }
}

impl Search<'_> {
    /// Searches until `program` fails or the options say to stop. After a Ctrl-C it returns what it has.
    pub fn hack(
        &self,
        workers: &mut [Worker],
        program: &Program,
        goal: Goal,
        options: &SearchOptions,
    ) -> Result<Hacked> {
        let (climb, started) = (Mutex::new(Climb::default()), Instant::now());
        let listed = options.exhaustive.then(|| self.all_tests()).transpose()?;
        let first = self.validity.spec.as_ref().map_or(Vec::new(), |spec| spec.first_recipes(options.seed));
        let mut handed_out = 0;
        let next = |nth: u64| {
            let climb = climb.lock();
            // There must be time for this run, and for measuring the best again.
            let needed = climb.best.first().map_or(Duration::ZERO, |best| best.judgement.run.wall * 2);
            let has_failed = climb.best.first().is_some_and(|best| best.judgement.verdict != Verdict::Ac);
            if options.time.is_some_and(|time| nth > 0 && started.elapsed() + needed >= time)
                || options.count.is_some_and(|count| nth >= count)
                || has_failed && !options.keep_going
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
        pool::for_each(workers, (0..).map_while(next), |worker, candidate| {
            let trial = self.try_candidate(worker, program, candidate, &climb, options);
            let climb = &mut *climb.lock();
            match trial {
                Ok(Some(trial)) => {
                    climb.tried += 1;
                    climb.best.push(trial);
                    climb.best.sort_by_key(|trial| std::cmp::Reverse(goal.cost(&trial.judgement)));
                    climb.best.truncate(KEPT);
                    let (tried, run) = (units::count(climb.tried, "input"), &climb.best[0].judgement.run);
                    let label = || {
                        format!("searching: {tried}, up to {} and {}", units::duration(run.cpu), run.memory)
                    };
                    self.progress(options, label, climb.tried, options.count);
                }
                Ok(None) => {}
                Err(error) => drop(climb.error.get_or_insert(error)),
            }
        });
        let Climb { best, tried, error, .. } = climb.into_inner();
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
            let case = LoadedCase::of_input(self.judge.problem, costliest.input.clone());
            costliest.judgement =
                self.judge.run(&mut workers[0], program, &case, RunMode::Plain)?.judged()?;
        }
        let exhausted =
            listed.is_some_and(|listed| handed_out > listed.len()) && !self.validity.basis.is_guess();
        Ok(Hacked { tried, exhausted, kept: save::input(self.judge, &costliest.input)?, costliest })
    }

    /// `None` if its input has been tried, or is not valid.
    fn try_candidate(
        &self,
        worker: &mut Worker,
        program: &Program,
        candidate: Candidate,
        climb: &Mutex<Climb>,
        options: &SearchOptions,
    ) -> Result<Option<Trial>> {
        let (input, recipe) = match candidate {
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
        let case = LoadedCase::of_input(self.judge.problem, input.into());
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
        Ok(Some(Trial { input: failure.case.input, judgement: failure.judgement, recipe }))
    }
}
