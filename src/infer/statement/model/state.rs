//! Puts rules on what the queries keep into a model.

use super::columns::{Model, PlacedRule, QuerySet, ValueKind};
use crate::infer::statement::claim::StateRule;
use crate::infer::statement::formula::term::Term;

impl Model<'_> {
    pub fn add_state_rule(&mut self, rule: &StateRule) -> Option<()> {
        match rule {
            StateRule::Holds { at, least, changes } => self.require_held(*at, least, changes),
            StateRule::Has { field, is_present, added, removed } => {
                self.are_integers(&[&added[..], removed, &[*field]].concat())?;
                let index = self.stores.iter().position(|store| store.added == *added).unwrap_or_else(|| {
                    self.stores.push(QuerySet {
                        added: added.clone(),
                        removed: removed.clone(),
                        ..QuerySet::default()
                    });
                    self.stores.len() - 1
                });
                self.stores[index].refuses_repeats |= !is_present;
                self.stores[index].members.extend(is_present.then_some(*field));
                let (source, column) = (self.columns[added[0]].clone(), &mut self.columns[*field]);
                if column.lows.is_empty() && column.highs.is_empty() {
                    (column.lows, column.highs) = (source.lows, source.highs);
                }
                Some(())
            }
        }
    }

    /// Of two rules for one kind of query, the first stands.
    fn require_held(&mut self, at: usize, least: &Term, changes: &[(usize, Term)]) -> Option<()> {
        self.are_integers(
            &changes.iter().flat_map(|change| change.1.fields()).chain(least.fields()).collect::<Vec<_>>(),
        )?;
        (!self.guarded.contains(&at)).then(|| self.guarded.push(at))?;
        self.changes = changes.to_vec();
        match least.split_offset() {
            (Some(Term::Field(amount)), offset) => self.columns[amount].highs.push(Term::Held.plus(-offset)),
            _ => self.rules.push(PlacedRule::new(
                least.clone().with('≤', Term::Held),
                &self.layout.fields[at].path,
                at,
            )),
        }
        Some(())
    }

    fn are_integers(&self, fields: &[usize]) -> Option<()> {
        let is_plain = |&field: &usize| {
            let column = &self.columns[field];
            column.form == ValueKind::Integer
                && column.options.is_none()
                && self.layout.list_of(field).is_none()
        };
        fields.iter().all(is_plain).then_some(())
    }
}
