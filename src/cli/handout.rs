//! `blockhouse handout` and `blockhouse check`: what students get, and their use of it.

use std::path::PathBuf;

use super::flags::Confining;
use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::grade::StudentFeedback;
use crate::report::{json, terminal};
use crate::sys::Slashed;
use crate::verdict::Verdict;
use crate::workflows::{Workspace, check, handout};

/// Write what students get of an assignment
///
/// That is its config, drivers, starter files, checker and visible cases, and no solution or hidden case. No file
/// is replaced.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  blockhouse handout ../lab1-handout")]
pub struct HandoutArgs {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    place: PathBuf,
    #[command(flatten)]
    confining: Confining,
}

impl HandoutArgs {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let written = handout::write(workspace, &workspace.output_path(&self.place)?)?;
        let text = |view: &_| terminal::handout::written(&written, &self.place.slashed(), view);
        printer.finish(CommandStatus::Expected, text, || &written)
    }
}

/// Grade your own work on the cases of a handout
///
/// It gives the points and the feedback that `grade` would give on those cases, and writes nothing.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  blockhouse check\n  blockhouse check ~/lab1.zip")]
pub struct CheckArgs {
    /// Your work: a folder, a zip or one file [default: the handout's folder]
    #[arg(value_name = "FOLDER")]
    work: Option<PathBuf>,
    #[command(flatten)]
    confining: Confining,
}

impl CheckArgs {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        check::check(workspace, self.work.as_deref(), |work| {
            let student = StudentFeedback::of(work.grading.records(0)?, 0, work.grading);
            let status = match student.score {
                None => CommandStatus::Unjudged,
                Some(_) if work.missing.is_empty() && work.grading.grades[0].verdict == Verdict::Ac => {
                    CommandStatus::Expected
                }
                Some(_) => CommandStatus::Finding,
            };
            printer.finish(
                status,
                |view| terminal::handout::checked(work, &student, view),
                || json::grade::checked(work),
            )
        })
    }
}
