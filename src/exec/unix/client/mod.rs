//! Blockhouse's side of a launcher, a small process that starts programs and cleans up after them. Each worker thread
//! is the client of one.

pub mod child;
pub mod connection;
pub mod connections;
mod fork_server;
mod in_process;
mod meter;
mod persistent;
pub mod pipe;
mod runners;
#[cfg(target_os = "linux")]
mod typing;
