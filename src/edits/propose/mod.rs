//! The edits that every language gets, a file for each family. A language adds its own through `EditRules`.

pub mod conditions;
pub mod constants;
pub mod copied;
pub mod expressions;
pub mod missing;
pub mod names;
pub mod operators;
pub mod output;
pub mod porting;
pub mod returns;
pub mod sizes;
pub mod statements;
pub mod types;
