//! Reads a problem's statement: its samples, how it is judged, and a spec of its input.
//!
//! `page` finds the parts. `grammar` parses their sentences by the tables in `languages`, and `reading` makes of that
//! a `layout` of the input and each `claim` about it. `settle` keeps the claims that the samples agree with: `model` lays them over the layout, and `write` makes a spec.
//! Where no description fits the samples, `proposed` lays the statement's names over a layout that does.

mod answers;
mod claim;
mod drawn;
mod fitted;
mod formula;
mod grammar;
mod languages;
mod layout;
mod model;
mod observe;
mod page;
mod pattern;
mod proposed;
mod reading;
mod settle;
mod shared;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeSet;

pub use self::answers::AnswerForm;
use self::claim::{InputClaim, Understood};
use self::grammar::{Token, sentences};
use self::model::resolve;
use self::page::markup;
use self::page::markup::TextBlock;
pub use self::page::markup::is_page;
pub use self::page::sections::Sample;
use self::page::sections::Sections;
pub use self::page::terms::{Precision, Terms};
use self::pattern::re;
use self::reading::{Described, Parts};
pub use self::settle::Derived;
use self::settle::SampleCheck;
use crate::infer::samples::SampleInput;
use crate::spec::Mentions;
use crate::units::Bytes;

/// The largest file that is read as a statement.
pub const MOST_BYTES: Bytes = Bytes::mib(4);
/// The most text that the story, the constraints or the description of the input may have.
const MOST_PROSE: usize = 64 << 10;
const MOST_CLAIMS: usize = 150;
const MOST_FIELDS: usize = 200;
const MOST_FITTING_LAYOUTS: usize = 3;
const MOST_WORDS: usize = 30;

#[derive(Debug)]
pub struct Statement {
    pub samples: Vec<Sample>,
    pub terms: Terms,
    sections: Sections,
    is_too_long: bool,
    /// It is one long line, as text is that was copied without its line breaks.
    is_one_line: bool,
    /// Its powers may have been flattened by copying.
    has_no_powers: bool,
}

/// Why a statement gave no spec.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    NoText,
    TooLong,
    Interactive,
    NoLineBreaks,
    NoInputSection,
    UnknownLayout,
    /// The input that it describes is not the one in the sample with this index.
    Mismatch(usize),
    /// The given inputs are not its samples, and break its constraints.
    OtherProblem,
    Unusable,
}

impl Statement {
    pub fn read(text: &str) -> Self {
        let blocks = markup::blocks(text);
        let mut is_too_long = blocks.is_none();
        let blocks = blocks.unwrap_or_default();
        let all: Vec<&str> = blocks.iter().map(TextBlock::text).collect();
        let all = all.join(" ");
        let is_one_line = blocks.len() <= 2 && text.trim().lines().count() <= 2 && all.len() > 300;
        let mut sections = Sections::of(blocks);
        let parts = [
            &mut sections.story,
            &mut sections.constraints,
            &mut sections.input,
            &mut sections.output,
            &mut sections.remarks,
        ];
        for part in parts
            .into_iter()
            .filter(|part| part.iter().map(|block| block.text().len()).sum::<usize>() > MOST_PROSE)
        {
            part.clear();
            is_too_long = true;
        }
        Self {
            samples: std::mem::take(&mut sections.samples),
            terms: Terms::read(&all, &sections),
            sections,
            is_too_long,
            is_one_line,
            has_no_powers: !all.contains(['^', '$', '⁴', '⁵', '⁶', '⁹']),
        }
    }

    /// Whether it sets a problem, as notes on a solution do not.
    pub fn is_problem(&self) -> bool {
        !self.samples.is_empty() || !self.sections.input.is_empty() || self.terms.interactive
    }

    /// A spec that reads all of `inputs`. If those include the statement's samples, then it is the right
    /// statement, and other inputs that break its constraints do not overrule it.
    pub fn spec(&self, inputs: &[&str]) -> Result<Derived, Obstacle> {
        let is_sample = |input: &&str| {
            self.samples.iter().any(|own| own.input.split_whitespace().eq(input.split_whitespace()))
        };
        let samples: Vec<&str> = inputs.iter().copied().filter(is_sample).collect();
        match self.derive(inputs) {
            Ok(derived) if !derived.is_contradicted || self.samples.is_empty() => Ok(derived),
            Ok(_) if samples.is_empty() => Err(Obstacle::OtherProblem),
            first if samples.is_empty() || samples.len() == inputs.len() => first,
            first => self.derive(&samples).or(first),
        }
    }

    /// A spec that reads all of `samples`.
    fn derive(&self, samples: &[&str]) -> Result<Derived, Obstacle> {
        let sections = &self.sections;
        match (&sections.input[..], &sections.story[..]) {
            _ if self.is_too_long => return Err(Obstacle::TooLong),
            _ if self.terms.interactive => return Err(Obstacle::Interactive),
            ([], []) => return Err(Obstacle::NoText),
            ([], _) if self.is_one_line => return Err(Obstacle::NoLineBreaks),
            _ => {}
        }
        let parts = Parts::parse(sections);
        let drawn = drawn::layouts(sections).into_iter().map(|layout| Described::new(layout, &parts.beside));
        let mut obstacle =
            if sections.input.is_empty() { Obstacle::NoInputSection } else { Obstacle::UnknownLayout };
        let mut tries = 0..MOST_FITTING_LAYOUTS;
        for mut described in drawn.chain(reading::layouts(&parts)) {
            let seen = match observe::observe(&mut described.layout, samples) {
                Ok(_) if tries.next().is_none() => break,
                Ok(seen) => seen,
                Err(sample) if obstacle == Obstacle::UnknownLayout => {
                    obstacle = Obstacle::Mismatch(sample);
                    continue;
                }
                Err(_) => continue,
            };
            let (layout, mut claims) = (&described.layout, reading::claims(&parts, &described, &seen));
            if claims.len() > MOST_CLAIMS || layout.fields.len() > MOST_FIELDS {
                return Err(Obstacle::TooLong);
            }
            resolve::substitute_lengths(&mut claims, layout);
            if self.has_no_powers {
                claims.iter_mut().for_each(flag_flattened_power);
            }
            match shared::settle(&SampleCheck { layout, seen: &seen, samples }, &claims, false) {
                Some(derived) => return Ok(derived),
                None => obstacle = Obstacle::Unusable,
            }
        }
        proposed::spec(sections, &parts, &self.with_own_samples(samples)).ok_or(obstacle)
    }

    /// A layout that is guessed must read the statement's samples too, or it may be that of another problem.
    fn with_own_samples(&self, inputs: &[&str]) -> Vec<SampleInput> {
        let own = self.samples.iter().map(|own| SampleInput {
            input: own.input.clone(),
            answer_lines: own
                .answer
                .as_ref()
                .map(|answer| answer.lines().filter(|it| !it.is_empty()).count()),
        });
        let others = inputs.iter().filter(|input| self.samples.iter().all(|own| own.input != **input));
        own.chain(others.map(|input| SampleInput { input: (*input).into(), answer_lines: None })).collect()
    }

    /// What answers look like, where the spec does not honour the `unread` constraints.
    pub fn answer_form(&self, unread: &[String]) -> AnswerForm {
        if unread.is_empty() {
            return AnswerForm::default();
        }
        AnswerForm::new(&self.sections, &self.samples, unread)
    }

    /// What programs often look for or compare with: the words of several letters that the story and the
    /// constraints quote, and the numbers above 2 that the story names.
    pub fn mentions(&self) -> Mentions {
        let (story, constraints) = (sentences(&self.sections.story), sentences(&self.sections.constraints));
        let quoted =
            story.iter().chain(&constraints).flat_map(|sentence| &sentence.tokens).filter_map(|token| {
                let Token::Text(word) = token else { return None };
                ((2..=40).contains(&word.chars().count()) && !word.contains(' ')).then(|| word.clone())
            });
        let words: BTreeSet<String> = quoted.collect();
        let number = re!(r"\b[0-9]{1,30}(?:(?: ?\* ?10)?\^(?:\{[0-9]{1,2}\}|[0-9]{1,2}))?");
        let named = story.iter().flat_map(|sentence| number.find_iter(&sentence.shown));
        let numbers: BTreeSet<i128> = named.filter_map(|it| formula::term(it.as_str())?.number()).collect();
        Mentions {
            words: words.into_iter().take(MOST_WORDS).collect(),
            numbers: numbers.range(3..).copied().take(MOST_WORDS).collect(),
        }
    }

    /// Every constraint, for when none is honoured because the statement gave no spec.
    pub fn constraints(&self) -> Vec<String> {
        Parts::parse(&self.sections)
            .rules()
            .map(|sentence| sentence.shown.clone())
            .take(MOST_CLAIMS)
            .collect()
    }
}

/// Copied text has `105` for ten to the fifth. Read as it stands, that only narrows the input, but it is a guess.
fn flag_flattened_power(claim: &mut InputClaim) {
    if let Some(found) =
        re!(r"[≤<*] ?(10[3-9]|101[0-8])\b").captures(&claim.shown).filter(|_| !claim.facts.is_empty())
    {
        claim.shown =
            format!("{} ({} may be a power of ten that copying has flattened)", claim.shown, &found[1]);
        claim.reading = Understood::Partial;
    }
}
