//! Whether a run did something that no earlier run of a search has.

use std::collections::HashMap;

use crate::edits::tracing::Trace;

/// A difference is -2 or less, -1, 0, 1, or 2 or more. Each has a bit.
const EQUAL: u8 = 0b00100;

/// What comes after a rare equality may need other inputs than the first that has it. So this many count as new, while
/// the comparison has been made so many times as often.
const EQUAL_INPUTS: u32 = 6;
const RARE: u32 = 4;

/// The index of a program, and the number of a point in it.
pub type TracePoint = (usize, u32);

#[derive(Debug, Default)]
pub struct Novelty {
    /// A bit for each order of magnitude of how often a statement has run.
    statements: HashMap<TracePoint, u8>,
    comparisons: HashMap<TracePoint, Outcomes>,
}

#[derive(Debug, Default)]
struct Outcomes {
    classes: u8,
    nearest: Option<u128>,
    reports: u32,
    equal_reports: u32,
}

impl Novelty {
    /// Takes in the traces of one input, one for each program. If they had anything new, gives the comparisons that did.
    pub fn add(&mut self, traces: &[Trace]) -> Option<Vec<TracePoint>> {
        let set = |bits: &mut u8, bit: u8| std::mem::replace(bits, *bits | 1 << bit) & 1 << bit == 0;
        let (mut is_new, mut points) = (false, Vec::new());
        for (program, trace) in traces.iter().enumerate() {
            for (&point, &digits) in &trace.reached {
                is_new |= set(self.statements.entry((program, point)).or_default(), digits.min(7));
            }
            for comparison in &trace.comparisons {
                let (point, difference) = ((program, comparison.point), comparison.difference());
                let (known, distance) =
                    (self.comparisons.entry(point).or_default(), difference.unsigned_abs());
                let is_nearer = known.nearest.is_none_or(|nearest| distance < nearest - nearest / 3);
                let is_rare = distance == 0 && known.wants_equality();
                if set(&mut known.classes, (difference.clamp(-2, 2) + 2) as u8) || is_nearer || is_rare {
                    points.push(point);
                }
                known.nearest = known.nearest.filter(|_| !is_nearer).or(Some(distance));
                known.reports = known.reports.saturating_add(1);
                known.equal_reports = known.equal_reports.saturating_add(u32::from(distance == 0));
            }
        }
        (is_new || !points.is_empty()).then_some(points)
    }

    /// Whether the sides at `point` have never been equal, or seldom. Where they often are, as at the end of a loop,
    /// random changes get to either side of that.
    pub fn is_open(&self, point: TracePoint) -> bool {
        self.comparisons.get(&point).is_some_and(|known| known.classes & EQUAL == 0 || known.wants_equality())
    }
}

impl Outcomes {
    fn wants_equality(&self) -> bool {
        self.equal_reports < EQUAL_INPUTS && self.equal_reports * RARE < self.reports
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
        let are_new = reports
            .map(|report| novelty.add(&[Trace::read(format!("x\x01{report}\x02\n").as_bytes())]).is_some());
        assert_eq!(are_new, [true, false, true, true, false, true, true, true, false, true]);
        assert!(novelty.add(&[Trace::default(), Trace::read(b"\x013\x02")]).is_some());
    }
}
