//! `run`: every solution on every case.

pub mod baseline;
mod evidence;
mod failing_test;
mod matrix;
mod outcome;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use crate::suite::CaseResult;
pub use evidence::Evidence;
pub use outcome::SolutionResult;

use crate::diagnostic::{Advice, Diagnostic, Result, nearest};
use crate::event::{Stage, Steps};
use crate::files::Glob;
use crate::judge::Judge;
use crate::pool;
use crate::problem::{Case, Overrides, Problem};
use crate::suite::prepare::Passes;
use crate::suite::{self, Suite};
use baseline::Baseline;
use matrix::BuiltSolution;

#[derive(Debug, Default)]
pub struct RunOptions {
    /// Only the cases that one of these matches.
    pub only: Vec<String>,
    /// Stop each solution at its first failing case.
    pub fail_fast: bool,
    pub passes: Passes,
}

#[derive(Debug)]
pub struct Run<'a> {
    pub problem: &'a Problem,
    pub cases: Vec<&'a Case>,
    pub outcomes: Vec<SolutionResult<'a>>,
    pub started: Instant,
    pub ended: Instant,
    pub has_baseline: bool,
}

impl<'a> Run<'a> {
    /// The results of all `runs`, in the order of the report.
    pub fn all_outcomes(runs: &[Self]) -> impl Iterator<Item = (&Self, &SolutionResult<'a>)> + Clone {
        runs.iter().flat_map(|run| run.outcomes.iter().map(move |outcome| (run, outcome)))
    }

    /// From the start of the first to the end of the last.
    pub fn all_elapsed(runs: &[Self]) -> Duration {
        let span = runs.iter().map(|run| run.started).min().zip(runs.iter().map(|run| run.ended).max());
        span.map_or(Duration::ZERO, |(started, ended)| ended - started)
    }

    pub fn is_finding(&self, outcome: &SolutionResult) -> bool {
        if self.has_baseline { outcome.regression.is_some() } else { outcome.breach.is_some() }
    }
}

/// From now on, only what has got worse since `baseline` is a finding. It gives the solutions that have gone, of those
/// that the command line, with its `flags` and the patterns of `only`, would have taken.
pub fn hold_against(
    runs: &mut [Run],
    baseline: &Baseline,
    flags: &Overrides,
    only: &[String],
) -> Vec<String> {
    for run in &mut *runs {
        run.has_baseline = true;
        let is_one_case = flags.cases.is_some() && run.problem.cases.len() == 1;
        let all = Some(&run.problem.cases[..]).filter(|_| !is_one_case);
        run.outcomes.iter_mut().for_each(|outcome| outcome.regression = baseline.regression(outcome, all));
    }
    let Some(root) = runs.first().map(|run| &run.problem.root) else { return Vec::new() };
    let judged: HashSet<&str> = Run::all_outcomes(runs).map(|(_, it)| &*it.solution.source.name).collect();
    let takes_all = flags.solutions.is_empty() && flags.cases.is_none() && only.is_empty();
    let is_deleted = |path: PathBuf| {
        let is_named = flags.solutions.iter().any(|named| path.starts_with(root.join(named)));
        !path.exists() && (is_named || flags.solutions.is_empty())
    };
    let is_gone = |name: &&str| !judged.contains(name) && (takes_all || is_deleted(root.join(name)));
    baseline.solutions().filter(is_gone).map(String::from).collect()
}

/// Judges several problems at once. Together they run no more than `jobs` programs at a time.
pub fn run_all<'a>(problems: &'a [(Judge, RunOptions)], jobs: usize) -> Result<Vec<Run<'a>>> {
    let with_cases = problems.iter().filter(|(judge, _)| !judge.problem.cases.is_empty()).count();
    let at_once = with_cases.clamp(1, jobs);
    let runs =
        pool::map(&mut vec![(); at_once], problems, |(), (judge, options)| match judge.problem.cases[..] {
            [] => Ok(without_cases(&judge.problem)),
            _ => run(judge, options, jobs / at_once),
        });
    runs.into_iter().collect()
}

/// Nothing is built, and no solution is judged.
fn without_cases(problem: &Problem) -> Run<'_> {
    let outcomes = problem.solutions.iter().map(|it| SolutionResult::without_cases(problem, it)).collect();
    let now = Instant::now();
    Run { problem, cases: Vec::new(), outcomes, started: now, ended: now, has_baseline: false }
}

fn run<'a>(judge: &'a Judge, options: &RunOptions, jobs: usize) -> Result<Run<'a>> {
    let (problem, started) = (&judge.problem, Instant::now());
    let cases = select(&problem.cases, &options.only)?;
    let workers = &mut judge.workers(jobs);

    let mut solutions: Vec<_> = problem.solutions.iter().collect();
    if solutions.len() > 1 && cases.iter().all(|case| problem.lacks_answer(case)) {
        // It cannot certify itself, so there is nothing to judge it by.
        solutions.retain(|solution| Some(&solution.source) != problem.reference.as_ref());
    }
    let steps = Steps::begin(&judge.events, Stage::Building, solutions.len());
    // `None` stands for the checker and the interactor. If one does not build, each case says so.
    let builds =
        [None].into_iter().filter(|_| !problem.checking.compares()).chain(solutions.into_iter().map(Some));
    let built = pool::map(workers, builds, |worker, solution| {
        let Some(solution) = solution else { return judge.build_checkers(worker).ok().and(None) };
        let solution = BuiltSolution::new(judge, solution, judge.build(worker, &solution.source));
        steps.advance();
        Some(solution)
    });
    let built: Vec<BuiltSolution> = built.into_iter().flatten().collect();

    let unanswered = cases.iter().filter(|case| problem.lacks_answer(case)).count();
    let reference = problem.reference.as_ref().filter(|_| unanswered > 0).map(|source| {
        let cases = crate::units::count(unanswered, "case");
        judge.events.note(format!("{} answers the {cases} with no answer file", source.name));
        suite::checked_reference(judge, workers, source)
    });
    let suite = Suite::new(judge, cases, reference);
    let rows = matrix::fill(&suite, workers, &built, &options.passes, options.fail_fast);
    let partial = options.fail_fast || !options.only.is_empty();
    let failing_tests = failing_test::find_all(judge, workers, &built, &rows);
    let outcomes = built.into_iter().zip(rows).zip(failing_tests).map(|((solution, row), failing_test)| {
        let mut outcome = SolutionResult::new(problem, solution, row, partial);
        outcome.evidence = outcome.evidence.map(|evidence| Evidence { failing_test, ..evidence });
        outcome
    });
    let cases = suite.cases;
    Ok(Run {
        problem,
        outcomes: outcomes.collect(),
        cases,
        started,
        ended: Instant::now(),
        has_baseline: false,
    })
}

/// A pattern may match a case's name, its input's path, or a folder above it. One that matches
/// nothing is an error, lest a slip pass for a success.
pub fn select<'a>(cases: &'a [Case], patterns: &[String]) -> Result<Vec<&'a Case>> {
    let mut chosen = vec![patterns.is_empty(); cases.len()];
    for pattern in patterns {
        let glob = Glob::new(pattern).ok();
        let fits = |name: &str| name == pattern || glob.as_ref().is_some_and(|glob| glob.matches(name));
        let matched = cases.iter().map(|case| fits(&case.name) || case.input.name == *pattern);
        let matched: Vec<usize> =
            matched.enumerate().filter(|(_, matched)| *matched).map(|(index, _)| index).collect();
        if matched.is_empty() {
            let help = match nearest(pattern, cases.iter().map(|case| case.name.as_str())) {
                Some(near) => format!("did you mean `{near}`?").into(),
                None => Advice::with_command("`", ["cases", "list"], "` shows their names"),
            };
            return Err(Diagnostic::new(format!("no case matches `{pattern}`")).help(help));
        }
        matched.into_iter().for_each(|index| chosen[index] = true);
    }
    Ok(cases.iter().zip(chosen).filter(|(_, chosen)| *chosen).map(|(case, _)| case).collect())
}

/// Each of `problems` that a pattern matches a case of, with those patterns. One that matches nowhere is an error.
pub fn select_among(problems: Vec<Problem>, patterns: &[String]) -> Result<Vec<(Problem, Vec<String>)>> {
    let fits =
        |problem: &Problem, pattern: &String| select(&problem.cases, std::slice::from_ref(pattern)).map(drop);
    for pattern in patterns.iter().filter(|it| problems.iter().all(|problem| fits(problem, it).is_err())) {
        problems.iter().try_for_each(|problem| fits(problem, pattern))?;
    }
    let with_own = problems.into_iter().map(|problem| {
        let own: Vec<String> =
            patterns.iter().filter(|pattern| fits(&problem, pattern).is_ok()).cloned().collect();
        (problem, own)
    });
    Ok(with_own.filter(|(_, own)| patterns.is_empty() || !own.is_empty()).collect())
}
