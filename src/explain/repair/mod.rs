//! The search for a patch that makes the program pass.

pub mod round;
pub mod rounds;
pub mod trial;
pub mod verify;
mod weights;
