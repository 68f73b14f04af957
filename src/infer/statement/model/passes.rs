//! Rules that see several passes of one loop at once: neighbours, pairs, and three points.

use super::columns::{Model, PlacedRule, ValueKind};
use crate::infer::statement::formula;
use crate::infer::statement::formula::term::{Function, Name, Term};
use crate::infer::statement::layout::Subscript;

/// A loop as a rule sees it, from the latest pass that the rule is about.
struct Loop {
    scope: usize,
    first: i128,
    latest: Term,
    /// With no condition yet.
    rule: PlacedRule,
}

impl Loop {
    /// `field` in the pass with this index.
    fn at(&self, field: usize, index: &Term) -> Term {
        match index {
            Term::Index(_) => Term::Field(field),
            _ => Term::Call(Function::Element, vec![Term::Field(field), index.clone().plus(1 - self.first)]),
        }
    }

    /// Adds a loop over the passes before `later`, and gives its index.
    fn before(&mut self, later: &Term) -> Term {
        self.rule.over.push([Term::Number(self.first), later.clone().plus(-1)]);
        Term::Pass(self.rule.over.len() - 1)
    }
}

/// The letter of the last subscript of `name`, and what is added to it.
fn index_of(name: &Name) -> Option<(String, i128)> {
    match formula::term(name.subscripts.last()?)?.split_offset() {
        (Some(Term::Name(Name { base, subscripts })), offset @ -9..=9) if subscripts.is_empty() => {
            Some((base, offset))
        }
        _ => None,
    }
}

impl Model<'_> {
    /// A rule in rows is checked as each row is written, and one in a list once that is whole.
    fn loop_of(&self, field: usize) -> Option<Loop> {
        let (layout, path) = (self.layout, &self.layout.fields[field].path);
        let scope = layout.run_of(field)?;
        let (first, last) = layout.range(scope).and_then(|(first, last)| Some((first.number()?, last)))?;
        if layout.is_rows(scope) {
            let last = layout.fields.iter().rposition(|other| other.path == *path)?;
            return Some(Loop {
                scope,
                first,
                latest: Term::Index(scope),
                rule: PlacedRule::new(Term::Dots, path, last),
            });
        }
        let mut rule = PlacedRule::new(Term::Dots, &path[..path.len() - 1], field);
        rule.over.push([Term::Number(first), last.clone()]);
        Some(Loop { scope, first, latest: Term::Pass(0), rule })
    }

    /// Adds a condition on `a_i` and `a_{i+1}`, or on `a_i` and `a_j` for every two passes.
    pub fn require_across_passes(&mut self, condition: &Term) -> Option<()> {
        let layout = self.layout;
        let indexed: Vec<&Name> =
            condition.names().into_iter().filter(|name| !name.subscripts.is_empty()).collect();
        let mut indices: Vec<(String, i128)> =
            indexed.iter().map(|name| index_of(name)).collect::<Option<_>>()?;
        indices.sort();
        indices.dedup();
        let (one, other) = (indices.first()?, indices.last()?);
        // Of `v_{i,j}`, every name must be in one row.
        let row = |name: &Name| name.subscripts[..name.subscripts.len() - 1].to_vec();
        let is_any_row = row(indexed[0]).iter().all(|letter| "ijk".contains(letter.as_str()));
        if one == other || !is_any_row || indexed.iter().any(|name| row(name) != row(indexed[0])) {
            return None;
        }
        let fields = (0..layout.fields.len()).filter(|&field| layout.fields[field].base == indexed[0].base);
        let rule = |field| {
            let mut seen = self.loop_of(field)?;
            let latest = seen.latest.clone();
            if one.0 == other.0 {
                let holds = self.in_passes(condition, &seen, &[(&one.0, &latest.clone().plus(-other.1))])?;
                let is_early = latest.with('<', Term::Number(seen.first + other.1 - one.1));
                return Some(PlacedRule { condition: is_early.with('∨', holds), ..seen.rule });
            }
            (indices.len() == 2 && (one.1, other.1) == (0, 0)).then_some(())?;
            let earlier = seen.before(&latest);
            let [forwards, backwards] = [(&earlier, &latest), (&latest, &earlier)]
                .map(|(i, j)| self.in_passes(condition, &seen, &[(&one.0, i), (&other.0, j)]));
            Some(PlacedRule { condition: forwards?.with('∧', backwards?), ..seen.rule })
        };
        let rules: Vec<PlacedRule> = fields.map(rule).collect::<Option<_>>()?;
        (!rules.is_empty()).then(|| self.rules.extend(rules))
    }

    /// `condition` in terms of fields, with an index for each of its letters.
    fn in_passes(&self, condition: &Term, seen: &Loop, letters: &[(&String, &Term)]) -> Option<Term> {
        let layout = self.layout;
        let index =
            |letter: &String| letters.iter().find(|known| known.0 == letter).map(|known| known.1.clone());
        let resolved = condition.replace(&|part| {
            let Term::Name(name) = part else { return None };
            if name.subscripts.is_empty() {
                return index(&name.base).or_else(|| layout.resolve_count(part, &seen.rule.home));
            }
            let field = layout.fields.iter().position(|field| {
                field.base == name.base
                    && field.subscripts.len() == name.subscripts.len()
                    && field.subscripts.last() == Some(&Subscript::Index(seen.scope))
                    && field.path.last() == Some(&seen.scope)
            })?;
            let (letter, offset) = index_of(name)?;
            Some(seen.at(field, &index(&letter)?.plus(offset)))
        });
        let is_usable = |part: &&Term| match part {
            Term::Field(field) => self.columns[*field].form == ValueKind::Integer,
            Term::Call(Function::Min | Function::Max, of) => of.len() > 1,
            Term::Call(function, _) => matches!(function, Function::Element | Function::Bars | Function::Gcd),
            other => !matches!(other, Term::Name(_) | Term::Dots | Term::Decimal(..)),
        };
        resolved.parts().iter().all(is_usable).then(|| resolved.clone())
    }

    /// Adds a condition on given passes, such as `a_1 ≠ a_n`, once their loops have ended.
    pub fn require_of_elements(&mut self, condition: &Term) -> Option<()> {
        let layout = self.layout;
        let element = |name: &Name| {
            let is_own =
                |&field: &usize| layout.fields[field].base == name.base && layout.run_of(field).is_some();
            let field = (0..layout.fields.len()).find(is_own).filter(|_| name.subscripts.len() == 1)?;
            let (scope, around) = layout.fields[field].path.split_last()?;
            let place = layout.resolve_count(&formula::term(&name.subscripts[0])?, around)?;
            let place = place.plus(1i128.checked_sub(layout.range(*scope)?.0.number()?)?);
            Some((field, place, layout.count(*scope)?))
        };
        let condition = layout.split_names(condition);
        let elements: Vec<_> = condition.names().into_iter().filter_map(element).collect();
        let home = layout.fields[elements.first()?.0].path.split_last()?.1;
        let resolved = condition.replace(&|part| {
            let Term::Name(name) = part else { return None };
            let single = || layout.resolve_count(part, home);
            element(name)
                .map(|(field, place, _)| Term::Call(Function::Element, vec![Term::Field(field), place]))
                .or_else(single)
        });
        let is_beside = |it: &(usize, Term, Term)| {
            layout.fields[it.0].path.split_last().is_some_and(|path| path.1 == home)
        };
        let is_plain = resolved.names().is_empty() && !resolved.parts().iter().any(|part| part.is_sum());
        let mut condition = self.numeric(&resolved).filter(|_| is_plain && elements.iter().all(is_beside))?;
        let last = condition.fields().into_iter().max()?;
        let mut outside: Vec<Term> = Vec::new();
        for (_, place, count) in elements {
            let ends = [place.clone().with('<', Term::Number(1)), count.clone().with('<', place.clone())];
            let is_possible = [place.number().is_none(), place != count];
            outside.extend(
                ends.into_iter()
                    .zip(is_possible)
                    .filter(|end| end.1 && !outside.contains(&end.0))
                    .map(|end| end.0)
                    .collect::<Vec<_>>(),
            );
        }
        condition = outside.into_iter().fold(condition, |condition, outside| outside.with('∨', condition));
        self.rules.push(PlacedRule::new(condition, home, last));
        Some(())
    }

    pub fn require_no_three_in_line(&mut self, [x, y]: [usize; 2]) -> Option<()> {
        let are_integers = [x, y].iter().all(|&field| self.columns[field].form == ValueKind::Integer);
        let mut seen =
            self.loop_of(x).filter(|seen| are_integers && self.layout.run_of(y) == Some(seen.scope))?;
        let latest = seen.latest.clone();
        let middle = seen.before(&latest);
        let earliest = seen.before(&middle);
        let from_latest = |field, index| seen.at(field, index).with('-', seen.at(field, &latest));
        let product = |one, other| from_latest(x, one).with('*', from_latest(y, other));
        let condition = product(&middle, &earliest).with('≠', product(&earliest, &middle));
        self.rules.push(PlacedRule { condition, ..seen.rule });
        Some(())
    }
}
