//! Whether a run did something that no earlier run of a search has.

use std::collections::HashMap;

use crate::edits::tracing::{Comparison, Trace};

/// A difference is -2 or less, -1, 0, 1, or 2 or more. Each has a bit.
const ALL_CLASSES: u8 = 0b11111;
const EQUAL: u8 = 0b00100;

/// Both are by the index of the program and the number of the point.
#[derive(Debug, Default)]
pub struct Novelty {
    /// A bit for each order of magnitude of how often a statement has run.
    statements: HashMap<(usize, u32), u8>,
    comparisons: HashMap<(usize, u32), Outcomes>,
}

#[derive(Debug)]
struct Outcomes {
    classes: u8,
    nearest: u128,
}

impl Novelty {
    /// Takes in the traces of one input, one for each program, and says whether they had anything new.
    pub fn add(&mut self, traces: &[Trace]) -> bool {
        let mut is_new = false;
        let mut set =
            |bits: &mut u8, bit: u8| is_new |= std::mem::replace(bits, *bits | 1 << bit) & 1 << bit == 0;
        let mut is_nearer = false;
        for (program, trace) in traces.iter().enumerate() {
            for (&point, &digits) in &trace.reached {
                set(self.statements.entry((program, point)).or_default(), digits.min(7));
            }
            for comparison in &trace.comparisons {
                let (difference, fresh) =
                    (comparison.difference(), Outcomes { classes: 0, nearest: u128::MAX });
                let known = self.comparisons.entry((program, comparison.point)).or_insert(fresh);
                set(&mut known.classes, (difference.clamp(-2, 2) + 2) as u8);
                if difference.unsigned_abs() < known.nearest - known.nearest / 3 {
                    (known.nearest, is_nearer) = (difference.unsigned_abs(), true);
                }
            }
        }
        is_new || is_nearer
    }

    /// Whether the sides of `comparison` have never been equal, and came about as near here as they ever have; or have
    /// been equal, but not just to either side of that.
    pub fn is_open(&self, program: usize, comparison: &Comparison) -> bool {
        self.comparisons.get(&(program, comparison.point)).is_none_or(|known| match known.classes & EQUAL {
            0 => {
                comparison.difference().unsigned_abs() / 16 <= known.nearest || comparison.sides.contains(&0)
            }
            _ => known.classes != ALL_CLASSES && comparison.difference() == 0,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_a_count_an_outcome_and_a_nearer_miss_are_new_once() {
        let mut novelty = Novelty::default();
        let reports =
            ["3", "3", "3\x02\x013", "4 900 0", "4 800 0", "4 400 0", "4 -900 0", "4 5 5", "4 3 0", "4 1 0"];
        let are_new =
            reports.map(|report| novelty.add(&[Trace::read(format!("x\x01{report}\x02\n").as_bytes())]));
        assert_eq!(are_new, [true, false, true, true, false, true, true, true, false, true]);
        assert!(novelty.add(&[Trace::default(), Trace::read(b"\x013\x02")]));
    }
}
