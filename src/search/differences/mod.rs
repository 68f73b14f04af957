//! Telling a port's differences from its original apart, so that one does not hide another.
//!
//! `kind` says what tells two apart, and `sorting` finds that out for one. `sightings` adds them up over a search, and
//! `examples` makes a small one of each kind. `known` says which of them an earlier search has found.

pub mod examples;
pub mod kind;
pub mod known;
pub mod sightings;
pub mod sorting;
