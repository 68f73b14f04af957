//! Exact integer expressions. A condition is 1 or 0.

use crate::shrink::Site;
use std::collections::HashMap;

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Constant(i128),
    /// The latest value at a site: a named number, a length, an index or a running sum.
    At(Site),
    /// The site is the operator's own, for errors.
    Apply(Operator, Box<[Expr; 2]>, Site),
    /// The element of a list, by the site of its numbers, at an index from 1. The last site is for errors.
    Element(Site, Box<Expr>, Site),
    /// A condition, the value where it holds and the value elsewhere.
    If(Box<[Expr; 3]>),
}

/// The latest elements of each list that is indexed, by the site of its numbers.
pub type IndexedLists = HashMap<Site, Vec<i128>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
    /// Of the left operand alone.
    IsPrime,
}

/// How tightly an operator binds, from the loosest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
    Atom,
}

/// The operators that are written between their operands. The rest are functions.
pub const SIGNS: [(Operator, &str, Precedence); 14] = [
    (Operator::Or, "or", Precedence::Or),
    (Operator::And, "and", Precedence::And),
    (Operator::Less, "<", Precedence::Comparison),
    (Operator::AtMost, "<=", Precedence::Comparison),
    (Operator::Greater, ">", Precedence::Comparison),
    (Operator::AtLeast, ">=", Precedence::Comparison),
    (Operator::Equal, "==", Precedence::Comparison),
    (Operator::Unequal, "!=", Precedence::Comparison),
    (Operator::Add, "+", Precedence::Sum),
    (Operator::Subtract, "-", Precedence::Sum),
    (Operator::Multiply, "*", Precedence::Product),
    (Operator::Divide, "/", Precedence::Product),
    (Operator::Remainder, "%", Precedence::Product),
    (Operator::Power, "^", Precedence::Power),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Undefined {
    Overflow,
    DivisionByZero,
    NegativePower,
    NoSuchElement,
}

impl Undefined {
    pub fn message(self) -> &'static str {
        match self {
            Self::Overflow => "this does not fit in 128 bits",
            Self::DivisionByZero => "this divides by zero",
            Self::NegativePower => "this power has a negative exponent",
            Self::NoSuchElement => "this index is outside the list, which starts at 1",
        }
    }
}

impl Operator {
    pub fn sign(self) -> &'static str {
        SIGNS.iter().find(|known| known.0 == self).map_or("", |known| known.1)
    }

    pub fn precedence(self) -> Precedence {
        SIGNS.iter().find(|known| known.0 == self).map_or(Precedence::Atom, |known| known.2)
    }

    pub fn apply(self, left: i128, right: i128) -> Result<i128, Undefined> {
        let value = match self {
            Self::Divide | Self::Remainder if right == 0 => return Err(Undefined::DivisionByZero),
            Self::Power if right < 0 => return Err(Undefined::NegativePower),
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right).map(|whole| whole - i128::from(rounds_up(left, right))),
            Self::Remainder => {
                Some(left.wrapping_rem(right) + if rounds_up(left, right) { right } else { 0 })
            }
            // Past 128 only the powers of -1, 0 and 1 fit, and those depend on parity alone.
            Self::Power => left.checked_pow(right.min(128 + right % 2) as u32),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Gcd => gcd(left.unsigned_abs(), right.unsigned_abs()).try_into().ok(),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::AtLeast => Some((left >= right).into()),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::And => Some((left != 0 && right != 0).into()),
            Self::IsPrime => u64::try_from(left.max(0)).ok().map(|number| is_prime(number).into()),
            Self::Or => Some((left != 0 || right != 0).into()),
        };
        value.ok_or(Undefined::Overflow)
    }
}

fn gcd(left: u128, right: u128) -> u128 {
    if right == 0 { left } else { gcd(right, left % right) }
}

/// Miller and Rabin's test, which with these bases is exact for 64 bits.
pub fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|base| number.is_multiple_of(*base)) {
        return BASES.contains(&number);
    }
    let times = |one: u64, other: u64| (u128::from(one) * u128::from(other) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    BASES.iter().all(|&base| {
        let step =
            |power, bit: u32| times(times(power, power), if (number - 1) >> bit & 1 == 1 { base } else { 1 });
        let power = (twos..u64::BITS).rev().fold(1, step);
        let mut squares =
            std::iter::successors(Some(power), |&last| Some(times(last, last))).take(twos as usize);
        power == 1 || squares.any(|square| square == number - 1)
    })
}

/// Whether Rust's division, which truncates, lands above the floor.
fn rounds_up(left: i128, right: i128) -> bool {
    left.wrapping_rem(right) != 0 && (left < 0) != (right < 0)
}

impl Expr {
    /// `values` holds the latest value at each site.
    pub fn evaluate(&self, values: &[i128], lists: &IndexedLists) -> Result<i128, (Undefined, Site)> {
        match self {
            Self::Constant(value) => Ok(*value),
            Self::At(site) => Ok(values[*site as usize]),
            Self::Element(list, index, site) => {
                let index = usize::try_from(index.evaluate(values, lists)?.saturating_sub(1)).ok();
                index
                    .and_then(|index| lists.get(list)?.get(index).copied())
                    .ok_or((Undefined::NoSuchElement, *site))
            }
            Self::If(parts) => {
                parts[if parts[0].evaluate(values, lists)? == 0 { 2 } else { 1 }].evaluate(values, lists)
            }
            Self::Apply(operator, operands, site) => match (operator, operands[0].evaluate(values, lists)?) {
                (Operator::And, 0) => Ok(0),
                (Operator::Or, left) if left != 0 => Ok(1),
                (_, left) => {
                    operator.apply(left, operands[1].evaluate(values, lists)?).map_err(|why| (why, *site))
                }
            },
        }
    }

    pub fn constant(&self) -> Option<i128> {
        match self {
            Self::Constant(value) => Some(*value),
            _ => None,
        }
    }

    /// The sites that it reads, from left to right.
    pub fn sites(&self) -> Vec<Site> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::At(site) => vec![*site],
            Self::Element(list, index, _) => [vec![*list], index.sites()].concat(),
            Self::Apply(_, operands, _) => operands.iter().flat_map(Self::sites).collect(),
            Self::If(parts) => parts.iter().flat_map(Self::sites).collect(),
        }
    }

    /// The parts of it that have no operands.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Apply(_, operands, _) => operands.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    /// Those of its `sites` that its size follows, which leaves out the ones that only choose between values.
    pub fn scaling_sites(&self) -> Vec<Site> {
        match self {
            Self::Apply(_, operands, _) => operands.iter().flat_map(Self::scaling_sites).collect(),
            Self::If(parts) => parts[1..].iter().flat_map(Self::scaling_sites).collect(),
            _ => self.sites(),
        }
    }
}
