//! Markdown, with formulas between dollars.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{html, latex};
use crate::infer::statement::page::block::{Blocks, CELL, PICTURE, TextBlock, is_unspaced};
use crate::infer::statement::pattern::re;

/// The start of Unicode's private use area, where a formula's signs wait while Markdown is parsed.
const HIDDEN: u32 = 0xE000;

pub fn blocks(text: &str) -> Vec<TextBlock> {
    let (is_unspaced, text) = (is_unspaced(text), with_signs_hidden(text));
    let mut blocks = Blocks::default();
    let (mut quotes, mut images, mut in_code) = (0, 0, false);
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::End(TagEnd::Image) => {
                images -= 1;
                blocks.text.push(PICTURE);
            }
            _ if images > 0 => {}
            Event::Text(text) if !in_code => match array(&revealed(&text)) {
                Some(rows) => {
                    blocks.end_text();
                    blocks.done.extend(rows);
                }
                None => blocks.text += &revealed(&text),
            },
            Event::Text(text) | Event::Html(text) => blocks.text += &revealed(&text),
            Event::Code(code) => blocks.text += &format!("`{}`", revealed(&code)),
            Event::InlineHtml(tag) if quotes == 0 && is_unspaced && html::inline(&tag) == "\n" => {
                if blocks.text.starts_with(CELL) { blocks.text.push(',') } else { blocks.end_text() }
            }
            Event::InlineHtml(tag) => blocks.text += &revealed(html::inline(&tag)),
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
            Event::End(TagEnd::Paragraph | TagEnd::Item) if quotes > 0 => blocks.text.push('\n'),
            _ if quotes > 0 => {}
            Event::Start(Tag::CodeBlock(kind)) => {
                blocks.end_text();
                in_code = true;
                if let CodeBlockKind::Fenced(label) = kind
                    && re!(r"^(in|out)put\d+").is_match(&label)
                {
                    let label = label.split('|').next().unwrap_or_default();
                    blocks.done.push(TextBlock::Heading(format!("sample {label}")));
                }
            }
            Event::End(TagEnd::CodeBlock) => {
                blocks.end_lines();
                in_code = false;
            }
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
            // A paragraph that follows a table with no blank line between is parsed as a row of one cell.
            Event::End(TagEnd::TableRow)
                if !blocks.text.trim_matches(CELL).contains(CELL) && blocks.text.len() > 20 =>
            {
                blocks.text.retain(|letter| letter != CELL);
                blocks.end_text();
            }
            Event::Start(Tag::TableCell) => blocks.text.push(CELL),
            Event::Start(Tag::Heading { .. } | Tag::HtmlBlock | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableHead | TagEnd::TableRow) => {
                blocks.end_text();
            }
            _ => {}
        }
    }
    blocks.done
}

/// Judges write what CommonMark reads otherwise: spaces inside the dollars, a product such as `2*n*m` without them,
/// and bold that ends in a full-width stop.
fn with_signs_hidden(text: &str) -> String {
    let pieces = re!(
        r"(?<code>(?ms:^```.*?^```|^~{3}.*?^~{3})|`[^`\n]*`)|(?<struck>~~[^~\n]*[^\n!-~][^~\n]*~~)",
        r"|(?m:^ *\$\$[^$`]+\$\$)|\$+[^$\n]+\$+|[\w)](?:\*[\w(]+)+|(?<bold>[。：，）】」]\*\*|\*\*[【「（])",
    );
    let replace = |found: &regex::Captures| match ["code", "struck"].map(|name| found.name(name).is_some()) {
        [true, _] => found[0].to_owned(),
        [_, true] => String::new(),
        // A letter that shows as nothing lets the stars stand beside punctuation.
        _ if found.name("bold").is_some() && found[0].starts_with('*') => {
            found[0].replace("**", "**\u{e000}")
        }
        _ if found.name("bold").is_some() => found[0].replace("**", "\u{e000}**"),
        _ => found[0].replace('\n', " ").chars().map(hide).collect(),
    };
    pieces.replace_all(text, replace).into_owned()
}

/// The rows of a formula that is a ruled table.
fn array(text: &str) -> Option<Vec<TextBlock>> {
    let body = text.trim().strip_prefix('$')?.split_once(r"\begin{array}")?.1.split_once(r"\end{array}")?.0;
    let cell = |text: &str| {
        let text =
            re!(r"\\(?:text[a-z]*|bm|bold|boldsymbol|t)\{((?:[^{}]|\{[^{}]*\})*)\}").replace_all(text, "$1");
        let text = re!(r"\\text[a-z]*\{([^{}]*)\}").replace_all(&text, "$1");
        if text.is_ascii() && !re!(r"^[A-Za-z ]{4,}$|^$").is_match(&text) {
            format!("${text}$")
        } else {
            text.into_owned()
        }
    };
    body.contains(r"\hline").then(|| latex::table(body, cell))
}

fn hide(letter: char) -> char {
    char::from_u32(HIDDEN + letter as u32).filter(|_| letter.is_ascii_punctuation()).unwrap_or(letter)
}

fn revealed(text: &str) -> String {
    let reveal = |letter: char| {
        (letter as u32).checked_sub(HIDDEN).and_then(char::from_u32).filter(char::is_ascii).unwrap_or(letter)
    };
    text.chars().map(reveal).filter(|letter| *letter != '\0').collect()
}
