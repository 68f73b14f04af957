//! `blockhouse try`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::flags::Judging;
use super::printer::Printer;
use super::status::CommandStatus;
use crate::diagnostic::{Diagnostic, Result};
use crate::exec::{Show, Stream};
use crate::report::terminal::try_once::Echo;
use crate::report::{json, terminal};
use crate::sys::console;
use crate::verdict::Verdict;
use crate::workflows::Workspace;
use crate::workflows::try_once::{self, Input, TryResult};

const EXAMPLES: &str = "\
Examples:
  blockhouse try A                            type or paste the input
  blockhouse try A 2 --debug                  on the case 2, with LOCAL defined and every check on
  python3 gen.py 7 | blockhouse try a.cpp     on what comes through a pipe
  blockhouse try a.cpp big.txt --gdb          in the debugger

The program's output goes to stdout, and all else to stderr.";

/// Run a solution once, and show all that it prints
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source file, an executable or a folder
    solution: PathBuf,
    /// A file, or the name of a case [default: standard input]
    input: Option<PathBuf>,
    /// Build with LOCAL defined and run-time checks on, so that a crash names its line
    #[arg(long)]
    debug: bool,
    /// Open gdb or lldb on the debug build and that input
    #[arg(long, conflicts_with = "sandbox")]
    gdb: bool,
    #[command(flatten)]
    judging: Judging,
}

impl Args {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        if self.gdb && printer.is_json {
            return Err(Diagnostic::new("--gdb cannot be used with --json"));
        }
        let problem = workspace.problem(&self.judging.overrides(std::slice::from_ref(&self.solution)))?;
        let source = try_once::only_solution(&problem)?;
        let input = match &self.input {
            Some(name) => Input::find(&problem, name, &workspace.input_path(name))?,
            None => Input::Stdin,
        };
        let judge = workspace.judge(&problem)?.with_debug(self.debug || self.gdb);
        let is_json = printer.is_json;
        let is_terminal = !is_json && io::stdout().is_terminal() && io::stderr().is_terminal();
        let echo = Arc::new(Mutex::new(Echo::new(is_terminal, problem.checking.interactor.is_some())));
        let result = if self.gdb {
            let Some(unbuilt) = try_once::debug(&judge, source, &input)? else {
                return Ok(CommandStatus::Expected);
            };
            TryResult { source, run: Err(unbuilt) }
        } else {
            let show: Show = if is_json { Arc::new(|_, _| {}) } else { show_by(Arc::clone(&echo)) };
            let result = try_once::try_once(&judge, source, &input, show, is_terminal);
            say(echo.lock().end());
            result?
        };
        if !is_json {
            say(&terminal::try_once::report(&result, self.input.as_deref(), printer.view()));
        }
        let status = match result.verdict() {
            Verdict::Ac => CommandStatus::Expected,
            verdict if verdict.blames_program() => CommandStatus::Finding,
            _ => CommandStatus::Unjudged,
        };
        printer.finish(status, |_| String::new(), || json::try_once::body(&result))
    }
}

fn say(text: &str) {
    let text = if io::stderr().is_terminal() { terminal::style::legible(text.into()) } else { text.into() };
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// The program's own bytes are passed on as they are. A reader that has had enough is no error.
fn show_by(echo: Arc<Mutex<Echo>>) -> Show {
    Arc::new(move |stream, bytes| {
        for (label, piece) in echo.lock().pieces(stream, bytes) {
            if !label.is_empty() {
                say(&label);
            }
            let _ = match stream {
                Stream::Output => console::pass_on(io::stdout(), piece),
                _ => console::pass_on(io::stderr(), piece),
            };
        }
    })
}
