//! The parts of a statement, and its samples.

use std::collections::{HashSet, VecDeque};

use super::block::{CELL, PICTURE, TextBlock};
use super::headings::{self, SectionHeading};
use super::tables;
use super::wording::Wording;
use crate::infer::statement::formula::notation;
use crate::infer::statement::pattern::re;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Debug, Default)]
pub struct Sections {
    pub story: Vec<TextBlock>,
    pub constraints: Vec<TextBlock>,
    pub input: Vec<TextBlock>,
    pub output: Vec<TextBlock>,
    pub remarks: Vec<TextBlock>,
    /// What is said of the samples.
    pub notes: Vec<TextBlock>,
    pub samples: Vec<Sample>,
    /// The number in the heading of each sample's input.
    numbers: Vec<Option<u32>>,
    pub has_interaction: bool,
}

impl Sections {
    pub fn of(blocks: Vec<TextBlock>) -> Self {
        let mut sections = Self::default();
        let mut current = SectionHeading::Story;
        // A table has both labels before both texts.
        let mut labels = VecDeque::new();
        // The closing section mixes bounds with explanations, under headings of any kind or none.
        let mut is_closing = false;
        let mut blocks = headings::mark(blocks).into_iter().peekable();
        while let Some((heading, block)) = blocks.next() {
            // An example within the story comes before the input is described.
            let labels_sample = current == SectionHeading::Examples && !sections.input.is_empty();
            let heading = match heading {
                Some(SectionHeading::Input) if labels_sample => Some(SectionHeading::SampleInput),
                Some(SectionHeading::Output) if labels_sample => Some(SectionHeading::SampleOutput),
                Some(SectionHeading::Input | SectionHeading::Output) if is_closing => {
                    Some(SectionHeading::Explanation)
                }
                Some(SectionHeading::Story) if is_closing => Some(SectionHeading::Remarks),
                None if is_closing && matches!(block, TextBlock::Heading(_)) => Some(SectionHeading::Remarks),
                Some(SectionHeading::Notes) if sections.samples.is_empty() => Some(SectionHeading::Remarks),
                Some(SectionHeading::Remarks) => {
                    is_closing |= !sections.input.is_empty() && !sections.output.is_empty();
                    heading
                }
                heading => heading,
            };
            if is_closing && current != SectionHeading::Constraints && has_bound(block.text()) {
                current = SectionHeading::Remarks;
            }
            match (heading, block) {
                (Some(label @ (SectionHeading::SampleInput | SectionHeading::SampleOutput)), block) => {
                    let is_input = label == SectionHeading::SampleInput;
                    // An output that had no text must not take the next input for it.
                    if is_input {
                        labels.clear();
                    }
                    let mut digits = block.text().split(|letter: char| !letter.is_ascii_digit());
                    labels.push_back((is_input, digits.find_map(|digits| digits.parse().ok())));
                }
                (Some(heading), _) => {
                    sections.has_interaction |= heading == SectionHeading::Interaction;
                    current = heading;
                    labels.clear();
                }
                (None, TextBlock::Lines(text)) if !labels.is_empty() => {
                    labels.pop_front().into_iter().for_each(|label| sections.add_sample(label, &text));
                    current = SectionHeading::Examples;
                }
                // Codeforces opens with "input: standard input".
                (None, TextBlock::Text(text, _)) if headings::is_stream(&text) => {
                    current = SectionHeading::Story;
                }
                (None, TextBlock::Text(first, _)) if first.starts_with(CELL) => {
                    let rest = std::iter::from_fn(|| blocks.next_if(|next| next.1.text().starts_with(CELL)));
                    let rows: Vec<String> =
                        [first].into_iter().chain(rest.map(|row| row.1.text().to_owned())).collect();
                    sections.add_table(current, &rows.iter().map(String::as_str).collect::<Vec<_>>());
                }
                (None, block) => sections.add(current, block),
            }
        }
        // Some archives repeat the input and the output at the end of the story.
        let later: HashSet<&str> =
            sections.input.iter().chain(&sections.output).map(TextBlock::text).collect();
        sections.story.retain(|block| !later.contains(block.text()));
        // A large sample may only say which file it is in.
        let is_elsewhere =
            |text: &str| text.len() < 200 && Wording::of(&format!("¶{text}")).has("page_elsewhere");
        sections
            .samples
            .retain(|it| !is_elsewhere(&it.input) && !it.answer.as_deref().is_some_and(is_elsewhere));
        sections.restore_dots();
        sections
    }

    fn add(&mut self, heading: SectionHeading, block: TextBlock) {
        let is_constraint = heading == SectionHeading::Constraints;
        let part = match heading {
            SectionHeading::Story => &mut self.story,
            SectionHeading::Constraints => &mut self.constraints,
            SectionHeading::Input => &mut self.input,
            SectionHeading::Output => &mut self.output,
            SectionHeading::Remarks => &mut self.remarks,
            SectionHeading::Interaction => return,
            _ => &mut self.notes,
        };
        match block {
            TextBlock::Heading(_) => {}
            // Among the constraints, a picture may be a table of them.
            TextBlock::Text(text, _) if !is_constraint && text.trim_matches([PICTURE, ' ']).is_empty() => {}
            // Prose that was quoted or indented.
            TextBlock::Lines(text) if is_constraint || text.contains(['。', '，']) => {
                let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
                part.extend(lines.map(|line| TextBlock::Text(line.to_owned(), 0)));
            }
            block => part.push(block),
        }
    }

    fn add_table(&mut self, heading: SectionHeading, rows: &[&str]) {
        let is_among_constraints = matches!(heading, SectionHeading::Constraints | SectionHeading::Remarks);
        match tables::constraints(rows, is_among_constraints) {
            Some(rules) => self.constraints.extend(rules.into_iter().map(|rule| TextBlock::Text(rule, 0))),
            None => {
                let depth = usize::from(rows.len() > 1);
                let texts = rows.iter().map(|row| tables::cells(row).join(" ").trim().to_owned());
                texts.for_each(|text| self.add(heading, TextBlock::Text(text, depth)));
            }
        }
    }

    /// An answer belongs to the input with its number, wherever that stands.
    fn add_sample(&mut self, (is_input, number): (bool, Option<u32>), text: &str) {
        let text = text.replace(['\u{a0}', '\u{3000}'], " ");
        let text: String = text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        if is_input {
            self.samples.push(Sample { input: text, answer: None });
            return self.numbers.push(number);
        }
        let its = self.numbers.iter().rposition(|own| own.is_none() || number.is_none() || *own == number);
        if let Some(index) = its {
            self.samples[index].answer.get_or_insert(text);
        }
    }

    /// Blogs turn `...` into `…`. It is turned back where that makes a row as long as a row beside it.
    fn restore_dots(&mut self) {
        let texts = self.samples.iter_mut().flat_map(|it| [&mut it.input].into_iter().chain(&mut it.answer));
        for text in texts.filter(|text| text.contains('…')) {
            let restored = text.replace('…', "...");
            let rows: Vec<(&str, &str)> = text.lines().zip(restored.lines()).collect();
            let is_shown = |pair: &[(&str, &str)]| {
                pair[0].1.len() == pair[1].1.len() && pair[0].0.chars().count() != pair[1].0.chars().count()
            };
            if rows.windows(2).any(is_shown) {
                *text = restored;
            }
        }
    }
}

/// Whether `text` has a range or a large bound, or speaks of a share of the tests.
fn has_bound(text: &str) -> bool {
    re!(r"[<≤][{ ]*(\d+ ?\* ?\{?)?(\d{3}|10\}?\^)|\d[<≤][A-Za-z][^$<≤]{0,12}[<≤]|\d0 ?[%％]")
        .is_match(&notation::plain(text))
}
