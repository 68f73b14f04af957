//! A language's table of phrases: categories of rows, each a pattern and its meaning.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::token::{self, CLASSES, TokenClass};
use crate::infer::statement::languages::{LANGUAGES, common};

#[derive(Debug)]
pub enum Pattern {
    Word(usize),
    /// A formula with just this text.
    Formula(&'static str),
    /// With its place among the slots of its row, as is `Category`.
    Class(usize, TokenClass),
    Category(usize, usize),
    All(Vec<Pattern>),
    Any(Vec<Pattern>),
    /// Once or more.
    Repeated(Box<Pattern>),
    /// Nothing, where this does not match.
    Unless(Box<Pattern>),
}

#[derive(Debug)]
pub enum MeaningTemplate {
    Slot(usize),
    AllSlots,
    Formula(&'static str),
    Text(&'static str),
    Node(&'static str, Vec<MeaningTemplate>),
}

#[derive(Debug)]
pub struct PhraseRow {
    pub pattern: Pattern,
    pub meaning: Vec<MeaningTemplate>,
    pub cost: u32,
}

#[derive(Debug, Default)]
pub struct PhraseTable {
    pub words: HashMap<String, usize>,
    pub names: HashMap<&'static str, usize>,
    pub categories: Vec<Vec<PhraseRow>>,
}

/// The table of each language, and last that for all others, which has only the common rows.
pub fn all() -> &'static [PhraseTable] {
    static TABLES: OnceLock<Vec<PhraseTable>> = OnceLock::new();
    TABLES.get_or_init(|| {
        let files = LANGUAGES.iter().map(|files| files()).chain([Vec::new()]);
        files.map(|files| PhraseTable::parse(files.into_iter().chain([common()]))).collect()
    })
}

/// For each language, a table of only its last file. Every command needs these, and only a search needs the rest.
pub fn of_pages() -> &'static [PhraseTable] {
    static TABLES: OnceLock<Vec<PhraseTable>> = OnceLock::new();
    TABLES
        .get_or_init(|| LANGUAGES.iter().map(|files| PhraseTable::parse(files().pop().into_iter())).collect())
}

/// The table that has the most of these words, if it has a fifth of them.
pub fn for_words(words: &[String]) -> &'static PhraseTable {
    let words: Vec<_> =
        words.iter().filter(|word| word.len() > 1 && word.starts_with(char::is_alphabetic)).collect();
    let known = |table: &&PhraseTable| words.iter().filter(|word| table.words.contains_key(**word)).count();
    let best = all().iter().rev().max_by_key(known).filter(|table| known(table) >= words.len() / 5);
    best.unwrap_or(&all()[LANGUAGES.len()])
}

impl PhraseTable {
    /// The files are part of the program, so a fault in one is a bug.
    fn parse(files: impl Iterator<Item = &'static str>) -> Self {
        let (mut table, mut category) = (Self::default(), 0);
        for line in files.flat_map(str::lines).filter(|line| !line.trim_start().starts_with('#')) {
            let mut row = line;
            if let Some((name, rest)) = line.split_once(':').filter(|_| !line.starts_with(' ')) {
                (category, row) = (table.category(name), rest);
            }
            if !row.trim().is_empty() {
                let row = RowParser { table: &mut table, rest: row, slots: 0 }.row();
                table.categories[category].push(row.unwrap_or_else(|| panic!("malformed phrase: {line}")));
            }
        }
        table
    }

    fn category(&mut self, name: &'static str) -> usize {
        *self.names.entry(name).or_insert_with(|| {
            self.categories.push(Vec::new());
            self.categories.len() - 1
        })
    }

    fn word(&mut self, word: &str) -> Pattern {
        let next = self.words.len();
        Pattern::Word(*self.words.entry(word.to_owned()).or_insert(next))
    }
}

struct RowParser<'t> {
    table: &'t mut PhraseTable,
    rest: &'static str,
    slots: usize,
}

impl RowParser<'_> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> Option<&'static str> {
        let (inner, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(inner)
    }

    fn run(&mut self, belongs: impl Fn(char) -> bool) -> Option<&'static str> {
        let (run, rest) = self.rest.split_at(self.rest.find(|it| !belongs(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        Some(run).filter(|run| !run.is_empty())
    }

    fn row(mut self) -> Option<PhraseRow> {
        let pattern = self.alternatives()?;
        let meaning = if self.eat("=>") { self.templates()? } else { vec![MeaningTemplate::AllSlots] };
        let cost =
            if self.eat("~") { self.rest.trim().parse().ok()? } else { self.rest.is_empty().then_some(0)? };
        Some(PhraseRow { pattern, meaning, cost })
    }

    fn alternatives(&mut self) -> Option<Pattern> {
        let mut options = Vec::new();
        while options.is_empty() || self.eat("|") {
            let mut parts = Vec::new();
            while self.rest.trim_start().starts_with(|next| !"|)]=~".contains(next)) {
                parts.push(self.repeated()?);
            }
            options.push(if parts.len() == 1 { parts.pop()? } else { Pattern::All(parts) });
        }
        if options.len() == 1 { options.pop() } else { Some(Pattern::Any(options)) }
    }

    fn repeated(&mut self) -> Option<Pattern> {
        let optional = |pattern| Pattern::Any(vec![pattern, Pattern::All(Vec::new())]);
        let pattern = match () {
            () if self.eat("!") => return Some(Pattern::Unless(Box::new(self.repeated()?))),
            () if self.eat("(") => self.alternatives().filter(|_| self.eat(")"))?,
            () if self.eat("[") => optional(self.alternatives().filter(|_| self.eat("]"))?),
            () if self.eat("{") => Pattern::Formula(self.until('}')?),
            () if self.eat("`") => self.until('`').map(|sign| self.table.word(sign))?,
            () if self.eat("<") => self.slot()?,
            () => self.words()?,
        };
        Some(match self.run(|sign| "*+".contains(sign)) {
            Some("+") => Pattern::Repeated(Box::new(pattern)),
            Some(_) => optional(Pattern::Repeated(Box::new(pattern))),
            None => pattern,
        })
    }

    fn slot(&mut self) -> Option<Pattern> {
        let name = self.until('>')?;
        self.slots += 1;
        Some(match CLASSES.iter().find(|class| class.0 == name) {
            Some(class) => Pattern::Class(self.slots, class.1),
            None => Pattern::Category(self.slots, self.table.category(name)),
        })
    }

    fn words(&mut self) -> Option<Pattern> {
        let text = self.run(|letter| !" |()[]{}<>*+=~!`".contains(letter))?;
        let mut spell =
            |text: &str| Pattern::All(token::words(text).iter().map(|it| self.table.word(it)).collect());
        Some(match text.strip_suffix('?') {
            Some(long) => Pattern::Any(vec![spell(long), spell(&long[..long.char_indices().last()?.0])]),
            None if text.parse::<u64>().is_ok() => Pattern::Formula(text),
            None => spell(text),
        })
    }

    fn templates(&mut self) -> Option<Vec<MeaningTemplate>> {
        let mut all = Vec::new();
        while !self.eat("()") && self.rest.starts_with(|next| !")~".contains(next)) {
            all.push(match () {
                () if self.eat("*") => MeaningTemplate::AllSlots,
                () if self.eat("$") => {
                    let slot = self.run(|digit| digit.is_ascii_digit())?.parse().ok();
                    MeaningTemplate::Slot(slot.filter(|slot| (1..=self.slots).contains(slot))?)
                }
                () if self.eat("{") => MeaningTemplate::Formula(self.until('}')?),
                () if self.eat("\"") => MeaningTemplate::Text(self.until('"')?),
                () => {
                    let head = self.run(|letter| letter.is_ascii_lowercase() || letter == '_')?;
                    let has_parts = self.rest.starts_with('(') && self.eat("(");
                    MeaningTemplate::Node(
                        head,
                        if has_parts { self.templates().filter(|_| self.eat(")"))? } else { Vec::new() },
                    )
                }
            });
        }
        Some(all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_category_that_a_language_uses_has_rows() {
        for table in all()[..LANGUAGES.len()].iter().chain(of_pages()) {
            let empty: Vec<_> =
                table.names.iter().filter(|(_, at)| table.categories[**at].is_empty()).collect();
            assert!(empty.is_empty(), "{empty:?}");
        }
    }

    #[test]
    fn every_meaning_is_in_the_manual() {
        fn heads(template: &MeaningTemplate) -> Vec<&'static str> {
            let MeaningTemplate::Node(head, parts) = template else { return Vec::new() };
            parts.iter().flat_map(heads).chain([*head]).collect()
        }
        let manual = include_str!("../../../../docs/phrase-tables.md");
        let code = manual.split('`').skip(1).step_by(2);
        let known: Vec<&str> =
            code.flat_map(|it| it.split(|sign: char| !sign.is_alphabetic() && sign != '_')).collect();
        for (table, page) in all().iter().zip(of_pages()) {
            let own = table.names.iter().filter(|(name, _)| !page.names.contains_key(*name));
            let rows = own.flat_map(|(_, at)| &table.categories[*at]);
            let unknown: Vec<_> =
                rows.flat_map(|row| &row.meaning).flat_map(heads).filter(|it| !known.contains(it)).collect();
            assert!(unknown.is_empty(), "{unknown:?}");
        }
    }
}
