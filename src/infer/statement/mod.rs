//! Reads a problem's statement: its samples, how it is judged, and a spec of its input.
//!
//! `page` finds the parts. `phrases` reads their sentences, and gives a `layout` of the input and each `claim` about it.
//! `settle` keeps the claims that the samples agree with: `model` lays them over the layout, and `write` makes a spec.

mod answers;
mod claim;
mod drawn;
mod formula;
mod grammar;
mod languages;
mod layout;
mod model;
mod observe;
mod page;
mod pattern;
mod phrases;
mod settle;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeSet;

pub use self::answers::AnswerForm;
use self::formula::notation;
use self::model::resolve;
use self::page::markup;
use self::page::markup::TextBlock;
pub use self::page::sections::Sample;
use self::page::sections::Sections;
pub use self::page::terms::{Precision, Terms};
use self::pattern::re;
use self::phrases::sentence::{Sentence, sentences};
use self::phrases::{constraint, prose, queries, story};
pub use self::settle::Derived;
use self::settle::SampleCheck;
use crate::spec::Mentions;
use crate::units::Bytes;

/// The largest file that is read as a statement.
pub const MOST_BYTES: Bytes = Bytes::mib(4);
/// The most text that the story, the constraints or the description of the input may have.
const MOST_PROSE: usize = 64 << 10;
const MOST_CLAIMS: usize = 150;
const MOST_FIELDS: usize = 200;
const MOST_WORDS: usize = 30;

#[derive(Debug)]
pub struct Statement {
    pub samples: Vec<Sample>,
    pub terms: Terms,
    sections: Sections,
    is_too_long: bool,
    /// Its powers may have been flattened by copying.
    has_no_powers: bool,
}

/// Why a statement gave no spec.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    NoText,
    TooLong,
    Interactive,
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
            ([], _) => return Err(Obstacle::NoInputSection),
            _ => {}
        }
        let (constraints, input) = (sentences(&sections.constraints), sentences(&sections.input));
        let story =
            [&sections.story, &sections.remarks, &sections.output].map(|part| sentences(part)).concat();
        let constraints = story::with_letters(constraints, &[&story[..], &input].concat());
        let drawn = drawn::layouts(sections).into_iter().map(|layout| {
            let claims = story::beside_format(&input, &layout);
            (layout, claims)
        });
        let mut obstacle = Obstacle::UnknownLayout;
        let told = std::iter::once_with(|| prose::read(&input)).flatten().map(|(layout, claims)| {
            let claims = [claims, story::hints(&input, &layout)].concat();
            (layout, claims)
        });
        for (mut layout, described) in drawn.chain(told) {
            let mut claims =
                [constraint::list(&constraints, &layout), described, story::claims(&story, &layout)].concat();
            claims.extend(queries::hints(&claims, &[&story[..], &input, &constraints].concat(), &layout));
            resolve::substitute_lengths(&mut claims, &layout);
            if self.has_no_powers {
                claims.iter_mut().for_each(constraint::flag_flattened_power);
            }
            match observe::observe(&mut layout, samples) {
                _ if claims.len() > MOST_CLAIMS || layout.fields.len() > MOST_FIELDS => {
                    return Err(Obstacle::TooLong);
                }
                Ok(seen) => match (SampleCheck { layout: &layout, seen: &seen, samples }).settle(&claims) {
                    Some(derived) => return Ok(derived),
                    None => obstacle = Obstacle::Unusable,
                },
                Err(sample) if obstacle == Obstacle::UnknownLayout => obstacle = Obstacle::Mismatch(sample),
                Err(_) => {}
            }
        }
        Err(obstacle)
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
        let told = story.iter().chain(&constraints);
        let quoted = told.flat_map(|sentence| re!("‹([^› ]{2,40})›").captures_iter(&sentence.text));
        let words: BTreeSet<String> = quoted.map(|word| word[1].to_owned()).collect();
        let number = re!(r"\b[0-9]{1,30}(?:(?: ?\* ?10)?\^(?:\{[0-9]{1,2}\}|[0-9]{1,2}))?");
        let named = story.iter().flat_map(|sentence| number.find_iter(&sentence.text));
        let numbers: BTreeSet<i128> = named.filter_map(|it| formula::term(it.as_str())?.number()).collect();
        Mentions {
            words: words.into_iter().take(MOST_WORDS).collect(),
            numbers: numbers.range(3..).copied().take(MOST_WORDS).collect(),
        }
    }

    /// Every constraint, for when none is honoured because the statement gave no spec.
    pub fn constraints(&self) -> Vec<String> {
        let has_rule = |sentence: &Sentence| {
            sentence.text.contains(notation::RELATIONS) || sentence.text.contains("guarantee")
        };
        let described = sentences(&self.sections.input).into_iter().filter(has_rule);
        let all = sentences(&self.sections.constraints).into_iter().chain(described);
        all.map(|sentence| sentence.shown).take(MOST_CLAIMS).collect()
    }
}
