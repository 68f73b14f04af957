//! A spec as it is written, with its names not yet resolved. `parse` makes one from text, and `infer` builds them.

pub mod build;
mod node;
mod print;

pub use self::node::{Body, Clause, Construct, Label, SyntaxNode};
pub(super) use self::print::print;
pub use super::expr::Operator;
