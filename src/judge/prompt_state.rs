//! What a `Judge` keeps from one search for prompts to the next.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::worker::Worker;
use crate::diagnostic::Result;
use crate::diff::prompted::AnswerPrompts;
use crate::toolchain::Program;

/// The name of a stored case, and the hashes of the input and the answer.
type Key = (Option<String>, [blake3::Hash; 2]);
type Known = Arc<OnceLock<Result<Option<AnswerPrompts>>>>;

#[derive(Default)]
pub(super) struct PromptState {
    /// The caller's worker may be tied to our own terminal, and some callers have none.
    pub workers: Mutex<Vec<Worker>>,
    pub reference: OnceLock<Option<Program>>,
    /// The prompts in answers.
    pub known: Mutex<HashMap<Key, Known>>,
    /// The starts of some stored inputs, and of some stored answers.
    pub samples: OnceLock<[Vec<Vec<u8>>; 2]>,
}
