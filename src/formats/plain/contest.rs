//! Whether a folder holds one problem or many, and which of them a command line means.

use std::path::{Path, PathBuf};

use super::find_cases::loose_cases;
use super::find_programs::loose_programs;
use super::scan::{FolderScan, Stem, StrayKind, has_filed_solutions};
use super::stems::{self, is_label, same};
use crate::config;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{file_name, natural, stem_of};
use crate::formats::handout::is_handout;
use crate::formats::statement;
use crate::language::is_bundle;
use crate::problem::{Messages, Overrides, Root};
use crate::sys::Slashed;
use crate::units::list;

/// One problem, before it is loaded.
#[derive(Debug, Clone)]
pub struct FoundProblem {
    /// `None` for the one problem of the folder that the user chose.
    pub name: Option<String>,
    /// Where its files lie.
    pub folder: PathBuf,
    pub scope: FolderPart,
    /// The programs to judge; none means all of its own.
    pub named: Vec<PathBuf>,
    /// The words of the command line that stood for all of its solutions.
    pub aliases: Vec<PathBuf>,
}

/// How much of its folder a problem has.
#[derive(Debug, Clone)]
pub enum FolderPart {
    All(FolderScan),
    Stem(Stem),
}

impl FoundProblem {
    fn new(name: Option<String>, folder: &Path, scope: FolderPart) -> Self {
        Self { name, folder: folder.to_owned(), scope, named: Vec::new(), aliases: Vec::new() }
    }

    /// All of the folder `root`, as one problem.
    pub fn whole(root: Root, scan: FolderScan, named: &[PathBuf]) -> Self {
        Self { named: named.to_vec(), ..Self::new(None, root.path, FolderPart::All(scan)) }
    }

    fn of_stem(root: Root, stem: Stem) -> Self {
        Self::new(Some(root.name_of(&root.join(&stem.name))), root.path, FolderPart::Stem(stem))
    }

    /// The folder of its own config, if it has one.
    pub fn configured(&self) -> Option<&Path> {
        let in_folder = Some(&*self.folder).filter(|folder| folder.join(config::FILE).exists());
        self.stem().and_then(Stem::configured).or(in_folder)
    }

    pub fn stem(&self) -> Option<&Stem> {
        match &self.scope {
            FolderPart::Stem(stem) => Some(stem),
            FolderPart::All(_) => None,
        }
    }

    fn solutions(&self) -> Vec<PathBuf> {
        match &self.scope {
            FolderPart::Stem(stem) => stem.solutions.clone(),
            FolderPart::All(scan) => scan.stems.iter().flat_map(|stem| stem.solutions.clone()).collect(),
        }
    }

    fn programs(&self) -> Vec<PathBuf> {
        let helpers = self.stem().into_iter().flat_map(|stem| &stem.helpers).map(|(_, path)| path.clone());
        self.solutions().into_iter().chain(helpers).collect()
    }

    /// Whether the file or folder at `path` is one of its own, or holds some.
    fn has(&self, path: &Path) -> bool {
        let Some(stem) = self.stem() else { return path.starts_with(&self.folder) };
        self.programs().iter().chain(&stem.files).chain(&stem.saved).any(|own| own.starts_with(path))
    }

    fn has_cases(&self) -> bool {
        self.stem().is_none_or(Stem::is_problem)
    }
}

/// The problems that the command line means, in order.
pub fn members(root: Root, flags: &Overrides, messages: &mut Messages) -> Result<Vec<FoundProblem>> {
    // What cannot be listed is reported by whatever needs it.
    let scan = FolderScan::of(root).unwrap_or_default();
    let Some(all) = split(root, &scan, true) else {
        let apart = flags.keeps_to_stem.then(|| without_own_cases(root, &scan, &flags.solutions)).flatten();
        return Ok(vec![apart.unwrap_or_else(|| FoundProblem::whole(root, scan, &flags.solutions))]);
    };
    let named_cases = flags.cases.as_deref().map(|path| root.locate(path)).transpose()?;
    let mut chosen = match (&flags.solutions[..], &named_cases) {
        ([], None) => with_programs(root, all, messages),
        ([], Some(cases)) => all.into_iter().filter(|member| member.has(cases)).collect(),
        _ => choose(root, all, flags)?,
    };
    if named_cases.is_none() && !chosen.is_empty() {
        describe(root, &scan, flags.solutions.is_empty(), messages);
    } else if chosen.len() != 1 {
        // The user has said which cases these programs are judged on.
        let named =
            chosen.iter().flat_map(|it| if it.named.is_empty() { it.solutions() } else { it.named.clone() });
        let named: Vec<PathBuf> = named.filter(|_| !flags.solutions.is_empty()).collect();
        chosen = vec![FoundProblem::whole(root, scan, &named)];
    }
    Ok(chosen)
}

/// A problem for the one source that is `named`, if all the cases here carry the stem of another.
fn without_own_cases(root: Root, scan: &FolderScan, named: &[PathBuf]) -> Option<FoundProblem> {
    let path = root.locate(named.first()?).ok()?;
    let stem = with_variants(&scan.stems).find(|stem| stem.solutions.contains(&path))?;
    let are_others = scan.only_with_cases().is_some() && scan.strays(StrayKind::Case).is_empty();
    (are_others && !stem.has_cases())
        .then(|| FoundProblem { named: vec![path], ..FoundProblem::of_stem(root, stem) })
}

/// The problems of a folder, or `None` if it is one. The folders in it are looked into only at the `top`.
///
/// | It holds many if | As in |
/// |---|---|
/// | Two stems have cases or statements | `A1.in B1.in`, `A.md B.md` |
/// | One has a statement, and it and another are named as a contest's are | `A.cpp A.md B.cpp` |
/// | A stem has a config | `A.cpp A/blockhouse.toml` |
/// | Two stems have cases or helpers, and every case has a stem | `A1.in B_brute.py` |
/// | One has cases, and others are named as a contest's are | `A.cpp A1.in B1.in`, with no `B.cpp` |
/// | It has no cases, and a folder in it has sources and cases | `a/main.cpp a/tests/` |
fn split(root: Root, scan: &FolderScan, top: bool) -> Option<Vec<FoundProblem>> {
    let with_cases = scan.with_cases();
    let has_loose_cases = !scan.strays(StrayKind::Case).is_empty();
    let has_unsolved = !scan.strays(StrayKind::Unsolved).is_empty();
    let started = scan.stems.iter().filter(|stem| stem.is_problem() || !stem.helpers.is_empty());
    let is_labelled = matches!(with_cases[..], [only] if stems::starts_with_label(&only.name));
    let labels = || scan.stems.iter().filter(|stem| is_label(&stem.name));
    let has_stems = scan.stems.iter().filter(|stem| stem.is_problem()).count() > 1
        || labels().count() > 1 && labels().any(|stem| stem.has_statement) && !has_loose_cases
        || scan.stems.iter().any(|stem| stem.configured().is_some())
        || started.count() > 1 && !has_loose_cases && !has_unsolved
        || is_labelled && has_unsolved;
    let is_bare = with_cases.is_empty() && !has_loose_cases && !has_unsolved;
    let folders = scan
        .folders
        .iter()
        .filter(|folder| !is_handout(folder))
        .filter(|folder| top && (has_stems || is_bare || is_labelled && is_label(&file_name(folder))));
    let (inner, have_cases): (Vec<_>, Vec<_>) = folders.filter_map(|it| in_folder(root, it)).unzip();
    let has_own_cases = || {
        let found = loose_cases(root, &mut Messages::default());
        is_bare
            && !scan.stems.is_empty()
            && (found.is_ok_and(|it| it.cases.iter().any(|case| case.answer.is_some()))
                || statement::of_folder(root.path).is_some_and(statement::is_problem))
    };
    if !has_stems && (!have_cases.contains(&true) || has_own_cases()) {
        return None;
    }
    let mut all: Vec<FoundProblem> =
        with_variants(&scan.stems).map(|stem| FoundProblem::of_stem(root, stem)).collect();
    all.extend(inner.into_iter().flatten());
    all.sort_by(|a, b| {
        let [a, b] = [a, b].map(|member| member.name.clone().unwrap_or_default().to_lowercase());
        natural(&a, &b)
    });
    Some(all)
}

/// The problems in a `folder` with sources, and whether they have cases. `None` for a library or the like.
fn in_folder(top: Root, folder: &Path) -> Option<(Vec<FoundProblem>, bool)> {
    let (root, name) = (Root { path: folder, ..top }, file_name(folder));
    let scan = FolderScan::of(root).ok()?;
    if let Some(members) = split(root, &scan, false) {
        return Some((members, true));
    }
    let has_cases = !scan.with_cases().is_empty()
        || !scan.strays.is_empty()
        || folder.join("cases").is_dir()
        || statement::of_folder(folder).is_some_and(statement::is_problem)
        || loose_cases(root, &mut Messages::default()).is_ok_and(|found| !found.cases.is_empty());
    let is_entry = |stem: &Stem| same(&stem.name, "main") && name != "src" || same(&stem.name, &name);
    let has_solutions =
        !scan.stems.is_empty() || has_filed_solutions(folder) || folder.join("Cargo.toml").is_file();
    (has_solutions && (has_cases || is_label(&name) || scan.stems.iter().any(is_entry))).then(|| {
        (vec![FoundProblem::new(Some(top.name_of(folder)), folder, FolderPart::All(scan))], has_cases)
    })
}

/// `stems`, where an `A_slow.cpp` with no cases of its own is a solution to A.
fn with_variants(stems: &[Stem]) -> impl Iterator<Item = Stem> {
    let mut stems = stems.to_vec();
    for index in 0..stems.len() {
        let base = stems[index].name.split_once(['_', '-', '.']).map(|(base, _)| base);
        let base = base
            .filter(|base| is_label(base) && !stems[index].is_problem() && stems[index].helpers.is_empty());
        if let Some(owner) = base.and_then(|base| stems.iter().position(|stem| same(&stem.name, base))) {
            let variants = std::mem::take(&mut stems[index].solutions);
            stems[owner].solutions.extend(variants);
        }
    }
    stems.into_iter().filter(|stem| !stem.solutions.is_empty())
}

/// `all` but the sources that have no cases, and are libraries or bundles.
fn with_programs(root: Root, mut all: Vec<FoundProblem>, messages: &mut Messages) -> Vec<FoundProblem> {
    let mut folders: Vec<PathBuf> =
        all.iter().filter(|it| !it.has_cases()).map(|it| it.folder.clone()).collect();
    folders.sort();
    folders.dedup();
    let mut programs = Vec::new();
    for folder in &folders {
        programs.extend(loose_programs(Root { path: folder, ..root }));
    }
    all.retain(|member| {
        let solutions = member.solutions();
        let why = match member.has_cases() {
            true => return true,
            false if solutions.iter().all(|path| is_bundle(path)) => "it is a bundle",
            false if solutions.iter().any(|path| programs.contains(path)) => return true,
            false => "it has no cases, and starts no program",
        };
        let names = list(solutions.iter().map(|path| root.name_of(path)));
        messages.notes.push(format!("skipped {names}: {why}"));
        false
    });
    all
}

/// The problems of the solutions that are named, each with those that are its own.
fn choose(root: Root, mut all: Vec<FoundProblem>, flags: &Overrides) -> Result<Vec<FoundProblem>> {
    let counterpart = flags.counterpart.as_deref().and_then(|path| meant(root, &mut all, path).ok());
    let counterpart = counterpart.and_then(|found| found.first().map(|(index, _)| *index));
    let mut order: Vec<usize> = Vec::new();
    for word in &flags.solutions {
        for (mut index, program) in meant(root, &mut all, word)? {
            let is_homeless = !all[index].has_cases() && all[index].programs().len() == 1;
            let solutions = program.clone().map_or_else(|| all[index].solutions(), |path| vec![path]);
            match counterpart.filter(|other| is_homeless && all[*other].has_cases()) {
                Some(other) => {
                    index = other;
                    all[index].named.extend(solutions);
                }
                None if program.is_some() => all[index].named.extend(solutions),
                None => all[index].aliases.push(word.clone()),
            }
            order.extend((!order.contains(&index)).then_some(index));
        }
    }
    let finished = |index: usize| {
        let mut member = all[index].clone();
        if !member.aliases.is_empty() && !member.named.is_empty() {
            member.named.splice(..0, member.solutions());
        }
        member
    };
    Ok(order.into_iter().map(finished).collect())
}

/// The places in `all` of the problems that `word` names, each with the one program that is meant, if it is not all
/// of its solutions. A program of no problem gets one of its own.
fn meant(root: Root, all: &mut Vec<FoundProblem>, word: &Path) -> Result<Vec<(usize, Option<PathBuf>)>> {
    let text = word.slashed();
    let text = text.trim_end_matches('/');
    let places = |wanted: &dyn Fn(&FoundProblem) -> bool| -> Vec<_> {
        all.iter().enumerate().filter(|(_, it)| wanted(it)).map(|(index, _)| (index, None)).collect()
    };
    let mut found = places(&|member| member.name.as_deref().is_some_and(|name| same(name, text)));
    if found.is_empty() && root.is_stem(word) {
        for (index, member) in all.iter().enumerate().filter(|(_, member)| member.folder == root.path) {
            let own = member.programs().into_iter().filter(|path| same(&stem_of(path), text));
            found.extend(own.map(|path| (index, Some(path))));
        }
        if found.is_empty() && is_label(text) {
            // Competitive Companion's tools call it `A_Sum.cpp`.
            let is_titled =
                |name: &str| name.split(['_', '-', '.', ' ']).next().is_some_and(|label| same(label, text));
            found = places(&|member| member.name.as_deref().is_some_and(is_titled));
        }
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let path = root.locate(word).map_err(|error| match word.extension() {
        None => {
            let problems = with_programs(root, all.clone(), &mut Messages::default());
            error.help(format!("the problems here are {}", list(problems.iter().flat_map(|it| &it.name))))
        }
        Some(_) => error,
    })?;
    let inside = places(&|member| member.folder.starts_with(&path));
    if !inside.is_empty() {
        return Ok(inside);
    }
    let name = stem_of(&path);
    let owner = (all.iter().position(|member| member.has(&path)))
        .or_else(|| all.iter().position(|member| member.name.as_deref().is_some_and(|it| same(it, &name))));
    let index = owner.unwrap_or_else(|| {
        all.push(FoundProblem::of_stem(
            root,
            Stem { name, solutions: vec![path.clone()], ..Stem::default() },
        ));
        all.len() - 1
    });
    Ok(vec![(index, Some(path))])
}

/// Says which files belong to no problem. Some are worth a word only when `all` problems are judged.
fn describe(root: Root, scan: &FolderScan, all: bool, messages: &mut Messages) {
    let example = scan.stems.first().map_or("A", |stem| &stem.name);
    let [unsolved, loose] = [StrayKind::Unsolved, StrayKind::Case].map(|kind| list(scan.strays(kind)));
    if !loose.is_empty() {
        let warning = Diagnostic::new(format!(
            "skipped {loose}: there are several problems here, and no source has that stem"
        ));
        messages.warnings.push(warning.help(format!(
            "start a case's name with its source's, as in {example}_1.in, or name it with --cases"
        )));
    }
    messages.notes.extend(scan.scratch_note());
    if all && !unsolved.is_empty() {
        messages.notes.push(format!("skipped {unsolved}: no source has that stem yet"));
    }
    if !scan.shared.is_empty() {
        let names = list(scan.shared.iter().map(|path| root.name_of(path)));
        messages.notes.push(format!(
            "{names} could be for any problem here, so only a flag or a name like {example}_brute.py, \
             {example}_gen.py or {example}.spec puts it to use"
        ));
    }
}
