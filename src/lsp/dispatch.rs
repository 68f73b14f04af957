//! Hands each message of the editor's to what serves it. Nothing here waits for a program or loads a problem.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread::Scope;

use lsp_server::{ErrorCode, Notification, Request, RequestId};
use lsp_types::{CodeActionKind, TextDocumentSyncKind};
use serde_json::{Value, json};

use super::commands::{EditorCommand, JobOptions};
use super::job::{self, JobRequest};
use super::session::{EditorSession, LastJob};
use super::settings::EditorSettings;
use super::transport::parameters;
use super::{offers, panel, uri};
use crate::diagnostic::{Diagnostic, Result};

/// A request that reads or writes files. One thread serves these, in their order.
pub type QueuedRequest = (RequestId, fn(&EditorSession, Value) -> Result<Value>, Value);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lifecycle {
    Starting,
    Serving,
    ShutDown,
}

pub struct Dispatcher<'s, 'e> {
    pub session: &'s EditorSession<'s>,
    pub scope: &'s Scope<'s, 'e>,
    pub queue: Sender<QueuedRequest>,
    pub lifecycle: Lifecycle,
    pub jobs_started: u64,
}

impl Dispatcher<'_, '_> {
    pub fn request(&mut self, Request { id, method, params }: Request) {
        let editor = &self.session.editor;
        let refuse = |code, message: &str| editor.refuse(Some(&id), code, message);
        let serve: fn(&EditorSession, Value) -> Result<Value> = match (self.lifecycle, method.as_str()) {
            (Lifecycle::Starting, "initialize") => return editor.respond(&id, Ok(self.initialize(&params))),
            (Lifecycle::Starting, _) => {
                return refuse(ErrorCode::ServerNotInitialized, "send `initialize` first");
            }
            (Lifecycle::ShutDown, _) => return refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "shutdown") => {
                self.lifecycle = Lifecycle::ShutDown;
                self.session.stop_jobs(|_, _| true);
                return editor.respond(&id, Ok(Value::Null));
            }
            (_, "workspace/executeCommand") => {
                return self.execute(&id, &params).unwrap_or_else(|error| editor.respond(&id, Err(error)));
            }
            (_, "blockhouse/stop") => return editor.respond(&id, self.stop(&params["uri"])),
            (_, "textDocument/codeLens") => offers::code_lenses,
            (_, "textDocument/codeAction") => offers::code_actions,
            (_, "blockhouse/problem") => panel::problem,
            (_, "blockhouse/saveCase") => panel::save,
            (_, "blockhouse/deleteCase") => panel::delete,
            (_, "blockhouse/keep") => panel::keep,
            (_, "blockhouse/statement") => panel::statement,
            (_, "blockhouse/listen") => panel::listen,
            _ => return refuse(ErrorCode::MethodNotFound, &format!("unknown method {method}")),
        };
        let _ = self.queue.send((id, serve, params));
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let mut settings = EditorSettings::new(&params["capabilities"]);
        settings.update(&params["initializationOptions"]).unwrap_or_else(|error| self.session.warn(&error));
        (*self.session.settings.lock(), self.lifecycle) = (settings, Lifecycle::Serving);
        let commands = EditorCommand::ALL.into_iter().map(|(_, name, _)| name).chain([offers::STOP]);
        json!({
            "serverInfo": { "name": "blockhouse", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
                "codeLensProvider": {},
                "codeActionProvider": { "codeActionKinds": [CodeActionKind::QUICKFIX, CodeActionKind::SOURCE] },
                "executeCommandProvider": { "commands": Vec::from_iter(commands), "workDoneProgress": true },
            },
        })
    }

    /// The job responds, when it has ended.
    fn execute(&mut self, id: &RequestId, params: &Value) -> Result<()> {
        let (name, arguments) = (&params["command"], &params["arguments"]);
        if name == offers::STOP {
            self.session.editor.respond(id, self.stop(&arguments[0]));
            return Ok(());
        }
        let known = EditorCommand::ALL.into_iter().find(|(_, own, _)| name == own);
        let (command, ..) = known.ok_or_else(|| Diagnostic::new(format!("unknown command {name}")))?;
        let (path, uri) = document(&arguments[0])?;
        let mut options = parameters::<Option<JobOptions>>(arguments[1].clone())?.unwrap_or_default();
        options.seconds = options.seconds.or(self.session.settings.lock().seconds);
        let token = params.get("workDoneToken").filter(|token| !token.is_null()).cloned();
        self.start(JobRequest { path, uri, command, options, request: Some(id.clone()), token })
    }

    fn start(&mut self, asked: JobRequest) -> Result<()> {
        self.jobs_started += 1;
        job::start(self.session, self.scope, asked, self.jobs_started)
    }

    fn stop(&self, uri: &Value) -> Result<Value> {
        let (source, _) = document(uri)?;
        self.session.stop_jobs(|path, _| path == source);
        Ok(Value::Null)
    }

    pub fn notification(&mut self, Notification { method, params }: Notification) -> Result<()> {
        let session = self.session;
        match method.as_str() {
            _ if self.lifecycle != Lifecycle::Serving => {}
            "$/cancelRequest" => {
                let id = parameters(params["id"].clone())?;
                session.stop_jobs(|_, job| job.request.as_ref() == Some(&id));
            }
            "window/workDoneProgress/cancel" => session.stop_jobs(|_, job| job.token == params["token"]),
            "workspace/didChangeConfiguration" => {
                let updated = session.settings.lock().update(&params["settings"]);
                updated.unwrap_or_else(|error| session.warn(&error));
            }
            _ => {
                // A buffer that is no file is of no concern.
                if let Ok((path, uri)) = document(&params["textDocument"]["uri"]) {
                    self.document_event(&method, path, uri, &params)?;
                }
            }
        }
        Ok(())
    }

    fn document_event(&mut self, method: &str, path: PathBuf, uri: String, params: &Value) -> Result<()> {
        let session = self.session;
        let version = parameters(params["textDocument"]["version"].clone()).unwrap_or_default();
        // A text that cannot be read is at least not the saved one.
        let set_text = |text: Option<&str>| {
            session.documents.lock().set_text(path.clone(), uri.clone(), version, text.unwrap_or("\0"));
        };
        match method {
            "textDocument/didOpen" => set_text(params["textDocument"]["text"].as_str()),
            "textDocument/didChange" => {
                if let Some(last) = params["contentChanges"].as_array().and_then(|changes| changes.last()) {
                    set_text(last["text"].as_str().filter(|_| last["range"].is_null()));
                }
            }
            "textDocument/didClose" => {
                session.stop_jobs(|source, _| source == path);
                session.documents.lock().close(&path);
                session.belonging.lock().remove(&path);
            }
            "textDocument/didSave" => self.saved(path, uri)?,
            _ => {}
        }
        Ok(())
    }

    fn saved(&mut self, path: PathBuf, uri: String) -> Result<()> {
        let session = self.session;
        session.documents.lock().saved(&path);
        session.belonging.lock().remove(&path);
        session.stop_jobs(|_, job| job.judging.as_ref().is_some_and(|snapshot| !snapshot.is_on_disk()));
        // A save of the same text must not end a search that was asked for.
        let is_busy = |job: &LastJob| job.request.is_some() && !job.is_over && !job.interrupt.is_set();
        if !session.settings.lock().run_on_save || session.jobs.lock().get(&path).is_some_and(is_busy) {
            return Ok(());
        }
        let (command, options) = (EditorCommand::Run, JobOptions::default());
        self.start(JobRequest { path, uri, command, options, request: None, token: None })
    }
}

fn document(uri: &Value) -> Result<(PathBuf, String)> {
    let uri = uri.as_str().ok_or_else(|| {
        Diagnostic::new("no document was named")
            .help("give its URI as the first argument, or use a code action")
    })?;
    Ok((uri::to_path(uri)?, uri.into()))
}
