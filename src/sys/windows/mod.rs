//! The calls of Windows.

pub mod console;
pub mod files;
pub mod image;
pub mod job;
pub mod pipe;
pub mod process;
mod results;
pub mod stdin;
pub mod system;
pub mod waiting;
