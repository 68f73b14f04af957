//! `blockhouse bundle`.

use std::path::PathBuf;

use super::flags::Judging;
use super::printer::{self, Printer};
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::report::{json, terminal};
use crate::sys::for_this_system;
use crate::verdict::Verdict;
use crate::workflows::Workspace;
use crate::workflows::bundle::bundle;

const EXAMPLES: &str = for_this_system(IN_SH, IN_SH, "Examples:\n  blockhouse bundle A --out submit.cpp");

const IN_SH: &str = "\
Examples:
  blockhouse bundle A | wl-copy
  blockhouse bundle src/bin/a.rs --out /tmp/submit.rs";

/// Print one file to submit, with your own headers or modules in it
///
/// It is first built apart from your files, and judged on the cases. One that fails is not printed.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source file or its stem
    solution: PathBuf,
    /// Write it to this file, which must be new or an earlier bundle
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let overrides = self.judging.overrides(std::slice::from_ref(&self.solution));
        let bundle = bundle(workspace, &overrides, self.out.as_deref())?;
        let status = match bundle.verdict {
            Verdict::Ac => CommandStatus::Expected,
            verdict if verdict.blames_program() => CommandStatus::Finding,
            _ => CommandStatus::Unjudged,
        };
        let status = printer.finish(status, |_| String::new(), || json::bundle::body(&bundle))?;
        if !printer.is_json {
            if bundle.is_given() && self.out.is_none() {
                printer::print_exactly(&bundle.text)?;
            }
            anstream::eprint!("{}", terminal::bundle::report(&bundle, printer.view()));
        }
        Ok(status)
    }
}
