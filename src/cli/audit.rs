//! `blockhouse cases audit`.

use std::path::PathBuf;
use std::time::Duration;

use super::flags::Judging;
use super::session::Session;
use super::status::Status;
use crate::audit::{self, AuditOptions};
use crate::diagnostic::Result;
use crate::report::{json, terminal};
use crate::units::parse_duration;

const EXAMPLES: &str = "\
Examples:
  blockhouse cases audit               make small edits to the reference, and see which the cases miss
  blockhouse cases audit --save        add a few cases that catch them all
  blockhouse cases audit --for 5min    try more edits, and search longer";

/// Find the bugs that the cases would miss
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Which problem, if the folder holds several: a stem or a solution
    problem: Option<PathBuf>,
    /// What a valid input looks like [default: input.spec]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// The most time to take
    #[arg(long = "for", value_name = "DURATION", value_parser = parse_duration, default_value = "60s")]
    time: Duration,
    /// Start the searches from this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add a few cases that catch all the missed edits
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        self.save.then(|| session.require_writable_problem()).transpose()?;
        let problem = session.problem(&self.judging.overrides(self.problem.as_slice()))?;
        let judge = session.judge(&problem)?;
        let options = AuditOptions {
            spec: self.spec.clone(),
            seed: self.seed,
            time: self.time,
            jobs: session.jobs(),
            save: self.save,
        };
        let audit = audit::audit(&judge, &options)?;
        let status = if !problem.messages.case_errors.is_empty() || audit.total() == 0 {
            Status::Unjudged
        } else if audit.missed.is_empty() {
            Status::Expected
        } else {
            Status::Finding
        };
        session.finish(
            status,
            || terminal::audit::report(&audit, &session.view),
            || json::audit::body(&audit),
        )
    }
}
