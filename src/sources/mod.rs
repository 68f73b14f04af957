//! What is a program and what goes into it, for `run` and `grade` alike: its entry point, the files that it uses and
//! opens, and what a package or a teacher adds. `submission/` opens archives and notebooks.

mod assembly;
pub mod cargo;
mod code_file;
pub mod data;
mod forbidden;
pub mod recognise;
pub mod submission;
mod supplied;
mod unit_tests;

pub use self::assembly::{AddedFiles, Assembly, Include};
pub use self::code_file::{CodeFile, EntryPoints, is_untouched, text_of};
pub use self::forbidden::ForbiddenUse;
pub use self::supplied::{Supplied, can_call, starts_program};
pub use self::unit_tests::UnitTests;
