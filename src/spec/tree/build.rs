//! Builds a tree in code. It is the tree that the parser would make of its printed text.

use super::node::{Body, Clause, Construct, SyntaxNode};
use crate::spec::expr::{Operator, Precedence};

pub fn block(clauses: Vec<Clause>) -> Body {
    Body { clauses: clauses.into_iter().map(|clause| (clause, 0..0)).collect(), is_inline: false, span: 0..0 }
}

pub fn inline(clauses: Vec<Clause>) -> Body {
    Body { is_inline: true, ..block(clauses) }
}

/// `repeat` on one line, if it fits.
pub fn repeat(length: SyntaxNode, body: Vec<Clause>) -> Clause {
    Clause::Repeat { length, distinct: false, body: inline(body) }
}

pub fn number(value: i128) -> SyntaxNode {
    decimal(value, 0)
}

/// `units` divided by ten to the power `places`.
pub fn decimal(units: i128, places: u32) -> SyntaxNode {
    let size = SyntaxNode::from(Construct::number(units.saturating_abs(), places));
    if units < 0 { size.negated() } else { size }
}

pub fn text(text: &str) -> SyntaxNode {
    Construct::Text(text.into()).into()
}

/// The alphabet of `letters`, with runs as ranges. A `-` must come first or last, or in the order of its code.
pub fn alphabet(letters: impl IntoIterator<Item = char>) -> SyntaxNode {
    let follows = |one: &char, next: &char| {
        *one as u32 + 1 == *next as u32 && one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric()
    };
    let write = |run: &[char]| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().collect(),
    };
    text(&Vec::from_iter(letters).chunk_by(follows).map(write).collect::<String>())
}

pub fn name(name: &str) -> SyntaxNode {
    Construct::Name(name.into()).into()
}

pub fn element(list: &str, index: SyntaxNode) -> SyntaxNode {
    Construct::Element(list.into(), index.into()).into()
}

pub fn call(function: &'static str, arguments: impl IntoIterator<Item = SyntaxNode>) -> SyntaxNode {
    Construct::Call(function, arguments.into_iter().collect()).into()
}

pub fn option(word: &'static str, value: SyntaxNode) -> SyntaxNode {
    Construct::Option(word, Some(value.into())).into()
}

/// The options that hold.
pub fn flags(options: impl IntoIterator<Item = (&'static str, bool)>) -> impl Iterator<Item = SyntaxNode> {
    options.into_iter().filter(|option| option.1).map(|option| Construct::Option(option.0, None).into())
}

impl SyntaxNode {
    pub fn apply(self, operator: Operator, right: Self) -> Self {
        let own = operator.precedence();
        let link = (operator, right.within(|inner| inner > own));
        // Comparisons chain and powers go from the right, so neither takes its like on the left.
        let goes_on = !matches!(own, Precedence::Comparison | Precedence::Power);
        let mut left = self.within(|inner| inner > own || inner == own && goes_on);
        match &mut left.construct {
            Construct::Chain(_, links) if links[0].0.precedence() == own => links.push(link),
            _ => left = Construct::Chain(left.into(), vec![link]).into(),
        }
        left
    }

    /// With `amount` added to the number that it ends in, if it adds one.
    pub fn plus(mut self, mut amount: i128) -> Self {
        if let Construct::Chain(first, links) = &mut self.construct
            && let [(sign @ (Operator::Add | Operator::Subtract), last)] = &links[..]
            && let Construct::Number(own, 0) = last.construct
        {
            amount += if *sign == Operator::Add { own } else { -own };
            self = (**first).clone();
        }
        match amount {
            0 => self,
            1.. => self.apply(Operator::Add, number(amount)),
            _ => self.apply(Operator::Subtract, number(-amount)),
        }
    }

    pub fn negated(self) -> Self {
        Construct::Signed(Operator::Subtract, self.within(|inner| inner == Precedence::Atom).into()).into()
    }

    pub fn denied(self) -> Self {
        Construct::Not(self.bracketed().into()).into()
    }

    pub fn bracketed(self) -> Self {
        Construct::Brackets(self.into()).into()
    }

    /// The range from it to `high`.
    pub fn to(self, high: Self) -> Self {
        Construct::Range([self, high].map(|end| end.within(|inner| inner >= Precedence::Sum)).into()).into()
    }

    pub fn named(self, name: &str) -> Self {
        Construct::Named(name.into(), self.into()).into()
    }

    /// The head of a loop in which `index` runs over this range.
    pub fn indexed(self, index: &str) -> Self {
        Construct::Indexed(index.into(), self.into()).into()
    }

    pub fn is_number(&self) -> bool {
        match &self.construct {
            Construct::Signed(_, size) => size.is_number(),
            other => matches!(other, Construct::Number(..)),
        }
    }

    /// In brackets, unless it binds tightly `enough`.
    fn within(self, enough: impl FnOnce(Precedence) -> bool) -> Self {
        let own = match &self.construct {
            Construct::Chain(_, links) => links[0].0.precedence(),
            Construct::Signed(..) => Precedence::Sum,
            Construct::Not(_) => Precedence::And,
            _ => Precedence::Atom,
        };
        if enough(own) { self } else { self.bracketed() }
    }
}
