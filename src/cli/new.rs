//! `blockhouse new`.

use std::path::PathBuf;

use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::formats::plain::ProgramRole;
use crate::text::escape;
use crate::workflows::{Workspace, new};

const EXAMPLES: &str = "\
Examples:
  blockhouse new brute A                   A_brute.py, whose answers `stress A` takes
  blockhouse new checker A --language cpp
  blockhouse new interactor";

/// Start a checker, an interactor, a brute force or a generator
///
/// It is written under the name that Blockhouse looks for, and already reads the input as the spec, the statement or
/// the samples describe it. Until you finish it, it passes nothing and blames nobody.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to write
    kind: SkeletonKind,
    /// Whose it is, in a folder of several problems
    stem: Option<PathBuf>,
    /// python or cpp
    #[arg(long, default_value = "python")]
    language: String,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum SkeletonKind {
    Checker,
    Interactor,
    #[value(alias = "reference")]
    Brute,
    #[value(alias = "gen")]
    Generator,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let role = match self.kind {
            SkeletonKind::Checker => ProgramRole::Checker,
            SkeletonKind::Interactor => ProgramRole::Interactor,
            SkeletonKind::Brute => ProgramRole::Reference,
            SkeletonKind::Generator => ProgramRole::Generator,
        };
        let written = new::write(workspace, role, self.stem.as_deref(), &self.language)?;
        printer.finish(CommandStatus::Expected, |_| escape(&written.path) + "\n", || &written)
    }
}
