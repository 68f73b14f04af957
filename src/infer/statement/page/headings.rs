//! The headings that judges give to the parts of a statement.

use super::block::{CELL, TextBlock};
use super::wording::Wording;
use crate::infer::statement::pattern::re;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SectionHeading {
    Story,
    Constraints,
    Input,
    Output,
    Interaction,
    /// Under it, "Input" and "Output" label samples.
    Examples,
    SampleInput,
    SampleOutput,
    /// Remarks if it comes before the samples, and their explanation if it comes after.
    Notes,
    /// Of the samples, or of where the problem is from.
    Explanation,
    /// Anything else, bounds included.
    Remarks,
}

pub fn recognise(text: &str) -> Option<SectionHeading> {
    if text.len() > 60 || text.contains(['。', '，', '≤', '<', '=', '%']) {
        return None;
    }
    Some(match Wording::of_label(text, "page_heading")?.head() {
        "story" => SectionHeading::Story,
        "constraints" => SectionHeading::Constraints,
        "input" => SectionHeading::Input,
        "output" => SectionHeading::Output,
        "interaction" => SectionHeading::Interaction,
        "examples" => SectionHeading::Examples,
        "sample_input" => SectionHeading::SampleInput,
        "sample_output" => SectionHeading::SampleOutput,
        "notes" => SectionHeading::Notes,
        "explanation" => SectionHeading::Explanation,
        _ => SectionHeading::Remarks,
    })
}

/// The heading that `text` opens with, in brackets or before a colon, and the rest of it.
fn label(text: &str) -> Option<(SectionHeading, &str, &str)> {
    let found = re!(r"^(?:[【「\[][^】」\]]{1,30}[】」\]] ?[:：]?|[^:：]{1,30}[:：])").find(text)?;
    let (label, rest) = text.split_at(found.end());
    Some((recognise(label)?, label, rest.trim())).filter(|found| !found.2.is_empty())
}

/// Whether `text` names a standard stream or a file.
pub fn is_stream(text: &str) -> bool {
    Wording::means(text, "page_line", "stream")
        || text
            .split_once('.')
            .is_some_and(|(stem, end)| !stem.contains(' ') && ["txt", "in", "out"].contains(&end))
}

/// Each block with the heading that it is, if any. A heading that has its text on the same line is set apart.
pub fn mark(blocks: Vec<TextBlock>) -> Vec<(Option<SectionHeading>, TextBlock)> {
    use SectionHeading::*;
    let heading = |block: &TextBlock| match block {
        TextBlock::Heading(text) | TextBlock::Text(text, 0) if text.matches(CELL).count() < 2 => {
            recognise(text)
        }
        _ => None,
    };
    let mut whole: Vec<Option<SectionHeading>> = blocks.iter().map(heading).collect();
    mend_repeat(&mut whole, &blocks);
    let missing: Vec<_> =
        [Story, Input, Output].into_iter().filter(|it| !whole.contains(&Some(*it))).collect();
    let (mut is_closing, mut all) = (false, Vec::new());
    for (block, heading) in blocks.into_iter().zip(whole) {
        is_closing |= heading == Some(Remarks);
        // Elsewhere a label such as "Note:" holds for its own paragraph only.
        let is_apart = |heading| match heading {
            Constraints => is_closing || missing.contains(&Input),
            Explanation | Remarks => is_closing,
            _ => missing.contains(&heading),
        };
        let text = block.text();
        let cells =
            || text.split(CELL).skip(1).map(|cell| (recognise(cell), TextBlock::Heading(cell.into())));
        let is_label = |cell: (_, _)| matches!(cell.0, Some(Input | Output | SampleInput | SampleOutput));
        match (heading, &block, label(text).filter(|it| is_apart(it.0) && !is_stream(it.2))) {
            (Some(_), ..) | (_, TextBlock::Lines(_), _) => all.push((heading, block)),
            _ if text.starts_with(CELL) && cells().all(is_label) => all.extend(cells()),
            (.., Some((heading, label, rest))) => {
                all.push((Some(heading), TextBlock::Heading(label.into())));
                all.push((None, TextBlock::Text(rest.into(), 0)));
            }
            // A sentence that is set as a heading.
            (_, TextBlock::Heading(_), _) if !all.is_empty() && re!("[。，%≤<=]|\\\\le").is_match(text) =>
            {
                all.push((None, TextBlock::Text(text.into(), 0)));
            }
            _ => all.push((None, block)),
        }
    }
    all
}

/// A heading that comes a second time, just where another is missing, is that one.
fn mend_repeat(all: &mut [Option<SectionHeading>], blocks: &[TextBlock]) {
    const ORDER: [SectionHeading; 4] =
        [SectionHeading::Story, SectionHeading::Constraints, SectionHeading::Input, SectionHeading::Output];
    let parts: Vec<usize> =
        (0..all.len()).filter(|&at| all[at].is_some_and(|it| ORDER.contains(&it))).collect();
    if parts.len() == ORDER.len()
        && let [odd] = (0..4).filter(|&at| all[parts[at]] != Some(ORDER[at])).collect::<Vec<_>>()[..]
        && parts[..odd].iter().any(|&earlier| blocks[earlier] == blocks[parts[odd]])
    {
        all[parts[odd]] = Some(ORDER[odd]);
    }
}
