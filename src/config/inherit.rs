//! An exercise's config: its own, over that of the assignment that it belongs to.

use std::path::{Path, PathBuf};

use super::assignment::Assignment;
use super::exercise::Exercise;
use super::languages::LARGEST;
use super::problem::{Config, FILE, Named};
use crate::diagnostic::{Context, Result};
use crate::sys::RealPath;
use crate::{files, text};

/// How far above a problem's folder its assignment is looked for.
const MOST_LEVELS: usize = 3;

impl Assignment {
    pub fn read(folder: &Path) -> Result<Self> {
        Ok(Config::read(folder, None)?.assignment)
    }
}

impl Config {
    /// The config of the problem in `folder`. It is the `named` exercise of the assignment in that folder,
    /// or else that of a folder above which lists it, so that every command judges it as `grade` does.
    pub fn of_problem(
        folder: &Path,
        user_config: Option<&Path>,
        named: Option<&(PathBuf, String)>,
    ) -> Result<Self> {
        let root = &*folder.real_path().to_path("open the problem folder", folder)?;
        root.read_dir().to_path("open the problem folder", root)?;
        let own = Self::read(root, user_config)?;
        let listing = |home: &Path, is_it: &dyn Fn(&Exercise) -> bool| {
            let config = Self::read(home, user_config).ok()?;
            let exercise = config.assignment.exercises.iter().find(|it| is_it(it))?.clone();
            Some((home.real_path().ok()?, config, exercise))
        };
        let found = match named {
            Some((home, name)) => listing(home, &|exercise| exercise.name == *name),
            None => root.ancestors().skip(1).take(MOST_LEVELS).find_map(|home| {
                listing(home, &|it| home.join(&it.problem).real_path().is_ok_and(|path| path == root))
            }),
        };
        let Some((home, shared, exercise)) = found else { return Ok(own) };
        let mut config = if home == root { own } else { shared.inherited(&home) };
        let path = root.join(FILE);
        if home != root && path.exists() {
            config = config.with(&files::shown(&home, &path), &text::read(&path, LARGEST)?)?;
        }
        (config.folder, config.is_exercise) = (root.into(), true);
        config.submission.stem = exercise.wanted_stem();
        if let Some(reference) = exercise.reference {
            config.reference = Some(Named { path: home.join(reference), place: exercise.place });
        }
        Ok(config)
    }

    /// What holds for every exercise. A file that is not in `home` is one that each exercise has of its own.
    fn inherited(mut self, home: &Path) -> Self {
        let programs = self.checker.iter_mut().chain(&mut self.interactor).map(|named| &mut named.path);
        for path in programs.chain(self.submission.paths()).filter(|path| home.join(path).exists()) {
            *path = home.join(&*path);
        }
        let (reference, generator, validator, groups, assignment) = Default::default();
        Self { reference, generator, validator, groups, assignment, ..self }
    }
}
