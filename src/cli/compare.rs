//! `blockhouse compare`.

use std::path::PathBuf;

use super::flags::{Judging, Junit};
use super::printer::Printer;
use super::status::CommandStatus;
use super::stress::{Covering, Searching, finish, status, stderr_rules};
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::{Overrides, StderrRule};
use crate::report::{json, junit, terminal};
use crate::workflows::compare::{self, ComparePlan};
use crate::workflows::port_baseline::PortBaseline;
use crate::workflows::{Workspace, stress};

const EXAMPLES: &str = "\
Examples:
  blockhouse compare old.cpp new.rs               on the stored inputs, then on generated ones
  blockhouse compare old.cpp new.rs --exhaustive  on every valid input
  blockhouse compare sort ./sort --keep-going     an installed program; show each kind of difference
  blockhouse compare --baseline known.json        every [[compare]] table; fail only on what is new";

/// Check that ports behave as the original does, bugs included
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The program to be matched, or the name of a [[compare]] table [default: all tables]
    original: Option<PathBuf>,
    /// The programs that should match it, or more tables
    #[arg(value_name = "PORT")]
    ports: Vec<PathBuf>,
    /// How much of the original's error output must match [default: ignore]
    #[arg(long, value_name = "RULE", value_parser = stderr_rules())]
    stderr: Option<StderrRule>,
    /// Find only the differences that this output of `compare --json` does not have
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    covering: Covering,
    #[command(flatten)]
    junit: Junit,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let baseline = self
            .baseline
            .as_deref()
            .map(|path| PortBaseline::read(&workspace.input_path(path)))
            .transpose()?;
        let (baseline, junit_path) = (baseline.as_ref(), self.junit.target(workspace)?);
        let mut request = self.searching.request(workspace, None);
        (request.roles.is_original, request.options.tracing) = (true, self.covering.tracing());
        if let Some(baseline) = baseline {
            // Only the inputs that the baseline has tried can tell a new fault from a known one of the same kind.
            (request.options.seed, request.options.keep_going) =
                (self.searching.seed.unwrap_or(baseline.seed), true);
        }
        let config = compare::config(workspace)?;
        let words = Vec::from_iter(self.original.iter().chain(&self.ports).cloned());
        let Some(tables) = compare::chosen_tables(&config, &words)? else {
            let mut ports = compare::with_installed(&config, &words, &workspace.events);
            request.roles.against = Some(ports.remove(0));
            let flags =
                Overrides { stderr: self.stderr.unwrap_or_default(), ..self.judging.overrides(&ports) };
            let judge = stress::judge(workspace, flags, &request.roles, request.save)?;
            let findings = stress::stress_since(&judge, &request, baseline)?;
            junit_path.map(|path| junit::write(&path, junit::of_search(&findings))).transpose()?;
            return finish(printer, &findings, true);
        };
        for name in baseline.iter().flat_map(|it| it.tables()) {
            if config.compare.iter().all(|table| table.name != name) {
                workspace
                    .events
                    .warn(Diagnostic::new(format!("the table `{name}` is gone since the baseline")));
            }
        }
        let flags = self.judging.overrides(&[]);
        let plan = ComparePlan::new(workspace, &config, &tables, (&flags, self.stderr), &request)?;
        let compared = plan.run(workspace, baseline);
        junit_path.map(|path| junit::write(&path, junit::of_tables(&compared))).transpose()?;
        let statuses = compared.iter().map(|it| it.findings.as_ref().map_or(CommandStatus::Unjudged, status));
        let seed = request.options.seed;
        printer.finish(
            statuses.max().unwrap_or(CommandStatus::Unjudged),
            |view| terminal::compare::report(&compared, seed, view),
            || json::compare::body(&compared, seed),
        )
    }
}
