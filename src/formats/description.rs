//! What the reader of a format returns: the parts of a problem, before the config and the flags have their say.

use std::path::PathBuf;

use crate::diagnostic::Diagnostic;
use crate::diff::Rule;
use crate::language::Source;
use crate::problem::{
    Case, CaseOptions, CasePattern, Checking, Group, Limits, NamedFiles, Package, Solution,
};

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
    pub package: Package,
    pub generator: Option<Source>,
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

#[derive(Debug, Default)]
pub struct CaseSet {
    /// In judging order.
    pub cases: Vec<Case>,
    pub points: Option<Group>,
    /// Where new cases are saved, if not in `cases/`.
    pub folder: Option<PathBuf>,
    /// How new cases are named there, if not `1.in`.
    pub pattern: Option<CasePattern>,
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
