//! An error in a spec, with its place.

use crate::diagnostic::Diagnostic;
use crate::spec::checked::Span;

pub type Parsed<T> = Result<T, SpecError>;

#[derive(Debug)]
pub struct SpecError {
    pub span: Span,
    pub diagnostic: Diagnostic,
}

impl SpecError {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, diagnostic: Diagnostic::new(message) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.help(help.into()), ..self }
    }
}
