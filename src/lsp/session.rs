//! What the server's threads share.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::thread::{Builder, Scope};

use lsp_server::RequestId;
use lsp_types::MessageType;
use parking_lot::Mutex;
use serde_json::Value;

use super::commands::FoundCase;
use super::documents::Documents;
use super::listening::Listening;
use super::settings::EditorSettings;
use super::snapshot::JudgedText;
use super::transport::Editor;
use crate::diagnostic::{Diagnostic, Result};
use crate::event::Events;
use crate::interrupt::Interrupt;
use crate::problem::Problem;
use crate::workflows::Workspace;
use crate::workflows::locate::Located;

/// That of a main thread, which is where the command line does this work.
const STACK: usize = 8 << 20;

pub struct EditorSession<'a> {
    /// Has the flags of `lsp`. Its folder is no problem's.
    pub workspace: &'a Workspace,
    pub editor: Editor,
    pub settings: Mutex<EditorSettings>,
    pub documents: Mutex<Documents>,
    pub listening: Mutex<Option<Listening>>,
    /// These three are by a source's path.
    pub jobs: Mutex<HashMap<PathBuf, LastJob>>,
    pub counterexamples: Mutex<HashMap<PathBuf, FoundCase>>,
    /// Whether it belongs to a problem, as of its last job. It decides only what is offered.
    pub belonging: Mutex<HashMap<PathBuf, bool>>,
}

/// A source's latest job, which may have ended.
pub struct LastJob {
    pub number: u64,
    pub interrupt: Interrupt,
    /// The request that started it, unless a save did.
    pub request: Option<RequestId>,
    /// That of its progress.
    pub token: Value,
    /// What it judges, from its start to its result.
    pub judging: Option<JudgedText>,
    /// Its result is sent, or about to be.
    pub is_over: bool,
    /// Hangs up once the result is sent.
    pub ended: Receiver<()>,
}

/// A source's problem, as its files are now.
pub struct OwnProblem {
    pub located: Located,
    pub loaded: Result<(Workspace, Problem)>,
    pub belongs: bool,
}

impl<'a> EditorSession<'a> {
    pub fn new(workspace: &'a Workspace, editor: Editor) -> Self {
        let (listening, jobs, counterexamples, belonging) = Default::default();
        let (settings, documents) =
            (EditorSettings::new(&Value::Null).into(), Documents::new(editor.clone()).into());
        Self { workspace, editor, settings, documents, listening, jobs, counterexamples, belonging }
    }

    /// It runs nothing.
    pub fn load(&self, path: &Path, interrupt: &Interrupt, events: Events) -> OwnProblem {
        let located = Located::of(self.workspace, path);
        let loaded = self.workspace.in_folder(&located.folder, interrupt, events).and_then(|workspace| {
            let problem = workspace.problem_as_found(&located.overrides())?;
            problem.require_solutions().map(|()| (workspace, problem))
        });
        let belongs = located.belongs_to(loaded.as_ref().ok().map(|(_, problem)| problem));
        if !interrupt.is_set() {
            self.belonging.lock().insert(path.into(), belongs);
        }
        OwnProblem { located, loaded, belongs }
    }

    pub fn stop_jobs(&self, is_meant: impl Fn(&Path, &LastJob) -> bool) {
        self.jobs
            .lock()
            .iter()
            .filter(|(path, job)| is_meant(path, job))
            .for_each(|(_, job)| job.interrupt.stop());
    }

    pub fn warn(&self, error: &Diagnostic) {
        self.editor.show(MessageType::WARNING, &error.to_string());
    }
}

pub fn spawn<'s>(scope: &'s Scope<'s, '_>, work: impl FnOnce() + Send + 's) -> Result<()> {
    let thread = Builder::new().stack_size(STACK).spawn_scoped(scope, work);
    thread.map(drop).map_err(|error| Diagnostic::io("start a thread", error))
}
