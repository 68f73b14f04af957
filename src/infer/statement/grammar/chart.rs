//! A chart parser. For each category and span of tokens that is asked for, it keeps the cheapest parse.

use std::rc::Rc;

use smallvec::SmallVec;

use super::meaning::Meaning;
use super::table::{MeaningTemplate, Pattern, PhraseRow, PhraseTable};
use super::token::{CLASSES, Token, TokenClass};

/// A parse is given up after this much work for each token, or in all. Real sentences take a tenth of either.
const STEPS_PER_TOKEN: usize = 20_000;
const MOST_STEPS: usize = 1_000_000;
/// How many phrases may lie within one another.
const MOST_DEPTH: usize = 60;

/// A pattern that has matched up to `end`.
#[derive(Clone, Copy)]
struct Edge {
    end: usize,
    cost: u32,
    /// The latest of its filled slots.
    last: Option<usize>,
}

type Edges = SmallVec<[Edge; 2]>;

/// A row that has matched whole.
#[derive(Clone, Copy)]
struct Phrase<'t> {
    row: &'t PhraseRow,
    edge: Edge,
}

enum Filler<'t> {
    Token(usize, TokenClass),
    Phrase(Phrase<'t>),
}

struct FilledSlot<'t> {
    slot: usize,
    filler: Filler<'t>,
    before: Option<usize>,
}

pub struct Chart<'t> {
    table: &'t PhraseTable,
    tokens: &'t [Token],
    words: Vec<Option<usize>>,
    /// Whether each token is in each class, once that has been asked.
    classes: Vec<[Option<bool>; CLASSES.len()]>,
    /// By start, and then by category.
    phrases: Vec<Vec<Option<Rc<[Phrase<'t>]>>>>,
    filled: Vec<FilledSlot<'t>>,
    /// How much work is left.
    pub steps: usize,
    depth: usize,
}

impl<'t> Chart<'t> {
    /// Where formulas have no markup, as `is_bare` says, a word of one letter may be a name too.
    pub fn new(table: &'t PhraseTable, tokens: &'t [Token], is_bare: bool) -> Self {
        let word =
            |token: &Token| if let Token::Word(word) = token { table.words.get(word).copied() } else { None };
        let known_classes = |token: &Token| {
            let is_name = is_bare && token.text().len() == 1 && token.is(TokenClass::Word);
            CLASSES.map(|(_, class)| {
                (is_name && [TokenClass::Names, TokenClass::Value].contains(&class)).then_some(true)
            })
        };
        Self {
            table,
            tokens,
            words: tokens.iter().map(word).collect(),
            classes: tokens.iter().map(known_classes).collect(),
            phrases: vec![Vec::new(); tokens.len() + 1],
            filled: Vec::new(),
            steps: MOST_STEPS.min(STEPS_PER_TOKEN * (tokens.len() + 1)),
            depth: 0,
        }
    }

    /// The longest phrase of `category` from `start`: where it ends, and what it means.
    pub fn longest(&mut self, category: &str, start: usize) -> Option<(usize, Vec<Meaning>)> {
        let phrase = *self.category(*self.table.names.get(category)?, start).last()?;
        (self.steps > 0).then(|| (phrase.edge.end, self.meaning(phrase)))
    }

    fn category(&mut self, category: usize, start: usize) -> Rc<[Phrase<'t>]> {
        self.phrases[start].resize(self.table.categories.len(), None);
        if let Some(known) = &self.phrases[start][category] {
            return Rc::clone(known);
        }
        // A row that starts with its own category finds nothing there.
        self.phrases[start][category] = Some(Rc::default());
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            self.steps = 0;
        }
        let mut found = Vec::new();
        for row in &self.table.categories[category] {
            let edges = self.advance(&row.pattern, &[Edge { end: start, cost: row.cost, last: None }]);
            found.extend(edges.into_iter().map(|edge| Phrase { row, edge }));
        }
        self.depth -= 1;
        found.sort_by_key(|phrase| (phrase.edge.end, phrase.edge.cost));
        found.dedup_by_key(|phrase| phrase.edge.end);
        Rc::clone(self.phrases[start][category].insert(found.into()))
    }

    /// Where `pattern` takes the edges `from`. Of equal costs, the first way stands.
    fn advance(&mut self, pattern: &'t Pattern, from: &[Edge]) -> Edges {
        self.steps = self.steps.saturating_sub(from.len());
        let mut to = Edges::new();
        let next = |edge: &Edge| Edge { end: edge.end + 1, ..*edge };
        match pattern {
            _ if self.steps == 0 => {}
            Pattern::Word(word) => {
                to.extend(from.iter().filter(|edge| self.words.get(edge.end) == Some(&Some(*word))).map(next))
            }
            Pattern::Formula(text) => {
                let is_it = |edge: &&Edge| matches!(self.tokens.get(edge.end), Some(Token::Formula(own)) if own == text);
                to.extend(from.iter().filter(is_it).map(next));
            }
            &Pattern::Class(slot, class) => {
                for edge in from.iter().filter(|edge| edge.end < self.tokens.len()) {
                    let token = &self.tokens[edge.end];
                    if *self.classes[edge.end][class as usize].get_or_insert_with(|| token.is(class)) {
                        let cost = edge.cost
                            + u32::from(class == TokenClass::Any || matches!(token, Token::Word(_)));
                        let last = self.fill(slot, Filler::Token(edge.end, class), edge);
                        to.push(Edge { end: edge.end + 1, cost, last });
                    }
                }
            }
            &Pattern::Category(slot, category) => {
                let mut found: SmallVec<[(Edge, Phrase); 4]> = SmallVec::new();
                for edge in from {
                    found.extend(self.category(category, edge.end).iter().map(|phrase| (*edge, *phrase)));
                }
                self.steps = self.steps.saturating_sub(found.len());
                found.sort_by_key(|(edge, phrase)| (phrase.edge.end, edge.cost + phrase.edge.cost));
                found.dedup_by_key(|(_, phrase)| phrase.edge.end);
                for (edge, phrase) in found {
                    let last = self.fill(slot, Filler::Phrase(phrase), &edge);
                    to.push(Edge { end: phrase.edge.end, cost: edge.cost + phrase.edge.cost, last });
                }
            }
            Pattern::All(parts) => {
                to = from.into();
                for part in parts {
                    to = self.advance(part, &to);
                    if to.is_empty() {
                        break;
                    }
                }
            }
            Pattern::Any(options) => {
                for option in options {
                    if self.may_start(option, from) {
                        to.extend(self.advance(option, from));
                    }
                }
                to.sort_by_key(|edge| (edge.end, edge.cost));
                to.dedup_by_key(|edge| edge.end);
            }
            Pattern::Repeated(pattern) => {
                // From left to right, so that each edge is at its cheapest before it is taken further.
                to = self.advance(pattern, from);
                let mut index = 0;
                while let Some(&edge) = to.get(index) {
                    for new in self.advance(pattern, &[edge]).into_iter().filter(|new| new.end > edge.end) {
                        match to.binary_search_by_key(&new.end, |known| known.end) {
                            Ok(at) if new.cost < to[at].cost => to[at] = new,
                            Ok(_) => {}
                            Err(at) => to.insert(at, new),
                        }
                    }
                    index += 1;
                }
            }
            Pattern::Unless(pattern) => {
                to.extend(from.iter().filter(|edge| self.advance(pattern, &[**edge]).is_empty()).copied())
            }
        }
        to
    }

    /// Most alternatives start with a word that is not there, and are passed over with no step.
    fn may_start(&self, pattern: &Pattern, from: &[Edge]) -> bool {
        match pattern {
            Pattern::Word(word) => from.iter().any(|edge| self.words.get(edge.end) == Some(&Some(*word))),
            Pattern::All(parts) => parts.first().is_none_or(|first| self.may_start(first, from)),
            _ => true,
        }
    }

    fn fill(&mut self, slot: usize, filler: Filler<'t>, edge: &Edge) -> Option<usize> {
        self.filled.push(FilledSlot { slot, filler, before: edge.last });
        Some(self.filled.len() - 1)
    }

    fn meaning(&self, phrase: Phrase) -> Vec<Meaning> {
        let filled =
            std::iter::successors(phrase.edge.last, |at| self.filled[*at].before).map(|at| &self.filled[at]);
        let of = |filled: &FilledSlot| match filled.filler {
            Filler::Phrase(phrase) => self.meaning(phrase),
            Filler::Token(_, TokenClass::Word | TokenClass::Any) => Vec::new(),
            Filler::Token(at, TokenClass::Text | TokenClass::Said) => {
                vec![Meaning::Text(self.tokens[at].text().into())]
            }
            Filler::Token(at, _) => vec![Meaning::Formula(self.tokens[at].text().into())],
        };
        let mut slots: Vec<(usize, Vec<Meaning>)> = filled.map(|filled| (filled.slot, of(filled))).collect();
        slots.reverse();
        filled_in(&phrase.row.meaning, &slots)
    }
}

fn filled_in(templates: &[MeaningTemplate], slots: &[(usize, Vec<Meaning>)]) -> Vec<Meaning> {
    let one = |template: &MeaningTemplate| match template {
        MeaningTemplate::Slot(slot) => {
            slots.iter().filter(|own| own.0 == *slot).flat_map(|own| own.1.clone()).collect()
        }
        MeaningTemplate::AllSlots => slots.iter().flat_map(|own| own.1.clone()).collect(),
        MeaningTemplate::Formula(text) => vec![Meaning::Formula((*text).into())],
        MeaningTemplate::Text(text) => vec![Meaning::Text((*text).into())],
        MeaningTemplate::Node(head, parts) => vec![Meaning::Node(head, filled_in(parts, slots))],
    };
    templates.iter().flat_map(one).collect()
}
