//! What the command line says of a problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::check::StderrRule;
use crate::diff;
use crate::language::Source;
use crate::sources::UnitTests;
use crate::units::Bytes;

/// These beat the config. Paths are absolute, or relative to the problem folder.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// Solutions, their stems or folders of them, named on the command line; none means all.
    pub solutions: Vec<PathBuf>,
    pub cases: Option<PathBuf>,
    /// A clone of Library Checker. With it, each solution names its own problem there.
    pub problems: Option<PathBuf>,
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub output: Option<Bytes>,
    pub mode: Option<diff::Mode>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    /// For ports.
    pub stderr: StderrRule,
    /// A program, or the name of one of testlib's standard checkers.
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    /// The original, or the reference, that the `solutions` are held against. It tells the problem of one that has none.
    pub counterpart: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    /// The folder of the assignment that the problem is an exercise of, and its name there.
    pub exercise: Option<(PathBuf, String)>,
    /// Its cases will be scored, even if they have no points.
    pub is_graded: bool,
    /// The one solution does not get the cases that carry another source's stem, even if it has none.
    pub keeps_to_stem: bool,
    /// Case files are passed on byte for byte.
    pub raw: bool,
    pub hash_seed: Option<u32>,
    /// Where the user's config is, if it counts. Unlike the rest, it gives way to the problem's.
    pub user_config: Option<PathBuf>,
    /// Only a run can tell a problem's unit tests, so it is loaded again with them.
    pub listed_tests: Vec<ListedTests>,
}

/// The unit tests that a reference passes.
#[derive(Debug, Clone)]
pub struct ListedTests {
    /// The reference, and the files of tests.
    paths: Vec<PathBuf>,
    pub names: Vec<String>,
    /// The framework's.
    pub release: String,
}

impl ListedTests {
    pub fn new(reference: &Source, tests: &UnitTests, names: Vec<String>, release: String) -> Self {
        Self { paths: Self::paths(reference, tests).cloned().collect(), names, release }
    }

    pub fn is_of(&self, reference: &Source, tests: &UnitTests) -> bool {
        self.paths.iter().eq(Self::paths(reference, tests))
    }

    fn paths<'a>(reference: &'a Source, tests: &'a UnitTests) -> impl Iterator<Item = &'a PathBuf> {
        [&reference.path].into_iter().chain(tests.files.iter().map(|file| &file.path))
    }
}

impl Overrides {
    /// For a command that runs no solution, and takes one or its stem only to tell which problem is meant.
    pub fn of(problem: Option<&Path>) -> Self {
        Self { solutions: problem.into_iter().map(Path::to_owned).collect(), ..Self::default() }
    }
}
