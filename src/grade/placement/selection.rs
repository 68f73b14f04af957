//! Which of a student's files belong to which exercise.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::code::{CodeFile, listed, name_of, stem_of, text_of, with_helpers};
use super::renaming::restore_names;
use crate::grade::submissions::Files;
use crate::problem::{Exercise, Problem};

pub struct Selector<'a> {
    /// A lone problem with no `[exercises]` takes all files.
    parts: Vec<(Option<&'a Exercise>, &'a Problem)>,
    is_from_canvas: bool,
    /// The text of all supplied code, which may name the student's files.
    supplied: String,
}

/// The files of one program.
pub struct Work {
    pub files: Files,
    /// The one that the exercise is about, if that is known.
    pub entry: Option<PathBuf>,
}

/// Why there is no work for an exercise. Each holds notes on the files that there are.
pub enum Absence {
    Missing(Vec<String>),
    /// With the files that could be it.
    Ambiguous(Vec<PathBuf>, Vec<String>),
}

#[derive(Clone, Default)]
struct Claim {
    paths: BTreeSet<PathBuf>,
    is_guess: bool,
}

impl<'a> Selector<'a> {
    pub fn new(parts: Vec<(Option<&'a Exercise>, &'a Problem)>, is_from_canvas: bool) -> Self {
        let code = parts.iter().flat_map(|(_, problem)| {
            problem.package.additions.files().filter(|path| problem.languages.traits_of_file(path).is_some())
        });
        let supplied = code.map(|path| text_of(&std::fs::read(path).unwrap_or_default()) + "\n").collect();
        Self { parts, is_from_canvas, supplied }
    }

    /// The part of a submission's `files` that is for the exercise at `index`.
    pub fn select(&self, mut files: Files, index: usize) -> Result<Work, Absence> {
        let (exercise, problem) = self.parts[index];
        if self.is_from_canvas {
            let is_wanted = |path: &Path| {
                self.parts.iter().any(|(exercise, problem)| {
                    let supplied = &problem.package.additions.supplied;
                    exercise.is_some_and(|exercise| is_named_for(exercise, path))
                        || supplied.entry.as_ref() == Some(&name_of(path))
                        || supplied.files.iter().any(|(name, _)| name == path)
                })
            };
            restore_names(&mut files, &problem.languages, &self.supplied, &is_wanted);
        }
        let Some(exercise) = exercise else { return Ok(Work { files, entry: None }) };
        // Each exercise may have languages of its own.
        let mut code = CodeFile::all(&files, &problem.languages);
        for (_, other) in &self.parts {
            let is_new = |path: &Path| {
                other.languages.of_file(path).is_some() && code.iter().all(|known| known.path != path)
            };
            let new: Vec<PathBuf> = files.paths().filter(|path| is_new(path)).map(Path::to_owned).collect();
            let contents =
                new.into_iter().map(|path| (path.clone(), files.contents[&path].clone())).collect();
            code.extend(CodeFile::all(&Files { contents, ..Files::default() }, &other.languages));
        }
        code.sort_by(|a, b| a.path.cmp(&b.path));
        let (claims, spare) = self.claims(&files, &code);
        let needed: Vec<_> =
            claims.iter().map(|claim| with_helpers(claim.paths.clone(), &files, &code)).collect();
        let unused: Vec<&Path> =
            files.paths().filter(|path| needed.iter().all(|it| !it.contains(*path))).collect();
        let mut notes = files.notes.clone();
        notes.extend((!unused.is_empty()).then(|| format!("not part of any exercise: {}", listed(unused))));
        let Claim { paths, is_guess } = &claims[index];
        let Some(first) = paths.first() else {
            return Err(if spare.is_empty() {
                Absence::Missing(notes)
            } else {
                Absence::Ambiguous(spare, notes)
            });
        };
        if *is_guess {
            notes.push(format!("`{}` was taken for {}", first.display(), exercise.name));
        }
        let mut named = paths.iter().filter(|path| {
            let is_source = code.iter().any(|file| file.path == **path && file.language.is_some());
            is_source && (*is_guess || is_named_for(exercise, path))
        });
        let entry = named.next().filter(|_| named.next().is_none()).cloned();
        files.contents.retain(|path, _| needed[index].contains(path));
        let mut work = Work { files: Files { contents: files.contents, notes, ..Files::default() }, entry };
        work.rename_entry(exercise, problem);
        work.unwrap_folders();
        Ok(work)
    }

    /// The files that each exercise claims, and the programs that none does but that one with no files might.
    fn claims(&self, files: &Files, code: &[CodeFile]) -> (Vec<Claim>, Vec<PathBuf>) {
        let exercises: Vec<&Exercise> = self.parts.iter().filter_map(|(exercise, _)| *exercise).collect();
        let mut claims: Vec<Claim> = exercises
            .iter()
            .map(|exercise| Claim { paths: named_files(exercise, files, code), is_guess: false })
            .collect();
        let taken = with_helpers(claims.iter().flat_map(|claim| claim.paths.clone()).collect(), files, code);
        let is_supplied = |path: &Path| {
            let mut supplied = self.parts.iter().flat_map(|(_, it)| &it.package.additions.supplied.files);
            supplied.any(|(name, _)| name.file_name() == path.file_name())
        };
        let mut spare: Vec<&CodeFile> = code.iter().filter(|file| file.language.is_some()).collect();
        spare.retain(|file| !taken.contains(&file.path) && !is_supplied(&file.path));
        let tests: [fn(&Exercise, &Path) -> bool; 2] = [holds_name, has_number];
        for fits in tests {
            let fitting = |file: &CodeFile| -> Vec<usize> {
                (0..exercises.len()).filter(|index| fits(exercises[*index], &file.path)).collect()
            };
            for (index, claim) in claims.iter_mut().enumerate().filter(|(_, claim)| claim.paths.is_empty()) {
                if let [file] = spare.iter().filter(|file| fitting(file) == [index]).collect::<Vec<_>>()[..] {
                    *claim = Claim { paths: [file.path.clone()].into(), is_guess: true };
                }
            }
            // What is named after an exercise that has its file is another version of that.
            spare.retain(|file| !matches!(fitting(file)[..], [index] if !claims[index].paths.is_empty()));
        }
        let open: Vec<usize> = (0..claims.len()).filter(|index| claims[*index].paths.is_empty()).collect();
        let has_driver = |index: &usize| !self.parts[*index].1.package.additions.supplied.drivers.is_empty();
        let is_helper = |file: &CodeFile| {
            let uses =
                |user: &CodeFile| with_helpers([user.path.clone()].into(), files, code).contains(&file.path);
            code.iter().any(|user| user.path != file.path && user.language.is_some() && uses(user))
        };
        spare.retain(|file| {
            !open.is_empty() && (file.starts || open.iter().any(has_driver) && !is_helper(file))
        });
        if let ([index], [file]) = (&open[..], &spare[..]) {
            claims[*index] = Claim { paths: [file.path.clone()].into(), is_guess: true };
        }
        (claims, spare.into_iter().map(|file| file.path.clone()).collect())
    }
}

impl Work {
    /// Supplied code asks for the student's by its right name.
    pub fn rename_entry(&mut self, exercise: &Exercise, problem: &Problem) {
        let Some(entry) = self.entry.clone().filter(|_| problem.package.additions.files().next().is_some())
        else {
            return;
        };
        let stem = wanted_stem(exercise).filter(|stem| *stem != stem_of(&entry));
        let extension = entry.extension().unwrap_or_default().to_string_lossy();
        let Some(wanted) = stem.map(|stem| entry.with_file_name(format!("{stem}.{extension}"))) else {
            return;
        };
        let supplied = &problem.package.additions.supplied.files;
        let is_supplied = supplied.iter().any(|(name, _)| name.file_name() == wanted.file_name());
        if !is_supplied && !self.files.contents.contains_key(&wanted) {
            let bytes = self.files.contents.remove(&entry).unwrap_or_default();
            self.files.contents.insert(wanted.clone(), bytes);
            self.entry = Some(wanted);
        }
    }

    pub fn unwrap_folders(&mut self) {
        let before = self.files.wrappers.len();
        self.files.unwrap_folders();
        let levels = self.files.wrappers.len() - before;
        self.entry = self.entry.take().map(|entry| entry.iter().skip(levels).collect());
    }
}

/// The stem that the exercise's file should have, unless its pattern leaves that open.
fn wanted_stem(exercise: &Exercise) -> Option<String> {
    let stem =
        exercise.file.as_ref().map_or(exercise.name.clone(), |glob| stem_of(Path::new(glob.pattern())));
    Some(stem).filter(|stem| !stem.contains(['*', '?', '[', '{']))
}

fn is_named_for(exercise: &Exercise, path: &Path) -> bool {
    match &exercise.file {
        Some(glob) => glob.matches(&path.to_string_lossy()) || glob.matches(&name_of(path)),
        None => stem_of(path).to_lowercase() == exercise.name.to_lowercase(),
    }
}

/// All that is in a folder or a zip with the exercise's name, or else the uppermost files that are named for it.
fn named_files(exercise: &Exercise, files: &Files, code: &[CodeFile]) -> BTreeSet<PathBuf> {
    let sources = || code.iter().filter(|file| file.language.is_some()).map(|file| file.path.as_path());
    let is_its_folder = |folder: &Path| {
        let name = name_of(folder).to_lowercase();
        words(name.trim_end_matches(".zip")) == words(&exercise.name)
    };
    let named: Vec<&Path> = sources().filter(|path| is_named_for(exercise, path)).collect();
    let is_wrapped = files.wrappers.iter().any(|folder| is_its_folder(folder)) && named.is_empty();
    let is_inside = |path: &&Path| is_wrapped || path.ancestors().skip(1).any(is_its_folder);
    if exercise.file.is_none() && sources().any(|path| is_inside(&path)) {
        return files.paths().filter(is_inside).map(Path::to_owned).collect();
    }
    let whole = |path: &Path| files.wrappers.iter().collect::<PathBuf>().join(path);
    let is_match = |path: &&Path| match &exercise.file {
        Some(_) => is_named_for(exercise, path) || is_named_for(exercise, &whole(path)),
        None => named.contains(path),
    };
    let Some(depth) = sources().filter(is_match).map(|path| path.iter().count()).min() else {
        return BTreeSet::new();
    };
    let is_open = wanted_stem(exercise).is_none();
    files
        .paths()
        .filter(is_match)
        .filter(|it| is_open || it.iter().count() == depth)
        .map(Path::to_owned)
        .collect()
}

/// `Ex_01 (2)` is `ex`, `1` and `2`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let runs =
        letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic() && a.is_numeric() == b.is_numeric());
    let word = |run: &[char]| {
        let word: String = run.iter().collect();
        word.parse::<u64>().map_or(word, |number| number.to_string())
    };
    runs.filter(|run| run[0].is_alphanumeric()).map(word).collect()
}

/// `jdoe_ex1_final.c` for `ex01`.
fn holds_name(exercise: &Exercise, path: &Path) -> bool {
    let (wanted, own) =
        (words(&wanted_stem(exercise).unwrap_or(exercise.name.clone())), words(&stem_of(path)));
    !wanted.is_empty() && own.windows(wanted.len()).any(|window| window == wanted)
}

/// `exercise1.c` for `ex01`.
fn has_number(exercise: &Exercise, path: &Path) -> bool {
    let numbers =
        |name: &str| -> Vec<u64> { words(name).iter().filter_map(|word| word.parse().ok()).collect() };
    matches!(numbers(&stem_of(path))[..], [number] if numbers(&exercise.name).last() == Some(&number))
}
