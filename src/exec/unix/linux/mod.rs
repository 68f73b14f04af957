//! The back end for Linux: its launcher, which can adopt orphans, containment and the sandbox.

pub mod containment;
mod monitor;
pub mod rules;
pub mod supervisor;
