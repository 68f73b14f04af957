//! The sets and the count that tie a line to earlier ones.

use super::writer::{HELD, Writer};
use crate::infer::statement::formula::term::Term;

pub fn store_name(store: usize) -> String {
    format!("present_{}", store + 1)
}

fn set_name(group: usize) -> String {
    format!("seen_{}", group + 1)
}

impl Writer<'_> {
    pub fn start_sets(&mut self) {
        (0..self.model.disjoint.len()).for_each(|group| self.put(0, &format!("set {}", set_name(group))));
    }

    /// Before the queries: what they keep.
    pub fn start_state(&mut self, depth: usize) {
        if !self.model.changes.is_empty() {
            self.put(depth, &format!("let {HELD} = 0"));
        }
        for (index, store) in self.model.stores.iter().enumerate() {
            let kind = if store.refuses_repeats { "set" } else { "multiset" };
            self.put(depth, &format!("{kind} {}", store_name(index)));
        }
    }

    /// After the query of `fields`: what it adds and removes.
    pub fn change_state(&mut self, fields: &[usize], depth: usize) {
        let model = self.model;
        for (index, store) in model.stores.iter().enumerate() {
            for field in fields {
                let (name, set, column) =
                    (self.names[*field].clone(), store_name(index), &model.columns[*field]);
                let is_like = |other: &usize| self.range(*other) == self.range(*field);
                if store.members.contains(field) && !store.added.iter().all(is_like) {
                    let lows = column.lows.iter().map(|low| low.clone().with('≤', Term::Field(*field)));
                    let highs = column.highs.iter().map(|high| Term::Field(*field).with('≤', high.clone()));
                    lows.chain(highs)
                        .for_each(|bound| self.put(depth, &format!("require {}", self.term(&bound))));
                }
                if store.added.contains(field) {
                    self.put(depth, &format!("add {name} to {set}"));
                } else if store.removed.contains(field) {
                    self.put(depth, &format!("remove {name} from {set}"));
                }
            }
        }
        for (_, value) in model.changes.iter().filter(|change| fields.contains(&change.0)) {
            self.put(depth, &format!("update {HELD} = {}", self.term(value)));
        }
    }

    /// Adds to its set each disjoint tuple that ends on the line of `fields`.
    pub fn add_to_sets(&mut self, fields: &[usize], depth: usize) {
        for (group, tuples) in self.model.disjoint.iter().enumerate() {
            for tuple in
                tuples.iter().filter(|tuple| tuple.iter().max().is_some_and(|last| fields.contains(last)))
            {
                let list = self.model.layout.list_of(tuple[0]);
                let index = if list.is_some() { "[at]" } else { "" };
                let parts: Vec<String> =
                    tuple.iter().map(|&field| format!("{}{index}", self.names[field])).collect();
                let add = format!("add {} to {}", parts.join(", "), set_name(group));
                self.put(
                    depth,
                    &list.map_or(add.clone(), |list| {
                        format!("repeat at in 1..{} {{ {add} }}", self.count(list))
                    }),
                );
            }
        }
    }
}
