//! The code in a handout: supplied files, starter files, what the languages' commands name, and the checker.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::contents::HandoutFiles;
use super::secrets::Secrets;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::grade::files_of_language;
use crate::judge::Judge;
use crate::language::Source;
use crate::problem::{Checker, Problem};
use crate::sys::Slashed;

/// Where a second copy of the starter files stays as it is, so that an unchanged one can be told.
pub const STARTER: &str = ".starter";

/// Keys of the config, each with its table, and with the paths that it has in the handout.
pub type PathKeys = Vec<(&'static str, &'static str, toml::Value)>;

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_dir() { files::all_files(path) } else { Ok(vec![path.into()]) }
}

/// Adds the code of the problem whose place in the handout starts with `home`. `root` is the assignment's folder.
pub fn add(
    all: &mut HandoutFiles,
    home: &str,
    judge: &Judge,
    root: &Path,
    secrets: &Secrets,
) -> Result<PathKeys> {
    let (problem, mut keys) = (&judge.problem, PathKeys::new());
    // The name of a supplied folder is a part of its files' names, and that of a starter folder is not.
    let is_safe = |(name, path): &(PathBuf, PathBuf), is_starter: bool| {
        let depth = name.iter().count().saturating_sub(usize::from(!is_starter));
        let Some(why) = secrets.objection_to_named(name, path, depth) else { return true };
        judge.events.warn(Diagnostic::new(format!("left out {}: {why}", files::shown(root, path))));
        false
    };
    let supplied = &problem.package.added.supplied;
    let (mut tops, mut withheld, mut tests) = (BTreeSet::new(), Vec::new(), Vec::new());
    for file in supplied.tests.iter().flat_map(|tests| &tests.files) {
        let own = Vec::from_iter(problem.cases.iter().filter(|it| file.holds(&it.name)));
        match (own.iter().find(|it| it.hidden), own.iter().all(|it| it.hidden)) {
            (None, _) => tests.push(file.name.slashed()),
            (Some(_), true) => withheld.push(&file.path),
            (Some(hidden), false) => {
                let (name, hidden) = (files::shown(root, &file.path), &hidden.name);
                return Err(Diagnostic::new(format!(
                    "students would get {name}, and with it the hidden test {hidden}"
                ))
                .help("move the hidden tests to a file of their own"));
            }
        }
    }
    keys.extend((!tests.is_empty()).then(|| ("submission", "tests", tests.into())));
    for (name, path) in supplied.files.iter().filter(|it| !withheld.contains(&&it.1) && is_safe(it, false)) {
        all.copy(format!("{home}{}", name.slashed()), path, false)?;
        tops.extend(name.iter().next().map(|top| top.to_string_lossy().into_owned()));
    }
    keys.extend((!tops.is_empty()).then(|| ("submission", "supply", Vec::from_iter(tops).into())));
    let starters = Vec::from_iter(supplied.starter_files.iter().filter(|it| is_safe(it, true)));
    keys.extend((!starters.is_empty()).then(|| ("submission", "starter", STARTER.into())));
    for (name, path) in starters {
        let is_own = problem.root != root && path.starts_with(&problem.root);
        all.copy(format!("{}{}", if is_own { home } else { "" }, name.slashed()), path, true)?;
        all.copy(format!("{home}{STARTER}/{}", name.slashed()), path, false)?;
    }
    let rows = problem.languages.all().iter().filter(|row| row.custom || !row.flags.is_empty());
    for named in rows.flat_map(|row| files_of_language(problem, row)) {
        let inside = |path: PathBuf| Some((path.strip_prefix(&problem.root).ok()?.to_owned(), path));
        let named = Vec::from_iter(files_at(&named)?.into_iter().filter_map(inside));
        for (name, path) in named.iter().filter(|it| is_safe(it, false)) {
            if name.iter().any(|part| part == "..") {
                return Err(Diagnostic::new(format!(
                    "a language's command names {}, outside the problem",
                    name.slashed()
                ))
                .help("name it as `supply` under [submission] instead"));
            }
            all.copy(format!("{home}{}", name.slashed()), path, false)?;
        }
    }
    let mut tool = |role: &'static str, source: &Source| {
        add_tool(all, home, role, source, problem, secrets).map(|name| ("check", role, name.into()))
    };
    for checker in &problem.checking.checkers {
        keys.push(match checker {
            Checker::Standard(standard) => ("check", "checker", standard.name().into()),
            Checker::Program(source) => tool("checker", source)?,
        });
    }
    keys.extend(problem.checking.interactor.as_ref().map(|source| tool("interactor", source)).transpose()?);
    Ok(keys)
}

/// Puts `source` and all that it uses in a folder named for its `role`, and gives its path there.
fn add_tool(
    all: &mut HandoutFiles,
    home: &str,
    role: &str,
    source: &Source,
    problem: &Problem,
    secrets: &Secrets,
) -> Result<String> {
    let beside = source.path.parent().filter(|_| !source.path.is_dir()).unwrap_or(&source.path);
    let mut paths = Vec::new();
    for path in problem.languages.files_of(source, &problem.root) {
        paths.extend(files_at(&files::locate(&problem.root, &path)?)?);
    }
    // A header from a folder of the search path is found beside the program too.
    let header = |path: &Path| {
        let found = source.include.iter().find_map(|folder| path.strip_prefix(folder).ok());
        found.filter(|_| !path.starts_with(beside)).map(|name| beside.join(name))
    };
    let places = Vec::from_iter(paths.iter().map(|path| header(path).unwrap_or(path.clone())));
    let top = beside.ancestors().find(|top| places.iter().all(|it| it.starts_with(top))).unwrap_or(beside);
    let name = |place: &Path| Path::new(role).join(place.strip_prefix(top).unwrap_or(place)).slashed();
    for (path, place) in paths.iter().zip(&places) {
        if let Some(why) = secrets.objection(path) {
            return Err(Diagnostic::new(format!("the {role} needs {}, but {why}", problem.name_of(path)))
                .help(format!(
                    "students get the {role}, so let it work from the input and the answer alone"
                )));
        }
        all.copy(format!("{home}{}", name(place)), path, false)?;
    }
    Ok(name(&source.path))
}
