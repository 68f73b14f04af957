//! `blockhouse cases audit`.

use std::path::PathBuf;
use std::time::Duration;

use super::flags::Judging;
use super::printer::Printer;
use super::status::CommandStatus;
use crate::audit::{self, AuditOptions};
use crate::diagnostic::Result;
use crate::report::{json, terminal};
use crate::units::parse_duration;
use crate::workflows::Workspace;

const EXAMPLES: &str = "\
Examples:
  blockhouse cases audit               make small edits to the reference, and see which the cases miss
  blockhouse cases audit --save        add a few cases that catch them all
  blockhouse cases audit --for 5min    try more edits, and search longer";

/// Find the bugs that the cases would miss
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Which problem, if the folder holds several: a stem or a solution
    problem: Option<PathBuf>,
    /// What a valid input looks like [default: input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// The most time to take
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration, default_value = "60s")]
    time: Duration,
    /// Start the searches from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add a few cases that catch all the missed edits
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        self.save.then(|| workspace.require_writable_problem()).transpose()?;
        let problem = workspace.problem(&self.judging.overrides(self.problem.as_slice()))?;
        let judge = workspace.judge(&problem)?;
        let options = AuditOptions {
            spec: self.spec.clone(),
            seed: self.seed,
            time: self.time,
            jobs: workspace.jobs,
            save: self.save,
        };
        let audit = audit::audit(&judge, &options)?;
        let status = if !problem.messages.case_errors.is_empty() || audit.total() == 0 {
            CommandStatus::Unjudged
        } else if audit.missed.is_empty() {
            CommandStatus::Expected
        } else {
            CommandStatus::Finding
        };
        printer.finish(status, |view| terminal::audit::report(&audit, view), || json::audit::body(&audit))
    }
}
