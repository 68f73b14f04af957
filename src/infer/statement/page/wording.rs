//! Text as the rows of `page.phrases` see it. Every command reads a statement's terms, so no formula is parsed here.

use regex::Captures;
use unicode_normalization::UnicodeNormalization;

use crate::infer::statement::grammar::{Meaning, Sentence};
use crate::infer::statement::pattern::re;

/// Longer text is searched in pieces of this many tokens, so that time is linear in its length.
const MOST_TOKENS: usize = 200;

/// A text in each language that has some of its words, since a heading is too short to show which it is in.
pub struct Wording(Vec<Sentence>);

impl Wording {
    /// Numbers and lone letters become formulas, with `5e-4` for a small power of ten. Names of files are quoted.
    pub fn of(text: &str) -> Self {
        let text: String = text.nfkc().filter(|letter| !"$`{}⟦⟧‹›\u{200b}".contains(*letter)).collect();
        let text = text.replace(['−', '–'], "-").replace('’', "'").replace("**", "");
        let pieces = re!(
            r"(?<file>[0-9A-Za-z_-]+\.(?:in|out|txt|dat|sol|ans|IN|OUT|TXT))\b",
            r"|(?:(?<times>\d(?:\.\d+)?) ?(?:\\cdot|\\times|[·×*]) ?)?(?:10 ?\^ ?\(? ?- ?|1(?:\.0)?[eE]-)(?<power>\d\d?)\b",
            r"|(?<formula>10 ?- ?\d\d?\b|\d+(?:[.,]\d+)*)|[A-Za-z]+'[a-z]+|[A-Za-z]{2,}|(?<letter>[A-Za-z])|[\\*]",
        );
        let mark = |found: &Captures| {
            let part = |name| found.name(name).map(|part| part.as_str());
            match (part("file"), part("power"), part("formula").or(part("letter"))) {
                (Some(file), ..) => {
                    // A copied page has no space between a label and a file of the same name.
                    let (label, rest) = file.split_at(file.find('.').unwrap_or(0) / 2);
                    let is_doubled = label.len() > 4 && rest.starts_with(label);
                    if is_doubled { format!("{label}‹{rest}›") } else { format!("‹{file}›") }
                }
                (_, Some(power), _) => format!("⟦{}e-{power}⟧", part("times").unwrap_or("1")),
                (.., Some(formula)) => format!("⟦{}⟧", formula.replace(' ', "").to_lowercase()),
                _ => found[0].replace(['\\', '*'], " "),
            }
        };
        Self(Sentence::in_each_language(&pieces.replace_all(&text, mark), MOST_TOKENS))
    }

    /// What the letters of a short text mean, if one phrase of `category` covers them.
    pub fn of_label(text: &str, category: &str) -> Option<Meaning> {
        let letters = text.replace(|letter: char| !letter.is_alphabetic(), " ");
        let readings = Sentence::in_each_language(Some(&letters).filter(|it| it.len() <= 60)?, MOST_TOKENS);
        readings.iter().find_map(|reading| reading.parse(category)?.pop())
    }

    pub fn means(label: &str, category: &str, head: &str) -> bool {
        Self::of_label(label, category).is_some_and(|meaning| meaning.head() == head)
    }

    /// What the phrases of `category` in it mean.
    pub fn find(&self, category: &str) -> Vec<Meaning> {
        self.0.iter().flat_map(|reading| reading.find(category)).flatten().collect()
    }

    pub fn has(&self, category: &str) -> bool {
        self.0.iter().any(|reading| reading.has(category))
    }
}
