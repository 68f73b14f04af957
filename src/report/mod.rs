//! Results in, text out.

mod claim;
pub mod class;
pub mod console;
mod coverage;
pub mod json;
pub mod junit;
mod progress;
pub mod terminal;
