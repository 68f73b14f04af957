//! `blockhouse statement`.

use std::path::PathBuf;

use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::report::{json, terminal};
use crate::sys::for_this_system;
use crate::workflows::{Workspace, statement};

const EXAMPLES: &str = for_this_system(IN_SH, IN_SH, IN_POWERSHELL);

const IN_POWERSHELL: &str = "\
Examples:
  blockhouse statement A              paste it, and press Ctrl-Z and Enter
  cmd /c \"blockhouse statement < page.html\"";

const IN_SH: &str = "\
Examples:
  blockhouse statement A              paste it, and press Ctrl-D
  wl-paste -t text/html | blockhouse statement A
  blockhouse statement < page.html";

/// Save a statement from standard input, and show what is read of it
///
/// It may be text, Markdown, LaTeX or HTML. Every command then takes its samples, limits and input format. No file is
/// replaced.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Whose statement it is, in a folder of several problems
    stem: Option<PathBuf>,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let saved = statement::save(workspace, self.stem.as_deref(), &statement::read_stdin(workspace)?)?;
        let text = |view: &_| terminal::statement::report(&saved, view);
        printer.finish(CommandStatus::Expected, text, || json::statement::saved(&saved))
    }
}
