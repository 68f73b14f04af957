//! Bounds that hold under a condition, as in "if `t = 1`, then `1 ≤ x ≤ n`". The rules stay; these let a draw meet them.

use super::bounds;
use super::columns::{Model, ValueKind};
use crate::infer::statement::formula::term::{Function, Term};

/// Past this many conditions, a bound would be unreadable.
const MOST_CONDITIONS: usize = 5;

pub fn add_bounds(model: &mut Model) {
    let mut conditions: Vec<&Term> = Vec::new();
    for (condition, _) in &model.conditional {
        if !conditions.contains(&condition) && conditions.len() < MOST_CONDITIONS {
            conditions.push(condition);
        }
    }
    let under = |condition: &Term| {
        let mut narrowed = model.clone();
        for (_, rule) in model.conditional.iter().filter(|other| other.0 == *condition) {
            narrowed.require(rule);
        }
        bounds::pass_all_back(&mut narrowed);
        (condition.clone(), narrowed)
    };
    let (cases, plain): (Vec<_>, _) = (conditions.into_iter().map(under).collect(), model.clone());
    for (field, is_high) in (0..plain.columns.len()).flat_map(|field| [(field, false), (field, true)]) {
        let bound = |model: &Model| match &bounds::tightest(model, field, is_high)[..] {
            [] => None,
            [only] => Some(only.clone()),
            all => Some(Term::Call(if is_high { Function::Min } else { Function::Max }, all.to_vec())),
        };
        let usable = cases.iter().filter(|case| {
            plain.columns[field].form == ValueKind::Integer && bounds::is_known_at(&plain, &case.0, field)
        });
        let mut pieces: Vec<(&Term, Term)> =
            usable.filter_map(|case| Some((&case.0, bound(&case.1)?))).collect();
        // Several conditions with no bound beside them are taken to cover every case. The samples check that.
        let Some(otherwise) =
            bound(&plain).or_else(|| (pieces.len() > 1).then(|| pieces.pop())?.map(|last| last.1))
        else {
            continue;
        };
        pieces.retain(|piece| piece.1 != otherwise);
        if !pieces.is_empty() || bound(&plain).is_none() {
            let choose = |rest, (condition, value): (&Term, Term)| {
                Term::Call(Function::If, vec![condition.clone(), value, rest])
            };
            *bounds::side(model, field, is_high) = vec![pieces.into_iter().rev().fold(otherwise, choose)];
        }
    }
}
