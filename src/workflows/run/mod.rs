//! `run`: every solution on every case.

pub mod baseline;
mod failing_test;
mod matrix;
mod outcome;
mod shown_failure;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use crate::suite::CaseResult;
pub use failing_test::FailingTest;
pub use matrix::CaseListener;
pub use outcome::JudgedSolution;
pub use shown_failure::ShownFailure;

use super::workspace::Workspace;
use crate::diagnostic::{Advice, Diagnostic, Result, nearest};
use crate::event::{Stage, Steps};
use crate::files::Glob;
use crate::judge::Judge;
use crate::pool;
use crate::problem::{Case, Overrides, Problem};
use crate::suite::prepare::Passes;
use crate::suite::{self, Suite};
use crate::sys::Slashed;
use baseline::Baseline;
use matrix::BuiltSolution;

#[derive(Debug, Default)]
pub struct RunOptions {
    pub overrides: Overrides,
    /// Only the cases that one of these matches.
    pub only: Vec<String>,
    /// Stop each solution at its first failing case.
    pub fail_fast: bool,
    pub debug: bool,
    /// With one, only what has got worse since is a finding.
    pub baseline: Option<Baseline>,
}

/// The problems to judge. Keep it until the results are shown: dropping it waits for work in the background.
pub struct RunPlan {
    problems: Vec<PlannedProblem>,
    options: RunOptions,
    jobs: usize,
}

struct PlannedProblem {
    judge: Judge,
    /// The patterns that match a case of this problem.
    only: Vec<String>,
    passes: Passes,
    /// A case that the reference cannot answer is run all the same.
    runs_unanswered: bool,
}

#[derive(Debug)]
pub struct RunResults<'a> {
    pub runs: Vec<ProblemRun<'a>>,
    /// The solutions that only the baseline has.
    pub gone: Vec<String>,
    pub has_baseline: bool,
    pub elapsed: Duration,
}

#[derive(Debug)]
pub struct ProblemRun<'a> {
    pub problem: &'a Problem,
    pub cases: Vec<&'a Case>,
    pub outcomes: Vec<JudgedSolution<'a>>,
}

impl<'a> RunResults<'a> {
    /// In the order of the report.
    pub fn outcomes(&self) -> impl Iterator<Item = (&ProblemRun<'a>, &JudgedSolution<'a>)> + Clone {
        self.runs.iter().flat_map(|run| run.outcomes.iter().map(move |outcome| (run, outcome)))
    }

    pub fn is_finding(&self, outcome: &JudgedSolution) -> bool {
        if self.has_baseline { outcome.regression.is_some() } else { outcome.breach.is_some() }
    }

    /// Finds what has got worse since `baseline`, and which solutions have gone of those that `options` would take.
    fn compare_with(&mut self, baseline: &Baseline, RunOptions { overrides: flags, only, .. }: &RunOptions) {
        for run in &mut self.runs {
            let is_one_case = flags.cases.is_some() && run.problem.cases.len() == 1;
            let all = Some(&run.problem.cases[..]).filter(|_| !is_one_case);
            run.outcomes
                .iter_mut()
                .for_each(|outcome| outcome.regression = baseline.regression(outcome, all));
        }
        let Some(root) = self.runs.first().map(|run| &run.problem.root) else { return };
        let judged: HashSet<&str> = self.outcomes().map(|(_, it)| &*it.solution.source.name).collect();
        let takes_all = flags.solutions.is_empty() && flags.cases.is_none() && only.is_empty();
        let is_deleted = |path: PathBuf| {
            let is_named = flags.solutions.iter().any(|named| path.starts_with(root.join(named)));
            !path.exists() && (is_named || flags.solutions.is_empty())
        };
        let is_gone = |name: &&str| !judged.contains(name) && (takes_all || is_deleted(root.join(name)));
        self.gone = baseline.solutions().filter(is_gone).map(String::from).collect();
    }
}

impl RunPlan {
    pub fn new(workspace: &Workspace, options: RunOptions) -> Result<Self> {
        Self::of(workspace, workspace.problems_as_found(&options.overrides)?, options)
    }

    /// For problems that were `found` with the overrides of `options`.
    pub fn of(workspace: &Workspace, found: Vec<Problem>, options: RunOptions) -> Result<Self> {
        if let ([problem], None) = (&found[..], &options.overrides.problems) {
            problem.require_solutions()?;
            problem.require_cases()?;
        }
        let plan = |(problem, only): (Problem, Vec<String>)| {
            let chosen: HashSet<String> =
                select(&problem.cases, &only)?.iter().map(|case| case.name.clone()).collect();
            let (problem, passes) =
                match workspace.prepare(problem.clone(), &|case| chosen.contains(&case.name)) {
                    // One problem that cannot be built here must not keep a whole library from being judged.
                    Err(why) if problem.package.link.is_some() && !workspace.interrupt.is_set() => {
                        workspace.events.warn(why.clone());
                        (problem.without_cases(why), Passes::new())
                    }
                    prepared => prepared?,
                };
            let judge = workspace.judge(&problem)?.with_debug(options.debug);
            Ok(PlannedProblem { judge, only, passes, runs_unanswered: false })
        };
        let problems = select_among(found, &options.only)?.into_iter().map(plan).collect::<Result<_>>()?;
        Ok(Self { problems, options, jobs: workspace.jobs })
    }

    /// For a problem that is ready, on all of its cases, even those that the reference cannot answer.
    pub(super) fn of_judge(judge: Judge, jobs: usize) -> Self {
        let problems =
            vec![PlannedProblem { judge, only: Vec::new(), passes: Passes::new(), runs_unanswered: true }];
        Self { problems, options: RunOptions::default(), jobs }
    }

    /// Judges several problems at once. Together they run no more than `jobs` programs at a time.
    pub fn run(&self) -> Result<RunResults<'_>> {
        self.run_telling(&|_, _| {})
    }

    /// The judge of the first problem.
    pub fn into_judge(self) -> Option<Judge> {
        self.problems.into_iter().next().map(|planned| planned.judge)
    }

    /// As `run`, and `listener` hears of each run as it ends.
    pub fn run_telling(&self, listener: &CaseListener) -> Result<RunResults<'_>> {
        let (started, RunOptions { fail_fast, baseline, .. }) = (Instant::now(), &self.options);
        let with_cases = self.problems.iter().filter(|it| !it.judge.problem.cases.is_empty()).count();
        let at_once = with_cases.clamp(1, self.jobs);
        let runs = pool::map(&mut vec![(); at_once], &self.problems, |(), it| {
            run(it, *fail_fast, self.jobs / at_once, listener)
        });
        let runs = runs.into_iter().collect::<Result<_>>()?;
        let mut results = RunResults {
            runs,
            gone: Vec::new(),
            has_baseline: baseline.is_some(),
            elapsed: started.elapsed(),
        };
        baseline.iter().for_each(|baseline| results.compare_with(baseline, &self.options));
        Ok(results)
    }
}

fn run<'a>(
    planned: &'a PlannedProblem,
    fail_fast: bool,
    jobs: usize,
    listener: &CaseListener,
) -> Result<ProblemRun<'a>> {
    let PlannedProblem { judge, only, passes, runs_unanswered } = planned;
    let problem = &judge.problem;
    if problem.cases.is_empty() {
        let outcomes =
            problem.solutions.iter().map(|it| JudgedSolution::without_cases(problem, it)).collect();
        return Ok(ProblemRun { problem, cases: Vec::new(), outcomes });
    }
    let cases = select(&problem.cases, only)?;
    let workers = &mut judge.workers(jobs);
    judge.start_early(&mut workers[..jobs.min(cases.len())]);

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
        let build =
            judge.build(worker, &solution.source).map(|it| judge.unless_forbidden(&solution.source, it));
        let solution = BuiltSolution::new(judge, solution, build);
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
    let suite = Suite::new(judge, cases, reference).with_checker_alone(&mut workers[0]);
    let suite = if *runs_unanswered { suite.with_answers_within(Duration::MAX) } else { suite };
    let rows = matrix::fill(&suite, workers, &built, passes, fail_fast, listener);
    let partial = fail_fast || !only.is_empty();
    let failing_tests = failing_test::find_all(judge, workers, &built, &rows);
    let outcomes = built.into_iter().zip(rows).zip(failing_tests).map(|((solution, row), failing_test)| {
        let mut outcome = JudgedSolution::new(problem, solution, row, partial);
        outcome.failure = outcome.failure.map(|failure| ShownFailure { failing_test, ..failure });
        outcome
    });
    Ok(ProblemRun { problem, outcomes: outcomes.collect(), cases: suite.cases })
}

/// A pattern may match a case's name, its input's path, or a folder above it. One that matches
/// nothing is an error, lest a slip pass for a success.
pub(super) fn select<'a>(cases: &'a [Case], patterns: &[String]) -> Result<Vec<&'a Case>> {
    let mut chosen = vec![patterns.is_empty(); cases.len()];
    for pattern in patterns {
        // A shell may have completed it as a path.
        let slashed = std::path::Path::new(pattern).slashed();
        let pattern = slashed.trim_start_matches("./");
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
fn select_among(problems: Vec<Problem>, patterns: &[String]) -> Result<Vec<(Problem, Vec<String>)>> {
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
