//! An edited program that is ready to run: a build of its own, or one choice of a shared build.

use std::sync::Arc;

use crate::edits::SELECTOR;
use crate::toolchain::Program;

#[derive(Clone)]
pub struct Variant {
    pub program: Program,
    shared: Option<(Arc<SharedBuild>, String)>,
}

/// A build that edits share, with the choices that pick none of them.
pub(super) struct SharedBuild {
    pub program: Program,
    pub unedited: &'static str,
    pub tracing: &'static str,
}

impl From<Program> for Variant {
    fn from(program: Program) -> Self {
        Self { program, shared: None }
    }
}

impl Variant {
    pub(super) fn of(build: &Arc<SharedBuild>, choice: &str) -> Self {
        Self {
            program: build.program.with_variable(SELECTOR, choice),
            shared: Some((Arc::clone(build), choice.into())),
        }
    }

    /// The value of the selector that picks it.
    pub fn choice(&self) -> &str {
        self.shared.as_ref().map_or("", |(_, choice)| choice)
    }

    pub fn shares_build_with(&self, other: &Self) -> bool {
        self.shared.as_ref().zip(other.shared.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(&a.0, &b.0))
    }

    /// Its shared build with no edit chosen.
    pub fn unedited(&self) -> Option<Self> {
        self.shared.as_ref().map(|(build, _)| Self::of(build, build.unedited))
    }

    pub fn is_tracing(&self) -> bool {
        self.shared.as_ref().is_some_and(|(build, choice)| choice == build.tracing)
    }

    /// The same, marking in its output the lines that it reaches.
    pub fn tracing(&self) -> Option<Self> {
        self.shared.as_ref().map(|(build, _)| Self::of(build, build.tracing))
    }
}
