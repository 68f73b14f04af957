//! Where a condition goes in a model: into a field's range, or into a rule.

use super::columns::{Model, PlacedRule, ValueKind};
use crate::infer::statement::formula::term::{Function, Term};
use crate::infer::statement::layout::LayoutScope;

const MOST_BITS: i128 = 126;

impl Model<'_> {
    /// Adds `condition` as a bound if it is one, and as a rule if not.
    pub fn require(&mut self, condition: &Term) -> Option<()> {
        if let Term::Apply(sign @ ('<' | '≤' | '='), left, right) = condition {
            let is_size = matches!(**right, Term::Call(Function::Bars, _))
                && !right.fields().iter().any(|&field| self.is_text(field));
            let is_true =
                left.number().zip(right.number()).is_some_and(|(left, right)| left < right && *sign != '=');
            if left == right && *sign != '<'
                || is_true
                || is_size && (*sign, &**left) == ('≤', &Term::Number(0))
            {
                return Some(());
            }
            // `|x| ≤ c` is two bounds.
            if let (Term::Call(Function::Bars, inner), '<' | '≤') = (&**left, sign)
                && !inner[0].fields().iter().any(|&field| self.is_text(field))
            {
                self.require(&Term::Number(0).with('-', (**right).clone()).with(*sign, inner[0].clone()))?;
                return self.require(&inner[0].clone().with(*sign, (**right).clone()));
            }
            if self
                .bound(left, *sign, right, true)
                .or_else(|| self.bound(right, *sign, left, false))
                .is_some()
            {
                return Some(());
            }
        }
        let condition = self.numeric(condition)?;
        // Chance seldom meets `a + b = n`, so the last of them is worked out.
        if let Some((field, value)) = solved(&condition)
            && self.bound(&Term::Field(field), '=', &value, true).is_some()
        {
            return Some(());
        }
        // Each side of an "and" may be a bound.
        if let Term::Apply('∧', left, right) = &condition
            && !condition.fields().iter().any(|&field| self.is_text(field))
        {
            return self.require(left).and(self.require(right));
        }
        if let Term::Apply('∨', unless, rule) = &condition {
            self.conditional.push(((**unless).clone().negated(), (**rule).clone()));
        }
        let rule = self.place(condition.clone()).or_else(|| self.for_each_earlier(&condition))?;
        self.rules.push(rule);
        Some(())
    }

    /// `term` with each word standing for its length, if it uses only lengths and integers.
    pub fn numeric(&self, term: &Term) -> Option<Term> {
        let is_time =
            |term: &Term| matches!(*term, Term::Field(field) if self.columns[field].form == ValueKind::Time);
        let term = term.replace(&|part| match part {
            Term::Call(Function::Bars, inner) => match inner[0] {
                Term::Field(field) if self.columns[field].form == ValueKind::Word => Some(Term::Field(field)),
                _ => None,
            },
            Term::Call(Function::Count(..), inner) => {
                Some(if inner[0].fields().iter().all(|&field| self.is_text(field)) {
                    part.clone()
                } else {
                    Term::Dots
                })
            }
            Term::Apply(sign @ ('=' | '≠'), left, right) if self.is_word(left) && self.is_word(right) => {
                Some(
                    (**left).clone().call(Function::Text).with(*sign, (**right).clone().call(Function::Text)),
                )
            }
            // Higher powers are beyond every integer of a spec, and would overflow.
            Term::Apply('^', base, power) if power.number().is_none() => {
                let most = i128::from((1i128 << MOST_BITS).checked_ilog(base.number()?)?);
                let is_low = |high: &Term| high.number().is_some_and(|high| high < most);
                if power.fields().iter().all(|&field| self.columns[field].highs.iter().any(is_low)) {
                    return None;
                }
                let power = Term::Call(Function::Min, vec![self.numeric(power)?, Term::Number(most)]);
                Some((**base).clone().with('^', power))
            }
            Term::Apply('<' | '≤' | '=' | '≠', left, right) if is_time(left) && is_time(right) => {
                Some(part.clone())
            }
            Term::Field(field) if self.columns[*field].form != ValueKind::Integer => Some(Term::Dots),
            _ => None,
        });
        let is_unusable = |part: &&Term| match part {
            Term::Apply('+' | '-' | '*' | '/' | '%' | '^', left, right) => {
                left.number().and(right.number()).is_some()
            }
            // Of all the elements of a list.
            Term::Call(Function::Min | Function::Max, of) => of.len() == 1,
            other => matches!(
                other,
                Term::Dots | Term::Decimal(..) | Term::Call(Function::Tuple | Function::Set, _)
            ),
        };
        (!term.parts().iter().any(is_unusable)).then_some(term)
    }

    fn is_word(&self, term: &Term) -> bool {
        matches!(*term, Term::Field(field) if self.columns[field].form == ValueKind::Word && self.columns[field].options.is_none())
    }

    /// Makes `limit` a bound of `subject`, if that is a field that is read after all that `limit` uses.
    fn bound(&mut self, subject: &Term, sign: char, limit: &Term, is_high: bool) -> Option<()> {
        let (field, limit) = match (subject, limit) {
            (&Term::Field(field), _) if self.is_word(subject) && sign != '=' => {
                return self.bound_numeral(field, limit, sign == '<', is_high);
            }
            (&Term::Field(field), Term::Number(_) | Term::Decimal(..))
                if self.columns[field].form != ValueKind::Integer =>
            {
                let (digits, own) = if let Term::Decimal(digits, own) = limit {
                    (*digits, *own)
                } else {
                    (limit.number()?, 0)
                };
                let places = match self.columns[field].form {
                    ValueKind::Real(places) => places,
                    ValueKind::Letter => 0,
                    _ => return None,
                };
                (field, Term::Number(digits.checked_mul(10i128.checked_pow(places.checked_sub(own)?)?)?))
            }
            _ => {
                let (Some(Term::Field(field)), offset) = self.numeric(subject)?.split_offset() else {
                    return None;
                };
                let limit = self.numeric(limit)?;
                let rule = self.place(Term::Field(field).with(sign, limit.clone()))?;
                let is_earlier = limit.fields().iter().all(|&other| other < field);
                (is_earlier && self.layout.fields[field].path.starts_with(&rule.home)).then_some(())?;
                (field, limit.plus(offset.checked_neg()?))
            }
        };
        let column = &mut self.columns[field];
        let gap = i128::from(sign == '<');
        column.highs.extend((is_high || sign == '=').then(|| limit.clone().plus(-gap)));
        column.lows.extend((!is_high || sign == '=').then(|| limit.plus(gap)));
        Some(())
    }

    /// A rule between a field and every pass of a loop that has ended before it.
    fn for_each_earlier(&self, condition: &Term) -> Option<PlacedRule> {
        let (layout, fields) = (self.layout, condition.fields());
        let last = *fields.iter().max()?;
        let home = &layout.fields[last].path;
        let ended: Vec<usize> =
            fields.into_iter().filter(|&field| !home.starts_with(&layout.fields[field].path)).collect();
        let scope = layout.run_of(*ended.first()?)?;
        let is_kept = |&field: &usize| {
            self.columns[field].form == ValueKind::Integer
                && layout.fields[field]
                    .path
                    .split_last()
                    .is_some_and(|(own, around)| *own == scope && home.starts_with(around))
        };
        let is_plain = |part: &&Term| {
            !part.is_sum() && !matches!(part, Term::Index(_) | Term::Call(Function::Element, _))
        };
        (ended.iter().all(is_kept)
            && condition.parts().iter().all(is_plain)
            && layout.list_of(last).is_none())
        .then_some(())?;
        let element = |part: &Term| {
            matches!(part, Term::Field(field) if ended.contains(field))
                .then(|| Term::Call(Function::Element, vec![part.clone(), Term::Pass(0)]))
        };
        let over = vec![[Term::Number(1), layout.count(scope)?]];
        Some(PlacedRule { over, ..PlacedRule::new(condition.replace(&element), home, last) })
    }

    /// Where all that `condition` uses is known, if there is such a place.
    fn place(&self, condition: Term) -> Option<PlacedRule> {
        let layout = self.layout;
        let path = |field: usize| layout.fields[field].path.as_slice();
        let mut paths: Vec<(usize, &[usize])> = Vec::new();
        let unsummed = condition.replace(&|part| part.is_sum().then_some(Term::Dots));
        // An element of an earlier list is known wherever its index is.
        let unsummed = unsummed.replace(&|part| {
            if let Term::Call(Function::Element, of) = part { Some(of[1].clone()) } else { None }
        });
        paths.extend(unsummed.fields().into_iter().map(|field| (field, path(field))));
        let beside = paths.iter().map(|known| known.1).max_by_key(|path| path.len()).unwrap_or_default();
        for part in condition.parts() {
            let Term::Call(function @ (Function::Sum | Function::RowSum | Function::Total), inner) = part
            else {
                continue;
            };
            let field = inner[0].fields().into_iter().max()?;
            let is_looped = !layout.loops(field).is_empty();
            let is_only =
                layout.fields.iter().filter(|other| other.base == layout.fields[field].base).count() == 1;
            (is_looped || (is_only || inner[0].fields().len() > 1) && !path(field).is_empty())
                .then_some(())?;
            let own = match function {
                Function::Sum if is_looped => layout.home(field),
                Function::RowSum => path(field).split_last().filter(|_| layout.loops(field).len() == 2)?.1,
                _ => &[],
            };
            // A sum that is compared with a field of its row is over that row.
            let is_in_row =
                beside.len() > own.len() && path(field)[..path(field).len() - 1].starts_with(beside);
            paths.push((field, if is_in_row && *function == Function::Sum { beside } else { own }));
        }
        let (last, home) = paths.iter().copied().max_by_key(|(field, _)| *field)?;
        let sees_index = |part: &&Term| !matches!(part, Term::Index(scope) if !home.contains(scope));
        if !paths.iter().all(|(_, path)| home.starts_with(path)) || !unsummed.parts().iter().all(sees_index) {
            return None;
        }
        Some(match home.split_last() {
            // A list has no place for a rule, so its breaches are counted.
            Some((&scope, around)) if matches!(layout.scopes[scope], LayoutScope::List(..)) => {
                let condition = condition.negated().call(Function::Sum).with('=', Term::Number(0));
                PlacedRule::new(condition, around, last)
            }
            _ => PlacedRule::new(condition, home, last),
        })
    }
}

/// The last field of an equation, and what it equals, if it is one of the things that a side adds up.
fn solved(equation: &Term) -> Option<(usize, Term)> {
    fn isolate(side: &Term, value: Term, field: usize) -> Option<Term> {
        match side {
            Term::Field(own) if *own == field => Some(value),
            Term::Apply('+', left, right) => {
                let (own, other) =
                    if right.fields().contains(&field) { (right, left) } else { (left, right) };
                isolate(own, value.with('-', (**other).clone()), field)
            }
            _ => None,
        }
    }
    let (Term::Apply('=', left, right), field) = (equation, equation.fields().into_iter().max()?) else {
        return None;
    };
    let value =
        isolate(left, (**right).clone(), field).or_else(|| isolate(right, (**left).clone(), field))?;
    (!value.fields().contains(&field)).then_some((field, value))
}
