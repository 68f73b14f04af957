//! The report of `compare` on `[[compare]]` tables: the verdicts of all, then the differences, and one closing line.

use super::stress::{closing, details, summary};
use super::style::{self, BOLD, paint};
use super::{ReplayFlag, View};
use crate::problem::StderrRule;
use crate::sys::Slashed;
use crate::text::escape;
use crate::verdict::Verdict;
use crate::workflows::compare::ComparedTable;

pub fn report(compared: &[ComparedTable], seed: u64, view: &View) -> String {
    let (mut verdicts, mut cards) = (String::new(), String::new());
    for it in compared {
        let (name, original) = (escape(&it.table.name), escape(it.table.original.slashed()));
        verdicts += &format!("{}, against {original}\n", paint(BOLD, name));
        match &it.findings {
            Ok(found) => {
                verdicts.extend(found.entries.iter().map(|entry| summary(found, entry)));
                cards += &details(found, true, Some(&it.table.name), &with_settings(it, view));
            }
            Err(error) => verdicts += &format!("{} {}\n", style::mark(Verdict::Je), escape(&error.message)),
        }
    }
    let found = Vec::from_iter(compared.iter().flat_map(|it| &it.findings));
    let unrun = compared.iter().filter(|it| it.findings.is_err()).map(|it| it.table.ports.len()).sum();
    format!("{verdicts}{cards}\n{}", closing(&found, unrun, Some(seed)))
}

/// `shrink` and `explain` know nothing of tables, so they are given as flags what one states.
fn with_settings(ComparedTable { table, .. }: &ComparedTable, view: &View) -> View {
    let path = |path: &Option<std::path::PathBuf>| path.as_ref().map(|it| it.slashed());
    let stderr = StderrRule::NAMES.iter().find(|(_, rule)| Some(*rule) == table.stderr);
    let settings: [(&str, _, &[&str]); 5] = [
        ("--spec", path(&table.spec), &["shrink", "explain"]),
        ("--generator", path(&table.generator), &["explain"]),
        ("--validator", path(&table.validator), &["shrink", "explain"]),
        ("--tolerance", table.tolerance.map(|it| it.to_string()), &["shrink", "explain"]),
        ("--stderr", stderr.map(|it| it.0.into()), &["shrink"]),
    ];
    let mut view = view.clone();
    for (name, value, commands) in settings {
        if let Some(value) = value.filter(|_| view.replay_flags.iter().all(|flag| flag.name != name)) {
            let commands = commands.iter().map(|it| vec![it.to_string()]).collect();
            view.replay_flags.push(ReplayFlag {
                name: name.into(),
                words: vec![name.into(), value],
                commands,
            });
        }
    }
    view
}
