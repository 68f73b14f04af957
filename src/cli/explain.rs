//! `blockhouse explain`.

use std::path::PathBuf;
use std::time::Duration;

use super::flags::Judging;
use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::explain::{self, ExplainOptions};
use crate::report::{json, terminal};
use crate::search::Roles;
use crate::units::parse_duration;
use crate::workflows::{Workspace, stress};

const EXAMPLES: &str = "\
Examples:
  blockhouse explain a.cpp                       find a failing input, and the line at fault
  blockhouse explain a.cpp --against brute.py    with that program as the reference
  blockhouse explain Main.java --for 5min        try more edits

The solution's file is never changed.";

/// Name the line at fault
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A solution that fails
    solution: PathBuf,
    /// The reference, in any language or as an executable
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    /// What a valid input looks like [default: input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that prints an input for the seed in its argument
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<PathBuf>,
    /// A program that reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<PathBuf>,
    /// The seed of the first search
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The most time to take
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration, default_value = "20s")]
    time: Duration,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let overrides = self.judging.overrides(std::slice::from_ref(&self.solution));
        let roles = Roles {
            against: self.against.clone(),
            spec: self.spec.clone(),
            generator: self.generator.clone(),
            validator: self.validator.clone(),
            ..Roles::default()
        };
        let judge = stress::judge(workspace, overrides, &roles, false)?;
        let source = judge.problem.source(&self.solution)?;
        let options = ExplainOptions { roles, seed: self.seed, time: self.time, jobs: workspace.jobs };
        let explanation = explain::explain(&judge, &source, &options)?;
        let status = match judge.problem.messages.case_errors.is_empty() {
            true => explanation.stress.entries[0].claim().into(),
            false => CommandStatus::Unjudged,
        };
        printer.finish(
            status,
            |view| terminal::explain::report(&explanation, view),
            || json::explain::body(&explanation),
        )
    }
}
