//! System calls. This is the only module with `unsafe` code.
//!
//! What this file exports is the same on every system. The rest of `unix` is for `exec/unix` alone.

#![allow(unsafe_code)]

#[cfg(unix)]
pub mod unix;

#[cfg(unix)]
pub use unix::{files, system::*};
