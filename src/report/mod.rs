//! Results in, text out.

pub mod class;
pub mod console;
pub mod json;
pub mod junit;
pub mod terminal;
