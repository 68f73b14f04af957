//! Paragraphs cut into sentences, each with the table of its language.

use super::chart::Chart;
use super::marks;
use super::meaning::Meaning;
use super::table::{self, PhraseTable};
use super::token::{self, Token};
use crate::infer::statement::page::block::TextBlock;
use crate::infer::statement::pattern::re;

/// A longer sentence is shown only this far.
const MOST_SHOWN: usize = 1000;
/// A longer sentence has no parse, and is searched in pieces.
const MOST_TOKENS: usize = 500;

#[derive(Debug, Clone)]
pub struct Sentence {
    /// For a reader.
    pub shown: String,
    /// How many lists are around it.
    pub depth: usize,
    /// Without its full stop.
    pub tokens: Vec<Token>,
    table: &'static PhraseTable,
    /// Its paragraph marks no formulas, so a word of one letter may be a name.
    is_bare: bool,
}

/// The sentences of the paragraphs among `blocks`.
pub fn sentences(blocks: &[TextBlock]) -> Vec<Sentence> {
    let paragraphs = blocks.iter().filter_map(|block| match block {
        TextBlock::Text(text, depth) => Some(Sentence::all(text, *depth)),
        _ => None,
    });
    paragraphs.flatten().collect()
}

/// Marked text or a formula, for a reader.
pub fn shown(marked: &str) -> String {
    let text = re!("[<≤>≥=≠∈]").replace_all(marked, " $0 ").replace(['⟦', '⟧'], "").replace(['‹', '›'], "`");
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MOST_SHOWN).collect()
}

impl Sentence {
    /// The sentences of one paragraph, which is within `depth` lists.
    pub fn all(paragraph: &str, mut depth: usize) -> Vec<Self> {
        let table = table::for_words(&token::words(&marks::pieces().replace_all(paragraph, " ")));
        let (marked, is_bare) = (marks::mark(paragraph, table), !paragraph.contains('$'));
        // A list within an item may have lost its line breaks.
        let ends =
            re!(r"⟦[^⟧]*⟧|‹[^›]*›|\b[a-z]\.[a-z]\.|([.?!]\)?(?: |$)|\n|[.:,]- +- )").captures_iter(&marked);
        let ends = ends.filter_map(|found| found.get(1)).map(|end| (end.end(), end.as_str().ends_with("- ")));
        let (mut all, mut start) = (Vec::new(), 0);
        for (end, opens_list) in ends.chain([(marked.len(), false)]) {
            let text = marked[start..end].trim().trim_end_matches([' ', '-']).trim_start_matches("- ");
            let inner = text.strip_prefix('(').and_then(|text| text.strip_suffix(".)")).unwrap_or(text);
            let tokens =
                token::tokens(inner.replace(".)", ")").trim_end_matches(['.', '!', ' ', ';', ',', ':']));
            all.extend((!tokens.is_empty()).then(|| Self {
                shown: shown(text),
                depth,
                tokens,
                table,
                is_bare,
            }));
            depth += usize::from(opens_list);
            start = end;
        }
        all
    }

    /// Text that is marked already, by each `page.phrases` that has a word of it, in overlapping pieces of `most` tokens.
    pub fn in_each_language(marked: &str, most: usize) -> Vec<Self> {
        let (tokens, mut all) = (token::tokens(marked), Vec::new());
        for start in (0..tokens.len().saturating_sub(most / 4).max(1)).step_by(most - most / 4) {
            let piece = &tokens[start..tokens.len().min(start + most)];
            let words = || piece.iter().filter(|it| it.is(token::TokenClass::Word));
            let tables =
                table::of_pages().iter().filter(|own| words().any(|it| own.words.contains_key(it.text())));
            all.extend(tables.map(|table| Self {
                shown: String::new(),
                depth: 0,
                tokens: piece.into(),
                is_bare: false,
                table,
            }));
        }
        all
    }

    /// What it means, if one phrase of `category` covers it.
    pub fn parse(&self, category: &str) -> Option<Vec<Meaning>> {
        let mut steps = usize::MAX;
        self.parse_within(category, &mut steps)
    }

    /// The same, unless `steps` are used up. Its work is taken from them.
    pub fn parse_within(&self, category: &str, steps: &mut usize) -> Option<Vec<Meaning>> {
        let mut chart = self.charts().next().filter(|_| *steps > 0 && self.tokens.len() <= MOST_TOKENS)?;
        let (before, phrase) = (chart.steps, chart.longest(category, 0));
        *steps = steps.saturating_sub(before - chart.steps);
        phrase.filter(|(end, _)| *end == self.tokens.len()).map(|(_, meaning)| meaning)
    }

    /// The longest phrase of `category` that it starts with: how many tokens that has, and what it means.
    pub fn opening(&self, category: &str) -> Option<(usize, Vec<Meaning>)> {
        self.charts().next()?.longest(category, 0)
    }

    /// What the phrases of `category` in it mean: from left to right, and each as long as it can be.
    pub fn find(&self, category: &str) -> Vec<Vec<Meaning>> {
        let mut found = Vec::new();
        for (mut chart, piece) in self.charts().zip(self.tokens.chunks(MOST_TOKENS)) {
            let mut at = 0;
            while at < piece.len() {
                let phrase = chart.longest(category, at).filter(|(end, _)| *end > at);
                at = phrase.as_ref().map_or(at + 1, |(end, _)| *end);
                found.extend(phrase.map(|(_, meaning)| meaning));
            }
        }
        found
    }

    fn charts(&self) -> impl Iterator<Item = Chart<'_>> {
        self.tokens.chunks(MOST_TOKENS).map(|piece| Chart::new(self.table, piece, self.is_bare))
    }

    pub fn has(&self, category: &str) -> bool {
        !self.find(category).is_empty()
    }
}
