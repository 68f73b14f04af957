//! The requests with which an editor's panel lists and changes a source's cases, and takes in problems and statements.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::commands::{FoundCase, VIEW, without_colour};
use super::listening::Listening;
use super::outcome::TextHead;
use super::progress::JobProgress;
use super::session::EditorSession;
use super::transport::parameters;
use super::uri;
use crate::content::Content;
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::event::Events;
use crate::judge::LoadedCase;
use crate::problem::{Case, CaseFile, Problem};
use crate::report::json::run::milliseconds;
use crate::report::terminal;
use crate::search::save_case;
use crate::workflows::edit_case::{self, LARGEST_TEXT};
use crate::workflows::locate::{Located, handout_of, is_tool};
use crate::workflows::statement;

#[derive(Deserialize)]
struct CaseChange {
    name: Option<String>,
    input: String,
    answer: Option<String>,
}

fn source(params: &Value) -> Result<PathBuf> {
    uri::to_path(&parameters::<String>(params["uri"].clone())?)
}

/// The source that `params` name, and its problem.
fn load(session: &EditorSession, params: &Value) -> Result<(PathBuf, Problem)> {
    let path = source(params)?;
    let (_, problem) = session.load(&path, &session.workspace.interrupt, Events::none()).loaded?;
    Ok((path, problem))
}

/// After its cases have changed, what was said of the source no longer holds.
fn forget(session: &EditorSession, path: PathBuf) {
    session.documents.lock().unmark(&path);
    session.belonging.lock().remove(&path);
    if session.settings.lock().refreshes_lenses {
        session.editor.request("workspace/codeLens/refresh", Value::Null);
    }
}

pub fn problem(session: &EditorSession, params: Value) -> Result<Value> {
    let path = source(&params)?;
    let (problem, handout) = match (load(session, &params), handout_of(&path)) {
        // `check` takes a file that is named for no exercise, and says what it lacks.
        (Err(_), Some(folder)) => {
            return Ok(json!({ "folder": uri::of(folder), "cases": [], "handout": true }));
        }
        (loaded, handout) => (loaded?.1, handout),
    };
    let is_reference =
        problem.reference.as_ref().is_some_and(|it| it.path == problem.solutions[0].source.path);
    Ok(json!({
        "folder": uri::of(&problem.root),
        "cases": Vec::from_iter(problem.cases.iter().map(|it| case(&problem, it))),
        "handout": handout.is_some(),
        "role": is_tool(&problem).then_some("tool").or(is_reference.then_some("reference")),
        "time_ms": milliseconds(problem.limits.time),
        "memory_kib": problem.limits.memory.as_kib(),
    }))
}

fn case(problem: &Problem, case: &Case) -> Value {
    // Cleaning reads all of a file, so a large one is shown as it lies.
    let large =
        |file: &CaseFile| file.path().filter(|_| file.size_on_disk() > 4 * LARGEST_TEXT.0).map(Content::open);
    let shown =
        || LoadedCase::read_input(problem, case)?.input.shown(LARGEST_TEXT.0 as usize).to("read the input");
    let head = |content: Result<Content>| TextHead::of(&content.unwrap_or_default());
    json!({
        "name": case.name,
        "input": head(large(&case.input).unwrap_or_else(shown)),
        "answer": case.answer.as_ref().map(|file| head(large(file).unwrap_or_else(|| file.load()))),
        "input_uri": case.input.path().map(uri::of),
        "answer_uri": case.answer.as_ref().and_then(CaseFile::path).map(uri::of),
        "read_only": edit_case::why_read_only(case),
    })
}

pub fn save(session: &EditorSession, params: Value) -> Result<Value> {
    let (path, problem) = load(session, &params)?;
    let CaseChange { name, input, answer } = parameters(params)?;
    let name = match name {
        Some(name) => edit_case::change(&problem, &name, &input, answer.as_deref()).map(|()| name)?,
        None => edit_case::add(&problem, &path, &input, answer.as_deref())?,
    };
    forget(session, path);
    Ok(json!({ "name": name }))
}

pub fn delete(session: &EditorSession, params: Value) -> Result<Value> {
    let (path, problem) = load(session, &params)?;
    edit_case::delete(&problem, &parameters::<String>(params["name"].clone())?)?;
    forget(session, path);
    Ok(Value::Null)
}

/// Saves the whole of the source's last counterexample.
pub fn keep(session: &EditorSession, params: Value) -> Result<Value> {
    let (path, problem) = load(session, &params)?;
    let found = session.counterexamples.lock().get(&path).cloned();
    match found {
        Some(FoundCase::Stored(name)) => Ok(json!({ "name": name })),
        Some(FoundCase::New(case)) => Ok(json!({ "name": save_case(&problem, None, "stress", &case)?.name })),
        None => {
            Err(Diagnostic::new("the last search found no counterexample").help("stress the source first"))
        }
    }
}

pub fn statement(session: &EditorSession, params: Value) -> Result<Value> {
    let path = source(&params)?;
    let located = Located::of(session.workspace, &path);
    let progress = Arc::new(JobProgress::new(session.editor.clone(), None, None));
    let workspace =
        session.workspace.in_folder(&located.folder, &session.workspace.interrupt, progress.events())?;
    let saved =
        statement::save(&workspace, Some(&located.program), &parameters::<String>(params["text"].clone())?)?;
    forget(session, path);
    Ok(json!({ "report": without_colour(&terminal::statement::report(&saved, &VIEW)) + &progress.notes() }))
}

pub fn listen(session: &EditorSession, params: Value) -> Result<Value> {
    let (request, mut listening) = (parameters(params)?, session.listening.lock());
    // The last one may have the port.
    *listening = None;
    let started = listening.insert(Listening::start(session.workspace, &session.editor, request)?);
    Ok(json!({ "port": started.port, "bookmarklet": started.bookmarklet }))
}
