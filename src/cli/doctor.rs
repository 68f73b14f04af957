//! `blockhouse doctor`.

use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::problem::Problem;
use crate::report::{json, terminal};
use crate::workflows::Workspace;
use crate::workflows::doctor::{self, Health};

/// Test each toolchain and the sandbox
///
/// What is merely missing does not change the exit status; what is there and fails makes it 2.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  blockhouse doctor\n  blockhouse -C demo doctor    with that problem's languages"
)]
pub struct Args {}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let problem = Problem::languages_only(&workspace.root(), workspace.user_config.as_deref())?;
        let judge = workspace.judge(&problem)?;
        let checks = doctor::examine(&judge, workspace)?;
        let broken = checks.iter().any(|check| check.health == Health::Broken);
        let status = if broken { CommandStatus::Unjudged } else { CommandStatus::Expected };
        printer.finish(status, |_| terminal::doctor::report(&checks), || json::keyed("checks", &checks))
    }
}
