//! `compare` on the config's `[[compare]]` tables, and the programs that a command line names.

mod installed;

use std::path::PathBuf;
use std::time::Instant;

pub use installed::with_installed;

use super::port_baseline::PortBaseline;
use super::stress::{self, StressOptions};
use super::workspace::Workspace;
use crate::config::{CompareTable, Config, FILE};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::judge::Judge;
use crate::problem::{Overrides, Problem, StderrRule};
use crate::search::{Findings, Roles, SearchOptions};
use crate::sys::Slashed;
use crate::units::list;

/// The tables to run. Keep it until the results are shown.
pub struct ComparePlan(Vec<PlannedTable>);

struct PlannedTable {
    table: CompareTable,
    judge: Result<Judge>,
    request: StressOptions,
}

/// A table that cannot be run does not keep the others from it.
pub struct ComparedTable<'a> {
    pub table: &'a CompareTable,
    pub findings: Result<Findings<'a>>,
}

pub fn config(workspace: &Workspace) -> Result<Config> {
    Config::of_problem(&workspace.root(), workspace.user_config.as_deref(), None)
}

/// The tables that `words` name, or all of them for no words. `None` if the words are an original and its ports.
pub fn chosen_tables<'c>(config: &'c Config, words: &[PathBuf]) -> Result<Option<Vec<&'c CompareTable>>> {
    let names = || config.compare.iter().map(|table| table.name.as_str());
    let is_table = |word: &PathBuf| names().any(|name| word.as_os_str() == name);
    match words {
        [] if config.compare.is_empty() => Err(Diagnostic::new("there is nothing to compare").help(format!(
            "name an original and its ports, as in `compare old.cpp new.rs`, or list them in [[compare]] tables of {FILE}"
        ))),
        _ if words.iter().all(is_table) => {
            let is_chosen = |table: &&CompareTable| words.is_empty() || words.contains(&table.name.clone().into());
            Ok(Some(config.compare.iter().filter(is_chosen).collect()))
        }
        [word] if config.compare.is_empty() => {
            Err(Diagnostic::new(format!("there is no port to compare with {}", word.slashed()))
                .help("name the original and then its ports, as in `compare old.cpp new.rs`"))
        }
        [word] => Err(Diagnostic::new(format!("no [[compare]] table is called `{}`", word.slashed())).help(
            match nearest(&word.to_string_lossy(), names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("choose from {}, or name an original and its ports", list(names())),
            },
        )),
        _ => Ok(None),
    }
}

impl ComparePlan {
    /// The `flags`, the rule for `stderr` and the files in `request` beat those of a table.
    pub fn new(
        workspace: &Workspace,
        config: &Config,
        tables: &[&CompareTable],
        (flags, stderr): (&Overrides, Option<StderrRule>),
        request: &StressOptions,
    ) -> Result<Self> {
        request.save.then(|| workspace.require_writable_problem()).transpose()?;
        let plan = |table: &&CompareTable| {
            let words = [std::slice::from_ref(&table.original), &table.ports].concat();
            let mut ports = with_installed(config, &words, &workspace.events);
            let given = &request.roles;
            let has_inputs = given.spec.is_some() || given.generator.is_some() || given.without_generator;
            let roles = Roles {
                against: Some(ports.remove(0)),
                spec: given.spec.clone().or(table.spec.clone()),
                generator: (given.generator.clone())
                    .or(table.generator.clone().filter(|_| !has_inputs && given.maxima.is_empty())),
                validator: given.validator.clone().or(table.validator.clone()),
                ..given.clone()
            };
            let flags = Overrides {
                solutions: ports,
                mode: flags.mode.or(table.mode),
                tolerance: flags.tolerance.or(table.tolerance),
                stderr: stderr.or(table.stderr).unwrap_or_default(),
                ..flags.clone()
            };
            let judge = Problem::of_comparison(config, table, &flags).and_then(|problem| {
                workspace.report_loading(&problem, &format!("{}: ", table.name));
                workspace.judge(&problem.for_ports(&flags))
            });
            PlannedTable {
                table: (*table).clone(),
                judge,
                request: StressOptions { roles, ..request.clone() },
            }
        };
        Ok(Self(tables.iter().map(plan).collect()))
    }

    /// Each table has the whole of the time and the count. A Ctrl-C leaves out those that have not begun.
    pub fn run(&self, workspace: &Workspace, baseline: Option<&PortBaseline>) -> Vec<ComparedTable<'_>> {
        let planned = self.0.iter().take_while(|_| !workspace.interrupt.is_set());
        let compared = planned.map(|PlannedTable { table, judge, request }| {
            workspace.events.note(format!("comparing {}", table.name));
            let time = request.options.deadline.and(request.options.time);
            let options =
                SearchOptions { deadline: time.map(|it| Instant::now() + it), ..request.options.clone() };
            let request = StressOptions { options, ..request.clone() };
            let findings = judge
                .as_ref()
                .map_err(Clone::clone)
                .and_then(|judge| stress::stress_since(judge, &request, baseline));
            if let Err(error) = &findings {
                workspace.events.warn(error.clone().prefixed(&format!("{}: ", table.name)));
            }
            ComparedTable { table, findings }
        });
        compared.collect()
    }
}
