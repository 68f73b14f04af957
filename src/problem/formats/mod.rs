//! A reader for each outside layout.

pub mod icpc;
pub mod library_checker;
mod listed;
pub mod plain;
pub mod polygon;
pub mod saved;
