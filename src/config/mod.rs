//! `blockhouse.toml` and the user's config, a file for each kind of table. `document/` reads TOML and YAML.

mod assignment;
mod case;
mod compare;
pub mod document;
mod exercise;
mod groups;
mod inherit;
mod keys;
mod languages;
mod problem;
mod submission;

pub use self::assignment::{Assignment, LatePenalty, Policy};
pub use self::case::CaseConfig;
pub use self::compare::CompareTable;
pub use self::exercise::{Exercise, exercise_of, exercise_of_folder, holds_name};
pub use self::groups::GroupTable;
pub use self::languages::UserConfig;
pub use self::problem::{Config, FILE};
