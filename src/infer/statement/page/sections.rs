//! The parts of a statement, and its samples.

use std::collections::VecDeque;

use super::headings::{self, Heading};
use super::markup::Block;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Debug, Default)]
pub struct Sections {
    pub story: Vec<Block>,
    pub constraints: Vec<Block>,
    pub input: Vec<Block>,
    pub output: Vec<Block>,
    pub remarks: Vec<Block>,
    /// What is said of the samples.
    pub notes: Vec<Block>,
    pub samples: Vec<Sample>,
    /// The number in the heading of each sample's input.
    numbers: Vec<Option<u32>>,
    pub has_interaction: bool,
}

impl Sections {
    pub fn of(blocks: Vec<Block>) -> Self {
        let mut sections = Self::default();
        let mut current = Heading::Story;
        // A table has both labels before both texts.
        let mut labels = VecDeque::new();
        let mut past_examples = false;
        for (heading, block) in headings_of(&blocks).into_iter().zip(blocks) {
            // An example within the story comes before the input is described.
            let labels_sample = current == Heading::Examples && !sections.input.is_empty();
            let heading = match heading {
                Some(Heading::Input) if labels_sample => Some(Heading::SampleInput),
                Some(Heading::Output) if labels_sample => Some(Heading::SampleOutput),
                heading => heading,
            };
            match (heading, block) {
                (Some(label @ (Heading::SampleInput | Heading::SampleOutput)), block) => {
                    let is_input = label == Heading::SampleInput;
                    // An output that had no text must not take the next input for it.
                    if is_input {
                        labels.clear();
                    }
                    let mut digits = block.text().split(|letter: char| !letter.is_ascii_digit());
                    labels.push_back((is_input, digits.find_map(|digits| digits.parse().ok())));
                }
                (Some(heading), _) => {
                    sections.has_interaction |= heading == Heading::Interaction;
                    current = heading;
                    labels.clear();
                }
                (None, Block::Lines(text)) if !labels.is_empty() => {
                    labels.pop_front().into_iter().for_each(|label| sections.add_sample(label, &text));
                    (current, past_examples) = (Heading::Examples, true);
                }
                (None, Block::Heading(_)) => {}
                // Codeforces opens with "input: standard input".
                (None, Block::Text(text, _)) if is_stream(&text) => {
                    current = Heading::Story;
                }
                (None, Block::Lines(text)) if current == Heading::Constraints => {
                    sections.constraints.extend(text.lines().map(|line| Block::Text(line.to_owned(), 0)));
                }
                (None, block) => match current {
                    Heading::Story => sections.story.push(block),
                    Heading::Constraints => sections.constraints.push(block),
                    Heading::Input => sections.input.push(block),
                    Heading::Output => sections.output.push(block),
                    Heading::Remarks if !past_examples => sections.remarks.push(block),
                    Heading::Remarks | Heading::Examples => sections.notes.push(block),
                    _ => {}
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

fn is_stream(text: &str) -> bool {
    ["standard input", "standard output", "stdin", "stdout"].contains(&text)
        || text
            .split_once('.')
            .is_some_and(|(stem, end)| !stem.contains(' ') && ["txt", "in", "out"].contains(&end))
}

/// The heading that each block is, if any. One that comes a second time, just where another is missing, is that one.
fn headings_of(blocks: &[Block]) -> Vec<Option<Heading>> {
    const ORDER: [Heading; 4] = [Heading::Story, Heading::Constraints, Heading::Input, Heading::Output];
    let heading = |block: &Block| match block {
        Block::Heading(text) | Block::Text(text, 0) => headings::recognise(text),
        _ => None,
    };
    let mut all: Vec<Option<Heading>> = blocks.iter().map(heading).collect();
    let parts: Vec<&mut Heading> = all.iter_mut().flatten().filter(|it| ORDER.contains(it)).collect();
    if let Ok(parts) = <[&mut Heading; 4]>::try_from(parts)
        && let [odd] = (0..4).filter(|&at| *parts[at] != ORDER[at]).collect::<Vec<_>>()[..]
        && ORDER[..odd].contains(parts[odd])
    {
        *parts[odd] = ORDER[odd];
    }
    all
}
