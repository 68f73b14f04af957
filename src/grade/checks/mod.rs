//! A look over the whole class, for what a teacher should know: a wrong set-up, copies, and grades in doubt.

mod copies;
pub mod statistics;
pub mod warnings;
