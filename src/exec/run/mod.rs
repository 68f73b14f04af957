//! Blockhouse's side of a run, on every system: the thread that asks for one collects its output and runs its watchdog.

pub mod head_and_tail;
pub mod interactive;
pub mod launcher;
mod live;
pub mod running;
mod steps;
pub mod watchdog;
