//! The search for a patch that makes the program pass.

pub mod round;
pub mod search;
pub mod trial;
pub mod verify;
mod weights;
