//! A problem whose cases are unit tests.

use std::collections::HashSet;
use std::path::PathBuf;

use super::model::Problem;
use crate::diagnostic::{Diagnostic, Result};
use crate::language::read_code;
use crate::sources::UnitTests;

impl Problem {
    pub fn unit_tests(&self) -> Option<&UnitTests> {
        self.package.added.supplied.tests.as_ref()
    }

    /// An error if its cases are unit tests, for `what` needs programs that read an input.
    pub fn require_inputs(&self, what: &str) -> Result<()> {
        if self.unit_tests().is_none() {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "{what} needs a program that reads an input, and the cases here are unit tests"
        ))
        .help("`run`, `grade`, `handout` and `cases list` work with those; `run --case NAME` runs one"))
    }

    /// A compiler's `log` without the lines that it quotes from files that hold a hidden test.
    pub fn without_hidden_tests(&self, log: String) -> String {
        let Some(tests) = self.unit_tests() else { return log };
        let hidden =
            self.cases.iter().filter(|case| case.hidden).filter_map(|case| tests.file_of(&case.name));
        let paths: HashSet<&PathBuf> = hidden.map(|file| &file.path).collect();
        let codes: Vec<String> = paths.into_iter().map(|path| read_code(path)).collect();
        let secret: HashSet<&str> = codes.iter().flat_map(|code| code.lines()).map(str::trim).collect();
        let mut follows_quote = false;
        let is_shown = |line: &&str| {
            let is_marker =
                std::mem::replace(&mut follows_quote, secret.contains(line.trim())) && line.trim() == "^";
            !follows_quote && !is_marker
        };
        log.split_inclusive('\n').filter(is_shown).collect()
    }
}
