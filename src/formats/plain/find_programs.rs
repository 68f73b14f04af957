//! The solutions, the reference and the generator of a problem folder or a bare one.

use std::path::{Path, PathBuf};

use super::scan::has_filed_solutions;
use super::stems::{ProgramRole, is_template};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, Children, DEEPEST, file_name, natural, stem};
use crate::formats::description::{Description, SolutionSet};
use crate::language::{Form, Source};
use crate::problem::{Messages, Root, Solution};
use crate::sources::recognise::{self, form_of_folder, is_used, with_helpers};
use crate::sources::{CodeFile, cargo};
use crate::sys::Slashed;
use crate::units::list;
use crate::verdict::{Expectation, Verdict};

fn is_called(source: &Source, names: &[&str]) -> bool {
    files::is_among(names, &stem(&source.path))
}

/// Collects the programs in a tree of folders.
struct ProgramFinder<'a> {
    root: Root<'a>,
    found: Vec<Source>,
    notes: Vec<String>,
    warnings: Vec<Diagnostic>,
}

impl<'a> ProgramFinder<'a> {
    fn new(root: Root<'a>) -> Self {
        Self { root, found: Vec::new(), notes: Vec::new(), warnings: Vec::new() }
    }

    fn take(&mut self, path: &Path, form: Form) {
        let mut source = recognise::source(path, &self.root.name_of(path), form);
        source.include.extend(files::testlib_folder(self.root.path, path));
        self.found.push(source);
    }

    fn skip(&mut self, path: &Path, why: &str) {
        self.notes.push(format!("skipped {}: {why}", self.root.name_of(path)));
    }

    /// Takes the programs among the files of one folder, and returns its source files.
    fn files(&mut self, paths: &[PathBuf], bare: bool) -> Vec<CodeFile> {
        let languages = self.root.languages;
        let mut units = CodeFile::read_all(paths, languages);
        units.sort_by(|a, b| natural(&file_name(&a.path), &file_name(&b.path)));
        let idle: Vec<PathBuf> =
            units.iter().filter(|unit| !unit.starts).map(|unit| unit.path.clone()).collect();
        for unit in units.iter().filter(|unit| unit.language.is_some()) {
            if unit.tests_another(&units, languages) {
                self.skip(&unit.path, "it tests another program");
            } else if !unit.starts && (stem(&unit.path) == "__init__" || is_used(unit, &units, languages)) {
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
                let is_runnable =
                    || !file_name(path).contains('.') && recognise::is_executable(path) && !is_built();
                if files::is_foreign(path) || is_runnable() {
                    self.skip(path, "name it on the command line to judge it");
                }
            } else if recognise::is_executable(path) {
                if !(is_built() && files::is_compiled(path)) {
                    self.take(path, Form::Executable);
                }
            } else if !files::is_auxiliary(path) {
                self.warnings.push(recognise::unknown_language(path, &self.root.name_of(path)));
            }
        }
        units
    }

    /// Takes the programs in a folder of solutions, at any depth.
    fn collection(&mut self, folder: &Path, depth: usize) -> Result<()> {
        if depth == DEEPEST {
            return Err(Diagnostic::new(format!("{} is nested {DEEPEST} folders deep", folder.slashed()))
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
    fn folder(&mut self, folder: &Path, beside: &[CodeFile], depth: usize) -> Result<()> {
        let languages = self.root.languages;
        if states_verdict(folder) || file_name(folder) == "solutions" {
            return self.collection(folder, depth);
        }
        if let Some(form) =
            self.root.tested_folder(folder).map(|it| it.form).or_else(|| recognise::project(folder))
        {
            self.take(folder, form);
            return Ok(());
        }
        let paths = files::all_files(folder)?;
        let mut inner =
            paths.iter().flat_map(|path| path.ancestors().skip(1).take_while(|above| *above != folder));
        if inner.any(|inner| states_verdict(inner) || recognise::project(inner).is_some()) {
            return self.collection(folder, depth);
        }
        let all = CodeFile::read_all(&paths, languages);
        let units: Vec<CodeFile> =
            all.iter().filter(|it| !it.tests_another(&all, languages)).cloned().collect();
        let is_entry = |unit: &&CodeFile| match unit.is_script() {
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
        let is_one = entries < 2 || folder.join(recognise::FOLDER_ENTRY).is_file();
        match is_one.then(|| form_of_folder(folder, "", languages, &[recognise::FOLDER_ENTRY])) {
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

/// Finds the solutions, and the reference and the generator unless those are `found` already.
/// `helpers` have a role by their names.
pub fn find_programs(
    root: Root,
    named: &[PathBuf],
    helpers: &[&Path],
    found: &mut Description,
    messages: &mut Messages,
) -> Result<()> {
    let folder = root.join("solutions");
    let bare = !has_filed_solutions(root.path);
    let mut finder = ProgramFinder::new(root);
    let (mut beside, supplied) = (files::children(root.path)?.files, &found.package.added.supplied);
    // Unit tests are no solution, and what they import is one.
    beside.retain(|path| supplied.tests.is_none() || supplied.files.iter().all(|(_, it)| it != path));
    finder.files(&beside, true);
    if bare && cargo::is_package(root.path) {
        let bins = cargo::problem_bins(root.path);
        if finder.found.is_empty()
            && named.is_empty()
            && cargo::is_one_program(root.path)
            && helpers.is_empty()
        {
            finder.take(root.path, Form::Cargo);
        } else if finder.found.is_empty() {
            finder.found = bins.iter().map(|bin| root.source(bin)).collect::<Result<_>>()?;
        }
    }
    let loose = std::mem::take(&mut finder.found);
    if !bare {
        finder.notes.clear();
        finder.collection(&folder, 0)?;
    }
    let ProgramFinder { found: filed, notes, warnings, .. } = finder;
    let programs = filed.iter().chain(&loose).map(|source| &source.path);
    let beside = root.sources_in(root.path);
    let chosen = named_programs(root, &root.expand(named, programs.chain(&beside)), messages)?;
    for built in chosen.iter().filter(|it| it.form == Form::Executable) {
        let source = loose.iter().find(|it| it.path.with_extension("") == built.path);
        messages
            .notes
            .extend(source.map(|it| format!("took the executable {}, and not {}", built.name, it.name)));
    }
    if named.is_empty() {
        messages.notes.extend(notes);
        messages.warnings.extend(warnings);
    }
    found.generator = found.generator.take().or_else(|| find_generator(&loose, messages));
    let mut reference = found.solutions.reference.take();
    if reference.is_none() {
        let all: Vec<&Source> = filed.iter().chain(&loose).collect();
        reference = choose_reference(root.path, &all, &chosen)?.cloned();
        if let Some(reference) = reference.as_ref().filter(|reference| loose.contains(reference)) {
            messages.notes.push(format!("took {} as the reference", reference.name));
        }
    }
    let has_no_role = |source: &Source| {
        let mut tools = found.checking.programs().chain(&found.validators).chain(&found.generator);
        tools.all(|tool| tool.path != source.path) && !helpers.contains(&&*source.path)
    };
    let sources: Vec<Source> = match named {
        [] if bare => {
            let is_reference = |source: &Source| reference.as_ref().is_some_and(|it| it.path == source.path);
            let mut free: Vec<Source> =
                loose.into_iter().filter(|it| has_no_role(it) && !is_reference(it)).collect();
            messages.notes.extend(free.iter().filter_map(not_a_solution));
            free.retain(|source| not_a_solution(source).is_none());
            free
        }
        [] => filed.into_iter().filter(has_no_role).collect(),
        _ => {
            let unasked = loose.iter().filter(|source| !chosen.contains(source) && has_no_role(source));
            messages.notes.extend(unasked.filter_map(unused_tool));
            chosen
        }
    };
    let mut solutions: Vec<Solution> = sources
        .into_iter()
        .map(|source| (expectation(root.path, &source.path), source))
        .map(|(expectation, source)| Solution::new(source, expectation))
        .collect();
    if named.is_empty() {
        let first = reference.as_ref().filter(|source| is_called(source, &["reference"]));
        solutions.sort_by(|a, b| natural(&a.source.name, &b.source.name));
        solutions.sort_by_key(|solution| {
            (Some(&solution.source) != first, solution.expectation != Expectation::ACCEPTED)
        });
    }
    let searched = if bare { root.path } else { &folder }.slashed();
    found.solutions = SolutionSet { solutions, reference, searched };
    Ok(())
}

/// The files directly in the folder that are programs of their own, and the programs of its Cargo package.
pub(super) fn loose_programs(root: Root) -> Vec<PathBuf> {
    let mut finder = ProgramFinder::new(root);
    finder.files(&files::children(root.path).unwrap_or_default().files, true);
    finder.found.into_iter().map(|source| source.path).chain(cargo::problem_bins(root.path)).collect()
}

/// The programs named on the command line, where a folder may be one program or hold many.
pub fn named_programs(root: Root, named: &[PathBuf], messages: &mut Messages) -> Result<Vec<Source>> {
    let mut finder = ProgramFinder::new(root);
    for name in named {
        let path = root.locate(name)?;
        let before = finder.found.len();
        if path.is_dir() {
            finder.folder(&path, &[], 0)?;
        }
        if finder.found.len() == before {
            finder.found.push(root.source(&path)?);
        }
    }
    let ProgramFinder { mut found, warnings, .. } = finder;
    messages.warnings.extend(warnings);
    let mut seen = std::collections::HashSet::new();
    found.retain(|source| seen.insert(source.path.clone()));
    Ok(found)
}

/// Why a program in a bare folder is no solution, if its name says so.
fn not_a_solution(source: &Source) -> Option<String> {
    let has_name = ProgramRole::called(&stem(&source.path)).is_some() || is_template(&stem(&source.path));
    unused_tool(source).or_else(|| has_name.then(|| format!("skipped {}: it is no solution", source.name)))
}

/// The note for a checker, an interactor or a validator that nothing asked for.
pub(super) fn unused_tool(source: &Source) -> Option<String> {
    let role = ProgramRole::called(&stem(&source.path))
        .filter(|it| !matches!(it, ProgramRole::Reference | ProgramRole::Generator))?;
    Some(format!("skipped {}: it is used only when asked for, with --{}", source.name, role.title()))
}

fn find_generator(loose: &[Source], messages: &mut Messages) -> Option<Source> {
    match loose.iter().filter(|source| is_called(source, ProgramRole::Generator.names())).collect::<Vec<_>>()
        [..]
    {
        [] => None,
        [generator] => {
            messages.notes.push(format!("took {} as the generator", generator.name));
            Some(generator.clone())
        }
        ref several => {
            let names = list(several.iter().map(|it| &it.name));
            let warning = Diagnostic::new(format!("{names} could each be the generator"));
            messages
                .warnings
                .push(warning.help("choose one with --generator, or with `generator` in blockhouse.toml"));
            None
        }
    }
}

/// `reference.*`, else `brute.*`, else the first solution in `accepted/` other than those under test.
fn choose_reference<'a>(root: &Path, all: &[&'a Source], tested: &[Source]) -> Result<Option<&'a Source>> {
    let is_right = |source: &&Source| {
        let permitted = expectation(root, &source.path).unwrap_or(Expectation::ACCEPTED).permitted;
        !permitted.contains(Verdict::Wa) && !permitted.contains(Verdict::Ce)
    };
    for name in ProgramRole::Reference.names() {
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
