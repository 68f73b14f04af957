//! Finding a fault with no answer to go by: the program is built with its language's run-time checks.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::side_build::SideBuild;
use super::time_budget::{Load, TimeBudget};
use crate::diagnostic::{Advice, Diagnostic, Result};
use crate::event::Stage;
use crate::judge::{Judgement, LoadedCase, RunMode, Worker};
use crate::language::{Fault, Form, read_crash, template};
use crate::problem::Limits;
use crate::search::failure::Failure;
use crate::search::options::SearchOptions;
use crate::search::setup::Search;
use crate::search::stored::LARGE_CASE;
use crate::suite::smallest_first;
use crate::toolchain::{Experiment, Options, Program};
use crate::units::Bytes;
use crate::verdict::Verdict;

/// AddressSanitizer's shadow memory and padding come on top of what the program uses.
pub const CHECKS_MEMORY: Bytes = Bytes::mib(512);

const MOST_BUILD_TIME: Duration = Duration::from_secs(60);

/// So many runs are made whatever they cost. After that they get half of the search's time.
const FIRST_RUNS: u64 = 200;

/// So many stored cases are looked at for an overflow that is meant.
const CASES_TRIED: usize = 8;

/// One program's checked build, made when it is first wanted.
#[derive(Default)]
pub struct CheckedBuild {
    pub program: SideBuild<Program>,
    budget: Mutex<TimeBudget>,
    /// How many runs there have been, and how long they took.
    spent: Mutex<(u64, Duration)>,
}

impl CheckedBuild {
    /// How long a run on `load` may take, if it is worth making. Where it `gives_way` to comparing outputs, it gets
    /// only a quarter of the usual share, and no runs beyond that.
    pub fn patience(
        &self,
        load: Load,
        elapsed: Duration,
        jobs: usize,
        most: Duration,
        gives_way: bool,
    ) -> Option<Duration> {
        let ((runs, spent), elapsed) = (*self.spent.lock(), if gives_way { elapsed / 4 } else { elapsed });
        let is_affordable = runs < FIRST_RUNS && !gives_way || spent <= elapsed * jobs as u32 / 2;
        self.budget.lock().patience(load, elapsed, jobs, most).filter(|_| is_affordable)
    }

    pub fn note(&self, load: Load, run: &Judgement) {
        self.budget.lock().note_run(load, run);
        let mut spent = self.spent.lock();
        *spent = (spent.0 + 1, spent.1 + run.run.wall);
    }
}

impl<'a> Search<'a> {
    /// `program` with checks, if its language has such a build and that takes at most `time`.
    pub fn build_checked(
        &self,
        worker: &mut Worker,
        program: &Program,
        time: Duration,
        options: &SearchOptions,
    ) -> Result<Option<Program>> {
        let source = program.source();
        let profiles = &source.traits().profiles;
        if profiles.checked_flags.is_empty()
            || program.is_debug()
            || !source.is_editable()
            || source.form == Form::Cargo
            || program.language().custom
        {
            return Ok(None);
        }
        self.progress(options, Stage::BuildingWithChecks { program: program.name() }, 0, None);
        let deadline = Instant::now() + time.min(MOST_BUILD_TIME);
        let experiment = Some(Experiment { dialect: program.dialect(), deadline });
        let build =
            Options { flags: template::words(profiles.checked_flags), experiment, ..Options::default() };
        let built = self.judge.build_with(worker, source, &build)?;
        self.judge.interrupt.check()?;
        if let Err(unbuilt) = &built {
            self.warn_unchecked(
                program,
                Some(&*unbuilt.message).filter(|_| Instant::now() < deadline),
                options,
            );
        }
        let Ok(checked) = built.map(|built| built.with_checks()) else { return Ok(None) };
        let Some(case) = self.harmless_overflow(worker, program, &checked)? else { return Ok(Some(checked)) };
        self.warn(options, "meant overflow", || {
            let name = program.name();
            Diagnostic::new(format!(
                "{name} overflows on the case {case} and is right there, so that is taken to be meant"
            ))
            .help(Advice::with_command(
                "it gets no run-time checks; `",
                ["try", name, case, "--debug"],
                "` shows the line",
            ))
        });
        Ok(None)
    }

    /// Says that `program` gets no run-time checks, and `why`, unless that is for lack of time.
    pub fn warn_unchecked(&self, program: &Program, why: Option<&str>, options: &SearchOptions) {
        let what = format!("{} was not run with checks for overflows and stray indices", program.name());
        self.warn(options, "checked build", || match why {
            Some(why) => Diagnostic::new(format!("{what}: {why}")),
            None => Diagnostic::new(format!("{what}: there was no time to build it so"))
                .help("search for longer with --for"),
        });
    }

    /// A stored case that `program` passes although it overflows, as a hash does.
    fn harmless_overflow(
        &self,
        worker: &mut Worker,
        program: &Program,
        checked: &Program,
    ) -> Result<Option<&'a str>> {
        let problem = &self.judge.problem;
        let answered = smallest_first(problem).into_iter().filter(|case| case.answer.is_some());
        for stored in answered.filter(|case| case.input.size_on_disk() <= LARGE_CASE).take(CASES_TRIED) {
            let case = LoadedCase::read(problem, stored)?;
            let (run, _) = self.run_checked(worker, checked, &case, case.limits.time)?;
            let crash = read_crash(checked.source().traits(), &run.run.stderr);
            if crash.is_some_and(|crash| crash.fault == Fault::IntegerOverflow)
                && self.judge.judge(worker, program, &case, RunMode::Brief)?.verdict == Verdict::Ac
            {
                return Ok(Some(&stored.name));
            }
        }
        Ok(None)
    }

    /// Runs a checked build for at most `time`. Only a report of its checks is a failure: it is slower and larger
    /// than the real build, so the limits say nothing.
    pub fn run_checked(
        &self,
        worker: &mut Worker,
        checked: &Program,
        case: &LoadedCase<'a>,
        time: Duration,
    ) -> Result<(Judgement, Option<Failure<'a>>)> {
        let roomy = Limits {
            time: case.limits.time * 5,
            memory: case.limits.memory + CHECKS_MEMORY,
            ..case.limits.clone()
        };
        let mut case = case.with_limits(&roomy);
        case.checks_alone = false;
        let brief = case.with_limits(&Limits { time: time.min(roomy.time), ..roomy });
        let run = self.attempt(worker, checked, &brief, RunMode::Brief, None)?;
        let is_reported = run.verdict == Verdict::Re
            && read_crash(checked.source().traits(), &run.run.stderr).is_some_and(|crash| {
                !crash.cause.is_empty() && !matches!(crash.fault, Fault::StackOverflow | Fault::OutOfMemory)
            });
        let failure = is_reported.then(|| Failure {
            checked_build: Some(checked.clone()),
            ..Failure::new(case, None, run.clone())
        });
        Ok((run, failure))
    }
}
