//! Walks what depends on earlier lines: variables, sets, and columns that are sorted or distinct.

use super::sets::SetElement;
use super::source::{ChoiceSource, Draw, DrawForm, JointDraw, StopCause, WalkStop, Walked};
use super::state::Walk;
use crate::shrink::Site;
use crate::spec::checked::{Block, Effect, Instruction, Item};
use crate::spec::expr::{Expr, Operator};
use crate::units;

/// The most numbers that are added to sets and removed from them in one input, which fill half a gigabyte.
const MOST_CHANGES: usize = 4_000_000;

impl<S: ChoiceSource> Walk<'_, S> {
    pub(super) fn effect(&mut self, site: Site, effect: &Effect) -> Walked {
        let mut refusal = None;
        match effect {
            Effect::Assign(variable, value) => self.values[*variable as usize] = self.evaluate(value)?,
            Effect::Clear(set) => {
                self.sets.clear(*set);
                self.values[*set as usize] = 0;
            }
            Effect::Add { set, element, may_repeat } => {
                refusal =
                    (!self.add(site, *set, element)? && !may_repeat).then_some("this is already in the set");
            }
            Effect::Remove(set, element) => self.remove(*set, self.element(element)?),
            Effect::Distinct(element) => {
                refusal = (!self.add(site, site, element)?).then_some("this repeats an earlier one");
            }
            Effect::Same(value) => {
                let own = self.evaluate(value)?;
                refusal = self
                    .sets
                    .last(site, &[])
                    .filter(|first| *first != own)
                    .map(|_| "this differs from the earlier ones");
                self.add(site, site, std::slice::from_ref(value))?;
            }
            Effect::Sorted(value) => {
                let is_low = self.sets.last(site, &[]) > Some(self.evaluate(value)?);
                refusal = is_low.then_some("this is lower than an earlier one");
                self.add(site, site, std::slice::from_ref(value))?;
            }
        }
        refusal.map_or(Ok(()), |why| Err(WalkStop::invalid(site, self.last_line(), why)))
    }

    fn element(&self, parts: &[Expr]) -> Walked<SetElement> {
        parts.iter().map(|part| self.evaluate(part)).collect()
    }

    fn add(&mut self, site: Site, set: Site, element: &[Expr]) -> Walked<bool> {
        if self.sets.changes() * element.len() >= MOST_CHANGES {
            let message =
                format!("the sets of an input take at most {} numbers", units::number(MOST_CHANGES));
            return Err(WalkStop::new(StopCause::TooLarge, site, self.text.len(), message));
        }
        self.values[set as usize] += 1;
        Ok(self.sets.add(set, self.element(element)?))
    }

    fn remove(&mut self, set: Site, element: SetElement) {
        self.values[set as usize] -= i128::from(self.sets.remove(set, element));
    }

    /// Writes an element of `set`, whose elements have `width` numbers each.
    pub(super) fn member(&mut self, site: Site, set: Site, width: usize, takes: bool) -> Walked {
        let mut element = SetElement::new();
        while element.len() < width {
            self.start_token(site)?;
            let ends = self.sets.next(set, &element, i128::MIN).zip(self.sets.last(set, &element));
            let (low, high) = ends.ok_or_else(|| self.invalid(site, "the set is empty here"))?;
            let absent = high.abs_diff(low).saturating_sub(self.values[set as usize] as u128 - 1);
            let draw = self.draw(site, low, high, DrawForm::Number { digits: 0 });
            let draw = Draw { taken: absent.try_into().unwrap_or(usize::MAX), ..draw };
            let sets = std::mem::take(&mut self.sets);
            let value = self.choose_by_rule(&draw, |value| {
                let next = sets.next(set, &element, value);
                (next != Some(value)).then_some(("this is not in the set", next))
            });
            self.sets = sets;
            element.push(value?);
            self.put(site, element[element.len() - 1], 0);
        }
        if takes {
            self.remove(set, element);
        }
        Ok(())
    }

    /// Before the `len` passes of `body`: forgets the columns of the last run, and has each sorted or distinct
    /// column drawn whole. Says whether a pass may be refused as a repeat.
    pub(super) fn start_columns(&mut self, body: &Block, len: usize) -> Walked<bool> {
        let rules = body.statements.iter().filter_map(|statement| match statement {
            Instruction::Effect(site, Effect::Sorted(value)) => {
                Some((*site, true, std::slice::from_ref(value)))
            }
            Instruction::Effect(site, Effect::Distinct(element)) => Some((*site, false, &element[..])),
            _ => None,
        });
        for statement in &body.statements {
            if let Instruction::Effect(site, Effect::Sorted(_) | Effect::Distinct(_) | Effect::Same(_)) =
                statement
            {
                self.sets.clear(*site);
            }
        }
        let items = body.statements.iter().flat_map(|statement| match statement {
            Instruction::Line(_, items) => &items[..],
            _ => &[],
        });
        for item in items.filter(|_| len > 0 && !S::READS) {
            let Item::Number { range, .. } = item else { continue };
            let has =
                |wanted| rules.clone().any(|(_, sorts, on)| sorts == wanted && on == [Expr::At(range.site)]);
            let is_negated = |on: &Expr| matches!(on, Expr::Apply(Operator::Subtract, both, _) if **both == [Expr::Constant(0), Expr::At(range.site)]);
            let falling = rules.clone().any(|(_, sorts, on)| sorts && is_negated(&on[0]));
            let (sorted, distinct) = (has(true) || falling, has(false));
            let is_fixed = [&range.low, &range.high]
                .iter()
                .flat_map(|end| end.sites())
                .all(|it| it < body.first_site && !self.spec.sums.contains(&it));
            if (sorted || distinct) && is_fixed {
                let Draw { low, high, .. } = self.draw_from(range, DrawForm::Tests)?;
                if low > high || distinct && high.abs_diff(low) < len as u128 - 1 {
                    return Err(self.invalid(range.site, "this range has too few values for the column"));
                }
                self.source.draw_ahead(range.site, JointDraw::List { low, high, len, sorted, distinct });
                if falling {
                    self.source.draw_ahead(range.site, JointDraw::Reversed);
                }
            }
        }
        Ok(rules.clone().any(|(_, sorts, _)| !sorts))
    }
}
