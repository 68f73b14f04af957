//! A program and a loaded case in, a verdict out. Every command runs programs through the one `Judge`.

mod assembled_build;
mod attempt;
mod call;
mod case;
mod checker;
mod classify;
mod confinement;
mod debug;
mod edited;
mod expected;
mod fast_path;
mod files;
mod forbidden;
mod interaction;
mod judgement;
mod judging;
mod own_name;
mod prompts;
mod solution_run;
#[cfg(test)]
mod tests;
mod unit_tests;
mod validator;
mod worker;

pub use call::{require_literal, smaller_calls};
pub use case::LoadedCase;
pub use confinement::Confinement;
pub use edited::{CopyKind, EditableProgram, SkippedFile, experiment};
pub use expected::{Expected, Mismatch};
pub use fast_path::{FastPath, FastPaths, RunMode};
pub use judgement::{Ending, Judgement};
pub use judging::Judge;
pub use own_name::without_names;
pub use worker::Worker;

pub use crate::exec::Transcript;
