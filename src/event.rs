//! What a command says while it works. Its result, it returns.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::diagnostic::Diagnostic;

#[derive(Debug, Clone)]
pub enum Event<'a> {
    /// Work is under way: `judging 12/96`, or a label alone where there is no total.
    Progress {
        label: &'a str,
        done: u64,
        total: Option<u64>,
    },
    /// That work is over, and something else is about to write to the terminal.
    Finished,
    /// A fact about the set-up, such as which file was taken as the reference.
    Note(String),
    /// Shown only under `-v`.
    Detail(String),
    Warning(Diagnostic),
}

/// Where events go. Any thread may send them, and progress is cheap enough to report on every run.
#[derive(Clone)]
pub struct Events(Arc<dyn Fn(Event) + Send + Sync>);

impl Events {
    pub fn to(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    /// Nobody hears them.
    pub fn none() -> Self {
        Self::to(|_| {})
    }

    pub fn send(&self, event: Event) {
        (self.0)(event);
    }

    pub fn note(&self, note: String) {
        self.send(Event::Note(note));
    }

    pub fn detail(&self, detail: String) {
        self.send(Event::Detail(detail));
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.send(Event::Warning(warning));
    }
}

/// Reports progress through a known number of steps, from any thread.
pub struct Steps<'a> {
    events: &'a Events,
    label: &'a str,
    done: AtomicU64,
    total: u64,
}

impl<'a> Steps<'a> {
    pub fn begin(events: &'a Events, label: &'a str, total: usize) -> Self {
        events.send(Event::Progress { label, done: 0, total: Some(total as u64) });
        Self { events, label, done: 0.into(), total: total as u64 }
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        self.events.send(Event::Progress { label: self.label, done, total: Some(self.total) });
    }
}
