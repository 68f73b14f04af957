//! `blockhouse hack`.

use std::path::PathBuf;

use super::flags::Judging;
use super::printer::Printer;
use super::status::CommandStatus;
use super::stress::Searching;
use crate::diagnostic::Result;
use crate::report::{json, terminal};
use crate::search::Goal;
use crate::workflows::Workspace;
use crate::workflows::{hack, stress};

const EXAMPLES: &str = "\
Examples:
  blockhouse hack a.cpp                 the slowest input that input.spec or the statement allows
  blockhouse hack a.cpp --memory        the one that takes the most memory
  blockhouse hack a.py --for 1min --save

The output is not judged, and the input is never shrunk.";

/// Search for the valid input that makes a solution slowest or largest
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source file, an executable or a folder
    solution: PathBuf,
    /// Seek the highest peak of memory, and not the longest time
    #[arg(long)]
    memory: bool,
    /// The program that answers a saved input [default: the reference]
    #[arg(long, value_name = "PROGRAM")]
    against: Option<PathBuf>,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let request = self.searching.request(workspace, self.against.clone());
        let overrides = self.judging.overrides(std::slice::from_ref(&self.solution));
        let judge = stress::judge(workspace, overrides, &request.roles, request.save)?;
        let hack = hack::hack(&judge, &request, if self.memory { Goal::Memory } else { Goal::Time })?;
        printer.finish(
            hack.hacked.evidence.claim().into(),
            |view| terminal::hack::report(&hack, view),
            || json::hack::body(&hack),
        )
    }
}
