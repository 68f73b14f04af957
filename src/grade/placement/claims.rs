//! Which of a student's files belong to which exercise.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::requirements::Requirements;
use crate::config::{Exercise, exercise_of};
use crate::sources::submission::Files;
use crate::sources::{CodeFile, data};

/// The files that one exercise may be in, without those that they use.
#[derive(Clone, Default)]
pub struct ExerciseFiles {
    /// They are called as the task asks, or lie in a folder that is.
    pub named: BTreeSet<PathBuf>,
    /// Their names are near to that, or they are left over.
    pub guessed: BTreeSet<PathBuf>,
    /// Programs that could be for this exercise or for another, since neither has one.
    pub unsure: Vec<PathBuf>,
}

/// A submission, and the exercises with what each requires.
pub struct Sorting<'a> {
    pub files: &'a Files,
    pub units: &'a [CodeFile],
    pub exercises: &'a [Exercise],
    pub requirements: &'a [Requirements<'a>],
}

impl Sorting<'_> {
    fn sources(&self) -> impl Iterator<Item = &CodeFile> {
        self.units.iter().filter(|unit| unit.language.is_some())
    }

    fn is_live(&self, unit: &CodeFile) -> bool {
        self.requirements
            .iter()
            .all(|it| !it.is_untouched(unit, self.units) && !it.supplied().replaces(&unit.path))
    }

    pub fn claims(&self) -> Vec<ExerciseFiles> {
        let named =
            |exercise| ExerciseFiles { named: self.named_files(exercise), ..ExerciseFiles::default() };
        let mut claims: Vec<ExerciseFiles> = self.exercises.iter().map(named).collect();
        let used: Vec<BTreeSet<PathBuf>> = claims.iter().map(|claim| self.with_used(&claim.named)).collect();
        let mut left: Vec<&CodeFile> = Vec::new();
        for unit in
            self.sources().filter(|it| self.is_live(it) && !used.iter().any(|used| used.contains(&it.path)))
        {
            let is_needed = |other: &CodeFile| unit.needs(other, &self.requirements[0].problem.languages);
            let mut users = (0..claims.len()).filter(|index| {
                self.units.iter().any(|it| claims[*index].named.contains(&it.path) && is_needed(it))
            });
            let by_use = users.next().filter(|_| users.next().is_none());
            match exercise_of(&unit.path, self.exercises).or(by_use) {
                Some(index) => _ = claims[index].guessed.insert(unit.path.clone()),
                None => left.push(unit),
            }
        }
        let is_open = |claim: &ExerciseFiles| {
            let is_claimed =
                |unit: &&CodeFile| claim.named.contains(&unit.path) || claim.guessed.contains(&unit.path);
            !self.sources().filter(is_claimed).any(|unit| self.is_live(unit))
        };
        let open: Vec<usize> = (0..claims.len()).filter(|index| is_open(&claims[*index])).collect();
        let has_driver = open.iter().any(|index| !self.requirements[*index].drivers.is_empty());
        let taken = self.with_used(&claims.iter().flat_map(|claim| claim.guessed.clone()).collect());
        let is_program = |unit: &&CodeFile| unit.starts || has_driver || unit.is_script() && unit.talks();
        let mut programs: Vec<&CodeFile> = left.iter().copied().filter(is_program).collect();
        programs.retain(|unit| !taken.contains(&unit.path));
        // What is called a test is the program only where nothing else is.
        if open.len() != 1 || programs.iter().any(|unit| !unit.is_test()) {
            programs.retain(|unit| !unit.is_test());
        }
        let paths = || programs.iter().map(|unit| unit.path.clone());
        for (index, claim) in claims.iter_mut().enumerate() {
            match open[..] {
                [] => claim.guessed.extend(paths()),
                [only] if only == index => claim.guessed.extend(paths()),
                _ if open.contains(&index) => claim.unsure.extend(paths()),
                _ => {}
            }
        }
        claims
    }

    /// `chosen`, with all the code that they need and the data that they open.
    pub fn with_used(&self, chosen: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let languages = &self.requirements[0].problem.languages;
        let roots = self.units.iter().filter(|unit| chosen.contains(&unit.path));
        let mut code: Vec<&CodeFile> = Vec::new();
        for root in roots {
            if code.iter().all(|known| known.path != root.path) {
                code.extend(root.with_needed(self.units, languages));
            }
        }
        let strings: Vec<&str> = code.iter().flat_map(|unit| unit.strings()).collect();
        let is_data = |path: &&Path| {
            let is_named = || code.iter().any(|unit| unit.imports(path)) || data::is_opened(&strings, path);
            self.units.iter().all(|unit| unit.path != *path) && is_named()
        };
        let data = self.files.paths().filter(is_data).map(Path::to_owned);
        code.iter().map(|unit| unit.path.clone()).chain(data).chain(chosen.iter().cloned()).collect()
    }

    /// The sources beside one of `chosen` that a compiler may need though nothing names them, and that no exercise claims.
    pub fn linked_with(&self, chosen: &BTreeSet<PathBuf>, claims: &[ExerciseFiles]) -> Vec<PathBuf> {
        let all: Vec<&CodeFile> = self.units.iter().collect();
        let is_claimed =
            |path: &PathBuf| claims.iter().any(|it| it.named.contains(path) || it.guessed.contains(path));
        let is_linked = |unit: &&CodeFile| {
            let mut users = self.sources().filter(|user| chosen.contains(&user.path));
            !unit.starts
                && unit.is_compiled_beside(&all)
                && !is_claimed(&unit.path)
                && users.any(|user| {
                    user.starts && user.is_akin_to(unit) && user.path.parent() == unit.path.parent()
                })
        };
        self.sources().filter(is_linked).map(|unit| unit.path.clone()).collect()
    }

    /// All that is in a folder or an archive with the exercise's name, or else the uppermost files that are named for it.
    fn named_files(&self, exercise: &Exercise) -> BTreeSet<PathBuf> {
        let (files, sources) = (self.files, || self.sources().map(|unit| unit.path.as_path()));
        let named: Vec<&Path> = sources().filter(|path| exercise.names(path)).collect();
        let is_wrapped =
            files.wrappers.iter().any(|folder| exercise.names_folder(folder)) && named.is_empty();
        let is_inside =
            |path: &&Path| is_wrapped || path.ancestors().skip(1).any(|it| exercise.names_folder(it));
        if exercise.file.is_none() && sources().any(|path| is_inside(&path)) {
            return files.paths().filter(is_inside).map(Path::to_owned).collect();
        }
        let whole = |path: &Path| files.wrappers.iter().collect::<PathBuf>().join(path);
        let is_match = |path: &&Path| match &exercise.file {
            Some(_) => exercise.names(path) || exercise.names(&whole(path)),
            None => named.contains(path),
        };
        let Some(depth) = sources().filter(is_match).map(|path| path.iter().count()).min() else {
            return BTreeSet::new();
        };
        let is_open = exercise.wanted_stem().is_none();
        files
            .paths()
            .filter(is_match)
            .filter(|it| is_open || it.iter().count() == depth)
            .map(Path::to_owned)
            .collect()
    }
}
