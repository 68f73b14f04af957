//! What the reader of a format returns: the parts of a problem, before the config and the flags have their say.

use std::path::PathBuf;

use super::additions::Additions;
use super::case::{Case, CaseOptions};
use super::check::{Checking, NamedFiles};
use super::expect::Solution;
use super::group::Group;
use super::limits::Limits;
use super::new_case::Pattern;
use super::timing::Timing;
use crate::diagnostic::Diagnostic;
use crate::diff::Rule;
use crate::language::Source;

/// All that a package states. The default stands for a folder that is none.
#[derive(Debug, Default)]
pub struct Description {
    pub limits: Limits,
    pub rule: Rule,
    pub checking: Checking,
    /// Why its checker or interactor cannot be used. It is an error unless the user names another.
    pub checker_error: Option<Diagnostic>,
    /// For inputs that are no case of its own.
    pub options: CaseOptions,
    pub files: NamedFiles,
    pub raw: bool,
    pub hash_seed: Option<u32>,
    pub package: Package,
    pub validators: Vec<Source>,
    pub cases: CaseSet,
    pub solutions: SolutionSet,
    pub name: Option<String>,
    pub texts: Texts,
}

/// The spec and the statement, where they are not under their usual names.
#[derive(Debug, Default)]
pub struct Texts {
    pub spec: Option<PathBuf>,
    /// Where a spec is saved. With this, the folder's usual spec and statement may be another problem's.
    pub new_spec: Option<PathBuf>,
    pub statement: Option<PathBuf>,
}

/// What a package adds to programs, and how it derives what it leaves out. Empty for a plain folder.
#[derive(Debug, Clone, Default)]
pub struct Package {
    pub additions: Additions,
    /// How to derive the time limit while it is only assumed.
    pub timing: Option<Timing>,
    /// The programs that make the inputs that have a `Recipe`.
    pub generators: Vec<Source>,
    /// The program that makes the answers that have a `Recipe`.
    pub main_solution: Option<Source>,
    /// Asking for far more memory than the limit is MLE, even if filling it would take too long.
    pub refuses_large_allocations: bool,
    /// More folders in which its own programs find headers.
    pub(super) include: Vec<PathBuf>,
    /// The text of a `params.h` that they include, and that is yet to be written.
    pub params: Option<String>,
    /// Its validators that follow the ICPC protocol.
    pub(super) input_validators: Vec<Source>,
}

impl Package {
    /// The package's own `validator` as it lies there, if that follows the ICPC protocol: it runs among its files
    /// and the case's, and only exit status 42 accepts.
    pub fn input_validator(&self, validator: &Source) -> Option<&Source> {
        self.input_validators.iter().find(|own| own.name == validator.name)
    }
}

#[derive(Debug, Default)]
pub struct CaseSet {
    /// In judging order.
    pub cases: Vec<Case>,
    pub points: Option<Group>,
    /// Where new cases are saved, if not in `cases/`.
    pub folder: Option<PathBuf>,
    /// How new cases are named there, if not `1.in`.
    pub pattern: Option<Pattern>,
    /// Why these may not be all of the cases.
    pub errors: Vec<Diagnostic>,
    /// Where they were looked for, in words.
    pub searched: String,
}

#[derive(Debug, Default)]
pub struct SolutionSet {
    pub solutions: Vec<Solution>,
    pub reference: Option<Source>,
    /// Where they were looked for, in words.
    pub searched: String,
}

/// What loading has to tell the user.
#[derive(Debug, Clone, Default)]
pub struct Messages {
    /// What was taken and what was skipped, a line each.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// Why some cases cannot be judged: they are unpaired, missing or not generated. While there are any, nothing
    /// passes.
    pub case_errors: Vec<Diagnostic>,
}
