//! The outside layouts that a problem can have. Each reader returns a `Description`.
//!
//! | To add | Write | And list it in |
//! |---|---|---|
//! | A package format | A file here, with `is_package` and `read` | `PACKAGES` below |
//! | An editor's or a tool's file of cases | A file in `saved/`, with `read` | `TOOLS` in `saved/mod.rs` |
//! | Another way to name inputs and answers | | The words at the top of `problem/case_layouts.rs` |

pub mod classroom;
mod classroom_command;
pub mod description;
pub mod handout;
mod icpc;
pub mod library_checker;
mod listed_solutions;
pub mod oj_verify;
pub mod plain;
mod polygon;
mod saved;
pub mod statement;

use std::path::{Path, PathBuf};

use self::description::Description;
pub use self::saved::companion::Header;
use crate::diagnostic::Result;
use crate::problem::{Messages, Root};

type IsPackage = fn(&Path) -> bool;
/// It is given the solutions that are named on the command line.
type ReadPackage = fn(Root, &[PathBuf], &mut Messages) -> Result<Description>;

/// The first that fits a folder reads it.
const PACKAGES: &[(IsPackage, ReadPackage)] = &[
    (polygon::is_package, polygon::read),
    (icpc::is_package, icpc::read),
    (library_checker::is_package, library_checker::read),
];

/// `None` if the folder is no package, and so is for `plain/`.
pub fn package_reader(folder: &Path) -> Option<ReadPackage> {
    PACKAGES.iter().find(|(is_package, _)| is_package(folder)).map(|(_, read)| *read)
}
