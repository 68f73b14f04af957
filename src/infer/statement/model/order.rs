//! Rules on all the passes of a field together: distinct, sorted, or all the same.

use super::columns::{Model, ValueKind};
use super::resolve::{Instance, instances};
use crate::infer::statement::claim::InputClaim;
use crate::infer::statement::formula::relations;
use crate::infer::statement::formula::term::{Function, Term};

impl Model<'_> {
    pub fn add_disjoint(&mut self, subjects: &[Term], claim: &InputClaim) -> Option<()> {
        let tuple = |subject: &Term| {
            let [Instance { term, .. }] = &instances(self.layout, subject, &claim.kinds)?[..] else {
                return None;
            };
            Some(term.fields())
        };
        self.keep_apart(subjects.iter().map(tuple).collect::<Option<_>>()?)
    }

    /// Lets no value of `tuples` occur twice in a test.
    fn keep_apart(&mut self, tuples: Vec<Vec<usize>>) -> Option<()> {
        let home = self.layout.home(*tuples.first()?.first()?);
        let is_plain = |&field: &usize| {
            self.columns[field].form == ValueKind::Integer && self.layout.home(field) == home
        };
        tuples.iter().flatten().all(is_plain).then_some(())?;
        match self.disjoint.iter_mut().find(|group| tuples.iter().any(|tuple| group.contains(tuple))) {
            Some(group) => {
                group.extend(tuples.into_iter().filter(|tuple| !group.contains(tuple)).collect::<Vec<_>>())
            }
            None => self.disjoint.push(tuples),
        }
        Some(())
    }

    /// Whether `fields` are all that the loop `scope` has.
    fn is_alone(&self, fields: &[usize], scope: usize) -> bool {
        self.layout.fields.iter().filter(|field| field.path.contains(&scope)).count() == fields.len()
    }

    pub fn add_distinct(&mut self, subject: &Term, claim: &InputClaim) -> Option<()> {
        let all = instances(self.layout, subject, &claim.kinds)?;
        let (mut singles, name) = (Vec::new(), *subject.names().first()?);
        let mut looped: Vec<usize> = Vec::new();
        for Instance { term, only_at } in all {
            let fields = term.fields();
            let loops = self.layout.loops(*fields.first()?);
            let is_plain = term
                .parts()
                .iter()
                .all(|part| matches!(part, Term::Field(_) | Term::Call(Function::Tuple, _)));
            let together = fields
                .iter()
                .all(|&field| self.layout.fields[field].path == self.layout.fields[fields[0]].path);
            let is_per_row = self.layout.home(fields[0]).len() + 1
                == self.layout.fields[fields[0]].path.len()
                || name.subscripts.last().is_some_and(|last| last == "*") && name.subscripts[0] != "*";
            let has_letters = fields.iter().any(|&field| self.columns[field].form == ValueKind::Letter);
            if !is_plain || !only_at.is_empty() {
                return None;
            }
            looped.extend(fields.iter().filter(|_| !loops.is_empty()));
            match loops.len() {
                _ if !together => {
                    let count = |field: usize| self.layout.count(self.layout.list_of(field)?);
                    fields
                        .iter()
                        .all(|&field| count(field).is_some() && count(field) == count(fields[0]))
                        .then_some(())?;
                    self.keep_apart(vec![fields])?;
                }
                _ if has_letters && fields.len() == 1 && is_per_row => {
                    self.columns[fields[0]].has_distinct_letters = true
                }
                2 if has_letters && self.layout.is_rows(loops[0]) && self.is_alone(&fields, loops[0]) => {
                    self.distinct_loops.push(loops[0])
                }
                _ if has_letters => return None,
                0 => singles.push(fields),
                _ if self.layout.kind_of(fields[0]).is_some() => self.keep_apart(vec![fields])?,
                1 => self.distinct.push(fields),
                _ if is_per_row => self.distinct.push(fields),
                _ => self.keep_apart(vec![fields])?,
            }
        }
        for (index, ones) in singles.iter().enumerate() {
            for others in &singles[..index] {
                let differ = ones
                    .iter()
                    .zip(others)
                    .map(|(one, other)| Term::Field(*other).with('≠', Term::Field(*one)));
                self.require(&relations::joined('∨', differ.collect())?)?;
            }
        }
        // `c_0` is told apart from the list that follows it.
        match (&singles[..], &looped[..]) {
            ([single], [list]) if single.len() == 1 => {
                self.require(&Term::Field(single[0]).with('≠', Term::Field(*list)))
            }
            _ => (singles.len() != 1).then_some(()),
        }
    }

    pub fn add_sorted(&mut self, subject: &Term, is_falling: bool, claim: &InputClaim) -> Option<()> {
        let fields = self.whole_fields(subject, claim)?;
        if fields.iter().all(|&field| self.layout.loops(field).is_empty()) {
            let sign = if is_falling { '≥' } else { '≤' };
            let mut pairs =
                fields.windows(2).map(|pair| Term::Field(pair[0]).with(sign, Term::Field(pair[1])));
            return pairs.try_for_each(|pair| self.require(&pair)).filter(|()| fields.len() > 1);
        }
        fields.into_iter().try_for_each(|field| {
            let column = &mut self.columns[field];
            (self.layout.run_of(field).is_some()
                && matches!(column.form, ValueKind::Integer | ValueKind::Time))
            .then(|| (column.is_sorted, column.is_falling) = (true, is_falling))
        })
    }

    pub fn add_same(&mut self, subject: &Term, claim: &InputClaim) -> Option<()> {
        let (name, is_length) = match subject {
            Term::Call(Function::Bars, of) => (&of[0], true),
            _ => (subject, false),
        };
        let fields = self.whole_fields(name, claim)?;
        let value =
            |field| if is_length { Term::Field(field).call(Function::Bars) } else { Term::Field(field) };
        let [field] = fields[..] else {
            return fields
                .windows(2)
                .try_for_each(|pair| self.require(&value(pair[0]).with('=', value(pair[1]))));
        };
        let form = if is_length { ValueKind::Word } else { ValueKind::Integer };
        (self.columns[field].form == form && self.layout.is_rows(self.layout.run_of(field)?))
            .then(|| self.columns[field].is_same = true)
    }
}
