//! Finding and loading a problem. Every layout and package format ends as the one `Problem`.
//!
//! A reader in `formats/` returns a description, `load` lays the config and the flags over it, and from then on
//! the problem is only read.

mod additions;
mod archive;
mod assignment;
mod cargo;
mod case;
mod check;
mod config;
mod config_groups;
mod config_languages;
mod description;
mod document;
mod entry;
mod exercises;
mod expect;
mod files;
mod formats;
mod glob;
mod group;
mod inherit;
mod limits;
mod load;
mod model;
mod new_case;
mod overrides;
mod pairing;
mod program;
mod root;
mod score;
mod solution_files;
mod stated;
mod statement;
pub mod submission;
mod supplied;
#[cfg(test)]
pub mod tests;
mod timing;

pub use self::additions::Assembly;
pub use self::archive::Archive;
pub use self::assignment::{Assignment, Exercise, LatePenalty, Policy};
pub use self::cargo::bin_at;
pub use self::case::{Case, CaseFile, CaseOptions, Recipe, Worth};
pub use self::check::{
    Checker, Checking, ExitStatus, NamedFiles, Protocol, Scale, Standard, parse_tolerance,
};
pub use self::config_languages::UserConfig;
pub use self::entry::{EntryPoints, Unit, is_untouched, text_of};
pub use self::expect::{CaseVerdict, Solution};
pub use self::files::{file_name, is_clutter, list, natural, stem};
pub use self::formats::saved::companion::Header;
pub use self::glob::Glob;
pub use self::group::Group;
pub use self::limits::Limits;
pub use self::model::Problem;
pub use self::new_case::NewCase;
pub use self::overrides::Overrides;
pub use self::program::program_in;
pub use self::score::{Award, Credit, Score};
pub use self::supplied::{Supplied, can_call};
pub use self::timing::TimingSolution;
