//! A program and a loaded case in, a verdict out. Every command runs programs through the one `Judge`.

mod assembly;
mod attempt;
mod case;
mod changed_files;
mod checker;
mod checker_dir;
mod classify;
mod confinement;
mod debug;
mod fast_path;
mod interaction;
mod judgement;
mod judging;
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
