//! Derives a package's time limit from the runs of its own submissions.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::preparation::{Preparation, stamps};
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::{Stage, Steps};
use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, Judgement, Worker};
use crate::pool;
use crate::problem::{Case, Limits, Problem, TimingSolution};
use crate::suite::{Entry, JudgedCase, Suite};
use crate::toolchain::Program;
use crate::units;
use crate::verdict::Verdict;
use crate::writing;

/// A submission that takes longer than this on a case is taken to be broken, and sets no limit.
const LONGEST_RUN: Duration = Duration::from_secs(20);

/// The runs that were accepted while they were timed, and so need not be made again. They are listed by
/// the names of the solution and the case, and have lost their output.
pub type Passes = HashMap<(String, String), Judgement>;

/// A solution, and the time of its slowest run on `cases` once that is known.
struct Measurement<'a> {
    solution: &'a TimingSolution,
    cases: Vec<&'a Case>,
    /// `cases` are all that it is timed on.
    whole: bool,
    /// Where the cache keeps the time.
    place: PathBuf,
    time: Option<Duration>,
}

impl<'a> Measurement<'a> {
    /// On all of the solution's `cases` if that time is known, and otherwise on those that are wanted.
    fn of(
        problem: &Problem,
        folder: &Path,
        solution: &'a TimingSolution,
        cases: &'a [Case],
        wanted: &dyn Fn(&Case) -> bool,
    ) -> Self {
        let covers = |case: &&Case| solution.cases.as_ref().is_none_or(|glob| glob.matches(&case.name));
        let all = Self::recall(problem, folder, solution, cases.iter().filter(covers).collect(), true);
        let chosen: Vec<&Case> = all.cases.iter().copied().filter(|case| wanted(case)).collect();
        if all.time.is_some() || chosen.is_empty() || chosen.len() == all.cases.len() {
            all
        } else {
            Self::recall(problem, folder, solution, chosen, false)
        }
    }

    fn recall(
        problem: &Problem,
        folder: &Path,
        solution: &'a TimingSolution,
        cases: Vec<&'a Case>,
        whole: bool,
    ) -> Self {
        let input = |case: &&Case| {
            (case.input.path().map(stamps), (case.input.name.clone(), case.options.args.clone()))
        };
        let language = problem.languages.named(solution.source.language());
        let key = Fingerprint::of("timing")
            .with("program", stamps(&solution.source.path))
            .with("commands", language.map(|it| (&it.compile, &it.run)))
            .with("time factor", language.map(|it| it.time_factor))
            .with("additions", &problem.package.added)
            .with("added files", problem.package.added.files().map(|file| stamps(&file)).collect::<Vec<_>>())
            .with("inputs", cases.iter().map(input).collect::<Vec<_>>());
        let place = folder.join(key.finish());
        let time = fs::read_to_string(&place).ok().and_then(|text| text.parse::<u32>().ok());
        Self { solution, cases, whole, place, time: time.map(|micros| Duration::from_micros(micros.into())) }
    }
}

impl Preparation<'_> {
    pub fn derive_time_limit(&self, problem: Problem) -> Result<(Problem, Passes)> {
        let Some(timing) =
            problem.package.timing.as_ref().filter(|it| problem.limits.time_assumed && !it.cases.is_empty())
        else {
            return Ok((problem, Passes::new()));
        };
        let folder = self.cache.folder("timings")?;
        // Cases from elsewhere may have the names of the package's.
        let are_own = problem.cases.first().map(|case| (&case.name, &case.input.name))
            == timing.cases.first().map(|case| (&case.name, &case.input.name));
        let wanted = |case: &Case| !are_own || (self.wanted)(case);
        let mut measurements: Vec<Measurement> = timing
            .solutions
            .iter()
            .map(|solution| Measurement::of(&problem, &folder, solution, &timing.cases, &wanted))
            .collect();
        let mut passes = self.measure(&problem, &mut measurements)?;
        let times = measurements
            .iter()
            .filter_map(|measurement| Some((measurement.time?, &measurement.solution.source.name)));
        let Some((slowest, name)) = times.max() else {
            let message =
                "the package states no time limit, and has no accepted submission to derive one from";
            self.events.warn(Diagnostic::new(message).help("state one with -t"));
            return Ok((problem, Passes::new()));
        };
        let limit = timing.limit(slowest);
        let scope = if measurements.iter().all(|measurement| measurement.whole) {
            ""
        } else {
            " on the chosen cases"
        };
        self.events.note(format!(
            "the time limit is {}: at least {} times the {} that {name} takes{scope}",
            units::duration(limit),
            timing.above_accepted,
            units::duration(slowest),
        ));
        // One that slept for longer may be stopped under the real limit.
        passes.retain(|_, pass| are_own && pass.run.wall.max(pass.run.cpu) <= limit);
        Ok((problem.with_time_limit(limit), passes))
    }

    /// Fills in the times that the cache does not have.
    fn measure(&self, problem: &Problem, measurements: &mut [Measurement]) -> Result<Passes> {
        let mut passes = Passes::new();
        let unknown: Vec<&mut Measurement> =
            measurements.iter_mut().filter(|it| it.time.is_none() && !it.cases.is_empty()).collect();
        if unknown.is_empty() {
            return Ok(passes);
        }
        let judge = Judge::new(problem, self.interrupt, self.events)?.with_confinement(self.confinement)?;
        let workers = &mut judge.workers(self.jobs);
        let steps = Steps::begin(
            self.events,
            Stage::DerivingTimeLimit,
            unknown.iter().map(|it| 1 + it.cases.len()).sum(),
        );
        let builds = pool::map(workers, &unknown, |worker, measurement| {
            judge.build(worker, &measurement.solution.source).inspect(|_| steps.advance())
        });
        for (measurement, build) in unknown.into_iter().zip(builds) {
            // One that does not build is reported where it is judged.
            let Ok(Ok(program)) = build else { continue };
            let runs = time_runs(&judge, workers, &program, &measurement.cases, &steps);
            self.interrupt.check()?;
            let slowest = runs.iter().map(|(_, it)| it.run.cpu.div_f64(program.language().time_factor)).max();
            measurement.time = slowest.filter(|_| runs.iter().all(|(_, it)| it.verdict != Verdict::Tle));
            if let Some(time) = measurement
                .time
                .filter(|_| judge.measures.cpu && runs.iter().all(|(_, it)| it.verdict != Verdict::Je))
            {
                let _ =
                    writing::write_atomically(&measurement.place, time.as_micros().to_string().as_bytes());
            }
            let accepted = runs
                .into_iter()
                .filter(|(case, it)| it.verdict == Verdict::Ac && !problem.lacks_answer(case));
            passes
                .extend(accepted.map(|(case, pass)| ((program.name().to_owned(), case.name.clone()), pass)));
        }
        self.interrupt.check().map(|()| passes)
    }
}

/// Judges `program` with time to spare, until it runs out of that too.
fn time_runs<'c>(
    judge: &Judge,
    workers: &mut [Worker],
    program: &Program,
    cases: &[&'c Case],
    steps: &Steps,
) -> Vec<(&'c Case, Judgement)> {
    let limits = Limits { time: LONGEST_RUN, ..judge.problem.limits.clone() };
    let (suite, timed_out) = (Suite::new(judge, cases.to_vec(), None), AtomicBool::new(false));
    let keep = |index: usize, judged: Result<JudgedCase>| {
        let mut judgement = judged.ok()?.judgement;
        steps.advance();
        timed_out.fetch_or(judgement.verdict == Verdict::Tle, Ordering::Relaxed);
        (judgement.run.stdout, judgement.run.stderr, judgement.transcript) =
            (Content::default(), Vec::new(), None);
        Some((cases[index], judgement))
    };
    let runs = suite.run_one(
        workers,
        Entry::plain(program, &limits),
        None,
        |_| !timed_out.load(Ordering::Relaxed),
        keep,
    );
    runs.into_iter().flatten().flatten().collect()
}
