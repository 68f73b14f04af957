//! Gives every field a range: from the fields that it lies between, or failing that from the samples.

use super::columns::{Model, ValueKind};
use crate::infer::statement::formula::term::{Function, Term};
use crate::infer::statement::layout::LayoutScope;

/// Completes the bounds and alphabets, and says which had to come from the samples.
pub fn complete(model: &mut Model) -> Vec<String> {
    let mut missing = Vec::new();
    for field in 0..model.columns.len() {
        if model.columns[field].highs.is_empty() {
            let ceiling = model.rules.iter().find_map(|rule| ceiling(model, &rule.condition, field));
            model.columns[field].highs.extend(ceiling.map(Term::Number));
        }
        let column = &model.columns[field];
        if column.lows.is_empty() && matches!(column.form, ValueKind::Integer | ValueKind::Real(_)) {
            let least =
                model.seen[field].tokens.iter().filter_map(|token| token.parse().ok()).fold(1.0, f64::min);
            // Where only an upper bound is stated, a number is taken not to be negative.
            if has_floor(model, field) || least >= 0.0 && !column.highs.is_empty() {
                let unit =
                    if let ValueKind::Real(places) = column.form { 10f64.powi(places as i32) } else { 1.0 };
                model.columns[field].lows.push(Term::Number((least * unit).floor() as i128));
            }
        }
        complete_word(model, field);
        let lacks = take_from_samples(model, field);
        if !model.layout.fields[field].base.is_empty() {
            let name = model.layout.shown(field);
            missing.extend(
                lacks
                    .into_iter()
                    .map(|what| format!("no {what} was found for {name}; the spec follows the samples")),
            );
        }
        for is_high in [false, true] {
            let kept = tightest(model, field, is_high);
            *side(model, field, is_high) = kept;
        }
    }
    // A needless floor on a sum would keep tests from sharing an input.
    let rules = std::mem::take(&mut model.rules);
    model.rules = rules.into_iter().filter(|rule| !is_needless_floor(model, &rule.condition)).collect();
    missing
}

/// Whether `condition` is like `1 ≤ ∑ n`, and any one test meets it.
fn is_needless_floor(model: &Model, condition: &Term) -> bool {
    let Term::Apply(sign @ ('<' | '≤'), floor, sum) = condition else { return false };
    let is_positive = |field: usize| {
        extreme(model, &Term::Field(field), false) >= Some(1) && model.layout.loops(field).is_empty()
    };
    let has_tests = |scope: &LayoutScope| !matches!(*scope, LayoutScope::Cases(count) if !is_positive(count));
    floor.number().is_some_and(|floor| floor <= i128::from(*sign == '≤'))
        && sum.is_sum()
        && grows(sum)
        && !sum.parts().contains(&&Term::Number(0))
        && sum.fields().into_iter().all(is_positive)
        && model.layout.scopes.iter().all(has_tests)
}

pub fn side<'m>(model: &'m mut Model, field: usize, is_high: bool) -> &'m mut Vec<Term> {
    let column = &mut model.columns[field];
    if is_high { &mut column.highs } else { &mut column.lows }
}

fn bounds<'m>(model: &'m Model, field: usize, is_high: bool) -> &'m [Term] {
    let column = &model.columns[field];
    if is_high { &column.highs } else { &column.lows }
}

pub fn pass_all_back(model: &mut Model) {
    (0..model.columns.len()).rev().for_each(|field| pass_back(model, field));
}

/// Whether all that `term` uses has been read by the time that `field` is.
pub fn is_known_at(model: &Model, term: &Term, field: usize) -> bool {
    let path = |field: usize| &model.layout.fields[field].path;
    term.parts().iter().all(|part| match part {
        Term::Field(other) => *other < field && path(field).starts_with(path(*other)),
        Term::Index(scope) => path(field).contains(scope),
        _ => true,
    })
}

/// From `l < r ≤ n`, that `l ≤ n - 1`.
fn pass_back(model: &mut Model, field: usize) {
    let path = |field: usize| &model.layout.fields[field].path;
    let mut found = Vec::new();
    for is_high in [false, true] {
        for bound in bounds(model, field, !is_high) {
            let (earlier, offset) = match bound.split_offset() {
                (Some(Term::Field(earlier)), offset) => (earlier, offset),
                (Some(Term::Call(Function::Element, of)), offset) => (of[0].fields()[0], offset),
                _ => continue,
            };
            // A loop may have no passes, and then it asks nothing of the fields before it.
            if path(earlier) != path(field) && !bounds(model, earlier, is_high).is_empty() {
                continue;
            }
            let usable =
                bounds(model, field, is_high).iter().filter(|limit| is_known_at(model, limit, earlier));
            found.extend(usable.map(|limit| (earlier, is_high, limit.clone().plus(offset.saturating_neg()))));
        }
    }
    for (earlier, is_high, limit) in found {
        let limits = side(model, earlier, is_high);
        if !limits.contains(&limit) {
            limits.push(limit);
        }
    }
}

/// A constant that `term` never passes, on the high side or the low.
fn extreme(model: &Model, term: &Term, is_high: bool) -> Option<i128> {
    match term.split_offset() {
        (None, value) => Some(value),
        (Some(Term::Field(field)), offset) => {
            let constants = bounds(model, field, is_high).iter().filter_map(Term::number);
            if is_high { constants.min() } else { constants.max() }?.checked_add(offset)
        }
        _ => None,
    }
}

/// The `c` of a rule such as `n + m ≤ c`. The rule stays, so this only has to be wide enough.
fn ceiling(model: &Model, condition: &Term, field: usize) -> Option<i128> {
    let Term::Apply('<' | '≤' | '=', left, right) = condition else { return None };
    let left = &left.replace(&|part| {
        if let Term::Call(Function::Element, of) = part { Some(of[0].clone()) } else { None }
    });
    let right = &right.replace(&|part| grows(right).then(|| extreme(model, part, true).map(Term::Number))?);
    let counts = |term: &usize| {
        model.layout.loops(*term).iter().any(|&scope| model.layout.count(scope) == Some(Term::Field(field)))
    };
    let is_within = left.fields().contains(&field) || left.fields().iter().any(counts);
    (is_within && grows(left)).then(|| extreme(model, right, true))?
}

/// Whether `term` only adds, multiplies and takes powers.
fn grows(term: &Term) -> bool {
    term.parts().iter().all(|part| {
        matches!(
            part,
            Term::Apply('+' | '*' | '^', ..)
                | Term::Call(Function::Sum | Function::RowSum | Function::Total, _)
                | Term::Field(_)
                | Term::Number(0..)
        )
    })
}

/// Whether a rule such as `2 ≤ n * m` keeps `field` up, or it is a count.
fn has_floor(model: &Model, field: usize) -> bool {
    let keeps_up = |condition: &Term| matches!(condition, Term::Apply('<' | '≤', _, right) if right.fields().contains(&field) && grows(right));
    let is_count =
        (0..model.layout.scopes.len()).any(|scope| model.layout.count(scope) == Some(Term::Field(field)));
    is_count || model.rules.iter().any(|rule| keeps_up(&rule.condition))
}

/// What follows for a word from its other rules, and from being drawn as itself.
fn complete_word(model: &mut Model, field: usize) {
    let (base, tokens) = (&model.layout.fields[field].base, &model.seen[field].tokens);
    let column = &mut model.columns[field];
    if column.form != ValueKind::Word || column.letters.is_some() {
        return;
    }
    let is_placed = |place| column.placed.iter().any(|own| own.0 == Term::Number(place));
    if column.highs.iter().filter_map(Term::number).any(|len| len > 0 && (1..=len).all(is_placed)) {
        column.letters = Some(column.placed.iter().map(|own| own.1.as_str()).collect());
    } else if column.options.is_none()
        && base.len() > 2
        && !tokens.is_empty()
        && tokens.iter().all(|it| it == base)
    {
        column.options = Some(vec![base.clone()]);
    }
}

/// Fills in what `field` still lacks, and names it.
fn take_from_samples(model: &mut Model, field: usize) -> Vec<&'static str> {
    let (seen, column) = (&model.seen[field], &mut model.columns[field]);
    let mut lacks = Vec::new();
    let digit = |bounds: &[Term]| char::from_digit(bounds.first()?.number()?.try_into().ok()?, 10);
    if let (ValueKind::Letter, None, Some(low), Some(high)) =
        (column.form, &column.letters, digit(&column.lows), digit(&column.highs))
    {
        column.letters = Some((low..=high).collect());
    }
    let (low, high) = match column.form {
        ValueKind::Word if column.options.is_some() => return lacks,
        ValueKind::Time => {
            if column.time_form.is_empty() {
                column.time_form = seen.time_form().unwrap_or_default().into();
                lacks.push("range");
            }
            return lacks;
        }
        ValueKind::Integer => seen.integers().unwrap_or((1, 1)),
        ValueKind::Real(places) => {
            let units = seen
                .tokens
                .iter()
                .filter_map(|token| token.parse::<f64>().ok())
                .map(|value| value * 10f64.powi(places as i32));
            (
                units.clone().fold(f64::MAX, f64::min).floor() as i128,
                units.fold(f64::MIN, f64::max).ceil() as i128,
            )
        }
        ValueKind::Word | ValueKind::Letter => {
            if column.letters.is_none() {
                let letters: std::collections::BTreeSet<char> =
                    seen.tokens.iter().flat_map(|token| token.chars()).collect();
                column.letters = Some(letters.into_iter().collect());
                lacks.push("alphabet");
            }
            if column.lows.is_empty() {
                // With no bound on either side, a length that all the samples share is likely to be a rule.
                let (shortest, longest) = seen.lengths();
                let is_fixed = column.highs.is_empty() && shortest == longest;
                column.lows.push(Term::Number(if is_fixed { longest } else { 1 }));
            }
            if column.highs.is_empty() {
                column.highs.push(Term::Number(seen.lengths().1));
                lacks.extend(
                    (column.form == ValueKind::Word && seen.lengths().1 > 1).then_some("longest length"),
                );
            }
            return lacks;
        }
    };
    for (bounds, seen, what) in
        [(&mut column.lows, low, "lower bound"), (&mut column.highs, high, "upper bound")]
    {
        if bounds.is_empty() {
            bounds.push(Term::Number(seen));
            lacks.push(what);
        }
    }
    lacks
}

/// The bounds on one side of `field`, without those that another of them implies.
pub fn tightest(model: &Model, field: usize, is_high: bool) -> Vec<Term> {
    let mut kept: Vec<Term> = Vec::new();
    for bound in bounds(model, field, is_high) {
        if !kept.iter().any(|other| implies(model, other, bound, is_high, 3)) {
            kept.retain(|other| !implies(model, bound, other, is_high, 3));
            kept.push(bound.clone());
        }
    }
    kept
}

/// Whether `one` is always at least as tight as `other`, going by bounds up to `steps` fields away.
fn implies(model: &Model, one: &Term, other: &Term, is_high: bool, steps: usize) -> bool {
    match (one.split_offset(), other.split_offset()) {
        ((base, offset), (same, limit)) if base == same => offset == limit || (offset < limit) == is_high,
        ((Some(Term::Field(field)), offset), _) if steps > 0 => {
            let mut further = bounds(model, field, is_high).iter();
            further.any(|bound| implies(model, &bound.clone().plus(offset), other, is_high, steps - 1))
        }
        _ => false,
    }
}
