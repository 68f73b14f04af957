//! An assignment's own folder, outside `grade`: each exercise is a problem, and gets the files that are named for it.

use std::path::{Path, PathBuf};

use super::single;
use crate::config::{Config, Exercise, exercise_of, exercise_of_folder};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::formats::package_reader;
use crate::formats::plain::{FolderScan, FoundProblem};
use crate::problem::{Messages, Overrides, Problem, Root};
use crate::sources::submission::unpack;
use crate::sources::{CodeFile, EntryPoints, Supplied};
use crate::sys::{RealPath, Slashed};
use crate::units::list;

/// Whether each exercise has a folder of its own in `root`, so that `root` itself is no problem.
pub fn are_apart(root: &Path, exercises: &[Exercise]) -> bool {
    let is_apart = |exercise: &Exercise| {
        root.join(&exercise.problem).real_path().is_ok_and(|folder| !root.starts_with(folder))
    };
    !exercises.is_empty() && exercises.iter().all(is_apart)
}

/// A problem for each of the exercises `all` that has a program, of those that are named or else of those in `top`.
pub fn load(top: Root, all: &[Exercise], overrides: &Overrides) -> Result<Vec<Problem>> {
    let shares = of_named(top, all, &overrides.solutions)?;
    let (mut problems, mut notes) = (Vec::new(), Vec::new());
    for (index, (exercise, share)) in all.iter().zip(shares).enumerate() {
        if share.is_empty() && !overrides.solutions.is_empty() {
            continue;
        }
        let within = (top.path.to_owned(), exercise.name.clone());
        let config = Config::of_problem(
            &top.join(&exercise.problem),
            overrides.user_config.as_deref(),
            Some(&within),
        )?;
        let Config { folder, languages, .. } = &config;
        let top = Root { languages, ..top };
        let mut named: Vec<PathBuf> = share.iter().flatten().cloned().collect();
        if named.is_empty() {
            named = files_for(top, all, index, &config.submission.resolve(folder, languages)?);
            named.extend(Some(folder.join("solutions")).filter(|own| !named.is_empty() && own.is_dir()));
        }
        let is_package = package_reader(folder).is_some();
        let root = Root { path: folder, base: if is_package { folder } else { top.path }, ..top };
        let scan = if is_package || !config.groups.is_empty() || config.submission.has_tests() {
            None
        } else {
            FolderScan::of(root).ok()
        };
        let mut member = FoundProblem::whole(root, scan.unwrap_or_default(), &named);
        member.name = Some(exercise.name.clone());
        member.aliases.extend(share.contains(&None).then(|| exercise.name.clone().into()));
        let problem = single::load(root, &member, &config, overrides, Messages::default())?;
        notes.extend(problem.solutions.is_empty().then(|| missing(exercise)));
        problems.push(problem);
    }
    if problems.len() > 1 {
        problems.retain(|problem| !problem.solutions.is_empty());
    }
    if problems.is_empty() {
        let names = list(all.iter().map(|exercise| &exercise.name));
        return Err(Diagnostic::new(format!("no file here is named for one of the exercises {names}"))
            .help("name a program as its exercise is called, or choose an exercise's folder with -C"));
    }
    let first = problems.remove(0).with_notes(notes);
    problems.insert(0, first);
    Ok(problems)
}

/// For each exercise, those of the `named` programs that are for it. `None` in their place stands for all of its own.
fn of_named(root: Root, exercises: &[Exercise], named: &[PathBuf]) -> Result<Vec<Vec<Option<PathBuf>>>> {
    let mut shares = vec![Vec::new(); exercises.len()];
    for word in named {
        let is_it = |it: &Exercise| *word == it.problem || word.as_os_str().eq_ignore_ascii_case(&it.name);
        if let Some(index) = exercises.iter().position(is_it) {
            shares[index].push(None);
            continue;
        }
        let path = root.locate(word)?;
        let inside = || exercises.iter().position(|it| path.starts_with(root.join(&it.problem)));
        let index = inside().or_else(|| exercise_of(&source_name(&path, root), exercises));
        let index = index.or_else(|| exercise_of_folder(word, exercises));
        let Some(index) = index.or((exercises.len() == 1).then_some(0)) else {
            let names = list(exercises.iter().map(|exercise| &exercise.name));
            return Err(Diagnostic::new(format!(
                "{} is named for none of the exercises {names}",
                word.slashed()
            ))
            .help("name it as the task says, or choose the exercise's folder with -C"));
        };
        shares[index].push(Some(path));
    }
    Ok(shares)
}

/// `ex1.py` for `ex1.py.txt`.
fn source_name(path: &Path, root: Root) -> PathBuf {
    let name = PathBuf::from(&*files::file_name(path));
    let inner = name.with_extension("");
    if root.languages.of_file(&inner).is_some() { inner } else { name }
}

/// The programs in `root` or its `src` that are named for the exercise at `index`.
fn files_for(root: Root, exercises: &[Exercise], index: usize, supplied: &Supplied) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| files::children(&folder).unwrap_or_default().files;
    let mut paths = [inside(root.path.into()), inside(root.join("src"))].concat();
    paths.retain(|path| {
        exercise_of(&source_name(path, root), exercises) == Some(index) && !supplied.replaces(path)
    });
    paths.sort();
    let units = CodeFile::read_all(&paths, root.languages);
    let is_named = |unit: &CodeFile| exercises[index].names(&source_name(&unit.path, root));
    let entries = EntryPoints::of(&units, root.languages, |unit| supplied.is_starter(unit), is_named);
    if entries.likely.is_empty() {
        let holds_program =
            |path: &PathBuf| unpack::is_packed(path, root.languages) && root.source(path).is_ok();
        return paths.into_iter().filter(holds_program).collect();
    }
    let possible = entries.possible.into_iter().filter(|unit| !unit.is_test());
    entries.likely.into_iter().chain(possible).map(|unit| unit.path.clone()).collect()
}

/// Says that there is nothing to judge for `exercise`.
fn missing(exercise: &Exercise) -> String {
    let name = exercise.file.as_ref().map_or(format!("{}.*", exercise.name), |glob| glob.pattern().into());
    format!("the exercise {} has no file here; it would be called {name}", exercise.name)
}
