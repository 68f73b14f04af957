//! What a workflow says while it works. Its result, it returns.

use crate::diagnostic::Diagnostic;

#[derive(Debug, Clone)]
pub enum Event<'a> {
    /// Work is under way: `judging 12/96`, or a label alone where there is no total.
    Progress {
        label: &'a str,
        done: u64,
        total: Option<u64>,
    },
    /// A fact about the set-up, such as which file was taken as the reference.
    Note(String),
    /// Shown only under `-v`.
    Detail(String),
    Warning(Diagnostic),
}

/// Where events go. Any thread may call it, and progress is cheap enough to report on every run.
pub type Events<'a> = &'a (dyn Fn(Event) + Sync);
