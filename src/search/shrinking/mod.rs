//! Making a failure small, by real runs.

pub mod predicate;
pub mod reduce;
