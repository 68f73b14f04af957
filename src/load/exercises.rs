//! An assignment's own folder, outside `grade`: each exercise is a problem, and gets the files that are named for it.

use std::path::{Path, PathBuf};

use crate::config::{Exercise, exercise_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::formats::description::Description;
use crate::language::{Form, Source};
use crate::problem::{Messages, Root, Solution};
use crate::sources::submission::unpack;
use crate::sources::{EntryPoints, Supplied, Unit};
use crate::units::list;

/// Whether each exercise has a folder of its own in `root`, so that `root` itself is no problem.
pub fn are_apart(root: &Path, exercises: &[Exercise]) -> bool {
    let is_apart = |exercise: &Exercise| {
        root.join(&exercise.problem).canonicalize().is_ok_and(|folder| !root.starts_with(folder))
    };
    !exercises.is_empty() && exercises.iter().all(is_apart)
}

/// For each exercise, those of the `named` programs that are for it. `None` in their place stands for all of its own.
pub fn of_named(root: Root, exercises: &[Exercise], named: &[PathBuf]) -> Result<Vec<Vec<Option<PathBuf>>>> {
    let mut shares = vec![Vec::new(); exercises.len()];
    for word in named {
        let is_it = |it: &Exercise| *word == it.problem || word.as_os_str().eq_ignore_ascii_case(&it.name);
        if let Some(index) = exercises.iter().position(is_it) {
            shares[index].push(None);
            continue;
        }
        let path = root.locate(word)?;
        let inside = || exercises.iter().position(|it| path.starts_with(root.join(&it.problem)));
        let in_folder =
            || exercises.iter().position(|it| word.ancestors().any(|above| it.names_folder(above)));
        let index = inside().or_else(|| exercise_of(&source_name(&path, root), exercises)).or_else(in_folder);
        let Some(index) = index.or((exercises.len() == 1).then_some(0)) else {
            let names = list(exercises.iter().map(|exercise| &exercise.name));
            return Err(Diagnostic::new(format!(
                "{} is named for none of the exercises {names}",
                word.display()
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
pub fn files_for(root: Root, exercises: &[Exercise], index: usize, supplied: &Supplied) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| files::children(&folder).unwrap_or_default().files;
    let mut paths = [inside(root.path.into()), inside(root.join("src"))].concat();
    paths.retain(|path| {
        exercise_of(&source_name(path, root), exercises) == Some(index) && !supplied.replaces(path)
    });
    paths.sort();
    let units: Vec<Unit> = paths.iter().filter_map(|path| Unit::read(path, root.languages)).collect();
    let is_named = |unit: &Unit| exercises[index].names(&source_name(&unit.path, root));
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
pub fn missing(exercise: &Exercise) -> String {
    let name = exercise.file.as_ref().map_or(format!("{}.*", exercise.name), |glob| glob.pattern().into());
    format!("the exercise {} has no file here; it would be called {name}", exercise.name)
}

/// Leaves out the solutions that are starter files as they were handed out, unless they are `named` or all there is.
pub fn skip_starters(root: Root, found: &mut Description, named: &[PathBuf], messages: &mut Messages) {
    let (supplied, solutions) = (&found.package.additions.supplied, &mut found.solutions.solutions);
    let is_starter = |solution: &Solution| {
        let is_given =
            |path: &PathBuf| Unit::read(path, root.languages).is_some_and(|it| supplied.is_starter(&it));
        let Source { path, form: Form::Code { others, .. }, .. } = &solution.source else { return false };
        supplied.has_starter()
            && !named.iter().any(|it| root.base.join(it) == *path)
            && root.languages.files_of(&solution.source, root.base).iter().chain(others).all(is_given)
    };
    if !solutions.iter().all(is_starter) {
        let skipped = solutions.extract_if(.., |it| is_starter(it));
        messages.notes.extend(skipped.map(|it| format!("skipped {}: it is a starter file", it.source.name)));
    }
}
