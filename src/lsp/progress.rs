//! A job's events, as an editor's progress and as the notes of its report.

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::mem::discriminant;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::transport::Editor;
use crate::event::{Event, Events};
use crate::report::progress;
use crate::text::escape;

/// Between two reports of one stage.
const PAUSE: Duration = Duration::from_millis(200);
const MOST_NOTES: usize = 100;

pub struct JobProgress {
    editor: Editor,
    /// That of the source, if the editor has a panel to tell.
    panel_uri: Option<String>,
    /// That of work-done progress, if the editor shows it.
    token: Option<Value>,
    state: Mutex<Heard>,
}

#[derive(Default)]
struct Heard {
    is_under_way: bool,
    last_report: Option<Instant>,
    /// A hash of the kind of each stage that has begun.
    stages: HashSet<u64>,
    notes: Vec<String>,
    has_warned: bool,
}

impl JobProgress {
    pub fn new(editor: Editor, panel_uri: Option<String>, token: Option<Value>) -> Self {
        Self { editor, panel_uri, token, state: Mutex::default() }
    }

    /// Until this, the editor hears nothing. `fields` are those of the panel's event.
    pub fn begin(&self, title: &str, fields: Value) {
        self.state.lock().is_under_way = true;
        self.tell_panel("begin", fields);
        self.tell(json!({ "kind": "begin", "title": escape(title), "cancellable": true }));
    }

    pub fn end(&self, fields: Value) {
        self.state.lock().is_under_way = false;
        self.tell(json!({ "kind": "end" }));
        self.tell_panel("end", fields);
    }

    pub fn events(self: &Arc<Self>) -> Events {
        let progress = Arc::clone(self);
        Events::to(move |event| progress.hear(event))
    }

    fn hear(&self, event: Event) {
        let mut heard = self.state.lock();
        heard.has_warned |= matches!(event, Event::Warning(_));
        let note = match event {
            Event::Progress { stage, done, total } => {
                let kind = heard.stages.hasher().hash_one(discriminant(&stage));
                let is_new = heard.stages.insert(kind);
                if heard.is_under_way
                    && (is_new || heard.last_report.is_none_or(|last| last.elapsed() > PAUSE))
                {
                    heard.last_report = Some(Instant::now());
                    self.report(&progress::stage(stage), total.map(|total| (done, total)));
                }
                return;
            }
            Event::Found(finding) if heard.is_under_way => {
                return self.report(&progress::finding(finding), None);
            }
            Event::Note(note) => format!("note: {note}"),
            Event::Advice(advice) => format!("note: {advice}"),
            Event::Warning(warning) => format!("warning: {warning}"),
            _ => return,
        };
        let note = escape(note) + "\n";
        if heard.notes.len() < MOST_NOTES && !heard.notes.contains(&note) {
            heard.notes.push(note);
        }
    }

    /// The notes and warnings so far, a line each.
    pub fn notes(&self) -> String {
        self.state.lock().notes.concat()
    }

    pub fn has_warned(&self) -> bool {
        self.state.lock().has_warned
    }

    fn report(&self, message: &str, steps: Option<(u64, u64)>) {
        let (message, (done, total)) = (escape(message), steps.unzip());
        self.tell_panel("progress", json!({ "message": message, "done": done, "total": total }));
        let count = steps.filter(|(_, total)| *total > 1).map(|(done, total)| format!(" {done}/{total}"));
        self.tell(json!({ "kind": "report", "message": message + &count.unwrap_or_default() }));
    }

    fn tell(&self, value: Value) {
        if let Some(token) = &self.token {
            self.editor.notify("$/progress", json!({ "token": token, "value": value }));
        }
    }

    pub fn has_panel(&self) -> bool {
        self.panel_uri.is_some()
    }

    pub fn tell_panel(&self, kind: &str, mut fields: Value) {
        if let Some(uri) = &self.panel_uri {
            (fields["uri"], fields["kind"]) = (uri.as_str().into(), kind.into());
            self.editor.notify("blockhouse/job", fields);
        }
    }
}
