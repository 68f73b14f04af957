//! Building edited copies of a program, for `explain` and `cases audit`. The user's file is only read.

mod batches;
mod profile;
mod subject;
mod variant;

pub use batches::{BATCH, Batches, MutantBuild, build_together, check_sites};
pub use profile::BuildProfile;
pub use subject::{Subject, experiment};
pub use variant::Variant;
