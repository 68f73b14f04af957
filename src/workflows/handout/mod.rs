//! `handout`: writing what students get of an assignment, once the reference has passed it.

mod cases;
mod config;
mod contents;
mod programs;
mod secrets;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use self::contents::HandoutFiles;
use self::programs::STARTER;
use self::secrets::Secrets;
use super::grade::LoadedAssignment;
use super::workspace::Workspace;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::formats::handout::{self, HandedProblem, HandoutContents, HandoutFile, Withheld};
use crate::grade::Weights;
use crate::judge::Judge;
use crate::problem::{Overrides, Problem};
use crate::suite::{CaseResult, Entry, Suite};
use crate::sys::{NameRules, RealPath, Slashed};
use crate::verdict::Verdict;
use crate::writing::{check_names, write_new};

#[derive(Debug, serde::Serialize)]
pub struct WrittenHandout {
    pub files: Vec<String>,
    pub cases: usize,
    pub points: f64,
    pub hidden: Withheld,
}

pub fn write(workspace: &Workspace, folder: &Path) -> Result<WrittenHandout> {
    let assignment = LoadedAssignment::load(workspace, Overrides::default())?;
    let LoadedAssignment { root, judges, .. } = &assignment;
    if handout::is_handout(root) {
        return Err(
            Diagnostic::new("this is a handout already").help("run it in the assignment's own folder")
        );
    }
    judges.iter().try_for_each(|judge| refuse_unfit(&judge.problem, root, folder))?;
    let (files, written) = assemble(workspace, &assignment)?;
    let trial = tempfile::tempdir().to("make a temporary folder")?;
    save(&files, trial.path())?;
    let mut quiet = workspace.inside(trial.path())?;
    quiet.events = Events::none();
    let handed = LoadedAssignment::load(&quiet, Overrides::default())
        .map_err(|error| error.prefixed("the handout would not open: "))?;
    if !assignment.assignment.policy.trusts_reference {
        let mut pairs = judges.iter().zip(&handed.judges);
        pairs.try_for_each(|(own, handed)| try_reference(&own.problem, handed, workspace))?;
    }
    workspace.interrupt.check()?;
    save(&files, folder).map_err(|error| error.help("name a new folder, or delete the earlier handout"))?;
    Ok(written)
}

fn refuse_unfit(problem: &Problem, root: &Path, folder: &Path) -> Result<()> {
    problem.require_cases()?;
    let (added, checking) = (&problem.package.added, &problem.checking);
    if let Some(error) = problem.messages.case_errors.first() {
        return Err(error.clone().prefixed("there is no handout while "));
    } else if !added.includes.is_empty()
        || !added.constants.is_empty()
        || checking.passes > 1
        || checking.checkers.len() > 1
    {
        return Err(Diagnostic::new(
            "a package with included files, constants, passes or several checkers cannot be handed out",
        )
        .help("give students its samples, for `blockhouse run`"));
    }
    let whole = std::path::absolute(folder).to_path("find", folder)?;
    let real = whole
        .ancestors()
        .find_map(|above| Some(above.real_path().ok()?.join(whole.strip_prefix(above).ok()?)));
    let supplied = &added.supplied;
    let named = supplied.starter_files.iter().chain(&supplied.files);
    let mut own = Vec::from_iter(named.filter_map(|(_, path)| Some(path.parent()?.to_owned())));
    own.extend([problem.cases_folder.clone(), problem.root.join("solutions")]);
    own.retain(|own| !problem.root.starts_with(own));
    if real.is_some_and(|real| {
        real == root || real == problem.root || own.iter().any(|own| real.starts_with(own))
    }) {
        return Err(Diagnostic::new(format!("{} is a part of the assignment", folder.slashed()))
            .help("give the handout a folder of its own"));
    }
    Ok(())
}

fn assemble(workspace: &Workspace, loaded: &LoadedAssignment) -> Result<(HandoutFiles, WrittenHandout)> {
    let LoadedAssignment { root, assignment, judges, .. } = loaded;
    let secrets = Secrets::of(root, judges.iter().map(|judge| &judge.problem));
    let lone = judges[0].problem.points_or_default().full_marks();
    let weights = Weights::new(&assignment.exercises, lone, assignment.policy.points)?;
    let (mut files, mut worths, mut visible) = (HandoutFiles::default(), Vec::new(), 0);
    let mut top = HandoutFile { format: HandoutFile::FORMAT, ..HandoutFile::default() };
    let mut top_config = config::shared(root)?;
    for (index, (judge, worth)) in judges.iter().zip(&weights.worths).enumerate() {
        let (problem, exercise) = (&judge.problem, assignment.exercises.get(index));
        let home = exercise.map(|exercise| format!("{}/", exercise.name)).unwrap_or_default();
        let hidden =
            HashSet::from_iter(problem.cases.iter().filter(|it| it.hidden).map(|it| it.name.as_str()));
        let all = problem.points_or_default();
        let points = all.without(&hidden);
        worths.push(if all.full_marks() > 0.0 {
            worth * points.full_marks() / all.full_marks()
        } else {
            0.0
        });
        visible += problem.cases.len() - hidden.len();
        let cases = cases::add(&mut files, &home, judge, &secrets, workspace.jobs)?;
        let paths = programs::add(&mut files, &home, judge, root, &secrets)?;
        let handed = Some(HandedProblem::of(problem, points, cases));
        if exercise.is_some() {
            let own = if problem.root == *root { toml::Table::new() } else { config::shared(&problem.root)? };
            files.give(
                format!("{home}{}", crate::config::FILE),
                config::of_problem(own, problem, paths).to_string(),
            );
            let file = HandoutFile { format: HandoutFile::FORMAT, contents: None, problem: handed };
            files.give(format!("{home}{}", handout::FILE), json(&file)?);
        } else {
            (top_config, top.problem) = (config::of_problem(top_config, problem, paths), handed);
        }
    }
    let (all, shown) = (weights.worths.iter().sum::<f64>(), worths.iter().sum::<f64>());
    let rounded = |points: f64| (points * 1e9).round() / 1e9 + 0.0;
    let points = rounded(if all > 0.0 { shown * weights.total / all } else { 0.0 });
    let total = assignment.policy.points.map(|_| points);
    let exercises = assignment.exercises.iter().zip(worths.into_iter().map(rounded));
    files.give(crate::config::FILE.into(), config::of_assignment(&top_config, exercises, total));
    let cases = judges.iter().map(|judge| judge.problem.cases.len()).sum::<usize>() - visible;
    let hidden = Withheld { cases, points: rounded(weights.total - points) };
    let given = files
        .given
        .iter()
        .filter(|(name, _)| !name.ends_with('/') && !name.split('/').any(|it| it == STARTER));
    let digests = given.map(|(name, bytes)| Ok((name.clone(), handout::digest(bytes.clone().into())?)));
    top.contents = Some(HandoutContents { hidden, files: digests.collect::<Result<BTreeMap<_, _>>>()? });
    files.give(handout::FILE.into(), json(&top)?);
    for (_, why) in NameRules::EVERYWHERE.unfit(files.all().map(|(name, bytes)| (name.clone(), bytes))) {
        workspace
            .events
            .warn(Diagnostic::new(why).help("rename it, or not every student can unpack the handout"));
    }
    let names = files.all().map(|(name, _)| name.clone()).filter(|name| !name.ends_with('/')).collect();
    Ok((files, WrittenHandout { files: names, cases: visible, points, hidden }))
}

fn json(file: &HandoutFile) -> Result<String> {
    Ok(serde_json::to_string_pretty(file).to("describe the handout")? + "\n")
}

fn save(files: &HandoutFiles, folder: &Path) -> Result<()> {
    check_names(files.all().map(|(name, bytes)| (name.clone(), bytes)))?;
    let (folders, plain): (Vec<_>, Vec<_>) = files.all().partition(|(name, _)| name.ends_with('/'));
    write_new(&Vec::from_iter(plain.into_iter().map(|(name, bytes)| (folder.join(name), bytes))))?;
    for path in folders.into_iter().map(|(name, _)| folder.join(name)) {
        std::fs::create_dir_all(&path).to_path("make", &path)?;
    }
    let mut programs = files.executables.iter().map(|name| folder.join(name));
    programs.try_for_each(|path| crate::sys::files::set_executable(&path, true).to_path("write", &path))
}

/// Refuses a handout in which the reference of `problem` fails. It may be too slow, as a brute force is.
fn try_reference(problem: &Problem, handed: &Judge, workspace: &Workspace) -> Result<()> {
    let Some(source) = &problem.reference else { return Ok(()) };
    let refuse = |why: String| {
        Err(Diagnostic::new(format!("the reference {} fails in the handout: {why}", source.name)).help(
            "mend it or that case, and name all that it needs as `supply`; if it is not meant to pass, set \
             `check-reference = false` under [grading]",
        ))
    };
    let workers = &mut handed.workers(workspace.jobs);
    let program = match handed.build(&mut workers[0], source)? {
        Ok(program) => program,
        Err(unbuilt) if unbuilt.verdict == Verdict::Ce => return refuse(unbuilt.message),
        Err(unbuilt) => {
            workspace.events.warn(Diagnostic::new(format!("the handout is not tried: {}", unbuilt.message)));
            return Ok(());
        }
    };
    let (suite, limits) =
        (Suite::new(handed, handed.problem.cases.iter().collect(), None), handed.reference_limits());
    let keep = |index: usize, judged| CaseResult::of(&handed.problem, suite.cases[index], &judged);
    let results = suite.run_one(workers, Entry::plain(&program, &limits), None, |_| true, keep);
    match results.into_iter().flatten().find(|it| !matches!(it.verdict, Verdict::Ac | Verdict::Tle)) {
        Some(failed) => {
            refuse(format!("{} on {}: {}", failed.verdict.words(), failed.case.name, failed.message))
        }
        None => Ok(()),
    }
}
