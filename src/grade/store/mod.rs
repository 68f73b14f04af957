//! What is kept in the `--out` folder between runs, and the keys that tell whether it still holds.

pub mod fingerprints;
pub mod folder;
pub mod last_scores;
pub mod record;
pub mod reports;
