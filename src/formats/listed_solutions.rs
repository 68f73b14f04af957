//! Choosing among the solutions that a package lists.

use std::collections::HashSet;
use std::path::PathBuf;

use super::description::SolutionSet;
use super::plain::named_programs;
use crate::diagnostic::{Diagnostic, Result};
use crate::language::Source;
use crate::problem::{Messages, Root, Solution};
use crate::verdict::Expectation;

pub struct ListedSolutions {
    pub all: Vec<Solution>,
    /// Those in languages that we do not have.
    pub foreign: Vec<PathBuf>,
    /// Those that could be the reference, the best first.
    pub right: Vec<Source>,
    /// Where they are listed, in words.
    pub searched: String,
}

impl ListedSolutions {
    /// Those that are expected to be accepted are right.
    pub fn new(all: Vec<Solution>, foreign: Vec<PathBuf>, searched: String) -> Self {
        let right = all.iter().filter(|solution| solution.expectation == Expectation::ACCEPTED);
        Self { right: right.map(|solution| solution.source.clone()).collect(), all, foreign, searched }
    }

    /// All of them, or those `named`, with the first right one that is not under test as the reference.
    pub fn choose(self, root: Root, named: &[PathBuf], messages: &mut Messages) -> Result<SolutionSet> {
        let Self { all, foreign, right, searched } = self;
        let mut left_out: Vec<&PathBuf> = foreign.iter().filter(|_| named.is_empty()).collect();
        let mut chosen = Vec::new();
        for name in &root.expand(named, all.iter().map(|it| &it.source.path)) {
            let path = root.locate(name)?;
            let before = chosen.len();
            chosen.extend(all.iter().filter(|it| it.source.path.starts_with(&path)).cloned());
            if chosen.len() == before {
                let sources = named_programs(root, &[path], messages)?.into_iter();
                chosen.extend(sources.map(|source| Solution::new(source, None)));
            } else {
                left_out.extend(foreign.iter().filter(|it| it.starts_with(&path)));
            }
        }
        let mut tested = HashSet::new();
        chosen.retain(|solution| tested.insert(solution.source.path.clone()));
        let other = right.iter().find(|source| !tested.contains(&source.path));
        let reference = other.or(right.first().filter(|_| chosen.len() > 1)).cloned();
        if !left_out.is_empty() {
            let names: Vec<String> = left_out.into_iter().map(|path| root.name_of(path)).collect();
            let warning =
                Diagnostic::new(format!("not judged, for want of their language: {}", names.join(", ")));
            messages
                .warnings
                .push(warning.help("a [languages.NAME] table in blockhouse.toml adds a language"));
        }
        Ok(SolutionSet { solutions: if named.is_empty() { all } else { chosen }, reference, searched })
    }
}
