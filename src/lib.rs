//! Blockhouse, a test harness for competitive programming.
//!
//! The interface is the `blockhouse` command. `docs/architecture.md` maps the modules.

mod audit;
mod cache;
mod case_input;
mod cli;
mod config;
mod content;
mod diagnostic;
mod diff;
mod edits;
mod event;
mod exec;
mod explain;
mod files;
mod fingerprint;
mod formats;
mod grade;
mod infer;
mod interrupt;
mod judge;
mod language;
mod load;
mod lsp;
mod pool;
mod problem;
mod report;
mod rng;
mod search;
mod shrink;
mod sources;
mod spec;
mod suite;
mod sys;
mod text;
mod toolchain;
mod units;
mod verdict;
mod workflows;
mod writing;

/// Runs the `blockhouse` command with this process's arguments.
///
/// Call it first thing in `main`: Blockhouse starts its own executable again to launch programs.
pub fn main() -> std::process::ExitCode {
    exec::serve_if_asked().map_or_else(cli::main, Into::into)
}
