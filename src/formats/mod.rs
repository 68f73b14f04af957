//! A reader for each outside layout.

pub mod description;
pub mod icpc;
pub mod library_checker;
mod listed;
pub mod plain;
pub mod polygon;
pub mod saved;
pub mod statement;

pub use self::saved::companion::Header;
