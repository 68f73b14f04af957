//! Results in, text out.

pub mod claim;
pub mod class;
pub mod console;
mod coverage;
pub mod json;
pub mod junit;
mod kinds;
pub mod progress;
pub mod terminal;
