//! `listen` within the server, so that the editor can open each problem as it arrives.

use std::path::PathBuf;
use std::thread::{Builder, JoinHandle};

use lsp_types::MessageType;
use serde::Deserialize;
use serde_json::json;

use super::transport::Editor;
use super::uri;
use crate::config::UserConfig;
use crate::diagnostic::{Context, Result};
use crate::event::{Event, Events};
use crate::interrupt::Interrupt;
use crate::report::terminal;
use crate::workflows::Workspace;
use crate::workflows::listen::{Arrival, Listener, Template};

#[derive(Deserialize)]
pub struct ListenRequest {
    /// A URI.
    folder: String,
    /// As `--template`.
    template: Option<PathBuf>,
    /// That of an empty source, where there is no template.
    language: String,
    port: Option<u16>,
}

/// Dropping it frees the port.
pub struct Listening {
    pub port: u16,
    pub bookmarklet: String,
    interrupt: Interrupt,
    thread: Option<JoinHandle<()>>,
}

impl Listening {
    pub fn start(server: &Workspace, editor: &Editor, request: ListenRequest) -> Result<Self> {
        let (folder, interrupt) = (uri::to_path(&request.folder)?, server.interrupt.separate());
        let (editor, warned) = (editor.clone(), editor.clone());
        let events = Events::to(move |event| {
            if let Event::Warning(warning) = event {
                warned.show(MessageType::WARNING, &warning.to_string());
            }
        });
        let workspace = server.in_folder(&folder, &interrupt, events)?;
        workspace.require_writable_problem()?;
        let config = UserConfig::read(workspace.user_config.as_deref())?;
        let languages = config.languages.clone();
        let named = request.template.as_deref().map(|name| (name, workspace.input_path(name)));
        let template = Template::choose(config, named)?;
        let template = template.map_or_else(|| Template::empty(languages, &request.language), Ok)?;
        let listener = Listener::bind(request.port, &workspace)?;
        let (port, bookmarklet) = (listener.port(), listener.bookmarklet());
        // The editor knows the folder by its own name for it, which may lead through a link.
        let within = request.folder.trim_end_matches('/').to_owned();
        let tell = move |arrival| {
            let (name, source) = match arrival {
                Arrival::Problem(saved) => (saved.name, saved.source.map(|name| uri::join(&within, &name))),
                Arrival::Statement(saved) => (saved.path, None),
                Arrival::Waiting { url } => {
                    return editor.show(MessageType::INFO, &terminal::statement::waiting(&url));
                }
            };
            editor.notify("blockhouse/received", json!({ "name": name, "source": source }));
        };
        let serve = move || listener.serve(&workspace, Some(&template), &tell);
        let thread = Builder::new().spawn(serve).to("start a thread")?;
        Ok(Self { port, bookmarklet, interrupt, thread: Some(thread) })
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.interrupt.cancel(|| self.thread.take().map(JoinHandle::join));
    }
}
