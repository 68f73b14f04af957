//! One program on one input: whether it fails, and making sure of that.

pub mod port_differences;
pub mod rerun;
pub mod suspect_input;
