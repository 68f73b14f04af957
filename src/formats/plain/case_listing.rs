//! Sorting the files of a folder or a zip into cases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::case_parts::{CaseParts, PartsByCase, part_folder};
use crate::content::Content;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, DEEPEST, FileList, file_name};
use crate::formats::description::CaseSet;
use crate::problem::case_layouts::{self, CaseFiles};
use crate::problem::{Archive, Case, CaseFile, CaseOptions, Messages, Root, Storage};
use crate::sys::Slashed;
use crate::units::list;

/// The files under one folder or in one zip, and the sets that they form.
pub(super) struct CaseListing {
    /// What makes a path below into a name that is shown: `cases/`.
    prefix: String,
    pub paths: Vec<String>,
    stores: Vec<Storage>,
    pub sets: Vec<CaseFiles>,
    pub parts: PartsByCase,
    /// The paths of settings that belong to no case.
    pub strays: Vec<String>,
    pub faults: Vec<Diagnostic>,
}

impl CaseListing {
    /// The `files` are in `folder`, or in a zip if there is none.
    fn new(
        shown: String,
        folder: Option<&Path>,
        mut files: Vec<(String, Storage)>,
        mut faults: Vec<Diagnostic>,
    ) -> Self {
        let mut parts = PartsByCase::among(&files, folder);
        files.retain(|(path, _)| part_folder(path).is_none());
        let (mut paths, mut stores): (Vec<String>, Vec<Storage>) = files.into_iter().unzip();
        let mut sets = case_layouts::pair(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        let prefix = if shown == "." { String::new() } else { shown + "/" };
        let alone =
            parts.iter().filter(|own| own.make_a_case()).filter_map(|own| Some(own.name()?.0.to_owned()));
        let names = Vec::from_iter(alone.chain(sets.iter().map(|set| set.name.clone())));
        for (path, meant) in
            folder.into_iter().flat_map(|folder| parts.add_beside(folder, names.iter().map(String::as_str)))
        {
            let message = format!("{prefix}{path} would not be read as a part of its case");
            faults.push(Diagnostic::new(message).help(format!("end its name in .{meant}, or move it away")));
        }
        let mut strays = Vec::new();
        let known: HashMap<String, usize> =
            sets.iter().enumerate().map(|(at, set)| (set.name.to_lowercase(), at)).collect();
        for (own, (name, path)) in parts.iter().filter_map(|own| Some((own, own.name()?))) {
            let at = match known.get(&name.to_lowercase()) {
                Some(&at) if sets[at].inputs.is_empty() => at,
                None if own.make_a_case() => {
                    sets.push(CaseFiles { name: name.into(), ..CaseFiles::default() });
                    sets.len() - 1
                }
                None if own.are_settings() => {
                    strays.push(format!("{prefix}{path}"));
                    continue;
                }
                _ => continue,
            };
            // Its standard input is empty, and goes by the name of its first part.
            (sets[at].inputs, sets[at].certain) = (vec![paths.len()], true);
            paths.push(path.into());
            stores.push(Storage::Held(Content::default()));
        }
        sets.sort_by(|a, b| files::natural(&a.name, &b.name));
        Self { prefix, paths, stores, sets, parts, strays, faults }
    }

    pub fn on_disk(root: Root, folder: &Path, listing: FileList) -> Self {
        let skip = folder.join("").slashed().len();
        // `g++ a.cpp` and `g++ b.cpp -o b.out` leave programs that are named like answers.
        let is_program = |relative: &str, path: &Path| {
            let beside_sources = folder == root.path && !relative.contains('/');
            relative.ends_with(".out")
                && (beside_sources || file_name(path) == "a.out")
                && files::is_compiled(path)
        };
        let files = listing.files.into_iter().filter_map(|path| {
            let relative = path.slashed().split_off(skip);
            (!is_program(&relative, &path)).then_some((relative, Storage::Disk(path)))
        });
        Self::new(root.name_of(folder), Some(folder), files.collect(), listing.faults)
    }

    pub fn under(root: Root, folder: &Path) -> Result<Self> {
        Ok(Self::on_disk(root, folder, files::walk(folder, DEEPEST)?))
    }

    pub fn in_zip(path: &Path, mut shown: String) -> Result<Self> {
        let archive = Archive::open(path, &shown)?;
        let (files, wrapper) = archive.files();
        shown.extend(wrapper.map(|wrapper| format!("/{wrapper}")));
        let files = files.into_iter().map(|(index, path)| (path, Storage::Zip(archive.clone(), index)));
        Ok(Self::new(shown, None, files.collect(), Vec::new()))
    }

    pub fn pairs(&self) -> usize {
        self.sets
            .iter()
            .filter(|set| set.is_pair() || set.inputs.len() == 1 && self.parts.of(&set.name).is_some())
            .count()
    }

    pub fn path(&self, index: usize) -> Option<PathBuf> {
        match &self.stores[index] {
            Storage::Disk(path) => Some(path.clone()),
            _ => None,
        }
    }

    pub fn name(&self, index: usize) -> String {
        format!("{}{}", self.prefix, self.paths[index])
    }

    pub fn names(&self, indices: &[usize]) -> String {
        list(indices.iter().map(|&index| self.name(index)))
    }

    /// Adds them to `cases`. Among `other_files`, a lone `output.txt` is a scratch file, not a lost case.
    pub fn add_to(
        mut self,
        cases: &mut CaseSet,
        options: &CaseOptions,
        other_files: bool,
        messages: &mut Messages,
    ) {
        cases.errors.append(&mut self.faults);
        let has_pairs = self.pairs() > 0;
        let file = |index: usize| CaseFile::new(self.name(index), self.stores[index].clone());
        let (mut orphans, mut scratch) = (Vec::new(), Vec::new());
        for set in &self.sets {
            let parts = self.parts.of(&set.name);
            let doubtful = other_files && !set.certain && parts.is_none();
            let mut ambiguous = |message: String| {
                cases.errors.push(Diagnostic::new(message).help("remove or rename all but one"));
            };
            match (&set.inputs[..], &set.answers[..]) {
                ([], answers) if doubtful => scratch.extend(answers),
                ([], answers) => orphans.extend(answers),
                (inputs, []) if doubtful && has_pairs => scratch.extend(inputs),
                ([input], [] | [_]) => {
                    let answer = set.answers.first().copied().map(file);
                    let case = Case {
                        options: options.clone(),
                        ..Case::new(set.name.clone(), file(*input), answer)
                    };
                    match parts.unwrap_or(&CaseParts::default()).added_to(case, &self.prefix) {
                        Ok(case) => cases.cases.push(case),
                        Err(error) => cases.errors.push(error),
                    }
                }
                ([input], answers) => {
                    ambiguous(format!(
                        "{} could each be the answer to {}",
                        self.names(answers),
                        self.name(*input)
                    ));
                }
                (inputs, _) => {
                    ambiguous(format!("{} could each be the input of case {}", self.names(inputs), set.name));
                }
            }
        }
        if !orphans.is_empty() {
            let what = if orphans.len() == 1 { "is an answer" } else { "are answers" };
            cases.errors.push(
                Diagnostic::new(format!("{} {what} with no input", self.names(&orphans))).help(
                    "give an input and its answer the same name, as in 1.in and 1.ans, or remove the answer",
                ),
            );
        }
        if !self.strays.is_empty() && !other_files {
            let message = format!("no case has the name of {}", list(&self.strays));
            cases.errors.push(
                Diagnostic::new(message)
                    .help("name it as its case's input, as in 1.in and 1.toml, or give it `args`"),
            );
        }
        if !scratch.is_empty() {
            messages.notes.push(format!("skipped {}: not one of a pair of case files", self.names(&scratch)));
        }
        if self.sets.is_empty() && !other_files && !self.paths.is_empty() {
            self.paths.sort_by(|a, b| files::natural(a, b));
            cases.searched += &format!(", which holds only {}", list(&self.paths));
        }
    }
}
