//! When two texts count as equal.

/// Which whitespace counts. In every mode the tokens between it must match one for one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// None.
    #[default]
    Tokens,
    /// All but blanks at the end of a line and blank lines at the end of the text.
    Lines,
    /// All. This is also ICPC's `space_change_sensitive`.
    Exact,
}

/// When two texts count as equal.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rule {
    pub mode: Mode,
    pub tolerance: Option<Tolerance>,
    /// Of ASCII letters.
    pub ignore_case: bool,
    /// The tolerance also holds between two integers, as in ICPC's default validator.
    pub tolerant_integers: bool,
    /// In `Mode::Lines`, only the line breaks count, as in testlib's `lcmp`.
    pub ignore_spacing: bool,
    /// What a program prints to ask for its input does not count. Only the judge can see to that.
    pub ignore_prompts: bool,
}

/// Meeting either bound is enough. `relative` is a share of the answer.
#[derive(Debug, Clone, Copy, PartialEq)]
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
