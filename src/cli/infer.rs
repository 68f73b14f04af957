//! `blockhouse cases infer`.

use std::path::PathBuf;

use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::problem::Overrides;
use crate::report::json;
use crate::text::escape;
use crate::workflows::Workspace;
use crate::workflows::infer::infer;

const EXAMPLES: &str = "\
Examples:
  blockhouse cases infer                      print the spec
  blockhouse cases infer --save               write it to input.spec, to edit
  blockhouse cases infer --statement a.html   read it from a saved page";

/// Read a spec from the statement, or guess one from the cases
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// In a folder of several problems, the one that is meant
    #[arg(value_name = "PROBLEM")]
    problem: Option<PathBuf>,
    /// Read this statement: Markdown, HTML, LaTeX or plain text
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Write the spec to input.spec, unless there is one
    #[arg(long)]
    save: bool,
    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR|ZIP")]
    cases: Option<PathBuf>,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        self.save.then(|| workspace.require_writable_problem()).transpose()?;
        let problem = workspace.problem_as_found(&Overrides {
            cases: self.cases.clone(),
            statement: self.statement.clone(),
            ..Overrides::of(self.problem.as_deref())
        })?;
        let inferred = infer(&problem, self.save, &workspace.events)?;
        printer.finish(
            if inferred.guess.fits { CommandStatus::Expected } else { CommandStatus::Unjudged },
            |_| inferred.guess.spec.text().lines().map(|line| escape(line) + "\n").collect(),
            || json::cases::inferred(&inferred),
        )
    }
}
