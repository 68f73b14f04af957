//! `blockhouse init` and `blockhouse listen`, the two ways to start a problem.

use std::path::PathBuf;

use super::session::Session;
use super::status::Status;
use crate::config::UserConfig;
use crate::diagnostic::Result;
use crate::report::json;
use crate::report::terminal::{argument, card, style};
use crate::text::escape;
use crate::units::count;
use crate::workflows::init::init;
use crate::workflows::listen::{Listener, Saved, Template};

/// Start a problem
///
/// Nothing that is there already is changed.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  blockhouse init sum\n  blockhouse init --example demo && blockhouse -C demo run"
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
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let files = init(&session.output_path(&self.place)?, self.example)?;
        let folder = self.place.to_string_lossy();
        let text = || {
            let what = if self.example { count(files.len(), "file") } else { files.join(", ") };
            let first = if self.example { "" } else { "add a solution and a case, then " };
            format!(
                "wrote {what} in {}\n{}",
                escape(&*folder),
                card::advice("next", &(first.to_owned() + &run_command(session, &folder)))
            )
        };
        session.finish(Status::Expected, text, || json::init::Body { files: &files, folder: &folder })
    }
}

/// The command that runs the problem in `folder`.
fn run_command(session: &Session, folder: &str) -> String {
    let whole = session.global.folder.clone().unwrap_or_default().join(folder);
    match folder {
        "." => session.view.command(&["run"]),
        _ => format!("blockhouse -C {} run", style::quote(&argument(&whole.to_string_lossy()))),
    }
}

/// Take problems from the Competitive Companion browser extension
///
/// Each problem becomes a new folder here, with its limits and samples. With a template, it also gets a source
/// beside that folder, such as A.cpp beside A/. Ctrl-C stops it.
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
    pub fn execute(&self, session: &Session) -> Result<Status> {
        session.require_writable_problem()?;
        let named = self.template.as_deref().map(|name| (name, session.input_path(name)));
        let template = Template::choose(UserConfig::read(session.user_config.as_deref())?, named)?;
        let listener = Listener::bind(self.port)?;
        let note = format!(
            "listening on 127.0.0.1:{}; press the extension's green plus, or Ctrl-C to stop",
            listener.port()
        );
        session.events().note(note);
        let report = |saved: Saved| {
            let text = || {
                let what = if saved.new { count(saved.cases, "case") } else { "there already".into() };
                let (place, next) = match &saved.source {
                    Some(source) => (
                        format!("{} and ", escape(source)),
                        session.view.command(&["run", &saved.folder, "--watch"]),
                    ),
                    None => (String::new(), run_command(session, &saved.folder) + " --watch"),
                };
                format!(
                    "{place}{}/  {}, {what}\n{}",
                    saved.folder,
                    escape(&saved.name),
                    card::advice("next", &next)
                )
            };
            if let Err(error) = session.finish(Status::Expected, text, || &saved) {
                session.events().warn(error);
            }
        };
        listener.serve(&session.root(), template.as_ref(), &session.interrupt, session.events(), &report);
        Ok(Status::Interrupted)
    }
}
