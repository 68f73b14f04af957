//! Where an output parts from its answer.

use super::rule::Rule;
use super::scan::{Offsets, equal};
use crate::content::Content;

/// The first place where an output parts from its answer.
#[derive(Debug, Clone)]
pub struct Difference {
    /// `line 4: expected 2, got 3`.
    pub message: String,
    /// Counted from 1.
    pub answer_line: u64,
    pub output_line: u64,
    pub(super) spot: Offsets,
    pub(super) rule: Rule,
    /// The answer and the output without their prompts, or trimmed, if those are what was compared.
    pub(super) texts: Option<[Content; 2]>,
}

impl Difference {
    /// The answer and the output without their prompts, if those were found.
    pub fn without_prompts(&self) -> Option<&[Content; 2]> {
        self.texts.as_ref()
    }

    /// Whether the answer was looked for and not found, so that it has no place.
    pub fn is_absence(&self) -> bool {
        self.rule.mode.searches()
    }

    /// The texts that its places are in.
    pub(super) fn texts<'a>(&'a self, answer: &'a Content, output: &'a Content) -> [&'a Content; 2] {
        self.texts.as_ref().map_or([answer, output], <[_; 2]>::each_ref)
    }

    /// Whether the texts that were compared are equal under another `rule`.
    pub fn vanishes(&self, answer: &Content, output: &Content, rule: &Rule) -> std::io::Result<bool> {
        let [answer, output] = self.texts(answer, output);
        equal(answer, output, rule)
    }

    /// The same difference, in an output whose first line has so many `bytes` before what was compared.
    pub fn after_prefix(mut self, bytes: u64) -> Self {
        self.spot.output += bytes;
        self
    }
}
