//! What is offered in a document: code lenses, and code actions.

use std::path::Path;

use lsp_types::{CodeAction, CodeActionKind, CodeLens, Command, Range};
use serde_json::{Value, json};

use super::commands::EditorCommand;
use super::session::EditorSession;
use super::transport::parameters;
use super::uri;
use crate::diagnostic::Result;
use crate::event::Events;
use crate::workflows::locate::handout_of;

pub const STOP: &str = "blockhouse.stop";

/// None for a document that belongs to no problem and no handout.
fn commands(session: &EditorSession, path: &Path, uri: &Value) -> Vec<Command> {
    let known = session.belonging.lock().get(path).copied();
    let belongs =
        known.unwrap_or_else(|| session.load(path, &session.workspace.interrupt, Events::none()).belongs);
    let is_offered =
        |command| if command == EditorCommand::Check { handout_of(path).is_some() } else { belongs };
    let all = EditorCommand::ALL.into_iter().filter(|(command, ..)| is_offered(*command));
    all.map(|(_, name, title)| Command::new(title.into(), name.into(), Some(vec![uri.clone()]))).collect()
}

pub fn code_lenses(session: &EditorSession, params: Value) -> Result<Value> {
    let uri = &params["textDocument"]["uri"];
    let Ok(path) = uri::to_path(&parameters::<String>(uri.clone())?) else { return Ok(json!([])) };
    let lens = |command| CodeLens { range: Range::default(), command: Some(command), data: None };
    Ok(json!(Vec::from_iter(commands(session, &path, uri).into_iter().map(lens))))
}

/// The repairs at these lines, and the commands too, since some editors have no code lenses.
pub fn code_actions(session: &EditorSession, params: Value) -> Result<Value> {
    let (uri, range) = (&params["textDocument"]["uri"], parameters(params["range"].clone())?);
    let Ok(path) = uri::to_path(&parameters::<String>(uri.clone())?) else { return Ok(json!([])) };
    let only: Option<Vec<CodeActionKind>> = parameters(params["context"]["only"].clone())?;
    let (settings, mut actions) = (*session.settings.lock(), Vec::new());
    if only.as_ref().is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX)) {
        actions = session.documents.lock().quick_fixes(&path, range, settings.checks_versions);
    }
    // An editor that asks for a kind may be about to apply all that it gets.
    if only.is_none() && !settings.has_panel {
        let is_busy = session.jobs.lock().get(&path).is_some_and(|job| job.judging.is_some());
        let stop = is_busy.then(|| Command::new("Stop".into(), STOP.into(), Some(vec![uri.clone()])));
        actions.extend(stop.into_iter().chain(commands(session, &path, uri)).map(|command| {
            let (title, kind) = (format!("Blockhouse: {}", command.title), Some(CodeActionKind::SOURCE));
            json!(CodeAction { title, kind, command: Some(command), ..CodeAction::default() })
        }));
    }
    Ok(actions.into())
}
