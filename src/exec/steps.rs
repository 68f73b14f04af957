//! A run whose output says where each step of its work begins.

use std::time::Duration;

use crate::units::Bytes;

/// The times at which a program is stopped, from the start of a step.
#[derive(Debug, Clone, Copy)]
pub struct StepCaps {
    pub cpu: Duration,
    pub wall: Duration,
}

/// What a program has used so far.
#[derive(Debug, Clone, Copy, Default)]
pub struct UsedSoFar {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Bytes,
}

pub trait StepReader {
    /// Takes the next piece of the output, and gives the caps of a new step if one begins in it.
    fn read(&mut self, output: &[u8], used: &mut dyn FnMut() -> UsedSoFar) -> Option<StepCaps>;
}
