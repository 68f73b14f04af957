//! Results in, text out.

pub mod claim;
pub mod class;
pub mod console;
mod coverage;
pub mod json;
pub mod junit;
pub mod progress;
pub mod terminal;
