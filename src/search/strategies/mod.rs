//! The ways in which a search gets its inputs. `../plans.rs` says which of them a command uses, and how often.

pub mod affordable;
mod aiming;
pub mod climb;
pub mod conforming;
pub mod constants;
pub mod extreme;
pub mod generated;
pub mod guided;
pub mod listed;
pub mod mutation;
pub mod random;
pub mod schedule;
pub mod stored_inputs;
pub mod strategy;
#[cfg(test)]
pub mod tests;
