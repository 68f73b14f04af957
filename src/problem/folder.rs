//! The solutions, the reference and the generator of a problem folder or a bare one.

use std::path::{Path, PathBuf};

use super::entry::Unit;
use super::files::{self, Children, DEEPEST, file_name, list, natural, stem};
use super::program::{self, form_of_folder, is_used, with_helpers};
use super::{Problem, Solution};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::{Form, Source};
use crate::verdict::{Expectation, Verdict};

const GENERATORS: [&str; 3] = ["gen", "generator", "generate"];
const REFERENCES: [&str; 2] = ["reference", "brute"];
/// Programs that are used only when asked for, each with how to ask.
const TOOLS: [(&[&str], &str); 3] = [
    (&["check", "checker"], "--checker"),
    (&["interactor", "interact"], "--interactor"),
    (&["validator", "validate"], "--validator"),
];

fn is_called(source: &Source, names: &[&str]) -> bool {
    names.iter().any(|name| stem(&source.path).eq_ignore_ascii_case(name))
}

/// Collects the programs in a tree of folders.
struct Search<'a> {
    problem: &'a Problem,
    found: Vec<Source>,
    notes: Vec<String>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem) -> Self {
        Self { problem, found: Vec::new(), notes: Vec::new(), warnings: Vec::new() }
    }

    fn take(&mut self, path: &Path, form: Form) {
        let mut source = program::source(path, &self.problem.name_of(path), form);
        source.include.extend(files::testlib_folder(&self.problem.root, path));
        self.found.push(source);
    }

    fn skip(&mut self, path: &Path, why: &str) {
        self.notes.push(format!("skipped {}: {why}", self.problem.name_of(path)));
    }

    /// Takes the programs among the files of one folder, and returns its source files.
    fn files(&mut self, paths: &[PathBuf], bare: bool) -> Vec<Unit> {
        let languages = &self.problem.languages;
        let mut units = program::units(paths, languages);
        units.sort_by(|a, b| natural(&file_name(&a.path), &file_name(&b.path)));
        let idle: Vec<PathBuf> =
            units.iter().filter(|unit| !unit.starts).map(|unit| unit.path.clone()).collect();
        for unit in units.iter().filter(|unit| unit.language.is_some()) {
            if !unit.starts && (stem(&unit.path) == "__init__" || is_used(unit, &units, languages)) {
                self.skip(&unit.path, "it is a part of another program");
            } else if bare && !unit.starts && !unit.is_script() && idle.len() < units.len() {
                self.skip(&unit.path, "it has no `main`");
            } else {
                self.take(&unit.path, with_helpers(unit, &idle, languages));
            }
        }
        for path in paths.iter().filter(|path| languages.of_file(path).is_none()) {
            let is_built =
                || file_name(path) == "a.out" || units.iter().any(|unit| stem(&unit.path) == stem(path));
            if bare {
                let is_candidate = program::is_foreign(path)
                    || !file_name(path).contains('.') && program::is_executable(path);
                if is_candidate && !is_built() {
                    self.skip(path, "name it on the command line to judge it");
                }
            } else if program::is_executable(path) {
                if !(is_built() && files::is_compiled(path)) {
                    self.take(path, Form::Executable);
                }
            } else if program::is_foreign(path) && !is_built() {
                self.warnings.push(program::unknown_language(path, &self.problem.name_of(path)));
            }
        }
        units
    }

    /// Takes the programs in a folder of solutions, at any depth.
    fn collection(&mut self, folder: &Path, depth: usize) -> Result<()> {
        if depth == DEEPEST {
            return Err(Diagnostic::new(format!("{} is nested {DEEPEST} folders deep", folder.display()))
                .help("move the solutions up"));
        }
        let Children { files, folders } = files::children(folder)?;
        let units = self.files(&files, false);
        for folder in folders {
            self.folder(&folder, &units, depth + 1)?;
        }
        Ok(())
    }

    /// Takes a folder as one program, as a collection, or not at all if it only serves the files `beside` it.
    fn folder(&mut self, folder: &Path, beside: &[Unit], depth: usize) -> Result<()> {
        let languages = &self.problem.languages;
        if states_verdict(folder) || file_name(folder) == "solutions" {
            return self.collection(folder, depth);
        }
        if let Some(form) = program::project(folder) {
            self.take(folder, form);
            return Ok(());
        }
        let paths = files::all_files(folder)?;
        let mut inner =
            paths.iter().flat_map(|path| path.ancestors().skip(1).take_while(|above| *above != folder));
        if inner.any(|inner| states_verdict(inner) || program::project(inner).is_some()) {
            return self.collection(folder, depth);
        }
        let units = program::units(&paths, languages);
        let is_entry = |unit: &&Unit| match unit.is_script() {
            true => (unit.starts || unit.talks()) && !is_used(unit, &units, languages),
            false => unit.starts,
        };
        let entries = units.iter().filter(is_entry).take(2).count();
        let name = file_name(folder);
        if entries == 0
            && (matches!(&*name, "lib" | "include") || beside.iter().any(|unit| unit.mentions(&name)))
        {
            return Ok(());
        }
        let is_one = entries < 2 || folder.join("__main__.py").is_file();
        match is_one.then(|| form_of_folder(folder, "", languages, &program::USUAL_ENTRIES[..1])) {
            Some(Ok(form)) => self.take(folder, form),
            _ => self.collection(folder, depth)?,
        }
        Ok(())
    }
}

fn states_verdict(folder: &Path) -> bool {
    Expectation::of_folder(&file_name(folder)).is_some()
}

/// What the nearest folder that is named for a verdict states, looking no higher than `root`.
fn expectation(root: &Path, path: &Path) -> Option<Expectation> {
    let mut folders = path.ancestors().skip(1).take_while(|folder| !root.starts_with(folder));
    folders.find_map(|folder| Expectation::of_folder(&file_name(folder)))
}

/// Fills in the solutions, and the reference and the generator unless the config gave them.
pub fn find_programs(problem: &mut Problem, named: &[PathBuf]) -> Result<()> {
    let folder = problem.root.join("solutions");
    let bare = !folder.is_dir()
        || files::children(&folder).is_ok_and(|it| it.files.is_empty() && it.folders.is_empty());
    let mut search = Search::new(problem);
    search.files(&files::children(&problem.root)?.files, true);
    if bare && search.found.is_empty() && problem.root.join("Cargo.toml").is_file() {
        search.take(&problem.root, Form::Cargo);
    }
    let loose = std::mem::take(&mut search.found);
    if !bare {
        search.notes.clear();
        search.collection(&folder, 0)?;
    }
    let Search { found: filed, notes, warnings, .. } = search;
    problem.searched.solutions = if bare { &problem.root } else { &folder }.display().to_string();
    let chosen = named_programs(problem, named)?;
    if named.is_empty() {
        problem.notes.extend(notes);
        problem.warnings.extend(warnings);
    }
    find_generator(problem, &loose);
    if problem.reference.is_none() {
        let all: Vec<&Source> = filed.iter().chain(&loose).collect();
        problem.reference = choose_reference(&problem.root, &all, &chosen)?.cloned();
        if let Some(reference) = problem.reference.as_ref().filter(|reference| loose.contains(reference)) {
            problem.notes.push(format!("took {} as the reference", reference.name));
        }
    }
    let sources = match named {
        [] if bare => loose.into_iter().filter(|source| is_bare_solution(problem, source)).collect(),
        [] => filed.into_iter().filter(|source| !problem.has_role(source)).collect(),
        _ => {
            let unasked = loose.iter().filter(|source| !chosen.contains(source) && !problem.has_role(source));
            let notes: Vec<_> = unasked.filter_map(unused_tool).collect();
            problem.notes.extend(notes);
            chosen
        }
    };
    let root = &problem.root;
    problem.solutions = sources
        .into_iter()
        .map(|source| (expectation(root, &source.path), source))
        .map(|(expectation, source)| Solution::new(source, expectation))
        .collect();
    if named.is_empty() {
        let reference = problem.reference.as_ref().filter(|source| is_called(source, &REFERENCES[..1]));
        problem.solutions.sort_by(|a, b| natural(&a.source.name, &b.source.name));
        problem.solutions.sort_by_key(|solution| {
            (Some(&solution.source) != reference, solution.expectation != Expectation::ACCEPTED)
        });
    }
    Ok(())
}

/// The programs named on the command line, where a folder may be one program or hold many.
fn named_programs(problem: &mut Problem, named: &[PathBuf]) -> Result<Vec<Source>> {
    let mut search = Search::new(problem);
    for name in named {
        let path = problem.locate(name)?;
        let before = search.found.len();
        if path.is_dir() {
            search.folder(&path, &[], 0)?;
        }
        if search.found.len() == before {
            search.found.push(problem.source(&path)?);
        }
    }
    let Search { mut found, warnings, .. } = search;
    problem.warnings.extend(warnings);
    let mut seen = std::collections::HashSet::new();
    found.retain(|source| seen.insert(source.path.clone()));
    Ok(found)
}

/// Takes the solutions that a package lists, or those `named`, and the first `right` one that is not under test
/// as the reference. The `foreign` ones are in languages that we do not have.
pub fn take_listed(
    problem: &mut Problem,
    all: Vec<Solution>,
    foreign: &[PathBuf],
    named: &[PathBuf],
    right: &[Source],
) -> Result<()> {
    let mut left_out: Vec<&PathBuf> = foreign.iter().filter(|_| named.is_empty()).collect();
    for name in named {
        let path = problem.locate(name)?;
        let mut listed: Vec<Solution> =
            all.iter().filter(|it| it.source.path.starts_with(&path)).cloned().collect();
        if listed.is_empty() {
            let sources = named_programs(problem, &[path])?.into_iter();
            listed.extend(sources.map(|source| Solution::new(source, None)));
        } else {
            left_out.extend(foreign.iter().filter(|it| it.starts_with(&path)));
        }
        listed.retain(|new| problem.solutions.iter().all(|old| old.source.path != new.source.path));
        problem.solutions.extend(listed);
    }
    let is_other =
        |source: &&Source| problem.solutions.iter().all(|tested| tested.source.path != source.path);
    let reference = right.iter().find(is_other).or(right.first().filter(|_| problem.solutions.len() > 1));
    problem.reference = reference.cloned();
    if named.is_empty() {
        problem.solutions = all;
    }
    if !left_out.is_empty() {
        let names: Vec<String> = left_out.into_iter().map(|path| problem.name_of(path)).collect();
        let warning =
            Diagnostic::new(format!("not judged, for want of their language: {}", names.join(", ")));
        problem.warnings.push(warning.help("a [languages.NAME] table in blockhouse.toml adds a language"));
    }
    Ok(())
}

fn is_bare_solution(problem: &mut Problem, source: &Source) -> bool {
    if problem.has_role(source) || problem.reference.as_ref().is_some_and(|it| it.path == source.path) {
        return false;
    }
    let has_name = is_called(source, &GENERATORS) || is_called(source, &REFERENCES);
    let note = unused_tool(source)
        .or_else(|| has_name.then(|| format!("skipped {}: it is no solution", source.name)));
    let is_solution = note.is_none();
    problem.notes.extend(note);
    is_solution
}

/// The note for a checker, an interactor or a validator that nothing asked for.
fn unused_tool(source: &Source) -> Option<String> {
    let (_, flag) = TOOLS.iter().find(|(names, _)| is_called(source, names))?;
    Some(format!("skipped {}: it is used only when asked for, with {flag}", source.name))
}

fn find_generator(problem: &mut Problem, loose: &[Source]) {
    match loose.iter().filter(|source| is_called(source, &GENERATORS)).collect::<Vec<_>>()[..] {
        _ if problem.generator.is_some() => {}
        [] => {}
        [generator] => {
            problem.notes.push(format!("took {} as the generator", generator.name));
            problem.generator = Some(generator.clone());
        }
        ref several => problem.warnings.push(
            Diagnostic::new(format!(
                "{} could each be the generator",
                list(several.iter().map(|it| &it.name))
            ))
            .help("choose one with --generator, or with `generator` in blockhouse.toml"),
        ),
    }
}

/// `reference.*`, else `brute.*`, else the first solution in `accepted/` other than those under test.
fn choose_reference<'a>(root: &Path, all: &[&'a Source], tested: &[Source]) -> Result<Option<&'a Source>> {
    let is_right = |source: &&Source| {
        let permitted = expectation(root, &source.path).unwrap_or(Expectation::ACCEPTED).permitted;
        !permitted.contains(Verdict::Wa) && !permitted.contains(Verdict::Ce)
    };
    for name in REFERENCES {
        let candidates: Vec<&Source> =
            all.iter().copied().filter(|it| is_called(it, &[name])).filter(is_right).collect();
        match candidates[..] {
            [] => {}
            [reference] => return Ok(Some(reference)),
            _ => {
                let names = list(candidates.iter().map(|source| &source.name));
                return Err(Diagnostic::new(format!("{names} could each be the reference"))
                    .help(format!("choose one in blockhouse.toml: reference = {:?}", candidates[0].name)));
            }
        }
    }
    let accepted =
        || all.iter().copied().filter(|source| source.name.contains("/accepted/")).filter(is_right);
    let other = accepted().find(|source| tested.iter().all(|tested| tested.path != source.path));
    Ok(other.or_else(|| accepted().next().filter(|_| tested.len() > 1)))
}
