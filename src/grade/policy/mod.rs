//! From verdicts to grades: weights, lateness and the teacher's adjustments.
//!
//! None of it is stored, so a change to it runs nothing again.

pub mod adjustments;
pub mod lateness;
pub mod scoring;
