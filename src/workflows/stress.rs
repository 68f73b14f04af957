//! `stress`, `compare` and `shrink`: a search for each solution, with what it finds kept on disk.

use std::path::Path;
use std::time::{Duration, Instant};

use super::input;
use super::port_baseline::PortBaseline;
use super::workspace::Workspace;
use crate::diagnostic::{Diagnostic, Result};
use crate::diff::Mode;
use crate::event::Stage;
use crate::judge::{Judge, LoadedCase, RunMode};
use crate::language::Source;
use crate::problem::{Overrides, Problem};
use crate::search::{
    self, Findings, Roles, Search, SearchOptions, SearchResult, TestCounts, conclude, text_of,
};
use crate::toolchain::Program;
use crate::units;

/// A command that ends later than this after its deadline says why.
const MOST_OVERRUN: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct StressOptions {
    pub roles: Roles,
    pub options: SearchOptions,
    pub jobs: usize,
    /// Make each counterexample a case.
    pub save: bool,
}

/// The judge of a search. Keep it until the result is shown.
pub fn judge(workspace: &Workspace, flags: Overrides, roles: &Roles, saves: bool) -> Result<Judge> {
    saves.then(|| workspace.require_writable_problem()).transpose()?;
    let mut overrides = Overrides { counterpart: roles.against.clone(), ..flags.clone() };
    if roles.is_original {
        // A port is held to its original's bytes, whatever the statement allows.
        overrides = Overrides { mode: Some(Mode::Exact), tolerance: None, ignore_case: false, ..overrides };
    }
    let problem = workspace.problem(&overrides)?;
    problem.require_interactor()?;
    workspace.judge(&if roles.is_original { problem.for_ports(&flags) } else { problem })
}

/// Searches for an input on which each solution fails or, with an original, differs.
pub fn stress<'a>(judge: &'a Judge, request: &StressOptions) -> Result<Findings<'a>> {
    stress_since(judge, request, None)
}

/// The same, where a port may have a `baseline`.
pub fn stress_since<'a>(
    judge: &'a Judge,
    request: &StressOptions,
    baseline: Option<&PortBaseline>,
) -> Result<Findings<'a>> {
    let (problem, workers) = (&judge.problem, &mut judge.workers(request.jobs));
    let (sources, roles) = solutions_to_try(problem, &request.roles)?;
    let (mut search, builds) = Search::prepare(judge, workers, &roles, &sources)?;
    if roles.is_original {
        search.read_statement_if_needed(None)?;
    } else {
        search.guess_if_needed()?;
    }
    search.keep_within(&roles.maxima)?;
    introduce(&search);
    let started = Instant::now();
    let options =
        &SearchOptions { stored: true, run_time_checks: !roles.is_original, ..request.options.clone() };
    let programs: Vec<&Program> = builds.iter().flatten().collect();
    search.accepted = programs
        .iter()
        .copied()
        .filter(|program| search::is_accepted(problem, program.source()))
        .cloned()
        .collect();
    for (baseline, port) in baseline.iter().flat_map(|it| programs.iter().map(move |port| (it, port))) {
        search.take_baseline(port, baseline.of_port(judge, port.name()))?;
    }
    let outcomes = search.run(workers, &programs, options)?;
    explain_overrun(judge, options);
    conclude(&search, options.seed, request.save, sources.into_iter().zip(builds), outcomes, started)
}

pub(super) fn explain_overrun(judge: &Judge, options: &SearchOptions) {
    if let Some(overrun) = options.deadline.map(|end| end.elapsed()).filter(|&overrun| overrun > MOST_OVERRUN)
    {
        judge.events.note(format!(
            "this took {} longer than --for: builds, stored cases and the run that confirms a failure are never cut short",
            units::duration(overrun)
        ));
    }
}

/// Shrinks the input at `path`, on which the problem's one solution should fail.
pub fn shrink<'a>(judge: &'a Judge, request: &StressOptions, path: &Path) -> Result<Findings<'a>> {
    let (problem, workers) = (&judge.problem, &mut judge.workers(request.jobs));
    let (sources, roles) = solutions_to_try(problem, &request.roles)?;
    let name = problem.name_of(&problem.root.join(path));
    let mut case = match problem.cases.iter().find(|case| case.input.name == name) {
        Some(stored) => LoadedCase::read_input(problem, stored)?,
        None => {
            search::check_size(&name, problem.root.join(path).metadata().map_or(0, |file| file.len()))?;
            input::read_case(problem, &problem.root.join(path))?
        }
    };
    let (mut search, builds) = Search::prepare(judge, workers, &roles, &sources)?;
    let text = text_of(&name, &case.input)?;
    search.read_statement_if_needed(Some(&text))?;
    search.validity.choices(&name, &text)?;
    case.checks_alone = search.checks_alone();
    if let Some(why) = search.validity.objection(judge, &mut workers[0], &case, RunMode::Plain)? {
        return Err(
            Diagnostic::new(format!("{name} is invalid: {why}")).help("only a valid input can be shrunk")
        );
    }
    let started = Instant::now();
    let options = &SearchOptions { run_time_checks: !roles.is_original, ..request.options.clone() };
    let mut outcomes = Vec::new();
    for program in builds.iter().flatten() {
        judge.events.begin(Stage::RunningInput { name: &name });
        let failure = search.try_input(&mut workers[0], program, &case, options)?;
        if failure.is_none()
            && search.reference.is_none()
            && problem.checking.needs_answer()
            && !case.checks_alone
        {
            return Err(Diagnostic::new(format!(
                "{} does not crash or break a limit on {name}",
                program.name()
            ))
            .help(search.judge.problem.advise_new(
                "to shrink a wrong answer, name a program that gives the right one with --against, or ",
                "brute",
                "",
            )));
        }
        let counts = TestCounts {
            tried: 1,
            alone: 1,
            failed: failure.as_ref().is_some_and(|it| it.verdict().blames_program()).into(),
            ..TestCounts::default()
        };
        let counterexample =
            failure.map(|failure| search.reduce(workers, program, failure, options)).transpose()?;
        outcomes.push(SearchResult { counts, counterexample, ..SearchResult::default() });
    }
    conclude(&search, request.options.seed, request.save, sources.into_iter().zip(builds), outcomes, started)
}

/// The solutions to try. The reference is none of them, unless it is the only one: then it is tried against nothing.
pub(super) fn solutions_to_try<'a>(problem: &'a Problem, roles: &Roles) -> Result<(Vec<&'a Source>, Roles)> {
    problem.require_solutions()?;
    let named = roles.against.as_deref().map(|path| problem.source(path)).transpose()?;
    let reference = named.as_ref().or(problem.reference.as_ref());
    let all = problem.solutions.iter().map(|solution| &solution.source);
    let suppliers: Vec<Source> = roles
        .generator
        .iter()
        .chain(&roles.validator)
        .map(|path| problem.source(path))
        .collect::<Result<_>>()?;
    let has_role = |source: &Source| reference.into_iter().chain(&suppliers).any(|it| it.path == source.path);
    let others: Vec<&Source> = all.clone().filter(|source| !has_role(source)).collect();
    let without_reference = others.is_empty() && !roles.is_original;
    if let Some(named) = named.as_ref().filter(|_| without_reference) {
        let message = format!("{} cannot be held against itself", named.name);
        return Err(Diagnostic::new(message)
            .help("name the solution to test, and a different program with --against"));
    }
    let sources = if without_reference || roles.is_original { all.collect() } else { others };
    Ok((sources, Roles { without_reference, ..roles.clone() }))
}

/// Says where inputs and answers come from.
fn introduce(search: &Search) {
    let note = |note: String| search.judge.events.note(note);
    let spec = search.validity.spec.as_ref().map(|spec| spec.name.as_str());
    let inputs = search.generator.as_ref().map(|generator| generator.name()).or(spec);
    let has_interactor = search.judge.problem.checking.interactor.is_some();
    match (inputs, &search.reference) {
        (None, _) if search.is_original => note("with no spec and no generator, only the stored inputs are compared".into()),
        (Some(inputs), Some(reference)) if !search.is_original => {
            note(format!("inputs from {inputs}, answers from {}", reference.name()));
        }
        (Some(inputs), None) if search.checks_alone() => note(format!(
            "inputs from {inputs}; with no reference, the checker gets each output as its own answer"
        )),
        (Some(_), None) if !has_interactor => note(
            "with no other program as the reference, only crashes and broken limits are looked for; name one with --against".into(),
        ),
        _ => {}
    }
}
