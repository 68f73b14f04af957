//! When two texts count as equal.

use serde::{Deserialize, Serialize};

/// In the first three, the tokens must match one for one, and the mode says which whitespace counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// None.
    #[default]
    Tokens,
    /// All but blanks at the end of a line and blank lines at the end of the text.
    Lines,
    /// All. This is also ICPC's `space_change_sensitive`.
    Exact,
    /// The answer is a part of the output.
    Contains,
    /// The answer is a regular expression that matches a part of the output.
    Regex,
}

impl Mode {
    pub const NAMED: [(&str, Self); 5] = [
        ("tokens", Self::Tokens),
        ("lines", Self::Lines),
        ("exact", Self::Exact),
        ("contains", Self::Contains),
        ("regex", Self::Regex),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// Whether the answer is looked for in the output, so that their lines do not pair up.
    pub fn searches(self) -> bool {
        matches!(self, Self::Contains | Self::Regex)
    }
}

/// When two texts count as equal.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub mode: Mode,
    pub tolerance: Option<Tolerance>,
    /// Of ASCII letters, or of all in a mode that searches.
    pub ignore_case: bool,
    /// The tolerance also holds between two integers, as in ICPC's default validator.
    pub tolerant_integers: bool,
    /// In `Mode::Lines`, only the line breaks count, as in testlib's `lcmp`.
    pub ignore_spacing: bool,
    /// What a program prints to ask for its input does not count. Only the judge can see to that.
    pub ignore_prompts: bool,
    /// Whitespace at either end of a text does not count, and CRLF is LF, as on GitHub Classroom.
    pub trims: bool,
}

impl Rule {
    /// The rule for two outputs, neither of which is an answer to look for.
    pub fn between_outputs(&self) -> Self {
        Self { mode: if self.mode.searches() { Mode::Tokens } else { self.mode }, ..self.clone() }
    }
}

/// Meeting either bound is enough. `relative` is a share of the answer.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// The six characters of C's `isspace`.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| is_space(*byte)).filter(|token| !token.is_empty())
}
