//! The tokens of a sentence, and the classes of them that a pattern can ask for.

use crate::infer::statement::formula;
use crate::infer::statement::formula::notation::RELATIONS;
use crate::infer::statement::formula::term::{Function, Term, first_run, with_last_subscripts};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Token {
    /// In lower case. Each sign, and each letter of a script with no spaces, is a word too.
    Word(String),
    Formula(String),
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenClass {
    Relation,
    Bound,
    Formula,
    Value,
    Number,
    Names,
    Range,
    Form,
    Text,
    Word,
    Said,
    Any,
}

pub const CLASSES: [(&str, TokenClass); 12] = [
    ("RELATION", TokenClass::Relation),
    ("BOUND", TokenClass::Bound),
    ("FORMULA", TokenClass::Formula),
    ("VALUE", TokenClass::Value),
    ("NUMBER", TokenClass::Number),
    ("NAMES", TokenClass::Names),
    ("RANGE", TokenClass::Range),
    ("FORM", TokenClass::Form),
    ("TEXT", TokenClass::Text),
    ("WORD", TokenClass::Word),
    ("SAID", TokenClass::Said),
    ("ANY", TokenClass::Any),
];

impl Token {
    pub fn text(&self) -> &str {
        let (Self::Word(text) | Self::Formula(text) | Self::Text(text)) = self;
        text
    }

    pub fn is(&self, class: TokenClass) -> bool {
        let text = self.text();
        match (self, class) {
            (_, TokenClass::Any) | (Self::Text(_), TokenClass::Text) => true,
            (Self::Word(_), TokenClass::Word | TokenClass::Said) => text.starts_with(char::is_alphabetic),
            (Self::Word(_), _) => false,
            (_, TokenClass::Form) => form(text).is_some_and(|(word, rest)| {
                !rest.is_empty()
                    && (matches!(self, Self::Text(_))
                        || !word.contains(['_', '(']) && (word.len() > 2 || names(word).is_none()))
            }),
            (Self::Text(_), _) => class == TokenClass::Names && text.contains(' ') && names(text).is_some(),
            (_, TokenClass::Relation) => text.contains(RELATIONS),
            (_, TokenClass::Bound) => is_bound(text),
            (_, TokenClass::Formula) => !text.contains(RELATIONS),
            (_, TokenClass::Value) => formula::term(text).is_some_and(|term| term != Term::Dots),
            (_, TokenClass::Number) => formula::term(text).is_some_and(|term| term.number().is_some()),
            (_, TokenClass::Names) => names(text).is_some(),
            (_, TokenClass::Range) => is_range(text),
            _ => false,
        }
    }
}

/// The names and dots of `a_1, …, a_n`, `u v` or `(x, y)`.
pub fn names(text: &str) -> Option<Vec<Term>> {
    let (mut rest, mut names) = (text.trim_start_matches(['(', '[', '{']), Vec::new());
    loop {
        rest = rest.trim_start_matches([' ', ',', ';', '(', ')', ']', '}']);
        if rest.is_empty() {
            return Some(with_last_subscripts(names)).filter(|names| !names.is_empty());
        }
        let (term, after) = match rest.strip_prefix('…') {
            Some(after) => (Term::Dots, after),
            None => formula::name(rest).map(|(name, after)| (Term::Name(name), after))?,
        };
        // `f(x)` is no list.
        rest = Some(after).filter(|after| !after.starts_with('('))?;
        // Typed text has no subscripts: `A1, …, AN`.
        names.push(match (&names[..], term) {
            ([.., Term::Name(first), Term::Dots], Term::Name(last))
                if last.subscripts.is_empty() && last.base.len() > first.base.len() =>
            {
                last.base
                    .strip_prefix(&first.base)
                    .map_or(Term::Name(last.clone()), |index| Term::name(&first.base, &[index]))
            }
            (_, term) => term,
        });
    }
}

/// The word that a query such as `1 l r` starts with, and the names after it.
pub fn form(text: &str) -> Option<(&str, Vec<Term>)> {
    let (word, rest) = text.trim().split_once([' ', ',']).unwrap_or((text.trim(), ""));
    Some((word, if rest.is_empty() { Vec::new() } else { names(rest)? }))
}

/// Whether it orders things, with a constant or two others around one of them.
fn is_bound(text: &str) -> bool {
    let bounds = |chain: &formula::Chain| {
        chain.relations.iter().all(|sign| "<≤>≥".contains(*sign))
            && (chain.relations.len() > 1 || chain.groups.iter().flatten().any(|it| it.names().is_empty()))
    };
    formula::chains(text).is_some_and(|chains| chains.iter().any(bounds))
}

/// `1…n`, `(1, 2, …, n)` or `[1, n]`.
fn is_range(text: &str) -> bool {
    if let Some(inner) = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
        return formula::list(inner).is_some_and(|ends| ends.len() == 2);
    }
    let list = formula::list(text).unwrap_or_default();
    let list =
        if let [Term::Call(Function::Tuple | Function::Set, inner)] = &list[..] { inner } else { &list };
    let is_dense = |list: &[Term]| list[1] == Term::Dots || list[1] == list[0].clone().plus(1);
    list.len() > 2 && list.contains(&Term::Dots) && first_run(list).is_none() && is_dense(list)
}

/// Whether a script has no spaces between its words: the CJK blocks.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

/// The words and signs of `text`. A hyphen before a letter only joins words, and double quotes say nothing.
pub fn words(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    let is_letter = |at: usize| letters.get(at).is_some_and(|it| it.is_alphabetic() && !is_unspaced(*it));
    let is_dotted = |at: usize| is_letter(at) && letters.get(at + 1) == Some(&'.');
    let (mut words, mut at) = (Vec::new(), 0);
    while at < letters.len() {
        let start = at;
        at += 1;
        match letters[start] {
            _ if is_dotted(start) && is_dotted(start + 2) => at = start + 4,
            '-' if is_letter(at) => continue,
            '-' | '–' | '—' | '―' | '−' => {
                if words.last().is_none_or(|last| last != "—") {
                    words.push("—".to_owned());
                }
                continue;
            }
            sign if sign.is_whitespace() || "\"“”«»".contains(sign) => continue,
            _ if is_letter(start) => {
                while is_letter(at) || letters.get(at) == Some(&'\'') && is_letter(at + 1) {
                    at += 1;
                }
            }
            '\'' if is_letter(at) && !is_letter(at + 1) => at += 1,
            '\'' => continue,
            _ => {}
        }
        words.push(letters[start..at].iter().collect());
    }
    words
}

/// The tokens of a text that `marks::mark` has marked.
pub fn tokens(marked: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), marked);
    loop {
        let (plain, item) = rest.split_at(rest.find(['⟦', '‹']).unwrap_or(rest.len()));
        tokens.extend(words(plain).into_iter().map(Token::Word));
        let Some((inner, after)) = item.split_once(['⟧', '›']) else { return tokens };
        tokens.push(match inner.strip_prefix('⟦') {
            Some(formula) => Token::Formula(formula.to_owned()),
            None => Token::Text(inner.trim_start_matches('‹').to_owned()),
        });
        rest = after;
    }
}
