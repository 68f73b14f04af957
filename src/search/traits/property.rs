//! What a series of numbers can be, how unlikely that is by chance, and how to make it so.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::series::Aspect;
use crate::shrink::Components;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SeriesProperty {
    NonZero,
    NonNegative,
    AtLeast(i128),
    /// Every value leaves this remainder by 2.
    Parity(i128),
    Distinct,
    UnequalNeighbours,
    AllEqual,
    /// Not falling.
    Rising,
    Falling,
    /// Of the numbers from this one up.
    Permutation(i128),
    /// Every value is one of these.
    Among(Vec<i128>),
    NoRepeatedEdge,
    Connected,
    Acyclic,
    Symmetric,
}

use SeriesProperty::*;

/// The series with one key that one sample has.
pub type SampleSeries = Vec<Vec<i128>>;

impl SeriesProperty {
    /// Those that are worth asking of the `samples`' series.
    pub fn candidates(aspect: Aspect, samples: &[SampleSeries]) -> Vec<Self> {
        let seen = Vec::from_iter(BTreeSet::from_iter(samples.iter().flatten().flatten().copied()));
        let constant = (seen.len() == 1).then(|| Among(seen.clone()));
        match aspect {
            Aspect::Numbers => vec![NonZero, NonNegative, Parity(0), Parity(1)],
            Aspect::List => {
                vec![Permutation(0), Permutation(1), Distinct, UnequalNeighbours, Rising, Falling]
            }
            Aspect::Letters => vec![Among(seen), Distinct, UnequalNeighbours],
            Aspect::Length => constant.map_or(vec![Parity(0), Parity(1)], |it| vec![it]),
            Aspect::Punctuation if seen == [0] => Vec::new(),
            Aspect::FirstLetter | Aspect::LastLetter | Aspect::Punctuation | Aspect::Diagonal => {
                Vec::from_iter(constant)
            }
            Aspect::Texts | Aspect::Rows => vec![Distinct],
            Aspect::Lengths | Aspect::StatedLength => vec![AllEqual],
            Aspect::Edges => vec![NoRepeatedEdge, Connected, Acyclic],
            Aspect::Square => vec![Symmetric],
        }
    }

    /// The lower bound that a statement is likeliest to have, if the `samples` allow one above 1: 2, 3, or for
    /// numbers of one length a power of ten.
    pub fn lower_bound(aspect: Aspect, samples: &[SampleSeries]) -> Option<Self> {
        let values = || samples.iter().flatten().flatten().copied();
        let (least, most) = (values().min().filter(|&least| least > 1)?, values().max()?);
        let digits = least.ilog10();
        match aspect {
            Aspect::Numbers if digits > 1 && digits == most.ilog10() => Some(AtLeast(10i128.pow(digits))),
            Aspect::Numbers | Aspect::Length => Some(AtLeast(least.min(3))),
            _ => None,
        }
    }

    pub fn holds(&self, values: &[i128]) -> bool {
        let mut neighbours = values.iter().zip(values.iter().skip(1));
        match self {
            NonZero => !values.contains(&0),
            NonNegative => values.iter().all(|&value| value >= 0),
            AtLeast(least) => values.iter().all(|value| value >= least),
            Parity(remainder) => values.iter().all(|value| value & 1 == *remainder),
            Distinct => sorted(values.to_vec()).windows(2).all(|pair| pair[0] != pair[1]),
            UnequalNeighbours => neighbours.all(|(one, next)| one != next),
            AllEqual => neighbours.all(|(one, next)| one == next),
            Rising => neighbours.all(|(one, next)| one <= next),
            Falling => neighbours.all(|(one, next)| one >= next),
            Permutation(from) => sorted(values.to_vec()).into_iter().eq((*from..).take(values.len())),
            Among(seen) => values.iter().all(|value| seen.binary_search(value).is_ok()),
            NoRepeatedEdge => {
                let mut seen = HashSet::new();
                values[1..].chunks(2).all(|ends| seen.insert((ends[0].min(ends[1]), ends[0].max(ends[1]))))
            }
            Connected => joining_edges(&values[1..]) as i128 + 1 >= values[0],
            Acyclic => joining_edges(&values[1..]) == values.len() / 2,
            Symmetric => (0..values.len()).all(|cell| values[cell] == values[mirror(cell, values.len())]),
        }
    }

    /// How unlikely it is that all `samples` have it although no rule says so, in bits: 3 is one chance in eight.
    ///
    /// People write samples with small numbers and tidy patterns. So each comparison counts for less than it would
    /// among random numbers, and one sample can add only so much, however long it is.
    pub fn surprise(&self, aspect: Aspect, samples: &[SampleSeries]) -> f64 {
        if let Among(_) = self {
            let factor = if aspect == Aspect::Punctuation { 3.0 } else { 1.0 };
            return factor * surprise_of_few(samples.iter().flatten().flatten());
        }
        let of_sample = |series: &SampleSeries| {
            let sum = |count: fn(&[i128]) -> usize| series.iter().map(|it| count(it)).sum::<usize>();
            let steps = sum(|values| values.len().saturating_sub(1));
            let different = HashSet::<&i128>::from_iter(series.iter().flatten()).len();
            // How many times it could have failed, the bits for each, and the most in all.
            let (chances, each, most) = match self {
                NonZero => (different, 0.25, 0.75),
                NonNegative => (different, 0.5, 1.0),
                AtLeast(_) => (1, 0.6, 0.6),
                Parity(_) => (different, 0.5, 4.0),
                Distinct | UnequalNeighbours if aspect == Aspect::Letters => (steps, 0.1, 0.6),
                Distinct => (steps, 0.6, 1.5),
                UnequalNeighbours => (sum(|values| values.len().saturating_sub(2)), 0.2, 0.6),
                AllEqual if aspect == Aspect::StatedLength => (steps, 2.0, 4.0),
                AllEqual => (steps, 1.0, 4.0),
                Rising | Falling => {
                    (sum(|values| values.windows(2).filter(|it| it[0] != it[1]).count()), 0.5, 2.5)
                }
                Permutation(_) => (steps, 1.0, 3.0),
                NoRepeatedEdge => (sum(|values| (values.len() / 2).saturating_sub(1)), 0.6, 1.5),
                Connected => (sum(|values| (values[0] > 2).into()), 1.0, 1.0),
                Acyclic => (sum(|values| (values.len() / 2).saturating_sub(2)), 0.75, 2.0),
                Symmetric => (sum(|values| (values.len() - values.len().isqrt()) / 2), 1.0, 4.0),
                Among(_) => (0, 0.0, 0.0),
            };
            f64::min(chances as f64 * each, most)
        };
        samples.iter().map(of_sample).sum()
    }

    /// Changes `values` so that it holds, where a few changes can do that. They may leave their range.
    pub fn impose(&self, values: &mut [i128]) {
        let len = values.len();
        match self {
            NonZero => values.iter_mut().for_each(|value| *value += i128::from(*value == 0)),
            NonNegative => values.iter_mut().for_each(|value| *value = value.saturating_abs()),
            Parity(remainder) => {
                for value in values.iter_mut().filter(|value| **value & 1 != *remainder) {
                    *value += if *value > 2 { -1 } else { 1 };
                }
            }
            Distinct | UnequalNeighbours => {
                let (taken, mut seen) = (HashSet::<i128>::from_iter(values.iter().copied()), HashSet::new());
                let least = values.iter().copied().min().unwrap_or(0);
                let mut free = (least..=i128::MAX).filter(|value| !taken.contains(value));
                for at in 0..len {
                    let repeats = match self {
                        Distinct => !seen.insert(values[at]),
                        _ => at > 0 && values[at - 1] == values[at],
                    };
                    values[at] = match self {
                        _ if !repeats => continue,
                        Distinct => free.next().unwrap_or(least),
                        _ => least.saturating_add((values[at] == least).into()),
                    };
                }
            }
            AtLeast(least) => values.iter_mut().for_each(|value| *value = (*value).max(*least)),
            AllEqual => (1..len).for_each(|at| values[at] = values[0]),
            Rising => values.sort_unstable(),
            Falling => values.sort_unstable_by(|one, other| other.cmp(one)),
            Permutation(from) => {
                let order = sorted(values.iter().copied().zip(0..len).collect());
                order.into_iter().zip(*from..).for_each(|((_, at), rank)| values[at] = rank);
            }
            Among(seen) => {
                for value in values.iter_mut().filter(|value| seen.binary_search(value).is_err()) {
                    *value = seen[value.rem_euclid(seen.len() as i128) as usize];
                }
            }
            Symmetric => (0..len).for_each(|cell| values[cell] = values[mirror(cell, len).min(cell)]),
            NoRepeatedEdge | Connected | Acyclic => {}
        }
    }
}

/// That there are no other values is likelier the more often each has come up, and the fewer came up only once.
fn surprise_of_few<'v>(values: impl Iterator<Item = &'v i128>) -> f64 {
    let mut times = BTreeMap::<i128, usize>::new();
    values.for_each(|&value| *times.entry(value).or_default() += 1);
    let (all, once) = (times.values().sum::<usize>(), times.values().filter(|&&times| times == 1).count());
    f64::min(1.2 * (all - times.len()) as f64 / (times.len().max(1) * (1 + once)) as f64, 8.0)
}

fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort_unstable();
    values
}

/// The cell across the diagonal, in a square of so many `cells`.
fn mirror(cell: usize, cells: usize) -> usize {
    let side = cells.isqrt();
    cell % side * side + cell / side
}

/// How many edges join two parts that earlier ones had not.
fn joining_edges(ends: &[i128]) -> usize {
    let (mut components, mut numbers) = (Components::new(ends.len()), HashMap::new());
    let mut number = |vertex: i128| {
        let next = numbers.len();
        *numbers.entry(vertex).or_insert(next)
    };
    ends.chunks(2).filter(|edge| components.join(number(edge[0]), number(edge[1]))).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_property_holds_once_it_is_imposed() {
        let table = [
            (NonZero, [4, 1, 4, -1]),
            (AtLeast(2), [4, 2, 4, 2]),
            (NonNegative, [4, 0, 4, 1]),
            (Parity(1), [3, 1, 3, -1]),
            (Distinct, [4, 0, 1, -1]),
            (Rising, [-1, 0, 4, 4]),
            (Falling, [4, 4, 0, -1]),
            (Permutation(1), [3, 2, 4, 1]),
            (Among(vec![0, 7]), [0, 0, 0, 7]),
            (Symmetric, [4, 0, 0, -1]),
        ];
        for (property, imposed) in table {
            let mut values = [4, 0, 4, -1];
            assert!(!property.holds(&values), "{property:?}");
            property.impose(&mut values);
            assert!(values == imposed && property.holds(&values), "{property:?}: {values:?}");
        }
    }
}
