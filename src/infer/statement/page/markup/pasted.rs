//! Text copied from a browser or a PDF, where only the wording shows what is a heading.

use crate::infer::statement::page::block::{Blocks, TextBlock, is_unspaced};
use crate::infer::statement::page::headings::{self, SectionHeading};
use crate::infer::statement::page::wording::Wording;
use crate::infer::statement::pattern::re;

pub fn blocks(text: &str) -> Vec<TextBlock> {
    // A browser copies KaTeX's subscripts and powers as lines of their own.
    let text = re!("[ ]\n([^\n]{1,12}?) ?\n\u{200b}\n ").replace_all(text, "_{$1}");
    let text = re!(r"(\d) \n([-−]?\d{1,2})\n ").replace_all(&text, "$1^{$2}");
    let is_unspaced = is_unspaced(&text);
    let mut blocks = Blocks::default();
    let (mut in_examples, mut in_lines, mut in_list) = (false, false, false);
    // The heading of the sample that is being read, and whether it has a number.
    let mut sample = None;
    for line in text.lines().map(str::trim).filter(|line| {
        line.contains(|it: char| it.is_ascii_digit()) || !Wording::means(line, "page_line", "button")
    }) {
        let heading = headings::recognise(line);
        let is_blank = line.is_empty();
        if in_lines && (heading.is_some() || ends_lines(sample, &blocks.text, line)) {
            blocks.end_lines();
            (in_lines, sample) = (false, None);
        }
        if let Some(heading) = heading {
            blocks.end_text();
            blocks.done.push(TextBlock::Heading(line.to_owned()));
            in_examples |= heading == SectionHeading::Examples;
            in_list = heading == SectionHeading::Constraints;
            in_lines = matches!(heading, SectionHeading::SampleInput | SectionHeading::SampleOutput)
                || in_examples && matches!(heading, SectionHeading::Input | SectionHeading::Output);
            sample = in_lines.then_some((heading, line.contains(|letter: char| letter.is_ascii_digit())));
        } else if in_lines {
            if !is_blank || !blocks.text.is_empty() {
                blocks.text.extend([line, "\n"]);
            }
        } else {
            blocks.text += re!("^[-*•] +").replace(line, "").as_ref();
            blocks.text.push(' ');
            in_lines = !in_list && Wording::of(line).has("page_format_follows");
            if is_blank || in_list || is_unspaced || line.ends_with(['.', ':']) {
                blocks.end_text();
            }
        }
    }
    if in_lines {
        blocks.end_lines();
    }
    blocks.end_text();
    blocks.done
}

/// Whether `line` is the first after the `lines` of a format or a `sample`. A sample may have blank lines, and
/// nothing but its words may set off the explanation that follows it.
fn ends_lines(sample: Option<(SectionHeading, bool)>, lines: &str, line: &str) -> bool {
    let Some(first) = lines.lines().next() else { return false };
    let starts_prose = is_prose(line) && !is_prose(first);
    match sample {
        None => line.is_empty(),
        Some((SectionHeading::Input | SectionHeading::SampleInput, _)) => {
            starts_prose && lines.ends_with("\n\n")
        }
        // AtCoder numbers its samples, and explains each after a blank line.
        Some((_, is_numbered)) => starts_prose || is_numbered && line.is_empty(),
    }
}

fn is_prose(line: &str) -> bool {
    Wording::of(line).find("page_prose").len() > 1
}
