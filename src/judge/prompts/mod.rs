//! `prompts = "ignore"`: finding the prompts in an `output` and in an `answer`, by watching programs wait for input.

mod answer;
mod output;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::diagnostic::Result;
use crate::diff::prompts::AnswerPrompts;
use crate::interrupt::Memo;
use crate::judge::worker::Worker;
use crate::toolchain::Program;

/// The name of a stored case, and the hashes of the input and the answer.
type AnswerKey = (Option<String>, [blake3::Hash; 2]);
type KnownPrompts = Arc<Memo<Result<Option<AnswerPrompts>>>>;

/// What a `Judge` keeps from one search for prompts to the next.
#[derive(Default)]
pub(super) struct PromptState {
    /// The caller's worker may be tied to our own terminal, and some callers have none.
    workers: Mutex<Vec<Worker>>,
    reference: Memo<Option<Program>>,
    /// The prompts in answers.
    known: Mutex<HashMap<AnswerKey, KnownPrompts>>,
    /// The starts of some stored inputs, and of some stored answers.
    samples: OnceLock<[Vec<Vec<u8>>; 2]>,
}
