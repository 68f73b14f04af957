//! What every markup is read into.

/// Opens each cell in the row of a table, which is a `Text`.
pub const CELL: char = '\u{1f}';
/// Stands where a picture was, which may have held a formula.
pub const PICTURE: char = '\u{fffc}';

/// Whether `text` is in a script without spaces. That is not wrapped, so the end of a line ends a sentence.
pub fn is_unspaced(text: &str) -> bool {
    text.chars().filter(|letter| ('\u{3000}'..='\u{9fff}').contains(letter)).count() * 60 > text.len()
}

/// In each, `$…$` is a formula and backquotes hold literal text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TextBlock {
    Heading(String),
    /// A paragraph or an item of a list, and how many lists are around it.
    Text(String, usize),
    /// Text whose lines matter: a sample or an input format.
    Lines(String),
}

/// Collects text into blocks.
#[derive(Debug, Default)]
pub struct Blocks {
    pub done: Vec<TextBlock>,
    pub text: String,
    pub depth: usize,
}

impl Blocks {
    fn words(&mut self) -> Option<String> {
        let words = std::mem::take(&mut self.text).split_whitespace().collect::<Vec<_>>().join(" ");
        Some(words).filter(|words| !words.is_empty())
    }

    pub fn end_text(&mut self) {
        let block = self.words().map(|words| TextBlock::Text(words, self.depth));
        self.done.extend(block);
    }

    pub fn end_heading(&mut self) {
        let block = self.words().map(TextBlock::Heading);
        self.done.extend(block);
    }

    pub fn end_lines(&mut self) {
        let text = std::mem::take(&mut self.text);
        self.done.push(TextBlock::Lines(text.trim_start_matches('\n').to_owned()));
    }
}

impl TextBlock {
    pub fn text(&self) -> &str {
        let (Self::Heading(text) | Self::Text(text, _) | Self::Lines(text)) = self;
        text
    }
}
