//! The search for an input on which a program fails.

pub mod answer;
mod by_position;
pub mod checked_build;
pub mod decide;
pub mod driver;
mod hold_back;
mod side_build;
mod side_thread;
pub mod state;
pub mod tally;
pub mod time_budget;
pub mod timed_run;
mod traced_program;
mod tracing;
