//! Checkers and interactors: the problem's own programs, and testlib's standard checkers.

pub mod folder;
pub mod program;
pub mod protocol;
pub mod standard;
