//! A string literal as a format: its text, and the places where values go.

use std::ops::Range;

use super::construct::SyntaxConstruct::Text;
use super::tree::Node;

pub struct FormatString<'a> {
    pub node: Node<'a>,
    /// What lies between its quotes.
    pub body: &'a str,
    /// Each `%d` or `{}`, within the body.
    pub slots: Vec<Range<usize>>,
    /// Where the body starts in the literal.
    start: usize,
}

impl<'a> FormatString<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        let text = Some(node.text()).filter(|text| node.is(Text) && !text.contains('\n'))?;
        let start = text.find(['"', '\''])? + 1;
        let body = text[start..].strip_suffix(['"', '\''])?;
        let has_braces = node.spelling().brace_slots.is_some();
        let (mut slots, mut at) = (Vec::new(), 0);
        while let Some(found) = body[at..].find(|c| c == '%' || c == '{' && has_braces) {
            let (first, rest) = (at + found, &body[at + found + 1..]);
            let last = match &body[first..=first] {
                "{" => rest.find('}'),
                _ => rest.find(|c: char| !"0123456789.-+*lhLz".contains(c)),
            };
            let is_slot = |last: &usize| rest[*last..].starts_with(|c| "}diufgescxo".contains(c));
            at = first + 1 + usize::from(rest.starts_with('%'));
            if let Some(last) = last.filter(is_slot) {
                at = first + last + 2;
                slots.push(first..at);
            }
        }
        Some(Self { node, body, slots, start })
    }

    pub fn slot(&self, index: usize) -> &'a str {
        &self.body[self.slots[index].clone()]
    }

    /// The text before each slot, and after the last.
    pub fn texts(&self) -> Vec<&'a str> {
        let starts = [0].into_iter().chain(self.slots.iter().map(|slot| slot.end));
        let ends = self.slots.iter().map(|slot| slot.start).chain([self.body.len()]);
        starts.zip(ends).map(|(start, end)| &self.body[start..end]).collect()
    }

    /// The literal with another body.
    pub fn with_body(&self, body: &str) -> String {
        let text = self.node.text();
        [&text[..self.start], body, &text[text.len() - 1..]].concat()
    }

    /// The literal with other `texts`, and each slot as `slot` rewrites it.
    pub fn rebuilt(&self, texts: &[impl AsRef<str>], slot: impl Fn(usize) -> String) -> String {
        let mut body = texts[0].as_ref().to_owned();
        for (index, text) in texts[1..].iter().enumerate() {
            body = body + &slot(index) + text.as_ref();
        }
        self.with_body(&body)
    }
}

/// `text` as it is printed, with a space for each line break or tab.
pub fn unescaped(text: &str) -> String {
    text.replace("\\n", " ").replace("%n", " ").replace("\\t", " ").replace('\\', "")
}
