//! The loop that runs programs on a suite's cases, in parallel.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::cases::Suite;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::{Stage, Steps};
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::pool;
use crate::problem::Limits;
use crate::toolchain::Program;

/// A program, and how it is run.
#[derive(Clone, Copy)]
pub struct Entry<'p> {
    pub program: &'p Program,
    pub limits: &'p Limits,
    pub mode: RunMode,
}

impl<'p> Entry<'p> {
    pub fn plain(program: &'p Program, limits: &'p Limits) -> Self {
        Self { program, limits, mode: RunMode::Plain }
    }
}

/// One run, whole.
#[derive(Clone)]
pub struct JudgedCase<'a> {
    pub case: LoadedCase<'a>,
    pub judgement: Judgement,
}

impl<'a> Suite<'a> {
    /// Judges each entry on each case, and gives a row for each entry of what `keep` made of its runs. Both
    /// functions get the index of the entry and of the case. `is_wanted` is asked just before each run; one that
    /// is not wanted, or that a Ctrl-C stops, is `None`. With a `stage`, progress is shown.
    ///
    /// A case is read by the first run that needs it, and dropped with the last.
    pub fn run<R: Send>(
        &self,
        workers: &mut [Worker],
        entries: &[Entry],
        stage: Option<Stage>,
        is_wanted: impl Fn(usize, usize) -> bool + Sync,
        keep: impl Fn(usize, usize, Result<JudgedCase<'a>>) -> R + Sync,
    ) -> Vec<Vec<Option<R>>> {
        let judge = self.judge;
        let steps = stage.map(|stage| Steps::begin(&judge.events, stage, entries.len() * self.cases.len()));
        let cells = (0..self.cases.len()).flat_map(|index| {
            let loaded = Arc::new(OnceLock::new());
            (0..entries.len()).map(move |row| (row, index, Arc::clone(&loaded)))
        });
        // A program's unit tests share a process, so the first that is wanted runs all that are.
        let batches = vec![OnceLock::new(); entries.len()];
        let results = pool::map(workers, cells, |worker, (row, index, loaded)| {
            let Entry { program, limits, mode } = entries[row];
            let judged = (!judge.interrupt.is_set() && is_wanted(row, index)).then(|| {
                let loaded: &Result<LoadedCase> = loaded.get_or_init(|| self.load(worker, index));
                let limits = self.cases[index].limits(judge.problem.limits.time, limits);
                let case = loaded.as_ref().map_err(Clone::clone)?.with_limits(&limits);
                let Some(tests) = judge.problem.unit_tests() else {
                    return Ok(JudgedCase { judgement: judge.judge(worker, program, &case, mode)?, case });
                };
                let batch: &Result<HashMap<&str, Judgement>> = batches[row].get_or_init(|| {
                    let due = (0..self.cases.len()).filter(|at| *at == index || is_wanted(row, *at));
                    let names = Vec::from_iter(due.map(|at| self.cases[at].name.as_str()));
                    judge.judge_tests(worker, (program, tests), &names, &limits)
                });
                let judged = batch.as_ref().map_err(Clone::clone)?.get(self.cases[index].name.as_str());
                let judgement = judged.cloned().ok_or_else(|| Diagnostic::new("it was not run"))?;
                Ok(JudgedCase { judgement, case })
            });
            steps.iter().for_each(Steps::advance);
            judged.filter(|judged| judged.is_ok() || !judge.interrupt.is_set()).map(|it| keep(row, index, it))
        });
        let mut rows: Vec<Vec<Option<R>>> = entries.iter().map(|_| Vec::new()).collect();
        results.into_iter().enumerate().for_each(|(cell, result)| rows[cell % entries.len()].push(result));
        rows
    }

    /// `run` for one entry.
    pub fn run_one<R: Send>(
        &self,
        workers: &mut [Worker],
        entry: Entry,
        stage: Option<Stage>,
        is_wanted: impl Fn(usize) -> bool + Sync,
        keep: impl Fn(usize, Result<JudgedCase<'a>>) -> R + Sync,
    ) -> Vec<Option<R>> {
        self.run(workers, &[entry], stage, |_, index| is_wanted(index), |_, index, it| keep(index, it))
            .remove(0)
    }
}
