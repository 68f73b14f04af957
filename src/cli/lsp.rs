//! `blockhouse lsp`.

use std::io;

use super::flags::Confining;
use super::status::CommandStatus;
use crate::lsp;
use crate::workflows::Workspace;

/// Serve an editor, as a language server on standard input and output
///
/// It gives a verdict on each save, marks the lines at fault, and offers repairs as quick fixes. The editor starts it.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  blockhouse lsp\n  blockhouse lsp --sandbox   for sources that you do not trust"
)]
pub struct Args {
    /// Some editors pass it to every server
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    confining: Confining,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace) -> CommandStatus {
        match lsp::serve(workspace, io::stdin(), io::stdout()) {
            lsp::Parting::Orderly => CommandStatus::Expected,
            lsp::Parting::WithoutShutdown => CommandStatus::Finding,
            lsp::Parting::Interrupted => CommandStatus::Interrupted,
        }
    }
}
