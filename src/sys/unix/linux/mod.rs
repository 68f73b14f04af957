//! What only Linux has: confining a program, starting it cheaply, and seeing it wait for input.

mod bpf;
pub mod keyboard;
pub mod landlock;
pub mod listener;
pub mod seccomp;
pub mod shared_memory;
pub mod slim;
pub mod spawn;
pub mod supervision;
