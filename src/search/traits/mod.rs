//! What all samples have in common. A rule that was not read may be the reason, so an input that differs may be invalid.
//!
//! `series` takes an input apart, `property` has what a series of numbers can be, and `shared` learns which of those
//! the samples are. `wording` says how an input differs, and `rules` which unread rule that may break.

mod property;
mod rules;
mod series;
pub mod shared;
mod wording;
