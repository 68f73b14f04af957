//! A problem as every command sees it, whatever layout or package it was loaded from.

mod archive;
mod case;
mod case_folder;
pub mod case_layouts;
mod check;
mod group;
mod limits;
mod model;
mod new_case;
mod overrides;
mod package;
mod root;
mod solution;
mod solution_files;
mod timing;
mod unit_tests;
mod visible_points;

pub use self::archive::Archive;
pub use self::case::{Case, CaseFile, CaseOptions, CaseRecipe, OwnRule, Storage, Worth, is_hidden_folder};
pub use self::case_folder::read_case_folder;
pub use self::check::{
    CalledNames, Checker, Checking, NamedFiles, PointsScale, Protocol, RequiredExit, RequiredStderr,
    Standard, StderrRule, parse_tolerance,
};
pub use self::group::{Aggregate, Award, Credit, Group, GroupMember, Passing, Score};
pub use self::limits::Limits;
pub use self::model::{Inputs, Messages, Problem, ProblemData, Searched};
pub use self::new_case::{CasePattern, Naming, NewCase};
pub use self::overrides::{ListedTests, Overrides};
pub use self::package::{Package, ProblemLink};
pub use self::root::Root;
pub use self::solution::{CaseVerdict, Requirement, ScopedRequirement, Solution};
pub use self::timing::{Timing, TimingSolution};
