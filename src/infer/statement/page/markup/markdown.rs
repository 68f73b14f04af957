//! Markdown, with formulas between dollars.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::block::{Blocks, TextBlock};
use super::html;
use crate::infer::statement::pattern::re;

/// The start of Unicode's private use area, where a formula's signs wait while Markdown is parsed.
const HIDDEN: u32 = 0xE000;

pub fn blocks(text: &str) -> Vec<TextBlock> {
    // Judges allow spaces inside the dollars, which CommonMark's formulas do not.
    let text = re!(r"`[^`\n]*`|\$+[^$\n]+\$+").replace_all(text, |found: &regex::Captures| {
        if found[0].starts_with('`') { found[0].to_owned() } else { found[0].chars().map(hide).collect() }
    });
    let mut blocks = Blocks::default();
    let is_unspaced = text.chars().filter(|letter| ('\u{3000}'..='\u{9fff}').contains(letter)).count() * 20
        > text.len() / 3;
    let (mut quotes, mut images) = (0, 0);
    for event in Parser::new(&text) {
        match event {
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::End(TagEnd::Image) => images -= 1,
            _ if images > 0 => {}
            Event::Text(text) | Event::Html(text) => blocks.text.extend(text.chars().map(reveal)),
            Event::Code(code) => blocks.text += &format!("`{code}`"),
            Event::InlineHtml(tag) => blocks.text += html::inline(&tag),
            // Text without spaces is not wrapped, so there the end of a line ends a sentence.
            Event::SoftBreak | Event::HardBreak if quotes == 0 && is_unspaced => blocks.end_text(),
            Event::SoftBreak | Event::HardBreak => blocks.text.push('\n'),
            Event::Start(Tag::BlockQuote(_)) => {
                blocks.end_text();
                quotes += 1;
            }
            Event::End(TagEnd::BlockQuote(_)) => {
                blocks.end_lines();
                quotes -= 1;
            }
            Event::End(TagEnd::Paragraph) if quotes > 0 => blocks.text.push('\n'),
            _ if quotes > 0 => {}
            Event::Start(Tag::CodeBlock(kind)) => {
                blocks.end_text();
                if let CodeBlockKind::Fenced(label) = kind
                    && re!(r"^(in|out)put\d+").is_match(&label)
                {
                    blocks.done.push(TextBlock::Heading(format!(
                        "sample {}",
                        label.split('|').next().unwrap_or_default()
                    )));
                }
            }
            Event::End(TagEnd::CodeBlock) => blocks.end_lines(),
            Event::End(TagEnd::Heading(_)) => blocks.end_heading(),
            Event::End(TagEnd::HtmlBlock) => {
                let inner = html::blocks(&std::mem::take(&mut blocks.text));
                blocks.done.extend(inner);
            }
            Event::Start(Tag::List(_)) => {
                blocks.end_text();
                blocks.depth += 1;
            }
            Event::End(TagEnd::List(_)) => blocks.depth -= 1,
            Event::Start(Tag::Heading { .. } | Tag::HtmlBlock)
            | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                blocks.end_text();
            }
            _ => {}
        }
    }
    blocks.done
}

fn hide(letter: char) -> char {
    char::from_u32(HIDDEN + letter as u32).filter(|_| letter.is_ascii_punctuation()).unwrap_or(letter)
}

fn reveal(letter: char) -> char {
    (letter as u32).checked_sub(HIDDEN).and_then(char::from_u32).filter(char::is_ascii).unwrap_or(letter)
}
