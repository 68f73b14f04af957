//! Programs × stored cases → scored results: the one loader, the one loop and the one scorer.

mod cases;
pub mod prepare;
mod reference;
mod runner;
mod score;

pub use cases::{Suite, answered, smallest_first};
pub use reference::{check_reference, checked_reference};
pub use runner::{Entry, JudgedCase};
pub use score::{CaseResult, credit, score, summarise};
