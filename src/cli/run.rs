//! `blockhouse run`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use super::flags::{Judging, Junit};

use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::{Context, Result};
use crate::problem::Overrides;
use crate::report::{json, junit, terminal};
use crate::sys::{RealPath, console};
use crate::workflows::Workspace;
use crate::workflows::run::baseline::Baseline;
use crate::workflows::run::{RunOptions, RunPlan, RunResults};
use crate::workflows::watch::Watch;

const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

const EXAMPLES: &str = "\
Examples:
  blockhouse run                                judge every solution on every case
  blockhouse run A                              problem A alone, in a folder that holds several
  blockhouse run a.cpp -t 1s -m 256MiB          one solution, under the statement's limits
  blockhouse run --case 'large*' --fail-fast    some cases, up to the first failure
  blockhouse run --watch                        again after every save
  blockhouse run --baseline old.json --junit report.xml";

/// Judge solutions on the cases
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Source files, their stems, executables or folders [default: all that are found]
    #[arg(value_name = "SOLUTION")]
    solutions: Vec<PathBuf>,
    /// Only the cases with matching names; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    only: Vec<String>,
    /// Stop each solution at its first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Run again whenever a source, a case or the config changes
    #[arg(long)]
    watch: bool,
    /// Build with LOCAL defined and run-time checks on, so that a crash names its line
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    junit: Junit,
    /// Find only what got worse since this output of `run --json`
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Judge each source that has an oj-verify PROBLEM comment, on this clone of Library Checker
    #[arg(long, value_name = "DIR", conflicts_with_all = ["cases", "statement", "checker", "interactor"])]
    problems: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        if !self.watch {
            return self.once(workspace, printer, &mut || {});
        }
        let overrides = workspace.located(&self.judging.overrides(&self.solutions));
        let mut watch = Watch::begin(workspace.root().real_path().to("open the problem folder")?, &overrides);
        while !workspace.interrupt.is_set() {
            if std::io::stdout().is_terminal() && !printer.is_json && console::enable_escapes() {
                // Not through `print`, which may strip escape codes.
                let _ = std::io::stdout().write_all(CLEAR_SCREEN).and_then(|()| std::io::stdout().flush());
            }
            let mut wait = || {
                if !workspace.interrupt.is_set() {
                    workspace.events.note("watching for changes; Ctrl-C stops".into());
                    watch.wait(&workspace.interrupt);
                }
            };
            if let Err(error) = self.once(workspace, printer, &mut wait) {
                printer.fail(&error);
                wait();
            }
        }
        Ok(CommandStatus::Interrupted)
    }

    /// `afterwards` is called once the report is out, while the judge's work in the background goes on.
    fn once(
        &self,
        workspace: &Workspace,
        printer: &Printer,
        afterwards: &mut dyn FnMut(),
    ) -> Result<CommandStatus> {
        let baseline =
            self.baseline.as_deref().map(|path| Baseline::read(&workspace.input_path(path))).transpose()?;
        let junit_path = self.junit.target(workspace)?;
        let options = RunOptions {
            overrides: Overrides {
                problems: self.problems.clone(),
                ..self.judging.overrides(&self.solutions)
            },
            only: self.only.clone(),
            fail_fast: self.fail_fast,
            debug: self.debug,
            baseline,
        };
        let plan = RunPlan::new(workspace, options)?;
        let results = plan.run()?;
        junit_path.map(|path| junit::write(&path, junit::of_run(&results))).transpose()?;
        let text = |view: &_| terminal::run::report(&results, view);
        printer.finish(status(&results), text, || json::run::body(&results)).inspect(|_| afterwards())
    }
}

fn status(results: &RunResults) -> CommandStatus {
    let lacks_cases = results.runs.iter().any(|run| !run.problem.messages.case_errors.is_empty());
    if lacks_cases || !results.outcomes().all(|(_, outcome)| outcome.is_judged()) {
        CommandStatus::Unjudged
    } else if !results.gone.is_empty() || results.outcomes().any(|(_, outcome)| results.is_finding(outcome)) {
        CommandStatus::Finding
    } else {
        CommandStatus::Expected
    }
}
