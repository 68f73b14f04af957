//! Checks the items of a line.

use super::checker::{TreeChecker, has, lowest, misplaced, value_of};
use super::names::Denotation;
use crate::shrink::ChoiceKind;
use crate::spec::checked::{Item, Least, Length, LengthRule, ListItem, Range, Span, TimePart, WordRule};
use crate::spec::error::{Parsed, SpecError};
use crate::spec::expr::{Expr, Operator};
use crate::spec::tree::{Construct, SyntaxNode};

const MOST_DIGITS: i128 = 18;

/// In all the alphabets of a spec, where a range of a few bytes can stand for thousands.
const MOST_LETTERS: usize = 1_000_000;

impl<'a> TreeChecker<'a> {
    pub fn item(&mut self, syntax: &'a SyntaxNode) -> Parsed<Item> {
        let span = syntax.span.clone();
        if let Construct::Named(name, item) = &syntax.construct {
            let item = self.item(item)?;
            return self.names.define(name, meaning(&item)).map(|()| item);
        }
        if let Construct::Text(text) = &syntax.construct {
            return Ok(Item::OneOf(self.names.site(span, Some(ChoiceKind::Pick)), vec![text.clone()]));
        }
        match syntax.as_call() {
            Some(("real", [range, digits, options @ ..])) => {
                self.real(range, digits, has(options, "exact"), span)
            }
            Some(("time", [form])) => self.time(form, span),
            Some(("oneof", texts)) => self.one_of(texts, span),
            Some((function @ ("string" | "brackets"), [length, letters, options @ ..])) => {
                let (length, mut alphabet) = (self.length(length)?, self.alphabet(letters)?);
                let rule = self.word_rule(&mut alphabet, options, span.clone())?;
                self.numerals.extend(matches!(rule, WordRule::Least(_)).then_some(length.site));
                if let LengthRule::Free(range) = &length.rule {
                    self.ambiguous |=
                        alphabet.contains(&' ') || range.low.constant().is_none_or(|low| low < 1);
                }
                self.words.push(length.site);
                let site = self.names.site(span.clone(), Some(ChoiceKind::Pick));
                match function {
                    "string" => Ok(Item::Word { length, site, alphabet, rule }),
                    _ if alphabet.len() % 2 == 0 => Ok(Item::Brackets { length, site, alphabet }),
                    _ => Err(SpecError::new(span, "brackets come in pairs").help("write them like \"()[]\"")),
                }
            }
            Some((function @ ("member" | "take"), [name])) => {
                let (set, _, width) = self.set(name.as_str()?, name.span.clone(), None)?;
                Ok(Item::Member {
                    site: self.names.site(span, Some(ChoiceKind::Value)),
                    set,
                    width,
                    takes: function == "take",
                })
            }
            Some(("list", [length, item, options @ ..])) => self.list(length, item, options, span),
            Some(("permutation", [length, options @ ..])) => {
                self.permutation(length, lowest(options).into(), span)
            }
            _ => Ok(Item::Number { range: self.range(syntax, Some(ChoiceKind::Value))?, digits: 0 }),
        }
    }

    /// `A..B`, or `A` for exactly that.
    pub fn range(&mut self, syntax: &SyntaxNode, kind: Option<ChoiceKind>) -> Parsed<Range> {
        let (low, high) = match &syntax.construct {
            Construct::Range(ends) => (self.expression(&ends[0])?, self.expression(&ends[1])?),
            _ => self.expression(syntax).map(|only| (only.clone(), only))?,
        };
        self.bounded(low, high, kind, syntax.span.clone())
    }

    pub fn bounded(&mut self, low: Expr, high: Expr, kind: Option<ChoiceKind>, span: Span) -> Parsed<Range> {
        if kind.is_some() && low.constant().zip(high.constant()).is_some_and(|(low, high)| low > high) {
            return Err(SpecError::new(span, "this range is empty").help("the lower end comes first"));
        }
        Ok(Range { site: self.names.bounded_site(span, kind, &low, &high), low, high })
    }

    pub fn length_of(&mut self, len: Expr, span: Span) -> Parsed<Length> {
        if len.constant().is_some_and(|len| len < 0) {
            return Err(SpecError::new(span, "a length cannot be negative"));
        }
        self.names.counts_with(&len);
        Ok(Length { site: self.names.bounded_site(span, None, &len, &len), rule: LengthRule::Fixed(len) })
    }

    /// An expression or a range, as a number of repeats.
    pub fn length(&mut self, syntax: &SyntaxNode) -> Parsed<Length> {
        if !matches!(syntax.construct, Construct::Range(_)) {
            let len = self.expression(syntax)?;
            return self.length_of(len, syntax.span.clone());
        }
        let range = self.range(syntax, Some(ChoiceKind::Count))?;
        self.names.counts_with(&range.low);
        let len = Expr::At(range.site);
        let site = self.names.bounded_site(syntax.span.clone(), None, &len, &len);
        Ok(Length { site, rule: LengthRule::Free(range) })
    }

    /// A length, or `i in A..B`. Opens the scope of what repeats.
    pub fn loop_head(&mut self, syntax: &'a SyntaxNode) -> Parsed<(Length, usize)> {
        let Construct::Indexed(index, range) = &syntax.construct else {
            return Ok((self.length(syntax)?, self.names.open(false)));
        };
        let range = self.range(range, None)?;
        self.names.counts_with(&range.low);
        self.names.counts_with(&range.high);
        let site = self.names.bounded_site(syntax.span.clone(), None, &range.low, &range.high);
        let scope = self.names.open(false);
        self.names.define(index, Denotation::Integer(range.site))?;
        Ok((Length { site, rule: LengthRule::Indexed(range) }, scope))
    }

    fn real(&mut self, range: &SyntaxNode, digits: &SyntaxNode, is_exact: bool, span: Span) -> Parsed<Item> {
        let Construct::Range(ends) = &range.construct else { return Err(misplaced(range)) };
        let (low, high) = (self.real_bound(&ends[0])?, self.real_bound(&ends[1])?);
        let Some(digits @ 0..=MOST_DIGITS) = self.expression(digits)?.constant() else {
            let message = format!("the number of digits is a constant from 0 to {MOST_DIGITS}");
            return Err(SpecError::new(digits.span.clone(), message));
        };
        let digits = digits as u32;
        let low = self.scale(low, digits, true, span.clone())?;
        let high = self.scale(high, digits, false, span.clone())?;
        let range = self.bounded(low, high, Some(ChoiceKind::Value), span)?;
        self.names.sites[range.site as usize].has_all_digits = is_exact;
        Ok(Item::Number { range, digits })
    }

    /// What the options of a string ask of its letters.
    fn word_rule(
        &mut self,
        alphabet: &mut Vec<char>,
        options: &[SyntaxNode],
        span: Span,
    ) -> Parsed<WordRule> {
        let refuse = |message| Err(SpecError::new(span, message));
        match (has(options, "distinct"), has(options, "words"), value_of(options, "least")) {
            (false, false, None) => Ok(WordRule::Any),
            (true, false, None) => Ok(WordRule::Distinct),
            (false, true, None) if alphabet[..] == [' '] => refuse("words need a letter that is no space"),
            (false, true, None) => {
                alphabet.retain(|letter| *letter != ' ');
                alphabet.insert(1, ' ');
                Ok(WordRule::Words)
            }
            (false, false, Some(_)) if !alphabet.iter().all(char::is_ascii_digit) => {
                refuse("`least` is for a string of digits")
            }
            (false, false, Some(least)) => {
                alphabet.sort_unstable();
                self.least(least).map(WordRule::Least)
            }
            _ => refuse("a string takes only one of `distinct`, `words` and `least`"),
        }
    }

    fn least(&mut self, least: &SyntaxNode) -> Parsed<Least> {
        let word = matches!(least.construct, Construct::Name(_)).then(|| self.string_name(least).ok());
        if let Some(word) = word.flatten().filter(|word| self.numerals.contains(word)) {
            self.names.sites[word as usize].is_indexed = true;
            return Ok(Least::Word(word));
        }
        match self.expression(least).map(|least| least.constant()) {
            Ok(Some(value @ 0..)) => Ok(Least::Digits(value.to_string())),
            _ => Err(SpecError::new(
                least.span.clone(),
                "this is neither a constant, 0 or more, nor an earlier string with `least`",
            )),
        }
    }

    fn time(&mut self, form: &SyntaxNode, span: Span) -> Parsed<Item> {
        let (mut rest, mut parts) = (form.as_str()?, Vec::new());
        for (letters, values) in [("hh", 24), ("mm", 60), ("ss", 60)] {
            let Some(after) = rest.strip_prefix(letters) else { continue };
            let (after, next) = after.split_at(after.find(char::is_alphanumeric).unwrap_or(after.len()));
            let site = self.names.site(span.clone(), Some(ChoiceKind::Value));
            parts.push(TimePart { site, values, after: after.into() });
            rest = next;
        }
        if !rest.is_empty() || parts.last().is_none_or(|last| !last.after.is_empty()) {
            return Err(SpecError::new(form.span.clone(), "this is not the form of a time")
                .help("write it like \"hh:mm\" or \"hh:mm:ss\""));
        }
        Ok(Item::Time(self.names.site(span, None), parts))
    }

    fn one_of(&mut self, texts: &[SyntaxNode], span: Span) -> Parsed<Item> {
        let mut options: Vec<String> = Vec::new();
        for text in texts {
            let option = text.as_str()?.to_owned();
            if !options.contains(&option) {
                options.push(option);
            }
        }
        if options.is_empty() {
            return Err(SpecError::new(span, "there is nothing here to choose from"));
        }
        self.ambiguous |= options.iter().any(|option| option.is_empty() || option.contains(' '));
        Ok(Item::OneOf(self.names.site(span, Some(ChoiceKind::Pick)), options))
    }

    fn list(
        &mut self,
        length: &'a SyntaxNode,
        item: &'a SyntaxNode,
        options: &[SyntaxNode],
        span: Span,
    ) -> Parsed<Item> {
        let (length, scope) = self.loop_head(length)?;
        self.ambiguous |= matches!(length.rule, LengthRule::Free(_));
        let item = self.item(item)?;
        self.names.close(scope);
        let each = value_of(options, "each").map(|each| self.range(each, None)).transpose()?;
        let each = each.map(|range| [range.low, range.high]);
        let [rising, falling, distinct, symmetric] =
            ["sorted", "falling", "distinct", "symmetric"].map(|flag| has(options, flag));
        if falling && (rising || !matches!(item, Item::Number { .. })) {
            return Err(SpecError::new(span, "`falling` is for a list of numbers that is not `sorted`"));
        }
        let sorted = rising || falling;
        if symmetric && (sorted || distinct || !self.is_in_repeat || !matches!(item, Item::Number { .. })) {
            return Err(SpecError::new(
                span,
                "`symmetric` is for a plain list of numbers directly in a `repeat`",
            )
            .help("write a symmetric matrix as `repeat n { list(n, 0..9, symmetric) }`"));
        }
        let is_plain = matches!(item, Item::Number { .. }) && !matches!(length.rule, LengthRule::Indexed(_));
        if each.is_some() && (sorted || distinct || symmetric || !is_plain) {
            return Err(SpecError::new(span, "`each` is for a plain list of numbers, with no index")
                .help("write a list that has every value twice as `list(2 * n, 1..n, each 2)`"));
        }
        let parents = has(options, "parents");
        if parents
            && (sorted || symmetric || each.is_some() || !matches!(item, Item::Number { digits: 0, .. }))
        {
            return Err(SpecError::new(span, "`parents` is for a plain list of integers")
                .help("write a tree with the root 1 as `list(n - 1, 1..n, parents)`"));
        }
        // Words are sorted after they are drawn, which may not suit what their index demands.
        self.ambiguous |= sorted && !matches!(item, Item::Number { .. });
        Ok(Item::List(Box::new(ListItem {
            length,
            scope,
            item,
            sorted,
            falling,
            distinct,
            symmetric,
            parents,
            each,
        })))
    }

    fn permutation(&mut self, length: &SyntaxNode, from: i128, span: Span) -> Parsed<Item> {
        let length = self.length(length)?;
        let high =
            self.apply(Operator::Add, Expr::At(length.site), Expr::Constant(from - 1), span.clone())?;
        let scope = self.names.open(false);
        let range = self.bounded(Expr::Constant(from), high, Some(ChoiceKind::Value), span)?;
        self.names.close(scope);
        let item = Item::Number { range, digits: 0 };
        Ok(Item::List(Box::new(ListItem {
            length,
            scope,
            item,
            sorted: false,
            falling: false,
            distinct: true,
            symmetric: false,
            parents: false,
            each: None,
        })))
    }

    /// The letters of an alphabet. `-` makes a range only between two letters or digits.
    pub fn alphabet(&mut self, text: &SyntaxNode) -> Parsed<Vec<char>> {
        let span = text.span.clone();
        let written: Vec<char> = text.as_str()?.chars().collect();
        let mut alphabet = Vec::new();
        let mut rest = written.as_slice();
        while let [first, after @ ..] = rest {
            let (last, after) = match after {
                ['-', last, after @ ..] if first.is_alphanumeric() && last.is_alphanumeric() => (last, after),
                _ => (first, after),
            };
            if first > last || !(*first..=*last).all(|letter| letter == *first || letter.is_alphanumeric()) {
                return Err(SpecError::new(
                    span,
                    format!("`{first}-{last}` is not a range of letters or digits"),
                )
                .help("write ranges like \"a-zA-Z0-9\", and put a plain `-` first or last"));
            }
            alphabet.extend(*first..=*last);
            if alphabet.len() > usize::from(u16::MAX) {
                return Err(SpecError::new(span, "an alphabet has at most 65,535 characters"));
            }
            rest = after;
        }
        self.letters += alphabet.len();
        if self.letters > MOST_LETTERS {
            let most = crate::units::number(MOST_LETTERS);
            return Err(SpecError::new(
                span,
                format!("the alphabets of a spec have at most {most} characters in all"),
            ));
        }
        let mut seen = std::collections::HashSet::new();
        alphabet.retain(|letter| seen.insert(*letter));
        if alphabet.is_empty() {
            return Err(SpecError::new(span, "this alphabet is empty"));
        }
        Ok(alphabet)
    }
}

/// What a name before `item` stands for.
fn meaning(item: &Item) -> Denotation {
    match item {
        Item::Number { range, digits: 0 } => Denotation::Integer(range.site),
        Item::Number { range, digits } => Denotation::Real { site: range.site, digits: *digits },
        Item::OneOf(site, _) => Denotation::Sized { length: *site, elements: None },
        Item::Member { site, .. } | Item::Time(site, _) => Denotation::Integer(*site),
        Item::Word { length, .. } | Item::Brackets { length, .. } => {
            Denotation::Sized { length: length.site, elements: None }
        }
        Item::List(list) => Denotation::Sized {
            length: list.length.site,
            elements: match &list.item {
                Item::Number { range, digits: 0 } => Some((range.site, list.scope)),
                _ => None,
            },
        },
    }
}
