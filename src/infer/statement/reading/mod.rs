//! From what a statement's sentences mean to layouts of the input, and claims about it.

mod choices;
mod claims;
mod clause;
mod facts;
mod fallbacks;
mod items;
mod lines;
mod logic;
mod loops;
mod queries;
mod subjects;

pub use self::claims::claims;
pub use self::clause::{Described, Parts};
pub use self::lines::layouts;
