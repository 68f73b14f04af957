//! A framework for unit tests, and the program of ours that runs it and reports on each test.
//!
//! `judge/unit_tests/report.rs` has what such a runner is told, and what it writes.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;

#[derive(Debug)]
pub struct Framework {
    pub name: &'static str,
    pub install: &'static str,
    /// Whether a file of tests with this code needs it. A suite gets the first of its language's that one file needs.
    pub is_needed_by: fn(&str) -> bool,
    /// The runner's files, each with its text. The first starts it.
    pub runner: &'static [(&'static str, &'static str)],
    /// The files and folders that change how it runs. Only the teacher's count.
    pub settings: &'static [&'static str],
    /// What the runner loads a file of tests by, from its name in the program and its code.
    pub address: fn(&Path, &str) -> String,
    /// Its own libraries, given the names of the supplied files, or `None` if it is not installed.
    pub libraries: fn(&[&Path]) -> Option<Vec<PathBuf>>,
    /// Has a language's commands, to compile and to run, use those. A relative one lies in the program's folder.
    pub link: fn(&mut Vec<String>, &mut String, &[PathBuf]),
    /// The arguments with which the language's interpreter fails, if it does not have it.
    pub probe: &'static [&'static str],
}

impl Framework {
    pub fn entry(&self) -> &'static str {
        self.runner[0].0
    }

    pub fn missing(&self) -> Diagnostic {
        Diagnostic::new(format!("the tests need {}, which is not installed", self.name)).help(self.install)
    }
}
