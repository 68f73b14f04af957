//! The `[exercises.NAME]` tables, and which exercise a file is for, going by its name.

use std::path::{Path, PathBuf};

use super::document::{KeyValue, Location};
use super::keys::unknown;
use crate::diagnostic::Result;
use crate::files::{Glob, file_name, stem, words};
use crate::sys::{NameRules, Slashed};

/// Its paths are relative to the assignment's folder.
#[derive(Debug, Clone)]
pub struct Exercise {
    pub name: String,
    pub problem: PathBuf,
    /// The student's files that belong to it.
    pub file: Option<Glob>,
    pub points: Option<f64>,
    pub reference: Option<PathBuf>,
    pub place: Location,
}

pub fn read(all: &KeyValue) -> Result<Vec<Exercise>> {
    let mut exercises: Vec<Exercise> = Vec::new();
    for table in all.entries()? {
        let name = table.key;
        // It names a folder of the results.
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
        let is_refused = NameRules::HERE.fault(name).is_some() || name.len() > 100;
        if is_refused || !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
            let advice = "use letters, digits, - and _, and give its folder as `problem`";
            return Err(table.error_at_key(format!("`{name}` cannot be the name of an exercise"), advice));
        }
        if exercises.iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) {
            return Err(table.error_at_key(format!("there are two exercises named `{name}`"), ""));
        }
        let mut exercise = Exercise {
            name: name.into(),
            problem: name.into(),
            file: None,
            points: None,
            reference: None,
            place: table.key_location(),
        };
        for entry in table.entries()? {
            match entry.key {
                "problem" => exercise.problem = entry.string()?.into(),
                "file" => exercise.file = Some(entry.parsed(Glob::new)?),
                "points" => exercise.points = Some(entry.number()?),
                "reference" => exercise.reference = Some(entry.string()?.into()),
                _ => return Err(unknown(&entry, "exercises.NAME")),
            }
        }
        exercises.push(exercise);
    }
    Ok(exercises)
}

impl Exercise {
    /// The stem that its file should have, unless its pattern leaves that open.
    pub fn wanted_stem(&self) -> Option<String> {
        let wanted =
            self.file.as_ref().map_or(self.name.clone(), |glob| stem(Path::new(glob.pattern())).into());
        Some(wanted).filter(|stem| !stem.contains(['*', '?', '[', '{']))
    }

    /// Whether `path` has the stem that it asks for among its words, or else its name: `jo_Ex1_final.c`.
    pub fn is_hinted_by(&self, path: &Path) -> bool {
        holds_name(&self.wanted_stem().unwrap_or(self.name.clone()), path)
    }

    /// Whether `path` is called as the task asks.
    pub fn names(&self, path: &Path) -> bool {
        match &self.file {
            Some(glob) => glob.matches(&path.slashed()) || glob.matches(&file_name(path)),
            None => stem(path).to_lowercase() == self.name.to_lowercase(),
        }
    }

    /// Whether a folder, or an archive, has its name.
    pub fn names_folder(&self, folder: &Path) -> bool {
        let name = file_name(folder).to_lowercase();
        let bare =
            [".zip", ".gz", ".tgz", ".tar"].iter().fold(&*name, |name, end| name.trim_end_matches(end));
        words(bare) == words(&self.name)
    }
}

/// The place of the one exercise whose name the file has, or holds (`jo_Ex1_final.c`), or whose number it has
/// (`question1.c`).
pub fn exercise_of(path: &Path, exercises: &[Exercise]) -> Option<usize> {
    let tests: [fn(&Exercise, &Path) -> bool; 3] = [Exercise::names, Exercise::is_hinted_by, has_number];
    tests.into_iter().find_map(|fits| {
        let mut fitting = (0..exercises.len()).filter(|index| fits(&exercises[*index], path));
        fitting.next().filter(|_| fitting.next().is_none())
    })
}

/// The place of the first exercise that `path`, or a folder above it, is named for.
pub fn exercise_of_folder(path: &Path, exercises: &[Exercise]) -> Option<usize> {
    exercises.iter().position(|exercise| path.ancestors().any(|above| exercise.names_folder(above)))
}

pub fn holds_name(name: &str, path: &Path) -> bool {
    let (wanted, own) = (words(name), words(&stem(path)));
    !wanted.is_empty() && own.windows(wanted.len()).any(|window| window == wanted)
}

fn has_number(exercise: &Exercise, path: &Path) -> bool {
    let numbers =
        |name: &str| -> Vec<u64> { words(name).iter().filter_map(|word| word.parse().ok()).collect() };
    matches!(numbers(&stem(path))[..], [number] if numbers(&exercise.name).last() == Some(&number))
}
