//! A spec for a problem that has none, from its statement or from its samples.

pub mod samples;
pub mod statement;
