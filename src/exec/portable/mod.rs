//! The back end for macOS, which Linux can run too.
//!
//! It needs only what every Unix has: `fork`, sessions and process groups, resource limits, `wait4` and a stream
//! socket. The one thing that each system must supply is a look at a running process: see `sys::unix::tree`.

#[cfg(not(target_os = "linux"))]
pub mod sandbox;
pub mod server;
