//! Saying a command's result, as text or as JSON.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use serde::Serialize;

use super::flags::Global;
use super::status::CommandStatus;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::interrupt::Interrupt;
use crate::report::console::Console;
use crate::report::json;
use crate::report::terminal::{ReplayFlag, Verbosity, View, style};
use crate::sys::console;

pub struct Printer {
    /// As JSON gives it: `run`, `cases list`.
    pub command: String,
    pub is_json: bool,
    pub interrupt: Interrupt,
    console: Arc<Console>,
}

impl Printer {
    pub fn new(global: &Global, command: String, replay_flags: Vec<ReplayFlag>) -> Self {
        let takes_escapes = console::enable_escapes();
        match global.color {
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
            clap::ColorChoice::Auto if takes_escapes => {}
            clap::ColorChoice::Auto => anstream::ColorChoice::Never.write_global(),
        }
        let verbosity = match global {
            Global { quiet: true, .. } => Verbosity::Quiet,
            Global { verbose: true, .. } => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        let columns = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        let width = columns.map_or(80, |columns| columns.clamp(60, 160));

        let console =
            Arc::new(Console::new(View { verbosity, width, folder: global.folder.clone(), replay_flags }));
        Self { command, is_json: global.json, interrupt: Interrupt::default(), console }
    }

    pub fn view(&self) -> &View {
        &self.console.view
    }

    /// Events that are shown on stderr.
    pub fn events(&self) -> Events {
        let console = Arc::clone(&self.console);
        Events::to(move |event| console.event(event))
    }

    /// Prints the result in the form that was asked for. A Ctrl-C beats `status`.
    pub fn finish<T: Serialize>(
        &self,
        status: CommandStatus,
        text: impl FnOnce(&View) -> String,
        body: impl FnOnce() -> T,
    ) -> Result<CommandStatus> {
        let status = if self.interrupt.is_set() { CommandStatus::Interrupted } else { status };
        self.console.clear();
        print(&if self.is_json {
            console::pipeable(json::object(&self.command, status == CommandStatus::Expected, body()))
        } else if io::stdout().is_terminal() {
            style::legible(text(self.view()))
        } else {
            text(self.view())
        })?;
        Ok(status)
    }

    /// Reports a command that could not go on.
    pub fn fail(&self, error: &Diagnostic) -> CommandStatus {
        self.console.clear();
        self.console.error(error);
        if self.is_json {
            let _ = print(&console::pipeable(json::error(&self.command, &error.to_string())));
        }
        if self.interrupt.is_set() { CommandStatus::Interrupted } else { CommandStatus::Unjudged }
    }
}

pub fn print(text: &str) -> Result<()> {
    let plain = anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never;
    let stripped = (plain && text.contains('\x1b')).then(|| anstream::adapter::strip_str(text).to_string());
    print_exactly(stripped.as_deref().unwrap_or(text))
}

/// A reader that has had enough, as `head` does, is no error.
pub fn print_exactly(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.to("write the result"),
    }
}
