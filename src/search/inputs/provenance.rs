//! Where the inputs of a search came from, which says how much its result is worth.

use serde::Serialize;

use crate::infer::statement::AnswerForm;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SpecSource {
    Spec,
    Generator,
    Statement,
    Samples,
}

#[derive(Debug, Clone, Default)]
pub struct Provenance {
    /// `None` if there were only stored inputs.
    pub source: Option<SpecSource>,
    /// The statement that a spec was sought in, as shown.
    pub statement: Option<String>,
    /// Its constraints that were not understood.
    pub unread: Vec<String>,
    pub answer_form: AnswerForm,
    /// The bounds of the spec that were lowered for this search.
    pub maxima: Vec<Maximum>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Maximum {
    pub name: String,
    pub value: i128,
}

impl SpecSource {
    /// The spec is not the user's word, so passing it proves nothing.
    pub fn is_guess(self) -> bool {
        matches!(self, Self::Statement | Self::Samples)
    }
}

impl Provenance {
    pub fn is_guess(&self) -> bool {
        self.source.is_some_and(SpecSource::is_guess)
    }

    /// Whether the statement has rules that the spec may not honour.
    pub fn has_unread_rules(&self) -> bool {
        !self.unread.is_empty() || self.source == Some(SpecSource::Samples) && self.statement.is_some()
    }
}
