//! `blockhouse doctor`.

use super::session::Session;
use super::status::Status;
use crate::diagnostic::Result;
use crate::problem::Problem;
use crate::report::{json, terminal};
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
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let problem = Problem::languages_only(&session.root(), session.user_config.as_deref())?;
        let judge = session.judge(&problem)?;
        let checks = doctor::examine(&judge, session.user_config.as_deref(), session.jobs())?;
        let broken = checks.iter().any(|check| check.health == Health::Broken);
        let status = if broken { Status::Unjudged } else { Status::Expected };
        session.finish(status, || terminal::doctor::report(&checks), || json::doctor(&checks))
    }
}
