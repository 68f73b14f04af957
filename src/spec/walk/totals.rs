//! Helps a source to meet a limit on a sum, which it would seldom do by chance.

use super::source::{ChoiceSource, Draw, Rest};
use super::state::Walk;
use crate::shrink::Site;
use crate::spec::checked::Total;
use crate::spec::expr::Operator;

/// How far from a drawn value another is looked for. Primes below 2^64 are seldom further apart.
const MOST_DISTANCE: i128 = 100;

impl<S: ChoiceSource> Walk<'_, S> {
    /// What is left of the limit. For a strict relation, of the nearest sum that meets it.
    fn left_of(&self, Total { sum, relation, limit, .. }: &Total) -> Option<i128> {
        let gap = i128::from(*relation == Operator::Greater) - i128::from(*relation == Operator::Less);
        Some(self.evaluate(limit).ok()?.saturating_add(gap).saturating_sub(self.values[*sum as usize]))
    }

    pub(super) fn rest(&self, site: Site) -> Option<Rest> {
        let total =
            self.spec.sites[site as usize].total.as_ref().filter(|total| total.condition.is_none())?;
        Some(Rest { amount: self.left_of(total)?, is_exact: total.relation == Operator::Equal })
    }

    /// A value to take in place of `value`, so that the passes in which a condition holds come to the right number.
    pub(super) fn for_count(&mut self, draw: &Draw, value: i128) -> Option<i128> {
        let total = self.spec.sites[draw.site as usize].total.as_ref()?;
        let (condition, left) = (total.condition.as_ref()?, self.left_of(total)?);
        let passes = (self.pass.repeats / self.sum_starts[total.sum as usize].max(1)).max(1);
        let is_due = self.source.chance(left, (passes - self.pass.position() % passes) as i128)?;
        let must_hold = match total.relation {
            Operator::Equal => is_due,
            Operator::AtLeast | Operator::Greater => is_due.then_some(true)?,
            _ => (left <= 0).then_some(false)?,
        };
        let named: Vec<i128> =
            condition.leaves().into_iter().filter_map(|leaf| self.evaluate(leaf).ok()).collect();
        let around =
            |value: i128, distance: i128| [value.saturating_add(distance), value.saturating_sub(distance)];
        let near = (0..=MOST_DISTANCE).flat_map(|distance| around(value, distance));
        let all = near.chain(named.into_iter().flat_map(|named| [named].into_iter().chain(around(named, 1))));
        all.filter(|other| (draw.low..=draw.high).contains(other)).find(|&other| {
            self.values[draw.site as usize] = other;
            self.evaluate(condition).is_ok_and(|holds| (holds != 0) == must_hold)
        })
    }
}
