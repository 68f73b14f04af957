//! The sets and the count that tie a line to earlier ones.

use super::writer::{HELD, ModelWriter, store_name};
use crate::infer::statement::formula::term::Term;
use crate::infer::statement::model::QuerySet;
use crate::spec::tree::build::{element, name, number, repeat};
use crate::spec::tree::{Clause, Label};

fn set_name(group: usize) -> Label {
    format!("seen_{}", group + 1).as_str().into()
}

impl ModelWriter<'_> {
    /// The sets of the disjoint tuples whose values may recur in another pass of the scopes `path`.
    pub fn start_sets(&self, path: &[usize]) -> Vec<Clause> {
        let groups = self.model.disjoint.iter().enumerate();
        let own = groups.filter(|(_, tuples)| self.model.layout.home(tuples[0][0]) == path);
        own.map(|(group, _)| Clause::Set { name: set_name(group), may_repeat: false }).collect()
    }

    /// Before the queries: what they keep.
    pub fn start_state(&self) -> impl Iterator<Item = Clause> {
        let held = (!self.model.changes.is_empty()).then(|| Clause::Let(HELD.into(), number(0)));
        let set = |(index, store): (usize, &QuerySet)| Clause::Set {
            name: store_name(index).as_str().into(),
            may_repeat: !store.refuses_repeats,
        };
        held.into_iter().chain(self.model.stores.iter().enumerate().map(set))
    }

    /// After the query of `fields`: what it adds and removes.
    pub fn change_state(&self, fields: &[usize], clauses: &mut Vec<Clause>) {
        let model = self.model;
        for (index, store) in model.stores.iter().enumerate() {
            for field in fields {
                let (value, set) = (vec![name(&self.names[*field])], store_name(index).as_str().into());
                let is_like = |other: &usize| self.range(*other) == self.range(*field);
                if store.members.contains(field) && !store.added.iter().all(is_like) {
                    let column = &model.columns[*field];
                    let lows = column.lows.iter().map(|low| low.clone().with('≤', Term::Field(*field)));
                    let highs = column.highs.iter().map(|high| Term::Field(*field).with('≤', high.clone()));
                    clauses.extend(lows.chain(highs).map(|bound| Clause::Require(self.term(&bound))));
                }
                if store.added.contains(field) {
                    clauses.push(Clause::Add(value, set));
                } else if store.removed.contains(field) {
                    clauses.push(Clause::Remove(value, set));
                }
            }
        }
        let changes = model.changes.iter().filter(|change| fields.contains(&change.0));
        clauses.extend(changes.map(|(_, value)| Clause::Update(HELD.into(), self.term(value))));
    }

    /// Adds to its set each disjoint tuple that ends on the line of `fields`.
    pub fn add_to_sets(&self, fields: &[usize], clauses: &mut Vec<Clause>) {
        for (group, tuples) in self.model.disjoint.iter().enumerate() {
            for tuple in
                tuples.iter().filter(|tuple| tuple.iter().max().is_some_and(|last| fields.contains(last)))
            {
                let names = tuple.iter().map(|&field| self.names[field].as_str());
                clauses.push(match self.model.layout.list_of(tuple[0]) {
                    None => Clause::Add(names.map(name).collect(), set_name(group)),
                    Some(list) => {
                        let add = Clause::Add(
                            names.map(|list| element(list, name("at"))).collect(),
                            set_name(group),
                        );
                        repeat(number(1).to(self.count(list)).indexed("at"), vec![add])
                    }
                });
            }
        }
    }
}
