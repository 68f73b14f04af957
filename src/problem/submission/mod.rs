//! What somebody handed in, as `run` and `grade` both read it: archives, notebooks, data, and the names of exercises.

pub mod archive;
mod convert;
pub mod data;
mod files;
mod kind;
pub mod naming;
pub mod unpack;

pub use self::files::{Files, listed};
pub use self::kind::FileKind;
