//! The limits of experiments, where they differ from the problem's.

use std::time::Duration;

use crate::content::Content;
use crate::problem::Limits;
use crate::search::CHECKS_MEMORY;
use crate::units::Bytes;

const MOST_TIME: Duration = Duration::from_secs(3);

/// Limits with room for the checks.
pub fn relaxed(limits: &Limits) -> Limits {
    Limits { time: limits.time.min(MOST_TIME), memory: limits.memory + CHECKS_MEMORY, ..limits.clone() }
}

/// `limits` with a stack that is ample for `input`, but that endless recursion soon fills.
pub fn shallow(limits: Limits, input: &Content) -> Limits {
    Limits { stack: limits.stack.min(Bytes::mib(64) + Bytes::kib(input.len())), ..limits }
}
