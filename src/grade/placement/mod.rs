//! Which of a student's files are which exercise's program.

mod candidate;
mod claims;
mod file_kind;
mod renaming;
mod requirements;
mod selection;

pub use self::candidate::{Candidate, Placement, Work};
pub use self::requirements::Requirements;
pub use self::selection::Selector;
