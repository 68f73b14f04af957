//! What a statement says about judging.

use std::time::Duration;

use super::block::TextBlock;
use super::sections::Sections;
use super::wording::Wording;
use crate::infer::statement::grammar::Meaning;
use crate::units::Bytes;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms {
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
    pub precision: Option<Precision>,
    pub any_case: bool,
    /// Several outputs are right, so they cannot be compared without a checker.
    pub any_answer: bool,
    pub interactive: bool,
    /// In place of the standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// How far a number may be from the answer. Either kind of error may be the one that is small enough.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Precision {
    pub error: f64,
    pub is_absolute: bool,
    pub is_relative: bool,
}

/// A sentence that may be about judging.
struct TermSentence {
    wording: Wording,
    /// It is in the section on the output, where fewer words make it a term.
    is_on_output: bool,
    /// What it has of the words that every term needs one of. Few sentences have any.
    cues: Vec<Meaning>,
}

impl Terms {
    /// `all` is the text of every block, with blanks between.
    pub(in crate::infer::statement) fn read(all: &str, sections: &Sections) -> Self {
        let parts =
            [&sections.output, &sections.story, &sections.remarks, &sections.notes, &sections.constraints];
        let told: Vec<TermSentence> =
            parts.into_iter().enumerate().flat_map(|(index, part)| sentences(part, index == 0)).collect();
        let precision = (told.iter().find_map(TermSentence::stated_error))
            .or_else(|| told.iter().find_map(TermSentence::least_digits));
        let any_case = told.iter().any(TermSentence::allows_any_case);
        // With a tolerance, "0.50 is also accepted" and "if its error is small" say nothing more.
        let is_loose = precision.is_some() || any_case;
        let any_answer = told.iter().any(|it| {
            it.allows_any_answer()
                || !is_loose && it.cues("another")
                // The bound on the error is in a picture, or in words that are not known.
                || precision.is_none() && it.is_about_error() && it.cues("error_kind")
        });
        let header = Wording::of(all).find("page_header");
        let first = |head| header.iter().find(|it| it.head() == head);
        let file = |head| Some(first(head)?.leaves().pop()?.to_owned());
        Self {
            time: first("seconds").and_then(amount).map(Duration::from_secs_f64),
            memory: first("bytes").and_then(amount).map(|bytes| Bytes(bytes as u64)),
            precision,
            any_case,
            any_answer,
            // "Input and Output" heads many a plain problem.
            interactive: first("interactive").is_some()
                || sections.has_interaction && first("flush").is_some(),
            input_file: file("input_file"),
            output_file: file("output_file"),
        }
    }
}

/// Each starts with `¶`, for the rows that match only there.
fn sentences(blocks: &[TextBlock], is_on_output: bool) -> impl Iterator<Item = TermSentence> {
    let paragraphs = blocks.iter().filter(|block| matches!(block, TextBlock::Text(..)));
    let texts = paragraphs.flat_map(|block| block.text().split(". ")).flat_map(|text| text.split('。'));
    texts.map(move |text| {
        let wording = Wording::of(&format!("¶{}", text.trim_end_matches(['.', '!'])));
        TermSentence { cues: wording.find("page_cue"), wording, is_on_output }
    })
}

/// A number times its unit.
fn amount(limit: &Meaning) -> Option<f64> {
    let [number, unit] = limit.leaves()[..] else { return None };
    // A comma is a decimal mark, unless three digits follow it.
    let is_grouped = number.split_once(',').is_some_and(|(_, digits)| digits.len() == 3);
    let value = number.replace(',', if is_grouped { "" } else { "." }).parse().ok();
    Some(value.filter(|value: &f64| (0.001..1e7).contains(value))? * unit.parse::<f64>().ok()?)
}

impl TermSentence {
    fn cues(&self, head: &str) -> bool {
        self.cues.iter().any(|cue| cue.head() == head)
    }

    fn is_about_error(&self) -> bool {
        (self.is_on_output || self.cues("answer")) && (self.cues("error") || self.cues("closeness"))
    }

    fn stated_error(&self) -> Option<Precision> {
        let bound = |number: &Meaning| {
            let text = number.leaves().pop()?;
            // A decimal may be a sample's value, unless the words around it make it a bound.
            let is_bound = number.head() == "bound" && (self.is_on_output || self.cues("error"));
            let error = match text.strip_prefix("10-") {
                Some(power) if is_bound => format!("1e-{power}"),
                _ if text.contains("e-") || is_bound && text.starts_with("0.0") => text.to_owned(),
                _ => return None,
            };
            error.parse().ok().filter(|error| *error > 0.0 && *error < 1.0)
        };
        let error = self.is_about_error().then(|| self.wording.find("page_error"))?.iter().find_map(bound)?;
        let (absolute, relative) = (self.cues("absolute"), self.cues("relative"));
        Some(Precision { error, is_absolute: absolute || !relative, is_relative: relative || !absolute })
    }

    /// "With at least 4 digits after the decimal point". Exactly so many digits are compared as they are.
    fn least_digits(&self) -> Option<Precision> {
        let digits =
            self.cues.iter().find(|cue| self.is_on_output && cue.head() == "digits")?.leaves().pop()?;
        let error = format!("1e-{digits}").parse().ok().filter(|error| (1e-19..1.0).contains(error))?;
        Some(Precision { error, is_absolute: true, is_relative: false })
    }

    fn allows_any_case(&self) -> bool {
        self.cues("case") && (self.is_on_output || self.cues("printing")) && self.wording.has("page_any_case")
    }

    fn allows_any_answer(&self) -> bool {
        let says = |category| self.wording.has(category);
        self.cues("choice")
            && (says("page_any_answer") || self.is_on_output && says("page_any_output"))
            && !says("page_not_any")
    }
}
