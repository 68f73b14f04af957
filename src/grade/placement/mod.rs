//! Which of a student's files are which exercise's program.

pub mod code;
pub mod program;
mod renaming;
pub mod selection;
