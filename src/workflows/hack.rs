//! `hack`: the costliest input for one solution, kept on disk.

use std::time::{Duration, Instant};

use super::stress::{StressOptions, explain_overrun, solutions_to_try};
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::{Judge, RunMode};
use crate::language::Source;
use crate::problem::Problem;
use crate::search::{self, Goal, Hacked, Provenance, Search};
use crate::verdict::Verdict;

pub struct Hack<'a> {
    pub problem: &'a Problem,
    pub source: &'a Source,
    pub goal: Goal,
    pub seed: u64,
    pub provenance: Provenance,
    pub hacked: Hacked<'a>,
    /// The input among the cases, as shown.
    pub saved: Option<String>,
    pub elapsed: Duration,
    pub interrupted: bool,
}

pub fn hack<'a>(judge: &'a Judge, request: &StressOptions, goal: Goal) -> Result<Hack<'a>> {
    let (problem, workers) = (&judge.problem, &mut judge.workers(request.jobs));
    let (sources, roles) = solutions_to_try(problem, &request.roles)?;
    let [source] = sources[..] else {
        let names: Vec<&str> = sources.iter().map(|source| source.name.as_str()).collect();
        return Err(Diagnostic::new(format!(
            "`hack` takes one solution, and that names {}",
            names.join(", ")
        ))
        .help("name one of those"));
    };
    let (mut search, mut builds) = Search::prepare(judge, workers, &roles, &sources)?;
    let program = builds.remove(0).map_err(|unbuilt| unbuilt.into_error("the solution", source))?;
    search.guess_if_needed()?;
    search.keep_within(&roles.maxima)?;
    let (started, options) = (Instant::now(), &request.options);
    let hacked = search.hack(workers, &program, goal, options)?;
    let mut saved = None;
    if request.save && hacked.costliest.case.stored.is_none() {
        let case = &hacked.costliest.case;
        let reference = search.reference.as_ref().filter(|_| !judge.interrupt.is_set());
        let run = reference.map(|it| judge.run(&mut workers[0], it, case, RunMode::Brief)).transpose()?;
        let answered = run.filter(|run| run.verdict == Verdict::Ac).map(|run| case.answered_by(&run));
        saved = search::add_case(judge, "hack", &answered.as_ref().unwrap_or(case).into());
    }
    explain_overrun(judge, &request.options);
    Ok(Hack {
        problem,
        source,
        goal,
        seed: options.seed,
        provenance: search.validity.provenance.clone(),
        hacked,
        saved,
        elapsed: started.elapsed(),
        interrupted: judge.interrupt.is_set(),
    })
}
