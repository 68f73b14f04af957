//! Formulas as trees: first with the statement's names, later with the fields that those stand for.

use crate::spec::tree::Operator;

/// A name with its subscripts, as in `a_{i,j}`. The subscript `*` stands for a run such as `a_1, …, a_n`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub base: String,
    pub subscripts: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    /// The length of a word, or the size of a number.
    Bars,
    /// Over one test.
    Sum,
    /// Along one row of a matrix.
    RowSum,
    /// Over all the tests of an input.
    Total,
    /// Of a list or a word, and an index from 1.
    Element,
    /// Of the letters from one to another, in a word.
    Count(char, char),
    Prime,
    Gcd,
    /// A number that stands for the text of a word.
    Text,
    /// A condition, the value where it holds and the value elsewhere.
    If,
    Not,
    Tuple,
    Set,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Term {
    Number(i128),
    /// Digits, and how many of them follow the point.
    Decimal(i128, u32),
    Letter(char),
    Name(Name),
    Dots,
    /// A field of the layout. For a word, its length.
    Field(usize),
    /// The index of a loop of the layout.
    Index(usize),
    /// The index of one of a rule's own loops, from the outside in.
    Pass(usize),
    /// How many things the queries so far have added and not removed.
    Held,
    /// The sign is one of `+ - * / % ^ < ≤ = ≠ ∧ ∨`.
    Apply(char, Box<Term>, Box<Term>),
    Call(Function, Vec<Term>),
}

impl Term {
    pub fn name(base: &str, subscripts: &[&str]) -> Self {
        Self::Name(Name {
            base: base.to_owned(),
            subscripts: subscripts.iter().map(|text| (*text).to_owned()).collect(),
        })
    }

    /// `self sign other`, worked out if both are numbers.
    pub fn with(self, sign: char, other: Self) -> Self {
        match (sign, &self, &other) {
            ('>', ..) => return other.with('<', self),
            ('≥', ..) => return other.with('≤', self),
            ('-', Self::Number(0), &Self::Decimal(digits, places)) => return Self::Decimal(-digits, places),
            ('+' | '-' | '*' | '/' | '%' | '^', &Self::Number(left), &Self::Number(right)) => {
                if let Ok(value) = operator(sign).apply(left, right) {
                    return Self::Number(value);
                }
            }
            _ => {}
        }
        Self::Apply(sign, Box::new(self), Box::new(other))
    }

    pub fn call(self, function: Function) -> Self {
        Self::Call(function, vec![self])
    }

    /// The opposite condition.
    pub fn negated(self) -> Self {
        match self {
            Self::Apply('=', left, right) => left.with('≠', *right),
            Self::Apply('≠', left, right) => left.with('=', *right),
            Self::Apply('<', left, right) => right.with('≤', *left),
            Self::Apply('≤', left, right) => right.with('<', *left),
            Self::Apply('∧', left, right) => left.negated().with('∨', right.negated()),
            Self::Apply('∨', left, right) => left.negated().with('∧', right.negated()),
            other => other.call(Function::Not),
        }
    }

    pub fn plus(self, amount: i128) -> Self {
        match self.split_offset() {
            (None, offset) => Self::Number(offset.saturating_add(amount)),
            (Some(base), offset) => match offset.saturating_add(amount) {
                0 => base,
                offset @ 1.. => base.with('+', Self::Number(offset)),
                offset => base.with('-', Self::Number(offset.saturating_neg())),
            },
        }
    }

    /// The part that varies, and the constant that is added to it.
    pub fn split_offset(&self) -> (Option<Self>, i128) {
        match self {
            Self::Number(value) => (None, *value),
            Self::Apply(sign @ ('+' | '-'), left, right) => {
                let Some(amount) = right.number() else { return (Some(self.clone()), 0) };
                let (base, offset) = left.split_offset();
                (base, offset.saturating_add(if *sign == '+' { amount } else { amount.saturating_neg() }))
            }
            _ => (Some(self.clone()), 0),
        }
    }

    pub fn number(&self) -> Option<i128> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    pub fn is_sum(&self) -> bool {
        matches!(self, Self::Call(Function::Sum | Function::RowSum | Function::Total, _))
    }

    /// For a constant that is too large for a spec, how many digits a number may have and stay below it.
    pub fn long_digits(&self) -> Option<i128> {
        fn log(term: &Term) -> Option<f64> {
            match term {
                Term::Number(value @ 1..) => Some((*value as f64).log10()),
                Term::Apply('^', base, power) => Some(log(base)? * power.number()? as f64),
                Term::Apply('*', left, right) => Some(log(left)? + log(right)?),
                Term::Apply('+' | '-', left, right) if right.number() == Some(1) => log(left),
                _ => None,
            }
        }
        log(self).filter(|_| self.number().is_none()).map(|log| log as i128).filter(|digits| *digits >= 38)
    }

    /// It and all the terms within it.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        match self {
            Self::Apply(_, left, right) => parts.extend(left.parts().into_iter().chain(right.parts())),
            Self::Call(_, arguments) => parts.extend(arguments.iter().flat_map(Self::parts)),
            _ => {}
        }
        parts
    }

    pub fn names(&self) -> Vec<&Name> {
        self.parts()
            .into_iter()
            .filter_map(|part| if let Self::Name(name) = part { Some(name) } else { None })
            .collect()
    }

    pub fn fields(&self) -> Vec<usize> {
        self.parts()
            .into_iter()
            .filter_map(|part| if let Self::Field(field) = part { Some(*field) } else { None })
            .collect()
    }

    /// With each part for which `change` gives something replaced by that, from the outside in.
    pub fn replace(&self, change: &impl Fn(&Self) -> Option<Self>) -> Self {
        change(self).unwrap_or_else(|| match self {
            Self::Apply(sign, left, right) => left.replace(change).with(*sign, right.replace(change)),
            Self::Call(function, arguments) => {
                let arguments: Vec<Self> =
                    arguments.iter().map(|argument| argument.replace(change)).collect();
                match (function, arguments.iter().map(Self::number).collect::<Option<Vec<_>>>()) {
                    (Function::Min, Some(values)) => Self::Number(values.into_iter().min().unwrap_or(0)),
                    (Function::Max, Some(values)) => Self::Number(values.into_iter().max().unwrap_or(0)),
                    _ => Self::Call(*function, arguments),
                }
            }
            _ => self.clone(),
        })
    }

    /// What `self` and `other` are both instances of: `a_*` for `a_1` and `a_n`.
    pub fn generalise(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Name(one), Self::Name(other)) if one.base == other.base && !one.subscripts.is_empty() => {
                let pairs = one.subscripts.iter().zip(&other.subscripts);
                let subscripts =
                    pairs.map(|(one, other)| if one == other { one.clone() } else { "*".into() });
                (one.subscripts.len() == other.subscripts.len())
                    .then(|| Self::Name(Name { base: one.base.clone(), subscripts: subscripts.collect() }))
            }
            (Self::Call(function, ones), Self::Call(same, others))
                if function == same && ones.len() == others.len() =>
            {
                let arguments = ones.iter().zip(others).map(|(one, other)| one.generalise(other));
                Some(Self::Call(*function, arguments.collect::<Option<_>>()?))
            }
            _ => None,
        }
    }
}

/// What a spec has for the sign of `Term::Apply`.
pub fn operator(sign: char) -> Operator {
    match sign {
        '∨' => Operator::Or,
        '∧' => Operator::And,
        '<' => Operator::Less,
        '≤' => Operator::AtMost,
        '=' => Operator::Equal,
        '≠' => Operator::Unequal,
        '+' => Operator::Add,
        '-' => Operator::Subtract,
        '*' => Operator::Multiply,
        '/' => Operator::Divide,
        '%' => Operator::Remainder,
        _ => Operator::Power,
    }
}

/// `items` with `a_n` for the `an` that ends `a1, a2, …, an`.
pub fn with_last_subscripts(mut items: Vec<Term>) -> Vec<Term> {
    for at in 2..items.len() {
        if let [Term::Name(before), Term::Dots, Term::Name(last)] = &items[at - 2..=at]
            && (before.subscripts.len(), last.subscripts.len()) == (1, 0)
            && let Some(index) = last.base.strip_prefix(&before.base).filter(|index| index.len() == 1)
        {
            items[at] = Term::name(&before.base, &[index]);
        }
    }
    items
}

/// `items` with each run such as `a_1, a_2, …, a_n` as the one term `a_*`.
pub fn collapse_runs(mut items: Vec<Term>) -> Vec<Term> {
    while let Some((span, run)) = first_run(&items) {
        items.splice(span, [run]);
    }
    items
}

/// Where the first run with dots in it lies, and what it stands for.
pub fn first_run(items: &[Term]) -> Option<(std::ops::Range<usize>, Term)> {
    let dots = items.iter().position(|item| *item == Term::Dots)?;
    let before = items.get(dots.checked_sub(1)?)?;
    let run = before.generalise(items.get(dots + 1)?)?;
    let belongs = |item: &&Term| item.generalise(&run).as_ref() == Some(&run);
    let start = dots - items[..dots].iter().rev().take_while(belongs).count();
    let end = dots + 1 + items[dots + 1..].iter().take_while(belongs).count();
    Some((start..end, run))
}
