//! Results in, text out.

pub mod console;
pub mod json;
pub mod junit;
pub mod terminal;
