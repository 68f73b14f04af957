//! What somebody handed in, as `run` and `grade` both read it: archives and notebooks.

pub mod archive;
mod convert;
mod files;
pub mod unpack;

pub use self::files::{Files, listed};
