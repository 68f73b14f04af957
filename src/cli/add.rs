//! `blockhouse cases add`.

use std::path::PathBuf;

use super::flags::Confining;
use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::Result;
use crate::problem::Overrides;
use crate::report::terminal;
use crate::workflows::Workspace;
use crate::workflows::add_case::{self, AddOptions};

const EXAMPLES: &str = "\
Examples:
  blockhouse cases add A                               paste the input, and then the answer
  python3 gen.py 7 | blockhouse cases add --name big   the reference gives the answer
  blockhouse cases add A --input in.txt --answer out.txt";

/// Save a case beside the others
///
/// With no answer given, the reference supplies one; with no reference, only the input is saved.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Whose case it is, in a folder of several problems
    solution: Option<PathBuf>,
    /// The file with the input [default: standard input]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The file with the answer, or - for standard input
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// What to call it [default: the next free number]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    confining: Confining,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        workspace.require_writable_problem()?;
        let problem = workspace.problem(&Overrides::of(self.solution.as_deref()))?;
        let judge = workspace.judge(&problem)?;
        let [input, answer] = [&self.input, &self.answer].map(|path| {
            path.as_deref().map(|path| if path == "-" { path.to_owned() } else { workspace.input_path(path) })
        });
        let options = AddOptions { input, answer, name: self.name.clone(), jobs: workspace.jobs };
        let added = add_case::add(&judge, &options)?;
        let text = |view: &_| terminal::cases::added(&added, self.solution.as_deref(), view);
        printer.finish(CommandStatus::Expected, text, || &added)
    }
}
