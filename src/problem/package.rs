//! What a package brings beside its cases and its solutions.

use std::path::PathBuf;

use super::timing::Timing;
use crate::language::Source;
use crate::sources::AddedFiles;

/// What a package adds to programs, and how it derives what it leaves out. Empty for a plain folder.
#[derive(Debug, Clone, Default)]
pub struct Package {
    pub added: AddedFiles,
    /// How to derive the time limit while it is only assumed.
    pub timing: Option<Timing>,
    /// The programs that make the inputs that have a `Recipe`.
    pub generators: Vec<Source>,
    /// The program that makes the answers that have a `Recipe`.
    pub main_solution: Option<Source>,
    /// Asking for far more memory than the limit is MLE, even if filling it would take too long.
    pub refuses_large_allocations: bool,
    /// More folders in which its own programs find headers and modules.
    pub include: Vec<PathBuf>,
    /// The text of a `params.h` that they include, and that is yet to be written.
    pub params: Option<String>,
    /// Its validators that follow the ICPC protocol.
    pub input_validators: Vec<Source>,
    /// Only for a problem that lies elsewhere, and that its solutions name in a comment.
    pub link: Option<ProblemLink>,
}

#[derive(Debug, Clone)]
pub enum ProblemLink {
    Present,
    /// Why it is not to be had.
    Absent(String),
}

impl Package {
    /// The package's own `validator` as it lies there, if that follows the ICPC protocol: it runs among its files
    /// and the case's, and only exit status 42 accepts.
    pub fn input_validator(&self, validator: &Source) -> Option<&Source> {
        self.input_validators.iter().find(|own| own.name == validator.name)
    }
}
