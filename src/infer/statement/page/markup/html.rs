//! A saved page, before or after KaTeX or MathJax has drawn its formulas.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::mathml;
use crate::infer::statement::page::block::{Blocks, CELL, PICTURE, TextBlock};
use crate::infer::statement::pattern::re;

/// Elements that are open past this depth are taken as never closed.
const MOST_DEPTH: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum TagRole {
    Plain,
    Hidden,
    /// What MathJax has made of a formula. Only the MathML in it counts.
    Drawn,
    Formula,
    Around(&'static str, &'static str),
    Heading,
    Lines,
    Paragraph,
    List,
    Cell,
}

/// What a tag within a paragraph of Markdown stands for.
pub fn inline(tag: &str) -> &str {
    match tag {
        "<sub>" => "_{",
        "<sup>" => "^{",
        "</sub>" | "</sup>" => "}",
        "<var>" | "</var>" => "$",
        "<code>" | "</code>" | "<tt>" | "</tt>" => "`",
        _ if tag.starts_with("<br") => "\n",
        _ if tag.starts_with("<img") => "\u{fffc}",
        _ if re!(r"^<(/|!|(?i:[biupsa]|em|strong|span|font|center|div|del|small|big)(>| [^>]*=))")
            .is_match(tag) =>
        {
            ""
        }
        // As in `a<b and c>d`.
        _ => tag,
    }
}

fn role(name: &str, class: &str, kind: &str, has_english: bool) -> TagRole {
    let is = |wanted: &str| class.split(' ').any(|class| class == wanted);
    match name {
        "script" if kind.starts_with("math/tex") => TagRole::Formula,
        "script" | "style" | "title" | "nav" | "button" | "select" | "textarea" | "svg" | "s" | "del" => {
            TagRole::Hidden
        }
        _ if has_english && is("lang-ja") => TagRole::Hidden,
        _ if class.contains("MathJax") => TagRole::Drawn,
        _ if re!("katex-html|btn-copy|div-btn-copy|input-output-copier|striked|epigraph").is_match(class) => {
            TagRole::Hidden
        }
        "var" => TagRole::Formula,
        _ if is("tex-span") => TagRole::Formula,
        "sub" => TagRole::Around("_{", "}"),
        "sup" => TagRole::Around("^{", "}"),
        "code" | "tt" | "kbd" | "samp" => TagRole::Around("`", "`"),
        _ if is("tex-font-style-tt") => TagRole::Around("`", "`"),
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => TagRole::Heading,
        "td" | "th" => TagRole::Cell,
        _ if is("section-title") || is("title") => TagRole::Heading,
        "pre" => TagRole::Lines,
        _ if is("sampledata") => TagRole::Lines,
        "ul" | "ol" => TagRole::List,
        "p" | "div" | "li" | "tr" | "section" | "blockquote" | "dt" | "dd" | "center" => TagRole::Paragraph,
        _ => TagRole::Plain,
    }
}

#[derive(Default)]
struct HtmlPage {
    blocks: Blocks,
    open: Vec<(String, TagRole)>,
}

impl HtmlPage {
    fn within(&self, role: TagRole) -> bool {
        self.open.iter().any(|open| open.1 == role)
    }

    /// The start or the end of an element, which is not among those open.
    fn edge(&mut self, role: TagRole, starts: bool) {
        let in_lines = self.within(TagRole::Lines);
        match role {
            _ if !self.shows_text() => {}
            TagRole::Formula if self.within(TagRole::Formula) => {}
            // A formula that goes on in the next element.
            TagRole::Formula if starts && !in_lines && self.blocks.text.ends_with('$') => {
                self.blocks.text.pop();
            }
            TagRole::Formula => self.blocks.text.push('$'),
            TagRole::Around("`", _) if in_lines || self.within(role) => {}
            // Typewriter type around nothing but formulas quotes nothing.
            TagRole::Around("`", _) if !starts => match only_formulas(&self.blocks.text) {
                Some(at) => drop(self.blocks.text.remove(at)),
                None => self.blocks.text.push('`'),
            },
            TagRole::Around(before, after) => self.blocks.text += if starts { before } else { after },
            TagRole::Paragraph if in_lines && !starts && !self.blocks.text.ends_with('\n') => {
                self.blocks.text.push('\n')
            }
            _ if in_lines => {}
            TagRole::Cell if starts && self.blocks.text.trim_start().starts_with(CELL) => {
                self.blocks.text.push(CELL)
            }
            TagRole::Cell if starts => {
                self.blocks.end_text();
                self.blocks.text.push(CELL);
            }
            TagRole::Heading if !starts => self.blocks.end_heading(),
            TagRole::Lines if !starts => self.blocks.end_lines(),
            TagRole::Paragraph if self.within(TagRole::Heading) => {}
            TagRole::Heading | TagRole::Lines | TagRole::Paragraph => self.blocks.end_text(),
            TagRole::List => {
                self.blocks.end_text();
                self.blocks.depth =
                    if starts { self.blocks.depth + 1 } else { self.blocks.depth.saturating_sub(1) };
            }
            _ => {}
        }
    }

    fn shows_text(&self) -> bool {
        !self.within(TagRole::Hidden) && !self.within(TagRole::Drawn)
    }

    /// A formula, also from within one that was drawn.
    fn add_formula(&mut self, tex: &str) {
        let drawn = self.open.iter().position(|open| open.1 == TagRole::Drawn);
        let inner = self.open.split_off(drawn.unwrap_or(self.open.len()));
        if self.shows_text() && inner.iter().all(|open| open.1 != TagRole::Hidden) {
            self.edge(TagRole::Formula, true);
            self.blocks.text += tex;
            self.edge(TagRole::Formula, false);
        }
        self.open.extend(inner);
    }
}

/// Where the open quotation at the end of `text` starts, if it holds only formulas.
fn only_formulas(text: &str) -> Option<usize> {
    let at = text.bytes().rev().take(200).position(|byte| byte == b'`').map(|back| text.len() - 1 - back)?;
    re!(r"^( ?\$[^$]*[A-Za-z][^$]*\$| ?\x{fffc})+ ?$").is_match(&text[at + 1..]).then_some(at)
}

pub fn blocks(text: &str) -> Vec<TextBlock> {
    let has_english = re!(r#"class=["']?lang-en["']?>\s*(<[^/]|[^< \n])"#).is_match(text);
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = HtmlPage::default();
    // Up to version 2, MathJax leaves each formula's source in a script.
    let has_sources = re!(r#"<script[^<>]*type=["']?math/tex"#).is_match(text);
    let has_mathml = text.contains("<mjx-assistive-mml");
    let mut tokens = Tokenizer::new_with_emitter(text, emitter).flatten();
    while let Some(token) = tokens.next() {
        match token {
            Token::StartTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name).into_owned();
                let attribute = |key: &str| {
                    let value = tag.attributes.get(key.as_bytes());
                    value.map(|value| String::from_utf8_lossy(value)).unwrap_or_default()
                };
                match name.as_str() {
                    "math" if !tag.self_closing => {
                        let tex = mathml::tex(&mut tokens);
                        if !(has_sources && page.within(TagRole::Drawn)) {
                            page.add_formula(&tex);
                        }
                    }
                    // MathJax 4 has no MathML, unless that is turned on.
                    "mjx-math" if !has_mathml => match &*attribute("data-latex") {
                        "" => page.add_formula(&PICTURE.to_string()),
                        tex => page.add_formula(tex),
                    },
                    "br" if page.within(TagRole::Lines) => page.blocks.text.push('\n'),
                    "br" | "hr" => page.edge(TagRole::Paragraph, true),
                    "img" if attribute("class").contains("formula") && page.shows_text() => {
                        page.blocks.text.push(PICTURE);
                    }
                    "img" | "input" | "link" | "meta" | "wbr" | "col" | "source" => {}
                    _ if tag.self_closing || page.open.len() >= MOST_DEPTH => {}
                    _ => {
                        let role = role(&name, &attribute("class"), &attribute("type"), has_english);
                        page.edge(role, true);
                        page.open.push((name, role));
                    }
                }
            }
            Token::EndTag(tag) => {
                let from = page.open.iter().rposition(|open| open.0.as_bytes() == &tag.name[..]);
                while let Some((_, role)) =
                    from.filter(|from| page.open.len() > *from).and_then(|_| page.open.pop())
                {
                    page.edge(role, false);
                }
            }
            Token::String(text) if page.shows_text() => page.blocks.text += &String::from_utf8_lossy(&text),
            _ => {}
        }
    }
    page.blocks.end_text();
    page.blocks.done
}
