//! Checks expressions, and works out those that are constant.

use super::checker::{TreeChecker, misplaced};
use super::names::Denotation;
use crate::shrink::Site;
use crate::spec::checked::Span;
use crate::spec::error::{Parsed, SpecError};
use crate::spec::expr::{Expr, Operator, Precedence};
use crate::spec::tree::{Construct, Label, SyntaxNode};

/// Bounds the depth of an expression's tree, which is evaluated by recursion.
const MOST_OPERATORS: usize = 200;

impl TreeChecker<'_> {
    /// A whole expression.
    pub fn expression(&mut self, syntax: &SyntaxNode) -> Parsed<Expr> {
        self.operators = 0;
        self.operand(syntax)
    }

    /// Builds `left operator right`, worked out now if both are constants.
    pub fn apply(&mut self, operator: Operator, left: Expr, right: Expr, span: Span) -> Parsed<Expr> {
        if let (Some(left), Some(right)) = (left.constant(), right.constant()) {
            let value = operator.apply(left, right);
            return value.map(Expr::Constant).map_err(|why| SpecError::new(span, why.message()));
        }
        self.operators += 1;
        if self.operators > MOST_OPERATORS {
            return Err(SpecError::new(
                span,
                format!("an expression has at most {MOST_OPERATORS} operators"),
            ));
        }
        Ok(Expr::Apply(operator, Box::new([left, right]), self.names.site(span, None)))
    }

    fn operand(&mut self, syntax: &SyntaxNode) -> Parsed<Expr> {
        let span = syntax.span.clone();
        match &syntax.construct {
            Construct::Number(digits, 0) => Ok(Expr::Constant(*digits)),
            Construct::Number(..) => Err(SpecError::new(span, "this is not an integer")
                .help("a decimal can only be a whole bound of `real`, as in `real(0.5..9.5, 2)`")),
            // A letter is its code, to compare with `s[i]`.
            Construct::Text(text) => {
                Ok(Expr::Constant(text.chars().map(|letter| i128::from(letter as u32)).sum()))
            }
            Construct::Name(_) => self.variable(syntax, false),
            Construct::Element(list, index) => self.element_of(list, index, span),
            Construct::Brackets(inner) => self.operand(inner),
            Construct::Signed(sign, size) => {
                let size = self.operand(size)?;
                self.apply(*sign, Expr::Constant(0), size, span)
            }
            Construct::Not(condition) => {
                let condition = self.operand(condition)?;
                self.apply(Operator::Equal, condition, Expr::Constant(0), span)
            }
            Construct::Chain(first, links) if links[0].0.precedence() == Precedence::Comparison => {
                self.comparison(first, links)
            }
            Construct::Chain(first, links) => self.chain(first, links.iter().map(|link| (link.0, &link.1))),
            _ => self.call(syntax),
        }
    }

    fn chain<'t>(
        &mut self,
        first: &SyntaxNode,
        mut links: impl Iterator<Item = (Operator, &'t SyntaxNode)>,
    ) -> Parsed<Expr> {
        links.try_fold(self.operand(first)?, |left, (operator, next)| {
            let right = self.operand(next)?;
            self.apply(operator, left, right, first.span.start..next.span.end)
        })
    }

    /// `a <= b < c` means `a <= b and b < c`, as in a statement.
    fn comparison(&mut self, first: &SyntaxNode, links: &[(Operator, SyntaxNode)]) -> Parsed<Expr> {
        let mut left = self.operand(first)?;
        let mut all = None;
        let mut copied = 0;
        for (operator, next) in links {
            self.operators += copied;
            let (before, span) = (self.operators, first.span.start..next.span.end);
            let right = self.operand(next)?;
            copied = self.operators - before;
            let link = self.apply(*operator, left, right.clone(), span.clone())?;
            all = Some(match all {
                Some(earlier) => self.apply(Operator::And, earlier, link, span)?,
                None => link,
            });
            left = right;
        }
        Ok(all.unwrap_or(left))
    }

    fn call(&mut self, syntax: &SyntaxNode) -> Parsed<Expr> {
        let span = syntax.span.clone();
        match syntax.as_call() {
            Some(("min", [first, rest @ ..])) => {
                self.chain(first, rest.iter().map(|next| (Operator::Min, next)))
            }
            Some(("max", [first, rest @ ..])) => {
                self.chain(first, rest.iter().map(|next| (Operator::Max, next)))
            }
            Some(("gcd", [first, rest @ ..])) => {
                self.chain(first, rest.iter().map(|next| (Operator::Gcd, next)))
            }
            Some(("len", [name])) => self.variable(name, true),
            Some(("prime", [number])) => {
                let number = self.operand(number)?;
                self.apply(Operator::IsPrime, number, Expr::Constant(0), span)
            }
            Some(("if", [condition, then, otherwise])) => Ok(Expr::If(Box::new([
                self.operand(condition)?,
                self.operand(then)?,
                self.operand(otherwise)?,
            ]))),
            Some(("count", [name, letters])) => {
                let word = self.string_name(name)?;
                let (letters, site) = (self.alphabet(letters)?, self.names.site(span, None));
                self.names.sites[word as usize].letter_counts.push((site, letters));
                Ok(Expr::At(site))
            }
            Some(("text", [name])) => {
                let (word, site) = (self.string_name(name)?, self.names.site(span, None));
                self.names.sites[word as usize].identities.push(site);
                Ok(Expr::At(site))
            }
            Some(("sum", _)) if self.summed.is_some() => {
                Err(SpecError::new(span, "a sum cannot hold another")
                    .help("one `sum` already adds up the blocks within blocks"))
            }
            Some(("sum", [term])) => {
                self.summed = Some(Vec::new());
                let term = self.operand(term)?;
                let used = self.summed.take().unwrap_or_default();
                self.names.sum(term, &used, span).map(Expr::At)
            }
            _ => Err(misplaced(syntax)),
        }
    }

    /// `a[i]`.
    fn element_of(&mut self, list: &Label, index: &SyntaxNode, whole: Span) -> Parsed<Expr> {
        let (word, span) = (&list.text, list.span.clone());
        let open = self.names.find(word, span.clone(), false).ok().map(|name| name.meaning);
        let list = match (open, open.or_else(|| self.names.just_ended(word))) {
            (Some(Denotation::Sized { elements: Some((list, _)), .. }), _) => list,
            (Some(Denotation::Sized { length, .. }), _) if self.words.contains(&length) => length,
            (_, Some(Denotation::Integer(column))) if self.columns.contains(&column) => column,
            _ => {
                return Err(SpecError::new(
                    span,
                    format!("`{word}` is no earlier list or column of integers, and no string"),
                )
                .help("a range is written `1..n`, and a list `a: list(n, 1..9)`"));
            }
        };
        let index = self.operand(index)?;
        self.names.sites[list as usize].is_indexed = true;
        Ok(Expr::Element(list, Box::new(index), self.names.site(whole, None)))
    }

    /// The site of the length of the string that `name` names.
    pub fn string_name(&mut self, name: &SyntaxNode) -> Parsed<Site> {
        let (word, span) = (name.as_str()?, name.span.clone());
        let name = self.names.find(word, span.clone(), self.summed.is_some())?;
        match name.meaning {
            Denotation::Sized { length, .. } if self.words.contains(&length) => {
                self.summed.iter_mut().for_each(|used| used.push((length, name.scope)));
                Ok(length)
            }
            _ => Err(SpecError::new(span, format!("`{word}` is no string"))),
        }
    }

    /// The value that `name` names, or its length.
    fn variable(&mut self, name: &SyntaxNode, length: bool) -> Parsed<Expr> {
        let (word, span, in_sum) = (name.as_str()?, name.span.clone(), self.summed.is_some());
        let name = self.names.find(word, span.clone(), in_sum)?;
        let (site, scope) = match (name.meaning, length) {
            (Denotation::Integer(site), false)
            | (Denotation::Sized { length: site, .. } | Denotation::Set { site, .. }, true) => {
                (site, name.scope)
            }
            (Denotation::Sized { elements: Some(elements), .. }, false) if in_sum => elements,
            (Denotation::Sized { .. } | Denotation::Set { .. }, false) => {
                return Err(SpecError::new(span, format!("`{word}` is not a number"))
                    .help(format!("its length is `len({word})`")));
            }
            (Denotation::Real { .. }, false) => {
                return Err(SpecError::new(span, format!("`{word}` is not an integer"))
                    .help("a real can only be a whole bound of another `real`"));
            }
            (_, true) => {
                return Err(SpecError::new(span, format!("`{word}` is a number, and has no length")));
            }
        };
        self.summed.iter_mut().for_each(|used| used.push((site, scope)));
        self.names.sites[site as usize].is_read = true;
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
    pub fn real_bound(&mut self, bound: &SyntaxNode) -> Parsed<(Expr, u32)> {
        let (sign, size) = match &bound.construct {
            Construct::Signed(Operator::Subtract, size) => (-1, &**size),
            _ => (1, bound),
        };
        let meaning = |word| self.names.find(word, size.span.clone(), false).map(|name| name.meaning);
        let (value, places) = match &size.construct {
            &Construct::Number(digits, places @ 1..) => (Expr::Constant(digits), places),
            Construct::Name(word) => match meaning(word)? {
                Denotation::Real { site, digits } => (Expr::At(site), digits),
                _ => return Ok((self.expression(bound)?, 0)),
            },
            _ => return Ok((self.expression(bound)?, 0)),
        };
        Ok((self.apply(Operator::Multiply, value, Expr::Constant(sign), bound.span.clone())?, places))
    }
}
