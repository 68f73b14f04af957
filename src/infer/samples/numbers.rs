//! The range of a column of numbers, and the earlier numbers that bound it.

use std::collections::BTreeSet;

use super::layout::Cell;
use crate::spec::tree::SyntaxNode;
use crate::spec::tree::build::{call, decimal, name, number};

/// An integer that comes once in each test, which later items can refer to.
pub struct NamedNumber {
    pub name: String,
    pub field: Cell,
    /// Its value in each test.
    pub values: Vec<i128>,
    pub usage: Purpose,
    /// The least that it is generated as.
    pub low: i128,
}

impl NamedNumber {
    pub fn seen(&self) -> Integers {
        Integers(self.values.iter().copied().enumerate().collect())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It counts nothing.
    Value,
    /// It is the first count, or the length of lists or words.
    Size,
    /// A later count of nothing but rows: of queries, say, or edges.
    Rows,
}

/// Integers that play one part in the input, each with the index of its test.
pub struct Integers(pub Vec<(usize, i128)>);

impl Integers {
    pub fn values(&self) -> impl Iterator<Item = i128> {
        self.0.iter().map(|seen| seen.1)
    }

    pub fn least(&self) -> i128 {
        self.values().min().unwrap_or(1)
    }

    pub fn most(&self) -> i128 {
        self.values().max().unwrap_or(1)
    }

    /// Whether `holds(value, that of the variable in its test)` for every value.
    pub fn always(&self, variable: &NamedNumber, holds: impl Fn(i128, i128) -> bool) -> bool {
        self.0.iter().all(|&(test, value)| holds(value, variable.values[test]))
    }

    /// The least value seen, or `floor` if that is less. Values that cluster far above it, like years, stay there.
    pub fn low(&self, floor: i128) -> i128 {
        let (least, most) = (self.least(), self.most());
        let clusters = least >= 100 && least < most && most < least + least / 2;
        if clusters { least } else { least.min(floor) }
    }

    /// The remainder by two that all values share, if there are enough for that to be no accident: six values
    /// agree by chance once in 32 times.
    pub fn parity(&self) -> Option<i128> {
        let values: BTreeSet<i128> = self.values().collect();
        let parity = self.least().rem_euclid(2);
        (values.len() >= 6 && values.iter().all(|value| value.rem_euclid(2) == parity)).then_some(parity)
    }
}

/// The two ends of a range, as expressions.
#[derive(Debug, Clone, PartialEq)]
pub struct Bounds {
    pub low: SyntaxNode,
    /// It ends at the least of these.
    pub highs: Vec<SyntaxNode>,
}

impl Bounds {
    pub fn only(value: SyntaxNode) -> Self {
        Self { low: value.clone(), highs: vec![value] }
    }

    pub fn write(&self) -> SyntaxNode {
        let nest = |high, other: &SyntaxNode| call("min", [high, other.clone()]);
        self.low.clone().to(self.highs[1..].iter().fold(self.highs[0].clone(), nest))
    }
}

/// The range between two counts.
pub fn between(least: usize, most: usize) -> SyntaxNode {
    number(least as i128).to(number(most as i128))
}

/// How readily values that never exceed a size are taken to be positions in it, which go all the way up.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    Likely,
    /// Only if one of them is that size.
    IfReached,
    Never,
}

/// The range of `seen`, from `low` up to whichever of `variables` it never exceeds, and to its highest value.
pub fn bounds(
    seen: &Integers,
    low: i128,
    variables: &[&NamedNumber],
    positions: Positions,
    from_zero: bool,
) -> Bounds {
    let most = seen.most();
    let mut above: Vec<&NamedNumber> =
        variables.iter().copied().filter(|variable| seen.always(variable, |a, b| a <= b)).collect();
    above.retain(|_| seen.least() >= -1);
    if above.iter().any(|variable| variable.usage != Purpose::Rows) || most <= 2 {
        above.retain(|variable| variable.usage != Purpose::Rows);
    }
    // With counting from zero, what never reaches a size ends one short of it.
    let gap = |variable: &NamedNumber| {
        i128::from(from_zero && variable.usage != Purpose::Rows && seen.always(variable, |a, b| a < b))
    };
    let reaches =
        |variable: &NamedNumber| !seen.always(variable, |value, limit| value < limit - gap(variable));
    above.retain(|variable| {
        most > variable.low - gap(variable) && (variable.usage != Purpose::Rows || reaches(variable))
    });
    let ends_there = |variable: &&NamedNumber| {
        let is_position = match positions {
            Positions::Likely => variable.usage == Purpose::Size,
            Positions::IfReached => reaches(variable),
            Positions::Never => false,
        };
        (is_position && most >= 3 - gap(variable) && seen.least() >= 0)
            || variable.values.iter().all(|limit| limit - gap(variable) <= most)
    };
    let mut highs: Vec<SyntaxNode> =
        above.iter().map(|variable| name(&variable.name).plus(-gap(variable))).collect();
    if !above.iter().any(ends_there) {
        highs.push(number(most));
    }
    Bounds { low: number(low), highs }
}

/// The item for decimals, if every token is one.
pub fn real<'a>(tokens: impl Iterator<Item = &'a str>) -> Option<SyntaxNode> {
    let mut seen: Vec<(f64, SyntaxNode, u32)> = Vec::new();
    for token in tokens {
        let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
        let digits = [whole.strip_prefix('-').unwrap_or(whole), fraction].concat();
        (digits.len() <= 18 && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
        let (units, places) = ([whole, fraction].concat().parse().ok()?, fraction.len() as u32);
        seen.push((token.parse().ok()?, decimal(units, places), places));
    }
    seen.sort_by(|a, b| a.0.total_cmp(&b.0));
    let digits = seen.iter().map(|seen| seen.2).max().filter(|digits| *digits > 0)?;
    Some(call("real", [seen.first()?.1.clone().to(seen.last()?.1.clone()), number(digits.into())]))
}
