//! An error in a spec, with its place.

use crate::diagnostic::Diagnostic;
use crate::spec::syntax::Span;

pub type Parsed<T> = Result<T, Mistake>;

#[derive(Debug)]
pub struct Mistake {
    pub(super) span: Span,
    pub(super) diagnostic: Diagnostic,
}

impl Mistake {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, diagnostic: Diagnostic::new(message) }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.help(help.into()), ..self }
    }
}
