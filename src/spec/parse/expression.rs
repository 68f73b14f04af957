//! Parses expressions, from `or`, which binds loosest, down to atoms.

use super::lex::Token;
use super::mistake::{Mistake, Parsed};
use super::names::Meaning;
use super::parser::Parser;
use crate::diagnostic::nearest;
use crate::shrink::Site;
use crate::spec::expr::{Expr, Operator};
use crate::spec::syntax::Span;

/// Bounds the depth of an expression's tree, which is evaluated by recursion.
const MOST_OPERATORS: usize = 200;

const COMPARISONS: [(&str, Operator); 6] = [
    ("<", Operator::Less),
    ("<=", Operator::AtMost),
    (">", Operator::Greater),
    (">=", Operator::AtLeast),
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
];

const FUNCTIONS: [&str; 21] = [
    "min",
    "max",
    "len",
    "sum",
    "real",
    "oneof",
    "string",
    "list",
    "permutation",
    "grid",
    "tree",
    "graph",
    "polygon",
    "brackets",
    "member",
    "take",
    "count",
    "prime",
    "gcd",
    "if",
    "text",
];

impl Parser<'_> {
    pub fn condition(&mut self) -> Parsed<Expr> {
        self.operators = 0;
        self.disjunction()
    }

    pub fn number(&mut self) -> Parsed<Expr> {
        self.operators = 0;
        self.terms()
    }

    /// Builds `left operator right`, worked out now if both are constants.
    pub fn apply(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Parsed<Expr> {
        if let (Some(left), Some(right)) = (left.constant(), right.constant()) {
            let value = operator.apply(left, right);
            return value.map(Expr::Constant).map_err(|why| Mistake::new(span, why.message()));
        }
        self.operators += 1;
        if self.operators > MOST_OPERATORS {
            return Err(Mistake::new(span, format!("an expression has at most {MOST_OPERATORS} operators")));
        }
        Ok(Expr::Apply(operator, Box::new([left, right]), self.names.site(span, None)))
    }

    fn operator(&mut self, operators: &[(&str, Operator)]) -> Option<Operator> {
        operators.iter().find(|(text, _)| self.eat(text)).map(|(_, operator)| *operator)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let start = self.span().start;
        let mut left = operand(self)?;
        while let Some(operator) = self.operator(operators) {
            let right = operand(self)?;
            left = self.apply(operator, left, right, self.since(start))?;
        }
        Ok(left)
    }

    fn disjunction(&mut self) -> Parsed<Expr> {
        self.chain(&[("or", Operator::Or)], |parser| parser.chain(&[("and", Operator::And)], Self::negation))
    }

    fn negation(&mut self) -> Parsed<Expr> {
        let start = self.span().start;
        if !self.eat("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        self.apply(Operator::Equal, operand, Expr::Constant(0), self.since(start))
    }

    /// `a <= b < c` means `a <= b and b < c`, as in a statement.
    fn comparison(&mut self) -> Parsed<Expr> {
        let start = self.span().start;
        let mut left = self.terms()?;
        let mut all = None;
        let mut copied = 0;
        while let Some(operator) = self.operator(&COMPARISONS) {
            self.operators += copied;
            let before = self.operators;
            let right = self.terms()?;
            copied = self.operators - before;
            let link = self.apply(operator, left, right.clone(), self.since(start))?;
            all = Some(match all {
                Some(earlier) => self.apply(Operator::And, earlier, link, self.since(start))?,
                None => link,
            });
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    fn terms(&mut self) -> Parsed<Expr> {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], |parser| {
            let operators = [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
            parser.chain(&operators, Self::signed)
        })
    }

    fn signed(&mut self) -> Parsed<Expr> {
        let start = self.span().start;
        if let Some(sign) = self.operator(&[("+", Operator::Add), ("-", Operator::Subtract)]) {
            let operand = self.nested(Self::signed)?;
            return self.apply(sign, Expr::Constant(0), operand, self.since(start));
        }
        let base = self.atom()?;
        if !self.eat("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        self.apply(Operator::Power, base, exponent, self.since(start))
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let span = self.span();
        match *self.peek(0) {
            Token::Number { digits, places: 0 } => {
                self.advance();
                Ok(Expr::Constant(digits))
            }
            Token::Number { .. } => Err(Mistake::new(span, "this is not an integer")
                .help("a decimal can only be a whole bound of `real`, as in `real(0.5..9.5, 2)`")),
            // A letter is its code, to compare with `s[i]`.
            Token::Text(ref text) if text.chars().count() == 1 => {
                Ok(Expr::Constant(self.text()?.chars().map(|letter| i128::from(letter as u32)).sum()))
            }
            Token::Sign("(") => {
                self.advance();
                let inner = self.nested(Self::disjunction)?;
                self.expect(")")?;
                Ok(inner)
            }
            Token::Word(function) if *self.peek(1) == Token::Sign("(") => {
                self.advance();
                self.advance();
                let value = self.nested(|parser| parser.call(function, span))?;
                self.expect(")")?;
                Ok(value)
            }
            Token::Word(word) if *self.peek(1) == Token::Sign("[") => self.element_of(word, span),
            Token::Word(word) => {
                self.advance();
                self.variable(word, span, false)
            }
            _ => Err(self.expected("a number or a name")),
        }
    }

    fn call(&mut self, function: &str, span: Span) -> Parsed<Expr> {
        match function {
            "min" => self.chain(&[(",", Operator::Min)], Self::disjunction),
            "max" => self.chain(&[(",", Operator::Max)], Self::disjunction),
            "len" => {
                let (word, span) = self.word("the name of a string or a list")?;
                self.variable(word, span, true)
            }
            "prime" => {
                let number = self.disjunction()?;
                self.apply(Operator::IsPrime, number, Expr::Constant(0), span)
            }
            "gcd" => self.chain(&[(",", Operator::Gcd)], Self::disjunction),
            "if" => {
                let condition = self.disjunction()?;
                let [then, otherwise] = [(); 2].map(|()| self.expect(",").and_then(|_| self.disjunction()));
                Ok(Expr::If(Box::new([condition, then?, otherwise?])))
            }
            "count" => {
                let word = self.string_name()?;
                self.expect(",")?;
                let (letters, site) = (self.alphabet()?, self.names.site(span, None));
                self.names.sites[word as usize].letter_counts.push((site, letters));
                Ok(Expr::At(site))
            }
            "text" => {
                let (word, site) = (self.string_name()?, self.names.site(span, None));
                self.names.sites[word as usize].identities.push(site);
                Ok(Expr::At(site))
            }
            "sum" if self.summed.is_some() => Err(Mistake::new(span, "a sum cannot hold another")
                .help("one `sum` already adds up the blocks within blocks")),
            "sum" => {
                self.summed = Some(Vec::new());
                let term = self.disjunction()?;
                let used = self.summed.take().unwrap_or_default();
                self.names.sum(term, &used, span.start..self.span().end).map(Expr::At)
            }
            "grid" | "tree" | "graph" | "polygon" => {
                Err(Mistake::new(span, format!("`{function}` makes whole lines"))
                    .help("put it on a line of its own, without a name"))
            }
            _ if FUNCTIONS.contains(&function) => {
                Err(Mistake::new(span, format!("expected a number, found `{function}`")))
            }
            _ => Err(Mistake::new(span, format!("unknown function `{function}`")).help(
                match nearest(function, FUNCTIONS) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => format!("there are {}", FUNCTIONS.join(", ")),
                },
            )),
        }
    }

    /// `a[i]`.
    fn element_of(&mut self, word: &str, span: Span) -> Parsed<Expr> {
        let open = self.names.find(word, span.clone(), false).ok().map(|name| name.meaning);
        let list = match (open, open.or_else(|| self.names.just_ended(word))) {
            (Some(Meaning::Sized { elements: Some((list, _)), .. }), _) => list,
            (Some(Meaning::Sized { length, .. }), _) if self.words.contains(&length) => length,
            (_, Some(Meaning::Integer(column))) if self.columns.contains(&column) => column,
            _ => {
                return Err(Mistake::new(
                    span,
                    format!("`{word}` is no earlier list or column of integers, and no string"),
                )
                .help("a range is written `1..n`, and a list `a: list(n, 1..9)`"));
            }
        };
        self.advance();
        self.advance();
        let index = self.nested(Self::disjunction)?;
        self.expect("]")?;
        self.names.sites[list as usize].is_indexed = true;
        Ok(Expr::Element(list, Box::new(index), self.names.site(self.since(span.start), None)))
    }

    /// Takes the name of a string, and gives the site of its length.
    fn string_name(&mut self) -> Parsed<Site> {
        let (word, span) = self.word("the name of a string")?;
        let name = self.names.find(word, span.clone(), self.summed.is_some())?;
        match name.meaning {
            Meaning::Sized { length, .. } if self.words.contains(&length) => {
                self.summed.iter_mut().for_each(|used| used.push((length, name.scope)));
                Ok(length)
            }
            _ => Err(Mistake::new(span, format!("`{word}` is no string"))),
        }
    }

    /// The value that `word` names, or its length.
    fn variable(&mut self, word: &str, span: Span, length: bool) -> Parsed<Expr> {
        let in_sum = self.summed.is_some();
        let name = self.names.find(word, span.clone(), in_sum)?;
        let (site, scope) = match (name.meaning, length) {
            (Meaning::Integer(site), false)
            | (Meaning::Sized { length: site, .. } | Meaning::Set { site, .. }, true) => (site, name.scope),
            (Meaning::Sized { elements: Some(elements), .. }, false) if in_sum => elements,
            (Meaning::Sized { .. } | Meaning::Set { .. }, false) => {
                return Err(Mistake::new(span, format!("`{word}` is not a number"))
                    .help(format!("its length is `len({word})`")));
            }
            (Meaning::Real { .. }, false) => {
                return Err(Mistake::new(span, format!("`{word}` is not an integer"))
                    .help("a real can only be a whole bound of another `real`"));
            }
            (_, true) => return Err(Mistake::new(span, format!("`{word}` is a number, and has no length"))),
        };
        self.summed.iter_mut().for_each(|used| used.push((site, scope)));
        self.read.push(site);
        Ok(Expr::At(site))
    }

    /// A bound of `real`, times ten to the power `digits` and rounded into the range.
    pub fn scale(&mut self, bound: (Expr, u32), digits: u32, round_up: bool, span: Span) -> Parsed<Expr> {
        let (value, places) = bound;
        let factor = 10i128.pow(digits.abs_diff(places));
        if places <= digits {
            return self.apply(Operator::Multiply, value, Expr::Constant(factor), span);
        }
        let slack = Expr::Constant(if round_up { factor - 1 } else { 0 });
        let value = self.apply(Operator::Add, value, slack, span.clone())?;
        self.apply(Operator::Divide, value, Expr::Constant(factor), span)
    }

    /// An integer expression, a decimal or a named real, with its number of places.
    pub fn real_bound(&mut self) -> Parsed<(Expr, u32)> {
        let start = self.span().start;
        let signed = usize::from(*self.peek(0) == Token::Sign("-"));
        let decimal = match *self.peek(signed) {
            Token::Number { digits, places: places @ 1.. } => Some((Expr::Constant(digits), places)),
            Token::Word(word) => match self.names.find(word, self.span(), false).map(|name| name.meaning) {
                Ok(Meaning::Real { site, digits }) => Some((Expr::At(site), digits)),
                _ => None,
            },
            _ => None,
        };
        let Some((value, places)) = decimal else { return Ok((self.number()?, 0)) };
        (0..=signed).for_each(|_| self.advance());
        let sign = Expr::Constant(if signed == 1 { -1 } else { 1 });
        Ok((self.apply(Operator::Multiply, value, sign, self.since(start))?, places))
    }
}
