//! Reads a problem that is no package: all of a folder, or the part of one that carries a stem.

use std::path::{Path, PathBuf};

use super::contest::{FolderPart, FoundProblem};
use super::find_cases::{filed_cases, listed_cases, loose_cases};
use super::find_programs::{find_programs, named_programs};
use super::scan::{FolderScan, Stem, StrayKind};
use super::stems::{self, ProgramRole, same};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, extension, file_name, stem_of};
use crate::formats::description::{CaseSet, Description};
use crate::formats::{saved, statement};
use crate::language::Source;
use crate::problem::{CasePattern, Messages, Root, Solution, case_layouts};
use crate::sys::Slashed;
use crate::units::list;

impl FoundProblem {
    /// The stem whose helpers it takes.
    fn helped(&self) -> Option<&Stem> {
        let scan = match &self.scope {
            FolderPart::Stem(stem) => return Some(stem),
            FolderPart::All(scan) => scan,
        };
        let is_named = |stem: &&Stem| self.named.iter().any(|path| same(&stem_of(path), &stem.name));
        let mut helped: Vec<&Stem> = scan.stems.iter().filter(|stem| !stem.helpers.is_empty()).collect();
        if helped.len() > 1 {
            helped.retain(is_named);
        }
        helped.first().copied().filter(|_| helped.len() == 1)
    }

    /// The program that has `role` by its name, as `A_brute.py` has.
    pub fn helper(&self, root: Root, role: ProgramRole, messages: &mut Messages) -> Result<Option<Source>> {
        let helpers = self.helped().into_iter().flat_map(|stem| &stem.helpers);
        match &helpers.filter(|(its, _)| *its == role).map(|(_, path)| path).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [path] => {
                messages.notes.push(format!("took {} as the {}", root.name_of(path), role.title()));
                root.source(path).map(Some)
            }
            several => {
                let names = list(several.iter().map(|path| root.name_of(path)));
                let doubt = Diagnostic::new(format!("{names} could each be the {}", role.title()))
                    .help("remove or rename all but one");
                // Without the others, every verdict is still right.
                let bears_on_verdicts = matches!(role, ProgramRole::Checker | ProgramRole::Interactor);
                if bears_on_verdicts {
                    return Err(doubt);
                }
                messages.warnings.push(doubt);
                Ok(None)
            }
        }
    }

    /// `checker.*` or `interactor.*` in a folder of its own. Such a name alone does not make a problem need one.
    pub fn spare(&self, root: Root, role: ProgramRole, messages: &mut Messages) -> Result<Option<Source>> {
        let folder = match &self.scope {
            FolderPart::All(_) => Some(root.path),
            FolderPart::Stem(stem) => stem.folder.as_deref(),
        };
        let mut found = folder.map(|folder| root.sources_in(folder)).unwrap_or_default();
        found.retain(|path| same(&stem_of(path), role.title()));
        let [path] = &found[..] else { return Ok(None) };
        let source = root.source(path)?;
        let outdated = super::find_programs::unused_tool(&source);
        messages.notes.retain(|note| Some(note) != outdated.as_ref());
        messages.notes.push(format!("took {} as the {}", source.name, role.title()));
        Ok(Some(source))
    }

    /// Finds the solutions, and the reference and the generator unless those are `found` already.
    pub fn programs_into(&self, root: Root, found: &mut Description, messages: &mut Messages) -> Result<()> {
        for (program, role) in [
            (&mut found.solutions.reference, ProgramRole::Reference),
            (&mut found.generator, ProgramRole::Generator),
        ] {
            if program.is_none() {
                *program = self.helper(root, role, messages)?;
            }
        }
        let stem = match &self.scope {
            FolderPart::Stem(stem) => stem,
            FolderPart::All(scan) => {
                let helpers = scan.stems.iter().flat_map(|stem| &stem.helpers);
                let helpers: Vec<&Path> = helpers.map(|(_, path)| path.as_path()).collect();
                return find_programs(root, &self.named, &helpers, found, messages);
            }
        };
        let named = if self.named.is_empty() { &stem.solutions } else { &self.named };
        let sources = named_programs(root, named, messages)?;
        for source in sources.iter().filter(|it| stem.solutions.contains(&it.path)) {
            if stems::is_label(&stem.name)
                && stem_of(&source.path).len() > stem.name.len()
                && source.path.parent() == Some(root.path)
            {
                messages.notes.push(format!("took {} as a solution to {}", source.name, stem.name));
            }
        }
        found.solutions.solutions = sources.into_iter().map(|source| Solution::new(source, None)).collect();
        found.solutions.searched = root.path.slashed();
        Ok(())
    }

    /// Finds the cases, once the solutions and the checker are known.
    pub fn cases_into(&self, root: Root, found: &mut Description, messages: &mut Messages) -> Result<()> {
        match &self.scope {
            FolderPart::Stem(stem) => {
                of_stem(root, stem, found, messages);
                Ok(())
            }
            FolderPart::All(scan) => of_folder(root, scan, found, messages),
        }
    }

    /// Finds the problem's name, and the spec and the statement that carry its stem.
    pub fn texts_into(&self, root: Root, found: &mut Description) {
        let files = files::children(root.path).unwrap_or_default().files;
        let spec_of = |stem: &str| {
            files.iter().find(|path| extension(path) == "spec" && same(&files::stem(path), stem)).cloned()
        };
        found.name.clone_from(&self.name);
        match &self.scope {
            FolderPart::Stem(stem) => {
                let own =
                    stem.folder.iter().chain(found.cases.folder.iter().filter(|it| is_own(root, it, stem)));
                let inside = own.map(|folder| folder.join("input.spec")).find(|path| path.is_file());
                found.texts.spec = spec_of(&stem.name).or(inside);
                found.texts.new_spec = Some(root.join(format!("{}.spec", stem.name)));
                found.texts.statement = statement::of_stem(root.path, &stem.name)
                    .or_else(|| statement::of_folder(stem.folder.as_ref()?));
            }
            FolderPart::All(scan) => {
                let only = scan.only_with_cases().map(|stem| stem.name.clone());
                let tested = found.solutions.solutions.iter().map(|it| stem_of(&it.source.path));
                let stems: Vec<String> = tested.chain(only.clone()).collect();
                found.texts.spec = stems.iter().find_map(|stem| spec_of(stem));
                found.texts.statement = statement::of_folder(root.path)
                    .or_else(|| stems.iter().find_map(|stem| statement::of_stem(root.path, stem)));
                found.name = found.name.take().or(only);
            }
        }
    }
}

/// Whether `folder` holds the files of `stem` alone: `A/`, `tests/A/`.
fn is_own(root: Root, folder: &Path, stem: &Stem) -> bool {
    folder
        .strip_prefix(root.path)
        .is_ok_and(|it| it.iter().any(|part| same(&part.to_string_lossy(), &stem.name)))
}

/// The deepest folder that holds all the case files of `stem`, and is named for it or for cases.
fn home(root: Root, stem: &Stem) -> PathBuf {
    let Some(first) = stem.files.first() else {
        let extra = stem.saved.iter().find_map(|file| saved::extra_cases(file));
        let own = stem
            .folder
            .as_ref()
            .map(|it| Some(it.join("cases")).filter(|it| it.is_dir()).unwrap_or(it.clone()));
        return extra.or(own).unwrap_or_else(|| root.path.to_owned());
    };
    let mut home = root.path.to_owned();
    for part in first.parent().and_then(|it| it.strip_prefix(root.path).ok()).into_iter().flatten() {
        let (name, inner) = (part.to_string_lossy(), home.join(part));
        let is_general = stems::is_named_for_cases(&name)
            && !case_layouts::is_role_folder(&name)
            && !name.ends_with(|last: char| last.is_ascii_digit());
        if !(is_general || same(&name, &stem.name)) || !stem.files.iter().all(|file| file.starts_with(&inner))
        {
            break;
        }
        home = inner;
    }
    home
}

/// The cases that carry `stem`.
fn of_stem(root: Root, stem: &Stem, found: &mut Description, messages: &mut Messages) {
    let (home, name) = (home(root, stem), &stem.name);
    let is_own = is_own(root, &home, stem);
    let pattern = match stem.saved.iter().filter_map(|file| saved::extra_cases(file)).any(|it| it == home) {
        true => CasePattern::in_folders(),
        false => CasePattern::with_prefix(&if is_own { String::new() } else { format!("{name}_") }),
    };
    let cases = listed_cases(root, &home, stem.files.clone(), messages);
    found.cases = CaseSet {
        searched: format!("{} for {name}", root.path.slashed()),
        folder: Some(home),
        pattern: Some(pattern),
        ..cases
    };
    saved::add(root, &stem.saved, found, messages);
}

/// The cases of a folder that is one problem: those in `cases/`, else those lying about, else a tool's.
fn of_folder(root: Root, scan: &FolderScan, found: &mut Description, messages: &mut Messages) -> Result<()> {
    let only = scan.only_with_cases();
    let sources: Vec<PathBuf> = found.solutions.solutions.iter().map(|it| it.source.path.clone()).collect();
    let own = only.filter(|stem| sources.iter().any(|path| same(&stem_of(path), &stem.name)));
    let has_others = [StrayKind::Case, StrayKind::Unsolved].iter().any(|kind| !scan.strays(*kind).is_empty());
    if let Some(stem) = own.filter(|stem| !stem.saved.is_empty() && !has_others) {
        messages.notes.extend(scan.scratch_note());
        of_stem(root, stem, found, messages);
    } else if let Some(cases) = filed_cases(root, messages)? {
        found.cases = cases;
    } else {
        found.cases = loose_cases(root, messages)?;
        match only.filter(|stem| stem.has_inputs && found.cases.cases.is_empty()) {
            Some(stem) => of_stem(root, stem, found, messages),
            None => saved::add_unless_answered(root, &sources, found, messages),
        }
    }
    let Some(stem) = only.filter(|_| !found.cases.cases.is_empty()) else { return Ok(()) };
    let is_other =
        |path: &&PathBuf| scan.stems.iter().any(|it| it.name != stem.name && it.solutions.contains(path));
    let others = list(sources.iter().filter(is_other).map(|path| root.name_of(path)));
    let owner = file_name(&stem.solutions[0]);
    if !others.is_empty() && !has_others {
        messages.notes.push(format!(
            "only {owner} has cases, so {others} is taken to solve the same problem; cases of its own would part them"
        ));
    } else if has_others {
        let strays = scan.strays.iter().filter(|it| it.kind != StrayKind::Scratch).map(|it| &it.name);
        messages.notes.push(format!(
            "only {owner} has cases named for it, so this is taken as one problem, with {}",
            list(strays)
        ));
    }
    Ok(())
}
