//! The JSON of an earlier `compare`, as the differences that are known of each port.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::earlier_output;
use crate::case_input::{CaseInput, check_path};
use crate::diagnostic::{Diagnostic, Result};
use crate::judge::Judge;
use crate::search::{DifferenceKind, InputRecord, KnownDifferences, KnownKind};

#[derive(Debug, Deserialize)]
pub struct PortBaseline {
    pub seed: u64,
    solutions: Vec<EarlierPort>,
}

#[derive(Debug, Deserialize)]
struct EarlierPort {
    name: String,
    problem: Option<String>,
    kinds: Vec<EarlierKind>,
    #[serde(default)]
    record: InputRecord,
}

#[derive(Debug, Deserialize)]
struct EarlierKind {
    #[serde(flatten)]
    kind: DifferenceKind,
    open: bool,
    counterexample: EarlierInput,
}

#[derive(Debug, Deserialize)]
struct EarlierInput {
    input: String,
    args: Vec<String>,
    files: BTreeMap<String, String>,
}

impl EarlierInput {
    /// `None` if the JSON could not hold its bytes, or it is none that a search could have made.
    fn whole(&self) -> Option<CaseInput> {
        let is_sound =
            !self.files.values().chain([&self.input]).any(|it| it.contains(char::REPLACEMENT_CHARACTER))
                && !self.args.iter().any(|arg| arg.contains('\0'))
                && self.files.keys().all(|name| check_path(name.trim_end_matches('/')).is_ok());
        let files = self.files.iter().map(|(name, text)| (name.clone(), text.as_str().into())).collect();
        is_sound.then(|| CaseInput { stdin: self.input.as_str().into(), args: self.args.clone(), files })
    }
}

impl PortBaseline {
    pub fn read(path: &Path) -> Result<Self> {
        earlier_output::read(path, &["compare", "--keep-going", "--json"])
    }

    /// The names of its tables.
    pub fn tables(&self) -> BTreeSet<&str> {
        self.solutions.iter().filter_map(|it| it.problem.as_deref()).collect()
    }

    /// What is known of the port with this `name`. The only port of a problem may have been renamed or moved.
    pub fn of_port(&self, judge: &Judge, name: &str) -> KnownDifferences {
        let own = Vec::from_iter(self.solutions.iter().filter(|it| it.problem == judge.problem.name));
        let only = own.first().filter(|_| own.len() == 1 && judge.problem.solutions.len() == 1);
        let Some(port) = own.iter().find(|it| it.name == name).or(only) else {
            judge
                .events
                .warn(Diagnostic::new(format!("the baseline has no {name}, so any difference is new")));
            return KnownDifferences::default();
        };
        let known = |it: &EarlierKind| KnownKind {
            kind: it.kind.clone(),
            is_open: it.open,
            example: it.counterexample.whole(),
        };
        KnownDifferences { kinds: port.kinds.iter().map(known).collect(), record: port.record.clone() }
    }
}
