//! Parses the items of a line.

use super::lex::Token;
use super::mistake::{Mistake, Parsed};
use super::names::Meaning;
use super::parser::Parser;
use crate::diagnostic::nearest;
use crate::shrink::ChoiceKind;
use crate::spec::expr::{Expr, Operator};
use crate::spec::syntax::{Item, Length, LengthRule, List, Range, Span};

const MOST_DIGITS: i128 = 18;

/// In all the alphabets of a spec, where a range of a few bytes can stand for thousands.
const MOST_LETTERS: usize = 1_000_000;

/// What may follow the arguments of `list`, `permutation`, `grid`, `tree` and `graph`.
#[derive(Debug)]
pub struct Options<'a> {
    flags: Vec<&'a str>,
    pub from: u8,
    pub once: Vec<char>,
    pub degree: Option<usize>,
    each: Option<[Expr; 2]>,
}

impl Options<'_> {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }
}

impl<'a> Parser<'a> {
    pub fn items(&mut self, is_row: bool) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        while items.is_empty() || self.eat(",") {
            let item = self.item()?;
            if let (Item::Number { range, digits: 0 }, true) = (&item, is_row) {
                self.columns.push(range.site);
            }
            items.push(item);
        }
        Ok(items)
    }

    /// Takes `name:`, if it is next.
    pub fn label(&mut self) -> Parsed<Option<(&'a str, Span)>> {
        if !matches!((self.peek(0), self.peek(1)), (Token::Word(_), Token::Sign(":"))) {
            return Ok(None);
        }
        let label = self.word("a name")?;
        self.advance();
        Ok(Some(label))
    }

    fn item(&mut self) -> Parsed<Item> {
        let label = self.label()?;
        let item = self.unnamed_item()?;
        if let Some((word, span)) = label {
            self.names.define(word, span, meaning(&item))?;
        }
        Ok(item)
    }

    fn unnamed_item(&mut self) -> Parsed<Item> {
        let start = self.span().start;
        let arguments: fn(&mut Self, usize) -> Parsed<Item> = match (self.peek(0), self.peek(1)) {
            (Token::Text(_), _) => {
                let text = self.text()?;
                return Ok(Item::OneOf(
                    self.names.site(self.since(start), Some(ChoiceKind::Pick)),
                    vec![text],
                ));
            }
            (Token::Word("real"), Token::Sign("(")) => Self::real,
            (Token::Word("oneof"), Token::Sign("(")) => Self::one_of,
            (Token::Word("string"), Token::Sign("(")) => Self::string,
            (Token::Word("brackets"), Token::Sign("(")) => Self::brackets,
            (Token::Word("member"), Token::Sign("(")) => |parser, start| parser.member(start, false),
            (Token::Word("take"), Token::Sign("(")) => |parser, start| parser.member(start, true),
            (Token::Word("list"), Token::Sign("(")) => Self::list,
            (Token::Word("permutation"), Token::Sign("(")) => Self::permutation,
            _ => return Ok(Item::Number { range: self.range(Some(ChoiceKind::Value))?, digits: 0 }),
        };
        self.advance();
        self.advance();
        let item = self.nested(|parser| arguments(parser, start))?;
        self.expect(")")?;
        Ok(item)
    }

    /// `A..B`, or `A` for exactly that.
    pub fn range(&mut self, kind: Option<ChoiceKind>) -> Parsed<Range> {
        let start = self.span().start;
        let low = self.number()?;
        let high = if self.eat("..") { self.number()? } else { low.clone() };
        self.bounded(low, high, kind, self.since(start))
    }

    pub fn bounded(&mut self, low: Expr, high: Expr, kind: Option<ChoiceKind>, span: Span) -> Parsed<Range> {
        if kind.is_some() && low.constant().zip(high.constant()).is_some_and(|(low, high)| low > high) {
            return Err(Mistake::new(span, "this range is empty").help("the lower end comes first"));
        }
        Ok(Range { site: self.names.bounded_site(span, kind, &low, &high), low, high })
    }

    /// Takes an expression, as a number of repeats.
    pub fn fixed_length(&mut self) -> Parsed<Length> {
        let start = self.span().start;
        let len = self.number()?;
        self.length_of(len, self.since(start))
    }

    pub fn length_of(&mut self, len: Expr, span: Span) -> Parsed<Length> {
        if len.constant().is_some_and(|len| len < 0) {
            return Err(Mistake::new(span, "a length cannot be negative"));
        }
        self.names.counts_with(&len);
        Ok(Length { site: self.names.bounded_site(span, None, &len, &len), rule: LengthRule::Fixed(len) })
    }

    /// Takes an expression or a range, as a number of repeats.
    fn length(&mut self) -> Parsed<Length> {
        let start = self.span().start;
        let low = self.number()?;
        if !self.eat("..") {
            return self.length_of(low, self.since(start));
        }
        let high = self.number()?;
        self.names.counts_with(&low);
        let range = self.bounded(low, high, Some(ChoiceKind::Count), self.since(start))?;
        let len = Expr::At(range.site);
        let site = self.names.bounded_site(self.since(start), None, &len, &len);
        Ok(Length { site, rule: LengthRule::Free(range) })
    }

    /// Takes `i in A..B` if it is next, and `otherwise` if not. Then opens the scope of what repeats.
    pub fn loop_head(&mut self, otherwise: fn(&mut Self) -> Parsed<Length>) -> Parsed<(Length, usize)> {
        if *self.peek(1) != Token::Word("in") {
            return Ok((otherwise(self)?, self.names.open(false)));
        }
        let (word, span) = self.word("a name for the index")?;
        self.advance();
        let range = self.range(None)?;
        self.names.counts_with(&range.low);
        self.names.counts_with(&range.high);
        let site = self.names.bounded_site(self.since(span.start), None, &range.low, &range.high);
        let scope = self.names.open(false);
        self.names.define(word, span, Meaning::Integer(range.site))?;
        Ok((Length { site, rule: LengthRule::Indexed(range) }, scope))
    }

    fn real(&mut self, start: usize) -> Parsed<Item> {
        let low = self.real_bound()?;
        self.expect("..")?;
        let high = self.real_bound()?;
        self.expect(",")?;
        let digits_start = self.span().start;
        let Some(digits @ 0..=MOST_DIGITS) = self.number()?.constant() else {
            let message = format!("the number of digits is a constant from 0 to {MOST_DIGITS}");
            return Err(Mistake::new(self.since(digits_start), message));
        };
        let (digits, span) = (digits as u32, start..self.span().end);
        let low = self.scale(low, digits, true, span.clone())?;
        let high = self.scale(high, digits, false, span.clone())?;
        let range = self.bounded(low, high, Some(ChoiceKind::Value), span)?;
        self.names.sites[range.site as usize].has_all_digits = self.options(&["exact"])?.has("exact");
        Ok(Item::Number { range, digits })
    }

    fn one_of(&mut self, start: usize) -> Parsed<Item> {
        let mut options = vec![self.text()?];
        while self.eat(",") {
            let option = self.text()?;
            if !options.contains(&option) {
                options.push(option);
            }
        }
        self.ambiguous |= options.iter().any(|option| option.is_empty() || option.contains(' '));
        Ok(Item::OneOf(self.names.site(start..self.span().end, Some(ChoiceKind::Pick)), options))
    }

    fn string(&mut self, start: usize) -> Parsed<Item> {
        let length = self.length()?;
        self.expect(",")?;
        let alphabet = self.alphabet()?;
        if let LengthRule::Free(range) = &length.rule {
            self.ambiguous |= alphabet.contains(&' ') || range.low.constant().is_none_or(|low| low < 1);
        }
        self.words.push(length.site);
        let distinct = self.options(&["distinct"])?.has("distinct");
        Ok(Item::Word {
            length,
            site: self.names.site(start..self.span().end, Some(ChoiceKind::Pick)),
            alphabet,
            distinct,
        })
    }

    fn brackets(&mut self, start: usize) -> Parsed<Item> {
        match self.string(start)? {
            Item::Word { length, site, alphabet, distinct: false } if alphabet.len() % 2 == 0 => {
                Ok(Item::Brackets { length, site, alphabet })
            }
            _ => {
                Err(Mistake::new(self.since(start), "brackets come in pairs")
                    .help("write them like \"()[]\""))
            }
        }
    }

    fn list(&mut self, start: usize) -> Parsed<Item> {
        let (length, scope) = self.loop_head(Self::length)?;
        self.ambiguous |= matches!(length.rule, LengthRule::Free(_));
        self.expect(",")?;
        let item = self.item()?;
        self.names.close(scope);
        let options = self.options(&["sorted", "distinct", "symmetric", "each"])?;
        let [sorted, distinct, symmetric] = ["sorted", "distinct", "symmetric"].map(|flag| options.has(flag));
        if symmetric && (sorted || distinct || !self.is_in_repeat || !matches!(item, Item::Number { .. })) {
            return Err(Mistake::new(
                self.since(start),
                "`symmetric` is for a plain list of numbers directly in a `repeat`",
            )
            .help("write a symmetric matrix as `repeat n { list(n, 0..9, symmetric) }`"));
        }
        let is_plain = matches!(item, Item::Number { .. }) && !matches!(length.rule, LengthRule::Indexed(_));
        if options.each.is_some() && (sorted || distinct || symmetric || !is_plain) {
            return Err(Mistake::new(
                self.since(start),
                "`each` is for a plain list of numbers, with no index",
            )
            .help("write a list that has every value twice as `list(2 * n, 1..n, each 2)`"));
        }
        // Words are sorted after they are drawn, which may not suit what their index demands.
        self.ambiguous |= sorted && !matches!(item, Item::Number { .. });
        Ok(Item::List(Box::new(List {
            length,
            scope,
            item,
            sorted,
            distinct,
            symmetric,
            each: options.each,
        })))
    }

    fn permutation(&mut self, start: usize) -> Parsed<Item> {
        let length = self.fixed_length()?;
        let from = i128::from(self.options(&["from"])?.from);
        let span = start..self.span().end;
        let high =
            self.apply(Operator::Add, Expr::At(length.site), Expr::Constant(from - 1), span.clone())?;
        let scope = self.names.open(false);
        let range = self.bounded(Expr::Constant(from), high, Some(ChoiceKind::Value), span)?;
        self.names.close(scope);
        let item = Item::Number { range, digits: 0 };
        Ok(Item::List(Box::new(List {
            length,
            scope,
            item,
            sorted: false,
            distinct: true,
            symmetric: false,
            each: None,
        })))
    }

    /// Takes a quoted alphabet. `-` makes a range only between two letters or digits.
    pub fn alphabet(&mut self) -> Parsed<Vec<char>> {
        let span = self.span();
        let written: Vec<char> = self.text()?.chars().collect();
        let mut alphabet = Vec::new();
        let mut rest = written.as_slice();
        while let [first, after @ ..] = rest {
            let (last, after) = match after {
                ['-', last, after @ ..] if first.is_alphanumeric() && last.is_alphanumeric() => (last, after),
                _ => (first, after),
            };
            if first > last || !(*first..=*last).all(|letter| letter == *first || letter.is_alphanumeric()) {
                return Err(Mistake::new(
                    span,
                    format!("`{first}-{last}` is not a range of letters or digits"),
                )
                .help("write ranges like \"a-zA-Z0-9\", and put a plain `-` first or last"));
            }
            alphabet.extend(*first..=*last);
            if alphabet.len() > usize::from(u16::MAX) {
                return Err(Mistake::new(span, "an alphabet has at most 65,535 characters"));
            }
            rest = after;
        }
        self.letters += alphabet.len();
        if self.letters > MOST_LETTERS {
            let most = crate::units::number(MOST_LETTERS);
            return Err(Mistake::new(
                span,
                format!("the alphabets of a spec have at most {most} characters in all"),
            ));
        }
        let mut seen = std::collections::HashSet::new();
        alphabet.retain(|letter| seen.insert(*letter));
        if alphabet.is_empty() {
            return Err(Mistake::new(span, "this alphabet is empty"));
        }
        Ok(alphabet)
    }

    /// Takes options up to the closing bracket.
    pub fn options(&mut self, allowed: &[&'static str]) -> Parsed<Options<'a>> {
        let mut options = Options { flags: Vec::new(), from: 1, once: Vec::new(), degree: None, each: None };
        let choices = allowed.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
        while self.eat(",") || matches!(self.peek(0), Token::Word(_)) {
            let (word, span) = self.word(&format!("an option ({choices})"))?;
            match word {
                _ if !allowed.contains(&word) => {
                    let near = nearest(word, allowed.iter().copied());
                    return Err(Mistake::new(span, format!("unknown option `{word}`")).help(
                        near.map_or(format!("the options here are {choices}"), |near| {
                            format!("did you mean `{near}`?")
                        }),
                    ));
                }
                "from" => {
                    let Token::Number { digits: from @ (0 | 1), places: 0 } = *self.peek(0) else {
                        return Err(self.expected("0 or 1"));
                    };
                    self.advance();
                    options.from = from as u8;
                }
                "degree" => {
                    let start = self.span().start;
                    let degree = self.number()?.constant().and_then(|degree| degree.try_into().ok());
                    let mistake = || Mistake::new(self.since(start), "a degree is a constant, 0 or more");
                    options.degree = Some(degree.ok_or_else(mistake)?);
                }
                "once" => options.once = self.alphabet()?,
                "each" => options.each = self.range(None).map(|range| Some([range.low, range.high]))?,
                _ => options.flags.push(word),
            }
        }
        Ok(options)
    }
}

/// What a name before `item` stands for.
fn meaning(item: &Item) -> Meaning {
    match item {
        Item::Number { range, digits: 0 } => Meaning::Integer(range.site),
        Item::Number { range, digits } => Meaning::Real { site: range.site, digits: *digits },
        Item::OneOf(site, _) => Meaning::Sized { length: *site, elements: None },
        Item::Member { site, .. } => Meaning::Integer(*site),
        Item::Word { length, .. } | Item::Brackets { length, .. } => {
            Meaning::Sized { length: length.site, elements: None }
        }
        Item::List(list) => Meaning::Sized {
            length: list.length.site,
            elements: match &list.item {
                Item::Number { range, digits: 0 } => Some((range.site, list.scope)),
                _ => None,
            },
        },
    }
}
