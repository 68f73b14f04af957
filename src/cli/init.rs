//! `blockhouse init` and `blockhouse listen`, the two ways to start a problem.

use std::path::PathBuf;

use super::printer::Printer;
use super::status::CommandStatus;
use crate::config::UserConfig;
use crate::diagnostic::Result;
use crate::report::{json, terminal};
use crate::sys::Slashed;
use crate::workflows::Workspace;
use crate::workflows::init::init;
use crate::workflows::listen::{Arrival, Listener, Template};

/// Start a problem
///
/// Nothing that is there already is changed.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  blockhouse init sum\n  blockhouse init --example demo\n  blockhouse -C demo run"
)]
pub struct Init {
    /// The folder, which is made if need be
    #[arg(value_name = "DIR", default_value = ".", value_hint = clap::ValueHint::DirPath)]
    place: PathBuf,
    /// Write out Fire Net, a whole problem with right and wrong solutions
    #[arg(long)]
    example: bool,
}

impl Init {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        let files = init(&workspace.output_path(&self.place)?, self.example, &workspace.events)?;
        let folder = self.place.slashed();
        let text = |view: &_| terminal::init::report(&files, &folder, self.example, view);
        printer.finish(
            CommandStatus::Expected,
            text,
            || serde_json::json!({ "files": files, "folder": folder }),
        )
    }
}

/// Take problems from the Competitive Companion browser extension
///
/// Each problem becomes a new folder here, with its limits and samples. With a template, it also gets a source
/// beside that folder, such as A.cpp beside A/. The bookmarklet that is printed sends a problem's statement.
/// Ctrl-C stops it.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  blockhouse listen\n  blockhouse listen --template ~/cp/template.cpp\n  blockhouse -C contest listen --port 10045"
)]
pub struct Listen {
    /// The port on this machine [default: the first free one that the extension posts to]
    #[arg(long)]
    port: Option<u16>,
    /// Start each source as this file, or as your config's for this language [default: the config's first]
    #[arg(long, value_name = "FILE|LANGUAGE")]
    template: Option<PathBuf>,
}

impl Listen {
    pub fn execute(&self, workspace: &Workspace, printer: &Printer) -> Result<CommandStatus> {
        workspace.require_writable_problem()?;
        let named = self.template.as_deref().map(|name| (name, workspace.input_path(name)));
        let template = Template::choose(UserConfig::read(workspace.user_config.as_deref())?, named)?;
        let (listener, events) = (Listener::bind(self.port, workspace)?, &workspace.events);
        let port = listener.port();
        events.note(format!(
            "listening on 127.0.0.1:{port}; press the extension's green plus, or Ctrl-C to stop"
        ));
        events.note("to send a statement, press a bookmark with this address on its page:".into());
        events.note(listener.bookmarklet());
        let report = |arrival: Arrival| {
            let status = CommandStatus::Expected;
            let printed = match &arrival {
                Arrival::Problem(it) => printer.finish(status, |view| terminal::init::saved(it, view), || it),
                Arrival::Statement(it) => printer.finish(
                    status,
                    |view| terminal::statement::report(it, view),
                    || json::statement::saved(it),
                ),
                Arrival::Waiting { url } => return events.note(terminal::statement::waiting(url)),
            };
            printed.err().into_iter().for_each(|error| events.warn(error));
        };
        listener.serve(workspace, template.as_ref(), &report);
        Ok(CommandStatus::Interrupted)
    }
}
