//! What an editor is told of a job and of its cases. Every text is bounded, however much a program printed.

use serde::Serialize;
use serde_json::{Value, json};

use crate::content::Content;
use crate::judge::Judgement;
use crate::report::json::run::{milliseconds, turn};
use crate::suite::{CaseResult, JudgedCase};
use crate::verdict::Verdict;
use crate::workflows::edit_case::LARGEST_TEXT;
use crate::workflows::run::ShownFailure;

#[derive(Debug, Default, Serialize)]
pub struct JobOutcome {
    pub verdict: Option<Verdict>,
    /// One line.
    pub message: String,
    pub stopped: bool,
    /// The document has been edited since, so this is about the text that was saved.
    pub outdated: bool,
    /// As in a terminal, without colour.
    pub report: String,
    pub compile_log: Option<String>,
    pub counterexample: Option<Value>,
    pub findings: Option<Value>,
}

/// The start of a text.
#[derive(Debug, Serialize)]
pub struct TextHead {
    text: String,
    bytes: u64,
    cut: bool,
}

impl TextHead {
    pub fn of(content: &Content) -> Self {
        Self::of_start(&content.head(LARGEST_TEXT.0 as usize).unwrap_or_default(), content.len())
    }

    /// `start` is a part of a text that has this many `bytes`.
    pub fn of_start(start: &[u8], bytes: u64) -> Self {
        let start = &start[..start.len().min(LARGEST_TEXT.0 as usize)];
        Self { text: String::from_utf8_lossy(start).into(), bytes, cut: bytes > start.len() as u64 }
    }
}

pub fn transcript(judgement: &Judgement) -> Option<Value> {
    Some(json!(Vec::from_iter(judgement.transcript.as_ref()?.iter().map(turn))))
}

pub fn case_result(result: &CaseResult, run: Option<&JudgedCase>, failure: Option<&ShownFailure>) -> Value {
    let judgement = run.map(|run| &run.judgement);
    json!({
        "name": result.case.name,
        "verdict": result.verdict,
        "message": result.message,
        "unanswered": result.is_unanswered,
        "cpu_ms": milliseconds(result.cpu),
        "memory_kib": result.memory.as_kib(),
        "output": judgement.map(|it| TextHead::of(&it.run.stdout)),
        "stderr": judgement.map(|it| TextHead::of_start(&it.run.stderr, it.run.stderr_len)),
        "transcript": judgement.and_then(transcript),
        "diff": failure.and_then(|it| Some(&it.excerpt.as_ref()?.rows)),
        "hints": failure.map(|it| &it.hints),
    })
}
