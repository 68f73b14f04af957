//! The parts of a statement, and its samples.

use std::collections::VecDeque;

use super::headings::{self, Heading};
use super::markup::Block;
use super::pattern::re;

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
    pub samples: Vec<Sample>,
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
            match (heading, block) {
                (Some(Heading::SampleInput), _) => labels.push_back(Heading::Input),
                (Some(Heading::SampleOutput), _) => labels.push_back(Heading::Output),
                (Some(label @ (Heading::Input | Heading::Output)), _) if labels_sample => {
                    labels.push_back(label)
                }
                (Some(heading), _) => {
                    sections.has_interaction |= heading == Heading::Interaction;
                    current = heading;
                    labels.clear();
                }
                (None, Block::Lines(text)) if !labels.is_empty() => {
                    sections.add_sample(labels.pop_front() == Some(Heading::Input), &text);
                    (current, past_examples) = (Heading::Examples, true);
                }
                (None, Block::Heading(_)) => {}
                // Codeforces opens with "input: standard input".
                (None, Block::Text(text, _))
                    if re!(r"^(?:standard (?:in|out)put|std(?:in|out)|\w+\.(?:txt|in|out))$")
                        .is_match(&text) =>
                {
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
                    _ => {}
                },
            }
        }
        sections
    }

    fn add_sample(&mut self, is_input: bool, text: &str) {
        let text: String =
            text.replace('\u{a0}', " ").trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        match self.samples.last_mut() {
            _ if is_input => self.samples.push(Sample { input: text, answer: None }),
            Some(Sample { answer: answer @ None, .. }) => *answer = Some(text),
            _ => {}
        }
    }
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
