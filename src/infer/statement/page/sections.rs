//! The parts of a statement, and its samples.

use std::collections::VecDeque;

use super::headings::{self, SectionHeading};
use super::markup::TextBlock;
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
        let (mut past_examples, mut is_closing) = (false, false);
        let blocks = with_labels_apart(blocks);
        for (heading, block) in headings_of(&blocks).into_iter().zip(blocks) {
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
                heading => heading,
            };
            is_closing |= heading == Some(SectionHeading::Remarks) && !sections.output.is_empty();
            // Bounds often follow an explanation with no heading of their own.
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
                    (current, past_examples) = (SectionHeading::Examples, true);
                }
                (None, TextBlock::Heading(_)) => {}
                // Codeforces opens with "input: standard input".
                (None, TextBlock::Text(text, _)) if is_stream(&text) => {
                    current = SectionHeading::Story;
                }
                (None, TextBlock::Lines(text)) if current == SectionHeading::Constraints => {
                    sections.constraints.extend(text.lines().map(|line| TextBlock::Text(line.to_owned(), 0)));
                }
                (None, block) => match current {
                    SectionHeading::Story => sections.story.push(block),
                    SectionHeading::Constraints => sections.constraints.push(block),
                    SectionHeading::Input => sections.input.push(block),
                    SectionHeading::Output => sections.output.push(block),
                    SectionHeading::Remarks => sections.remarks.push(block),
                    SectionHeading::Notes if !past_examples => sections.remarks.push(block),
                    SectionHeading::Interaction => {}
                    _ => sections.notes.push(block),
                },
            }
        }
        sections
    }

    /// An answer belongs to the input with its number, wherever that stands.
    fn add_sample(&mut self, (is_input, number): (bool, Option<u32>), text: &str) {
        let text: String =
            text.replace('\u{a0}', " ").trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        if is_input {
            self.samples.push(Sample { input: text, answer: None });
            return self.numbers.push(number);
        }
        let its = self.numbers.iter().rposition(|own| own.is_none() || number.is_none() || *own == number);
        if let Some(index) = its {
            self.samples[index].answer.get_or_insert(text);
        }
    }
}

/// Whether `text` bounds something by a large number, or speaks of a share of the tests.
fn has_bound(text: &str) -> bool {
    re!(r"(\\le[a-z]*|\\lt|[<≤≦⩽]=?|＜)[ {$]*(\d+ ?(\\times|\\cdot|[×*]) ?\{?)?(\d{3}|10\}? ?\^)|\d0 ?\\?[%％]")
        .is_match(text)
        || re!(r"\d ?(\\le[a-z]*|[<≤≦⩽]=?) ?[A-Za-z][^$<≤\\]{0,12}(\\le[a-z]*|[<≤≦⩽]=?)").is_match(text)
}

/// Splits the paragraphs that open with a heading, unless that heading stands by itself somewhere.
fn with_labels_apart(blocks: Vec<TextBlock>) -> Vec<TextBlock> {
    let whole = headings_of(&blocks);
    let mut is_closing = false;
    let mut all = Vec::new();
    for (block, heading) in blocks.into_iter().zip(&whole) {
        is_closing |= *heading == Some(SectionHeading::Remarks);
        let is_apart = |heading| match heading {
            SectionHeading::Input | SectionHeading::Output | SectionHeading::Story => {
                !whole.contains(&Some(heading))
            }
            SectionHeading::Constraints => is_closing || !whole.contains(&Some(SectionHeading::Input)),
            SectionHeading::Explanation | SectionHeading::Remarks => is_closing,
            _ => false,
        };
        match headings::label(block.text()) {
            Some((heading, label, rest))
                if matches!(block, TextBlock::Text(_, 0)) && is_apart(heading) && !is_stream(rest) =>
            {
                all.extend([TextBlock::Heading(label.to_owned()), TextBlock::Text(rest.to_owned(), 0)]);
            }
            _ => all.push(block),
        }
    }
    all
}

fn is_stream(text: &str) -> bool {
    ["standard input", "standard output", "stdin", "stdout"].contains(&text)
        || text
            .split_once('.')
            .is_some_and(|(stem, end)| !stem.contains(' ') && ["txt", "in", "out"].contains(&end))
}

/// The heading that each block is, if any. One that comes a second time, just where another is missing, is that one.
fn headings_of(blocks: &[TextBlock]) -> Vec<Option<SectionHeading>> {
    const ORDER: [SectionHeading; 4] =
        [SectionHeading::Story, SectionHeading::Constraints, SectionHeading::Input, SectionHeading::Output];
    let heading = |block: &TextBlock| match block {
        TextBlock::Heading(text) | TextBlock::Text(text, 0) => headings::recognise(text),
        _ => None,
    };
    let mut all: Vec<Option<SectionHeading>> = blocks.iter().map(heading).collect();
    let parts: Vec<&mut SectionHeading> = all.iter_mut().flatten().filter(|it| ORDER.contains(it)).collect();
    if let Ok(parts) = <[&mut SectionHeading; 4]>::try_from(parts)
        && let [odd] = (0..4).filter(|&at| *parts[at] != ORDER[at]).collect::<Vec<_>>()[..]
        && ORDER[..odd].contains(parts[odd])
    {
        *parts[odd] = ORDER[odd];
    }
    all
}
