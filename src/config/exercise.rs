//! Which exercise a file is for, going by its name.

use std::path::Path;

use super::assignment::Exercise;
use crate::files::{file_name, stem, words};

impl Exercise {
    /// The stem that its file should have, unless its pattern leaves that open.
    pub fn wanted_stem(&self) -> Option<String> {
        let wanted =
            self.file.as_ref().map_or(self.name.clone(), |glob| stem(Path::new(glob.pattern())).into());
        Some(wanted).filter(|stem| !stem.contains(['*', '?', '[', '{']))
    }

    /// Whether `path` is called as the task asks.
    pub fn names(&self, path: &Path) -> bool {
        match &self.file {
            Some(glob) => glob.matches(&path.to_string_lossy()) || glob.matches(&file_name(path)),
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
    let tests: [fn(&Exercise, &Path) -> bool; 3] = [
        Exercise::names,
        |exercise, path| holds_name(&exercise.wanted_stem().unwrap_or(exercise.name.clone()), path),
        has_number,
    ];
    tests.into_iter().find_map(|fits| {
        let mut fitting = (0..exercises.len()).filter(|index| fits(&exercises[*index], path));
        fitting.next().filter(|_| fitting.next().is_none())
    })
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
