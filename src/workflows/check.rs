//! `check`: `grade` for one student, on the cases of a handout.

use std::path::{Path, PathBuf};

use super::grade::LoadedAssignment;
use super::workspace::Workspace;
use crate::config::{Exercise, exercise_of, exercise_of_folder};
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::files::file_name;
use crate::formats::handout::{self, HandoutContents, HandoutFile, Withheld};
use crate::grade::{self, Grade, GradeOptions, Grading, RunOn, Shard, Status};
use crate::judge::Confinement;
use crate::problem::{Overrides, Problem};
use crate::sources::submission::{Files, listed};
use crate::sys::RealPath;
use crate::verdict::Verdict;

pub struct CheckedWork<'a> {
    /// Of a class of one.
    pub grading: &'a Grading<'a>,
    pub hidden: Withheld,
    /// The files that are not there, or not begun, a line each.
    pub missing: Vec<String>,
}

/// Grades the work at `folder`, or else in the handout, and has `report` say how it went before the results are gone.
pub fn check<T>(
    workspace: &Workspace,
    folder: Option<&Path>,
    report: impl FnOnce(&CheckedWork) -> Result<T>,
) -> Result<T> {
    let named = folder.map(|path| workspace.input_path(path));
    let named = named.map(|path| path.real_path().to_path("open", &path)).transpose()?;
    let here = workspace.root().real_path().to_path("open", &workspace.root())?;
    let (root, contents) = find([&here].into_iter().chain(&named))?;
    note_changes(workspace, &root, &contents)?;
    let assignment = LoadedAssignment::load(&workspace.inside(&root)?, Overrides::default())?;
    let scratch = tempfile::tempdir().to("make a temporary folder")?;
    let is_wanted = workspace.confinement != Confinement::None;
    let sandbox = is_wanted && assignment.judges[0].sandbox([]).is_ok();
    if is_wanted && !sandbox {
        workspace
            .events
            .note("this system has no full sandbox, so your program may do here what `grade` forbids".into());
    }
    let options = GradeOptions {
        submissions: named.unwrap_or(root.clone()),
        single: true,
        roster: None,
        adjust: None,
        out: scratch.path().into(),
        place: RunOn::Here(Shard::WHOLE),
        stress: None,
        explain: false,
        sandbox,
        jobs: workspace.jobs,
    };
    let setup = assignment.quiet_setup(&options);
    let homes = assignment.judges.iter().map(|judge| judge.problem.root.join(handout::CASES));
    let others = contents.files.keys().map(|name| root.join(name)).chain([root.join(handout::FILE)]);
    let mut given = Vec::from_iter(homes);
    given.extend(Vec::from_iter(others.filter(|path| !given.iter().any(|cases| path.starts_with(cases)))));
    let class = setup.own_work(&given)?;
    let grading = grade::grade(&setup, &class)?;
    let files = class.submissions[0].unpack().ok().and_then(Result::ok).unwrap_or_default();
    let parts = assignment.judges.iter().zip(&grading.marks[0].parts).enumerate();
    let exercises = &assignment.assignment.exercises;
    let mut missing =
        Vec::from_iter(parts.filter_map(|(index, (judge, part))| {
            lack(&judge.problem, exercises, index, &part.grade, &files)
        }));
    missing.dedup();
    report(&CheckedWork { grading: &grading, hidden: contents.hidden, missing })
}

/// The handout that one of the `places` is in.
fn find<'a>(places: impl Iterator<Item = &'a PathBuf>) -> Result<(PathBuf, HandoutContents)> {
    for folder in places.flat_map(|place| place.ancestors()) {
        if let Some(contents) = HandoutFile::read(folder)?.contents {
            return Ok((folder.into(), contents));
        }
    }
    Err(Diagnostic::new(format!("this is no handout: there is no {} here or above", handout::FILE))
        .help("go to the folder that your teacher gave you, or name it with -C; a teacher makes it with `blockhouse handout DIR`"))
}

/// `grade` has the teacher's own copies, so with others the two may disagree.
fn note_changes(workspace: &Workspace, root: &Path, contents: &HandoutContents) -> Result<()> {
    let (remedy, mut changed) = ("copy it from the handout again", Vec::new());
    for (name, digest) in &contents.files {
        let content = Content::open(&root.join(name)).map_err(|error| error.help(remedy))?;
        changed.extend((handout::digest(content)? != *digest).then_some(name));
    }
    if changed.is_empty() {
        return Ok(());
    }
    let message = format!("you have changed {}, and your grade will go by the teacher's", listed(changed));
    workspace.events.warn(Diagnostic::new(message).help(remedy));
    Ok(())
}

/// What is missing from the `files` for the exercise at `index`, which got this `grade`.
fn lack(
    problem: &Problem,
    exercises: &[Exercise],
    index: usize,
    grade: &Grade,
    files: &Files,
) -> Option<String> {
    let supplied = &problem.package.added.supplied;
    let owner = |path: &Path| exercise_of_folder(path, exercises).or_else(|| exercise_of(path, exercises));
    let is_own = |path: &Path| owner(path).is_none_or(|owner| owner == index) && !supplied.replaces(path);
    let mut units = files.units(&problem.languages);
    units.retain(|unit| unit.language.is_some() && is_own(&unit.path));
    let is_begun =
        grade.verdict == Verdict::Ac && grade.passed > 0 || units.iter().any(|it| !supplied.is_starter(it));
    units.retain(|unit| {
        let is_program = grade.program.as_ref().is_some_and(|name| unit.path.ends_with(name));
        supplied.is_starter(unit) && (!is_begun || is_program && grade.verdict != Verdict::Ac)
    });
    if !units.is_empty() {
        return Some(format!(
            "your own code in {}, which is as it was handed out",
            listed(units.iter().map(|it| &it.path))
        ));
    }
    let starters =
        supplied.starter.iter().filter(|it| it.language.is_some()).map(|it| file_name(&it.path).into_owned());
    let mut wanted = Vec::from_iter(starters.filter(|name| is_own(name.as_ref())));
    if wanted.is_empty() {
        let of_exercise =
            |it: &Exercise| it.file.as_ref().map_or(format!("{}.*", it.name), |glob| glob.pattern().into());
        let entry = supplied.entry.clone().filter(|name| !supplied.replaces(name.as_ref()));
        wanted.extend(entry.or(exercises.get(index).map(of_exercise)));
    }
    let is_absent = matches!(grade.status, Status::Missing | Status::NoProgram) && grade.program.is_none();
    is_absent.then(|| if wanted.is_empty() { "a program".into() } else { listed(wanted) })
}
