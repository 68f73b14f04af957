//! `stress`, `compare` and `shrink`: a search for each solution, with what it finds kept on disk.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::search::{self, Counterexample, Coverage, Outcome, Plan, Search, Setup, whole};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::diff::{self, Excerpt};
use crate::event::Event;
use crate::judge::Judge;
use crate::language::Source;
use crate::problem::Problem;
use crate::text;
use crate::toolchain::{Build, Program};
use crate::verdict::Verdict;

pub struct Request {
    pub setup: Setup,
    pub plan: Plan,
    pub jobs: usize,
    /// Make each counterexample a case.
    pub save: bool,
}

pub struct Stress<'a> {
    pub problem: &'a Problem,
    pub seed: u64,
    /// The reference or the original.
    pub against: Option<Source>,
    pub is_original: bool,
    /// The spec is only a guess.
    pub guessed: bool,
    /// The name of the count that says how large a test is.
    pub lead: Option<String>,
    pub entries: Vec<Entry<'a>>,
    pub elapsed: Duration,
    pub interrupted: bool,
}

/// One solution's result.
pub struct Entry<'a> {
    pub source: &'a Source,
    pub verdict: Verdict,
    pub message: String,
    /// The compiler's.
    pub log: String,
    pub outcome: Outcome,
    pub found: Option<Found>,
}

/// A counterexample, ready to be shown.
pub struct Found {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub excerpt: Option<Excerpt>,
    pub hints: Vec<String>,
    /// Its input in the cache, beside its answer.
    pub kept: PathBuf,
    /// Its input among the cases, as shown.
    pub saved: Option<String>,
}

/// Searches for an input on which each solution fails or, with an original, differs.
pub fn stress<'a>(judge: &'a Judge<'a>, request: &Request) -> Result<Stress<'a>> {
    let (problem, workers) = (judge.problem, &mut judge.workers(request.jobs));
    let (sources, setup) = contestants(problem, &request.setup)?;
    let (mut search, builds) = Search::prepare(judge, workers, &setup, &sources)?;
    if !setup.is_original {
        search.guess_if_needed()?;
    }
    introduce(&search, &request.plan);
    let started = Instant::now();
    let programs: Vec<&Program> = builds.iter().flatten().collect();
    let outcomes = search.hunt(workers, &programs, &request.plan)?;
    conclude(&search, request, sources.into_iter().zip(builds), outcomes, started)
}

/// Shrinks the input at `path`, on which the problem's one solution should fail.
pub fn shrink<'a>(judge: &'a Judge<'a>, request: &Request, path: &Path) -> Result<Stress<'a>> {
    let (problem, workers) = (judge.problem, &mut judge.workers(request.jobs));
    let (sources, setup) = contestants(problem, &request.setup)?;
    let name = problem.name_of(&problem.root.join(path));
    let input = Content::open(path)?;
    search::check_size(&name, &input)?;
    let input = text::clean(input).to_path("read", path)?;
    let (search, builds) = Search::prepare(judge, workers, &setup, &sources)?;
    search.validity.choices(&name, &whole(&name, &input)?)?;
    if let Some(why) = search.validity.objection(judge, &mut workers[0], &input)? {
        return Err(
            Diagnostic::new(format!("{name} is invalid: {why}")).help("only a valid input can be shrunk")
        );
    }
    let started = Instant::now();
    let mut outcomes = Vec::new();
    for program in builds.iter().flatten() {
        (judge.events)(Event::Progress { label: &format!("running {name}"), done: 0, total: None });
        let failure = search.try_input(&mut workers[0], program, &input, &request.plan)?;
        if failure.is_none() && search.reference.is_none() && problem.checking.needs_answer() {
            return Err(Diagnostic::new(format!(
                "{} does not crash or break a limit on {name}",
                program.name()
            ))
            .help("to shrink a wrong answer, name a program that gives the right one with --against"));
        }
        let coverage = Coverage { tried: 1, failed: failure.is_some().into(), ..Coverage::default() };
        let counterexample =
            failure.map(|failure| search.reduce(workers, program, failure, &request.plan)).transpose()?;
        outcomes.push(Outcome { coverage, counterexample, ..Outcome::default() });
    }
    conclude(&search, request, sources.into_iter().zip(builds), outcomes, started)
}

/// The solutions to try. The reference is none of them, unless it is the only one: then it is tried against nothing.
fn contestants<'a>(problem: &'a Problem, setup: &Setup) -> Result<(Vec<&'a Source>, Setup)> {
    problem.require_solutions()?;
    let named = setup.against.as_deref().map(|path| problem.source(path)).transpose()?;
    let reference = named.as_ref().or(problem.reference.as_ref());
    let all = problem.solutions.iter().map(|solution| &solution.source);
    let suppliers: Vec<Source> = setup
        .generator
        .iter()
        .chain(&setup.validator)
        .map(|path| problem.source(path))
        .collect::<Result<_>>()?;
    let has_role = |source: &Source| reference.into_iter().chain(&suppliers).any(|it| it.path == source.path);
    let others: Vec<&Source> = all.clone().filter(|source| !has_role(source)).collect();
    let without_reference = others.is_empty() && !setup.is_original;
    if let Some(named) = named.as_ref().filter(|_| without_reference) {
        let message = format!("{} cannot be held against itself", named.name);
        return Err(Diagnostic::new(message)
            .help("name the solution to test, and a different program with --against"));
    }
    let sources = if without_reference || setup.is_original { all.collect() } else { others };
    Ok((sources, Setup { without_reference, ..setup.clone() }))
}

/// Says where inputs and answers come from.
fn introduce(search: &Search, plan: &Plan) {
    let note = |note: String| (search.judge.events)(Event::Note(note));
    let spec = search.validity.spec.as_ref().map(|spec| spec.name.as_str());
    let inputs = search.generator.as_ref().map(|generator| generator.name()).or(spec);
    let has_interactor = search.judge.problem.checking.interactor.is_some();
    match (inputs, &search.reference) {
        (None, _) if plan.stored => note("with no spec and no generator, only the stored inputs are compared".into()),
        (Some(inputs), Some(reference)) if !search.is_original => {
            note(format!("inputs from {inputs}, answers from {}", reference.name()));
        }
        (Some(_), None) if !has_interactor => note(
            "with no other program as the reference, only crashes and broken limits are looked for; name one with --against".into(),
        ),
        _ => {}
    }
}

/// `outcomes` has one for each build that succeeded.
pub fn conclude<'a>(
    search: &Search<'a>,
    request: &Request,
    builds: impl Iterator<Item = (&'a Source, Build)>,
    outcomes: Vec<Outcome>,
    started: Instant,
) -> Result<Stress<'a>> {
    let (judge, mut outcomes) = (search.judge, outcomes.into_iter());
    let entry = |(source, build): (&'a Source, Build)| {
        let outcome = if build.is_ok() { outcomes.next().unwrap_or_default() } else { Outcome::default() };
        let Coverage { tried, undecided, .. } = outcome.coverage;
        let (verdict, message) = match (&build, &outcome.counterexample) {
            (Err(unbuilt), _) => (unbuilt.verdict, unbuilt.message.clone()),
            (_, Some(found)) => (found.failure.verdict(), found.failure.judgement.message.clone()),
            _ if tried == 0 => (Verdict::Je, "no input was tried".into()),
            _ if tried == undecided && search.reference.is_some() => {
                (Verdict::Je, "no input could be decided".into())
            }
            _ => (Verdict::Ac, String::new()),
        };
        let found =
            outcome.counterexample.as_ref().map(|found| present(judge, found, request.save)).transpose()?;
        Ok(Entry {
            source,
            verdict,
            message,
            log: build.err().map(|unbuilt| unbuilt.log).unwrap_or_default(),
            outcome,
            found,
        })
    };
    Ok(Stress {
        problem: judge.problem,
        seed: request.plan.seed,
        against: search.reference.as_ref().map(|reference| reference.source().clone()),
        is_original: search.is_original,
        guessed: search.validity.guessed,
        lead: search.validity.spec.as_ref().and_then(|spec| spec.lead_name()).map(Into::into),
        entries: builds.map(entry).collect::<Result<_>>()?,
        elapsed: started.elapsed(),
        interrupted: judge.interrupt.is_set(),
    })
}

fn present(judge: &Judge, found: &Counterexample, save: bool) -> Result<Found> {
    let (problem, failure) = (judge.problem, &found.failure);
    let output = &failure.judgement.run.stdout;
    let differing = failure.answer().zip(failure.judgement.difference.as_ref());
    let answer =
        failure.answer().filter(|_| failure.expected.as_ref().is_some_and(|run| run.verdict == Verdict::Ac));
    // A folder that cannot be written to must not cost the user the counterexample.
    let saved = save.then(|| search::save_case(&problem.cases_folder, "stress", &failure.input, answer));
    let saved = saved.and_then(|saved| saved.map_err(|error| (judge.events)(Event::Warning(error))).ok());
    Ok(Found {
        input: whole("the input", &failure.input)?,
        answer: failure.answer().map(|answer| whole("the answer", answer)).transpose()?,
        output: output.head(16 << 20).to("read the output")?,
        excerpt: differing.and_then(|(answer, difference)| diff::excerpt(answer, output, difference).ok()),
        hints: differing
            .filter(|_| problem.checking.compares())
            .and_then(|(answer, _)| diff::hints(answer, output, &problem.rule).ok())
            .unwrap_or_default(),
        kept: search::keep(judge, found)?,
        saved: saved.map(|(input, _)| problem.name_of(&input)),
    })
}
