//! What somebody handed in, as `run` and `grade` both read it: archives and notebooks.

pub mod archive;
mod convert;
mod files;
mod kind;
pub mod unpack;

pub use self::files::{Files, listed};
pub use self::kind::FileKind;
