//! Formulas, which are the same in every language: one notation, a parser, and the facts that they state.

pub mod notation;
mod parse;
pub mod relations;
pub mod term;

pub use self::parse::{Chain, chains, list, name, term};
