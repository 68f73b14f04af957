//! What a tool's file of cases holds.

use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::diff::Rule;
use crate::problem::NamedFiles;
use crate::units::Bytes;

pub const LARGEST: Bytes = Bytes::mib(64);

#[derive(Debug, Default)]
pub struct SavedCases {
    pub tests: Vec<SavedCase>,
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub rule: Option<Rule>,
    pub is_interactive: bool,
    pub files: NamedFiles,
    /// The checker that the tool runs, by a protocol of its own.
    pub checker: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, PartialEq)]
pub struct SavedCase {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// In place of the file's.
    pub rule: Option<Rule>,
}

impl SavedCase {
    /// `None` if both boxes were left blank, which editors save as empty texts.
    pub fn of_boxes(number: impl ToString, input: Vec<u8>, answer: Vec<u8>) -> Option<Self> {
        let answer = Some(answer).filter(|answer| !answer.is_empty());
        (!input.is_empty() || answer.is_some()).then(|| Self {
            name: number.to_string(),
            input,
            answer,
            rule: None,
        })
    }
}
