//! Building a project that has a build tool of its own.

pub mod cargo;
pub mod make;
mod staging;
