//! A build of a program that reports what it does, and the statements that it has reached so far.
//! No verdict rests on it: it only suggests inputs, and says what was covered.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::time_budget::{Load, TimeBudget};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::edits::tracing::{Trace, TracedTexts};
use crate::judge::{CopyKind, EditableProgram, Judge, LoadedCase, RunMode, Worker};
use crate::problem::Limits;
use crate::search::coverage::LineCoverage;
use crate::toolchain::Program;
use crate::units::Bytes;
use crate::verdict::Verdict;

const MOST_BUILD_TIME: Duration = Duration::from_secs(120);

/// Room for the reports, beside the program's own output.
const REPORTS: Bytes = Bytes::mib(16);

/// Where not every input need be traced: how long a run may take beyond its start, and by how much its share of the
/// search's time is less than a slow reference's.
const BRIEF: Duration = Duration::from_millis(200);
const SHARE_DIVISOR: u32 = 4;

/// A build that has not once ended well in so many runs does not act as its program does.
const MOST_FIRST_FAILURES: u64 = 8;

pub struct TracedProgram {
    program: Program,
    files: Vec<String>,
    /// For each statement, its file and its line.
    statements: BTreeMap<u32, (usize, usize)>,
    record: Mutex<TracingRecord>,
}

#[derive(Default)]
struct TracingRecord {
    unreached: BTreeSet<u32>,
    /// The tests whose statements are counted as reached.
    tests: u64,
    /// Some such test was not traced to its end.
    has_gaps: bool,
    runs: u64,
    good_runs: u64,
    budget: TimeBudget,
}

/// How long a traced run may take.
#[derive(Clone, Copy)]
pub enum Patience {
    /// For an input with this load, when the search has run for this long.
    Brief(Load, Duration),
    Long(Duration),
}

impl TracedProgram {
    /// An error says why there is none.
    pub fn build(judge: &Judge, worker: &mut Worker, program: &Program) -> Result<Self> {
        if judge.problem.checking.interactor.is_some() || judge.problem.files.output.is_some() {
            return Err(Diagnostic::new("its output goes to an interactor or to a file"));
        }
        let editable = EditableProgram::open(judge, program)
            .map_err(|_| Diagnostic::new("that takes a source in C, C++, Java, Python or Rust"))?;
        let texts = Vec::from_iter(editable.files.iter().map(|file| file.text.as_str()));
        let (rules, deadline, mut why) = (editable.rules, Instant::now() + MOST_BUILD_TIME, String::new());
        for is_thorough in [true, false] {
            let TracedTexts { texts, statements } =
                TracedTexts::new(&rules.grammar, &rules.tracer, &texts, is_thorough)?;
            match editable.build(judge, worker, &texts, CopyKind::Kept, Vec::new(), deadline)? {
                Ok(program) => {
                    let record = TracingRecord {
                        unreached: statements.keys().copied().collect(),
                        ..Default::default()
                    };
                    let files = editable.files.into_iter().map(|file| file.name).collect();
                    return Ok(Self { program, files, statements, record: record.into() });
                }
                Err(unbuilt) => why = unbuilt.message,
            }
        }
        Err(Diagnostic::new(format!("the copy that would trace it was not built ({why})")))
    }

    pub fn has_reached_all(&self) -> bool {
        self.record.lock().unreached.is_empty()
    }

    /// What it did on `case`, and how long that took. `None` if it was not run, or was stopped.
    pub fn trace(
        &self,
        (judge, worker): (&Judge, &mut Worker),
        case: &LoadedCase,
        patience: Patience,
    ) -> Result<Option<(Trace, Duration)>> {
        let record = self.record.lock();
        let start = Duration::from_millis(self.program.source().traits().profiles.start_ms);
        let time = match patience {
            _ if record.good_runs == 0 && record.runs >= MOST_FIRST_FAILURES => None,
            Patience::Brief(load, elapsed) => {
                record.budget.patience(load, elapsed / SHARE_DIVISOR, 1, BRIEF + start * 8)
            }
            Patience::Long(time) => Some(time),
        };
        drop(record);
        let Some(time) = time else { return Ok(None) };
        let limits = Limits { time, output: case.limits.output + REPORTS, ..case.limits.clone() };
        let run = judge.run(worker, &self.program, &case.with_limits(&limits), RunMode::Unchecked)?;
        let mut record = self.record.lock();
        if let Patience::Brief(load, _) = patience {
            record.budget.note_run(load, &run);
        }
        (record.runs, record.good_runs) =
            (record.runs + 1, record.good_runs + u64::from(run.verdict == Verdict::Ac));
        drop(record);
        if !matches!(run.verdict, Verdict::Ac | Verdict::Re) {
            return Ok(None);
        }
        Ok(Some((Trace::read(&run.run.stdout.head(usize::MAX).to("read a trace")?), run.run.wall)))
    }

    /// Counts what it reaches on `case`, which holds so many `tests` of the search.
    pub fn cover(
        &self,
        runner: (&Judge, &mut Worker),
        (case, tests): (&LoadedCase, usize),
        patience: Patience,
    ) -> Result<()> {
        if self.has_reached_all() {
            return Ok(());
        }
        let (traced, mut record) = (self.trace(runner, case, patience)?, self.record.lock());
        match traced {
            Some((trace, _)) => {
                record.unreached.retain(|point| !trace.reached.contains_key(point));
                record.tests += tests as u64;
            }
            None => record.has_gaps = true,
        }
        Ok(())
    }

    /// `None` if it has nothing to go by. With `has_had_all`, it was given every input.
    pub fn coverage(&self, has_had_all: bool) -> Option<LineCoverage> {
        let record = self.record.lock();
        let mut files = Vec::from_iter(self.files.iter().map(|name| (name.clone(), BTreeMap::new())));
        for (point, &(file, line)) in &self.statements {
            *files[file].1.entry(line).or_insert(true) &= !record.unreached.contains(point);
        }
        files.retain(|(_, lines)| !lines.is_empty());
        let is_telling = record.good_runs > 0 && record.unreached.len() < self.statements.len();
        is_telling.then_some(LineCoverage {
            files,
            traced: record.tests,
            is_complete: has_had_all && !record.has_gaps,
        })
    }
}
