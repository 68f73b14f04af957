//! Where a search's inputs come from, and what says that one is valid.

pub mod generator;
pub mod guess;
pub mod listing;
pub mod provenance;
pub mod use_guess;
pub mod validity;
