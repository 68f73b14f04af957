//! Comparing texts whose prompts do not count: pure functions. `judge/prompts` watches the programs.

mod compare;
mod find;
mod optional;

pub use compare::{AnswerPrompts, OutputPrompts, PromptMatch, carry_over, compare, may_match};
pub use find::{Prompt, find, is_marked, is_whole_line, locate, possible, wording};
