//! An answer against an output: equal or not, and where. Memory does not grow with either, unless prompts are ignored.

mod cursor;
mod difference;
mod excerpt;
mod hints;
mod message;
mod number;
pub mod prompts;
mod rule;
mod scan;
#[cfg(test)]
mod tests;

pub use difference::Difference;
pub use excerpt::{Excerpt, Row, excerpt};
pub use hints::{causes, hints, pasted_hint};
pub use message::compare;
pub use rule::{Mode, Rule, Tolerance};
pub use scan::equal as accepts;
