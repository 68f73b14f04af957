//! Blockhouse, a test harness for competitive programming.
//!
//! The interface is the `blockhouse` command. `docs/architecture.md` maps the modules.

mod content;
mod diagnostic;
mod dice;
mod diff;
mod language;
mod problem;
mod shrink;
mod spec;
mod text;
mod units;
mod verdict;
