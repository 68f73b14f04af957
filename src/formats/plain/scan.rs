//! Sorts the files of a folder by the stems that they carry. It reads no source and no case.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::find_cases::gather;
use super::stems::{self, ProgramRole, carried, is_label};
use crate::config;
use crate::diagnostic::Result;
use crate::files::{self, Children, file_name, natural, stem_of};
use crate::formats::{saved, statement};
use crate::problem::Root;
use crate::sources::cargo;
use crate::units::list;

/// All that carries one stem.
#[derive(Debug, Clone, Default)]
pub struct Stem {
    /// As its first source spells it.
    pub name: String,
    pub solutions: Vec<PathBuf>,
    pub helpers: Vec<(ProgramRole, PathBuf)>,
    /// Inputs and answers.
    pub files: Vec<PathBuf>,
    pub has_inputs: bool,
    /// The files in which a tool keeps all of its cases.
    pub saved: Vec<PathBuf>,
    /// `A.md`, or a statement in its folder. It is looked for only where it could tell problems apart.
    pub has_statement: bool,
    /// `A/`.
    pub folder: Option<PathBuf>,
}

impl Stem {
    pub fn has_cases(&self) -> bool {
        self.has_inputs || !self.saved.is_empty()
    }

    /// Whether it has something that only a problem of its own would have.
    pub fn is_problem(&self) -> bool {
        self.has_cases() || self.has_statement
    }

    /// Its folder, if that has a config.
    pub fn configured(&self) -> Option<&Path> {
        self.folder.as_deref().filter(|folder| folder.join(config::FILE).exists())
    }
}

/// An input that carries no source's stem.
#[derive(Debug, Clone)]
pub struct Stray {
    /// As it is shown.
    pub name: String,
    pub kind: StrayKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StrayKind {
    /// `input.txt`, which a program that opens files leaves behind.
    Scratch,
    /// `B1.in`, of a problem that has no source yet.
    Unsolved,
    /// `1.in`.
    Case,
}

#[derive(Debug, Clone, Default)]
pub struct FolderScan {
    /// In natural order.
    pub stems: Vec<Stem>,
    pub strays: Vec<Stray>,
    /// Helpers and specs that name no problem.
    pub shared: Vec<PathBuf>,
    /// Those that hold sources and are no stem's.
    pub folders: Vec<PathBuf>,
}

impl FolderScan {
    /// It is empty for a folder that keeps its solutions in `solutions/`.
    pub fn of(root: Root) -> Result<Self> {
        if has_filed_solutions(root.path) {
            return Ok(Self::default());
        }
        let Children { files, folders } = files::children(root.path)?;
        let is_source = |path: &PathBuf| root.languages.of_file(path).is_some();
        let mut sources: Vec<PathBuf> = files.iter().filter(|it| is_source(it)).cloned().collect();
        sources.extend(cargo::problem_bins(root.path));
        sources.sort_by(|a, b| {
            natural(&file_name(a).to_lowercase(), &file_name(b).to_lowercase()).then(a.cmp(b))
        });
        let mut scan = Self::default();
        let mut stems = scan.sort_sources(sources);
        scan.shared.extend(files.iter().filter(|it| it.ends_with("input.spec")).cloned());
        let has_label = stems.keys().any(|stem| stems::starts_with_label(stem));
        let mut with_cases = Vec::new();
        for folder in folders {
            let name = file_name(&folder).to_lowercase();
            let inside = root.sources_in(&folder);
            if let Some(stem) = stems.get_mut(&name).filter(|_| !is_only_for_cases(&name)) {
                take_own_folder(stem, &folder, inside);
                with_cases.push(folder);
            } else if stems::is_named_for_cases(&name) {
                with_cases.push(folder);
            } else if !inside.is_empty() || has_filed_solutions(&folder) || cargo::is_package(&folder) {
                scan.folders.push(folder);
            } else if has_label && is_label(&name) {
                with_cases.push(folder);
            }
        }
        if stems.len() + scan.folders.len() > 1 {
            let texts: Vec<PathBuf> = files.iter().filter(|it| statement::is_text(it)).cloned().collect();
            for stem in stems.values_mut() {
                let own = statement::among(&texts, &[&stem.name]);
                stem.has_statement = (own.or_else(|| statement::of_folder(stem.folder.as_ref()?)))
                    .is_some_and(statement::is_problem);
            }
        }
        // With no source and no such folder there is nothing to tell apart, however many cases there are.
        if !stems.is_empty() || !scan.folders.is_empty() {
            scan.sort_cases(root, &mut stems, files, &with_cases)?;
        }
        let saved = saved::SavedFiles::of(root.path);
        for stem in stems.values_mut() {
            stem.saved = saved.of_stem(&stem.name, &stem.solutions);
        }
        scan.stems = stems.into_values().collect();
        scan.stems.sort_by(|a, b| natural(&a.name.to_lowercase(), &b.name.to_lowercase()));
        Ok(scan)
    }

    /// The stems, by their names in lower case, with their solutions and helpers.
    fn sort_sources(&mut self, sources: Vec<PathBuf>) -> BTreeMap<String, Stem> {
        let names: HashSet<String> = sources.iter().map(|it| stem_of(it).to_lowercase()).collect();
        let mut stems: BTreeMap<String, Stem> = BTreeMap::new();
        for source in sources {
            let name = stem_of(&source);
            let helper = ProgramRole::with_stem(&name).find(|(_, stem)| names.contains(&stem.to_lowercase()));
            if ProgramRole::called(&name).is_some() {
                self.shared.push(source);
            } else if let Some((role, stem)) = helper {
                stems.entry(stem.to_lowercase()).or_default().helpers.push((role, source));
            } else if !stems::is_template(&name) {
                let stem = stems.entry(name.to_lowercase()).or_default();
                if stem.solutions.is_empty() {
                    stem.name = name;
                }
                stem.solutions.push(source);
            }
        }
        stems.retain(|_, stem| !stem.solutions.is_empty());
        stems
    }

    fn sort_cases(
        &mut self,
        root: Root,
        stems: &mut BTreeMap<String, Stem>,
        files: Vec<PathBuf>,
        folders: &[PathBuf],
    ) -> Result<()> {
        let found = gather(root, files, folders)?;
        for set in &found.sets {
            let is_general = |part: &str| {
                stems::is_named_for_cases(part)
                    && (is_only_for_cases(part) || !stems.contains_key(&part.to_lowercase()))
            };
            let mut rest = set.name.as_str();
            while let Some((_, inner)) = rest.split_once('/').filter(|(top, _)| is_general(top)) {
                rest = inner;
            }
            let telling = rest.split('/').next().unwrap_or(rest);
            let owner = carried(telling).into_iter().find(|stem| stems.contains_key(stem));
            if let Some(stem) = owner.and_then(|owner| stems.get_mut(&owner)) {
                stem.has_inputs |= !set.inputs.is_empty();
                stem.files.extend(set.inputs.iter().chain(&set.answers).filter_map(|it| found.path(*it)));
            } else if let Some(input) = set.inputs.first() {
                // A lone `b.in` is as likely to be the second case of a.cpp.
                let is_lone_letter = rest.len() == 1 && rest.starts_with(char::is_lowercase);
                let kind = match set.certain {
                    _ if stems::starts_with_label(telling) && !is_lone_letter => StrayKind::Unsolved,
                    true => StrayKind::Case,
                    false => StrayKind::Scratch,
                };
                self.strays.push(Stray { name: found.name(*input), kind });
            }
        }
        Ok(())
    }

    pub fn with_cases(&self) -> Vec<&Stem> {
        self.stems.iter().filter(|stem| stem.has_cases()).collect()
    }

    /// The stem that has cases, if no other has.
    pub fn only_with_cases(&self) -> Option<&Stem> {
        <[_; 1]>::try_from(self.with_cases()).ok().map(|[only]| only)
    }

    /// Says which files are passed over where cases are found by a stem.
    pub fn scratch_note(&self) -> Option<String> {
        let names = list(self.strays(StrayKind::Scratch));
        (!names.is_empty()).then(|| format!("skipped {names}: the cases that name a source come first"))
    }

    pub fn strays(&self, kind: StrayKind) -> Vec<&str> {
        self.strays.iter().filter(|stray| stray.kind == kind).map(|stray| stray.name.as_str()).collect()
    }
}

pub fn has_filed_solutions(folder: &Path) -> bool {
    files::children(&folder.join("solutions")).is_ok_and(|it| !it.files.is_empty() || !it.folders.is_empty())
}

/// Whether a folder of this name holds cases even where a source has the name too.
fn is_only_for_cases(name: &str) -> bool {
    let name = name.to_lowercase();
    ["test", "case", "testcase", "sample", "example", "data"].contains(&name.trim_end_matches('s'))
}

/// In `A/` beside `A.cpp`, `brute.py` is A's.
fn take_own_folder(stem: &mut Stem, folder: &Path, mut sources: Vec<PathBuf>) {
    stem.folder = Some(folder.to_owned());
    sources.sort();
    for source in sources {
        let name = stem_of(&source);
        match ProgramRole::called(&name) {
            Some(role @ (ProgramRole::Reference | ProgramRole::Generator)) => {
                stem.helpers.push((role, source))
            }
            None if stems::same(&name, "main") || stems::same(&name, &stem.name) => {
                stem.solutions.push(source)
            }
            _ => {}
        }
    }
}
