//! `blockhouse cases …`, and `cases list` itself.

use std::path::PathBuf;

use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::problem::Overrides;
use crate::report::{json, terminal};
use crate::workflows::Workspace;

/// List, add, check, write or audit the cases
#[derive(Debug, clap::Subcommand)]
pub enum CasesCommand {
    List(Args),
    Add(super::add::Args),
    Infer(super::infer::Args),
    Audit(super::audit::Args),
    Validate(super::generate::Validate),
    Generate(super::generate::Generate),
}

impl CasesCommand {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        match self {
            Self::List(args) => args.execute(workspace, printer),
            Self::Add(args) => args.execute(workspace, printer),
            Self::Infer(args) => args.execute(workspace, printer),
            Self::Audit(args) => args.execute(workspace, printer),
            Self::Validate(args) => args.execute(workspace, printer),
            Self::Generate(args) => args.execute(workspace, printer),
        }
    }
}

/// Show the cases that were found, in judging order
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  blockhouse cases list\n  blockhouse cases list --cases tests.zip")]
pub struct Args {
    /// Which problem, if the folder holds several: a stem or a solution [default: all]
    problem: Option<PathBuf>,
    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR|ZIP")]
    cases: Option<PathBuf>,
}

impl Args {
    fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let overrides = Overrides { cases: self.cases.clone(), ..Overrides::of(self.problem.as_deref()) };
        let problems = workspace.problems_as_found(&overrides)?;
        if let [problem] = &problems[..] {
            problem.require_cases()?;
        }
        let is_whole = problems.iter().all(|problem| problem.messages.case_errors.is_empty());
        printer.finish(
            if is_whole { CommandStatus::Expected } else { CommandStatus::Unjudged },
            |_| terminal::cases::list(&problems),
            || json::cases::listed(&problems),
        )
    }
}
