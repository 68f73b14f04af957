//! Sentences, and what they mean by a table of phrases. Nothing here knows a language.
//!
//! `docs/phrase-tables.md` describes the tables, which are in `languages/`.

mod chart;
mod marks;
mod meaning;
mod sentence;
mod table;
mod token;

pub use self::meaning::{Meaning, all_named};
pub use self::sentence::{Sentence, sentences, shown};
pub use self::token::{Token, form, names};
