//! Building edited copies of a program, for `explain` and `cases audit`. The user's file is only read.

mod profile;
mod proposals;
mod shared_builds;
mod subject;
mod variant;

pub use profile::BuildProfile;
pub use shared_builds::{EDITS_PER_BUILD, MutantBuild, SharedBuilds, build_together, check_sites};
pub use subject::SubjectProgram;
pub use variant::Variant;
