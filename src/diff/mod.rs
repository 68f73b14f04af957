//! An answer against an output: equal or not, and where. Memory does not grow with either, unless prompts are ignored
//! or the answer is looked for in the output.

mod cursor;
mod difference;
mod excerpt;
mod hints;
mod literal;
mod message;
mod number;
mod pattern;
pub mod prompts;
mod rule;
mod scan;
#[cfg(test)]
mod tests;
mod value;

pub use difference::Difference;
pub use excerpt::{Excerpt, Row, excerpt};
pub use hints::{causes, hints, pasted_hint};
pub use message::compare;
pub use pattern::{answer_for, matches_anything};
pub use rule::{Mode, Rule, Tolerance};
pub use scan::equal as accepts;
pub use value::{ExpectedValue, shown as shown_value};
