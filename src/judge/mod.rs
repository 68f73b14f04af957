//! A program and a loaded case in, a verdict out. Every command runs programs through the one `Judge`.

mod answer_prompts;
mod assembly;
mod attempt;
mod case;
mod changed_files;
mod checker;
mod checker_dir;
mod classify;
mod confinement;
mod debug;
mod exit;
mod fast_path;
mod interaction;
mod judgement;
mod judging;
mod prompt_state;
mod prompts;
mod protocol;
mod standard;
mod validator;
mod worker;

pub use case::LoadedCase;
pub use confinement::Confinement;
pub use fast_path::{FastPath, FastPaths, RunMode};
pub use judgement::{Judgement, Transcript};
pub use judging::Judge;
pub use worker::Worker;
