//! What all samples share, for the fields that a statement leaves open. A guess from the samples alone keeps that
//! too, and a statement must never give a looser spec.

use std::collections::BTreeSet;

use super::claim::{Fact, InputClaim, Property, Understood};
use super::formula::term::{Function, Term};
use super::layout::LayoutScope;
use super::model::{Model, ValueKind, bounds};
use super::settle::{Derived, SampleCheck};
use crate::infer::samples;

const MOST_HINTS: usize = 60;

/// The spec of `claims`, narrowed by what the samples share if it is not complete. That leaves no less unread.
/// If the description `is_unread`, a field is open even where it has bounds.
pub fn settle(check: &SampleCheck, claims: &[InputClaim], is_unread: bool) -> Option<Derived> {
    let mut derived = check.settle(claims)?;
    if derived.unread.is_empty() || check.samples.is_empty() {
        return Some(derived);
    }
    let mut model = Model::new(check.layout, check.seen, &claims.iter().collect::<Vec<_>>());
    claims.iter().for_each(|claim| _ = model.add(claim));
    bounds::pass_all_back(&mut model);
    // A field with no name holds the word of a kind of query.
    let fields = (0..model.columns.len()).filter(|&field| !model.layout.fields[field].base.is_empty());
    let hints = fields.flat_map(|field| match model.columns[field].form {
        _ if model.columns[field].options.is_some() => Vec::new(),
        ValueKind::Integer if is_digits(&model, field) => {
            let own = Term::Field(field);
            [vec![Fact::Word(own)], word(&model, field)].concat()
        }
        ValueKind::Integer => {
            [range(&model, field), properties(&model, field, is_unread), by_kind(&model, field)].concat()
        }
        ValueKind::Word | ValueKind::Letter => word(&model, field),
        _ => Vec::new(),
    });
    let hints =
        hints.take(MOST_HINTS).map(|fact| InputClaim::new(String::new(), vec![fact], Understood::Hint));
    let all: Vec<InputClaim> = claims.iter().cloned().chain(hints).collect();
    // Room for a hint must not be made by leaving out a rule.
    if let Some(narrowed) = (all.len() > claims.len()).then(|| check.settle(&all)).flatten()
        && narrowed.unread.iter().all(|line| derived.unread.contains(line))
    {
        derived.spec = narrowed.spec;
    }
    Some(derived)
}

/// The integers before `field` that come once in its test, but for the number of tests.
fn singles(model: &Model, field: usize) -> Vec<usize> {
    let layout = model.layout;
    let is_single = |&other: &usize| {
        model.columns[other].form == ValueKind::Integer
            && layout.loops(other).is_empty()
            && !layout.scopes.contains(&LayoutScope::Cases(other))
    };
    (0..field).filter(is_single).collect()
}

/// The lists and rows whose count `field` is part of.
fn counted(model: &Model, field: usize) -> Vec<usize> {
    let counts = |scope: &usize| model.layout.count(*scope).is_some_and(|it| it.fields().contains(&field));
    (0..model.layout.scopes.len()).filter(counts).collect()
}

/// A number with no upper bound stays within the sizes that it never exceeds, and a position goes all the way up.
fn range(model: &Model, field: usize) -> Vec<Fact> {
    let (layout, column) = (model.layout, &model.columns[field]);
    let Some((least @ 0.., most)) = model.seen[field].integers() else { return Vec::new() };
    if !column.highs.is_empty() {
        return Vec::new();
    } else if !counted(model, field).is_empty() {
        // Many statements ask for two or more of something.
        return vec![Fact::Holds(Term::Number(least.min(2)).with('≤', Term::Field(field)))];
    }
    let singles = singles(model, field);
    let is_size =
        |size: &&usize| **size == singles[0] || counted(model, **size).iter().any(|it| !layout.is_rows(*it));
    let sizes: Vec<usize> = singles.iter().filter(is_size).copied().collect();
    let is_in_row =
        (0..layout.fields.len()).any(|it| it != field && layout.run_of(it) == layout.run_of(field));
    let is_reached = |size: &usize| model.seen[*size].tokens.contains(&most.to_string());
    let is_position =
        most >= 3 && (is_in_row && layout.run_of(field).is_some() || sizes.iter().any(is_reached));
    // With counting from zero, a position ends one short.
    let signs = ['<', '≤'].into_iter().skip(usize::from(least > 0));
    let mut highs: Vec<_> =
        signs.flat_map(|sign| sizes.iter().map(move |size| (sign, Term::Field(*size)))).collect();
    highs.extend((!is_position).then_some(('≤', Term::Number(most))));
    let low = (is_position && column.lows.is_empty())
        .then(|| Term::Number(least.min(1)).with('≤', Term::Field(field)));
    highs
        .into_iter()
        .map(|(sign, high)| Term::Field(field).with(sign, high))
        .chain(low)
        .map(Fact::Holds)
        .collect()
}

/// A tree or a permutation is seldom chance. Lesser properties are kept only for a field that is open.
fn properties(model: &Model, field: usize, is_unread: bool) -> Vec<Fact> {
    let (layout, own, highs) = (model.layout, model.layout.name(field), &model.columns[field].highs);
    let Some((run, count)) = layout.run_of(field).and_then(|run| Some((run, layout.count(run)?))) else {
        return Vec::new();
    };
    let is_open = is_unread || highs.is_empty();
    let are_positions = highs.is_empty() || highs.iter().any(|high| high.number().is_none());
    let is_one_less = count.split_offset().1 == -1;
    let row: Vec<usize> = (0..layout.fields.len()).filter(|&it| layout.run_of(it) == Some(run)).collect();
    let mut facts = Vec::new();
    if !counted(model, field).is_empty() {
        return facts;
    } else if row.len() == 1 {
        let may_fill =
            highs.is_empty() || highs.contains(&count) && (is_open || model.seen[field].tokens.len() >= 5);
        facts.extend(may_fill.then(|| Fact::Permutation(own.clone())));
        if is_open && is_one_less {
            // Each vertex's parent comes before it.
            facts.extend(['<', '≤'].map(|sign| Fact::Holds(Term::Field(field).with(sign, Term::Index(run)))));
        } else if is_open {
            facts.extend([Fact::Sorted(own.clone()), Fact::Distinct(own.clone())]);
        }
    } else if row.get(1) == Some(&field) {
        facts.extend(is_one_less.then_some(Fact::Shape(Property::Tree)));
        let shapes = [Property::NoLoops, Property::NoRepeats, Property::Connected];
        facts
            .extend(shapes.map(Fact::Shape).into_iter().filter(|_| is_open && are_positions && !is_one_less));
        // Rows that the first number counts are things, which differ. Later ones are queries.
        let are_things = is_open && singles(model, field).first() == count.fields().first();
        let names = row.iter().map(|&field| layout.name(field)).collect();
        facts.extend(are_things.then_some(Fact::Distinct(Term::Call(Function::Tuple, names))));
    }
    let before = field.saturating_sub(1);
    let is_pair = before < field
        && layout.fields[before].path == layout.fields[field].path
        && !layout.fields[before].base.is_empty()
        && model.columns[before].form == ValueKind::Integer;
    // An order on a weight would spoil the graph that it is the weight of.
    if is_open && is_pair && (row.get(1) == Some(&field) || row.len() > 3 || !is_one_less) {
        let signs = ['≤'].into_iter().chain(are_positions.then_some('≠'));
        facts.extend(signs.map(|sign| Fact::Holds(Term::Field(before).with(sign, Term::Field(field)))));
    }
    facts
}

/// Where the first number of a row looks like the kind of a query, what each kind's numbers keep to.
fn by_kind(model: &Model, field: usize) -> Vec<Fact> {
    let layout = model.layout;
    let is_beside = |&other: &usize| layout.fields[other].path == layout.fields[field].path;
    let row: Vec<usize> = (0..layout.fields.len()).filter(is_beside).collect();
    let kinds = match model.seen[row[0]].integers() {
        Some((least @ 0..=1, most @ 1..=3)) if least < most && row.len() >= 3 && row[0] != field => {
            least..=most
        }
        _ => return Vec::new(),
    };
    let is_query = layout.run_of(field).is_some() && model.conditional.is_empty();
    let size = singles(model, field).first().map(|&size| Term::Field(field).with('≤', Term::Field(size)));
    let order = (field > row[1]).then(|| Term::Field(field - 1).with('≤', Term::Field(field)));
    let rules: Vec<Term> = size.into_iter().chain(order).filter(|_| is_query).collect();
    let unless = |kind| Term::Field(row[0]).with('≠', Term::Number(kind));
    kinds
        .flat_map(|kind| rules.iter().map(move |rule| Fact::Holds(unless(kind).with('∨', rule.clone()))))
        .collect()
}

/// Whether a number with no bounds is a word of digits, as it is if an earlier number is always its length.
fn is_digits(model: &Model, field: usize) -> bool {
    let lengths = || model.seen[field].tokens.iter().map(|token| token.len().to_string());
    let measures =
        |size: &usize| BTreeSet::from_iter(model.seen[*size].tokens.clone()) == lengths().collect();
    model.columns[field].highs.is_empty()
        && model.seen[field].lengths().1 >= 3
        && singles(model, field).iter().any(measures)
}

/// A word is as long as a number before it, keywords and formatted words are kept whole, and a grid's marks stay single.
fn word(model: &Model, field: usize) -> Vec<Fact> {
    let (own, column, tokens) = (Term::Field(field), &model.columns[field], &model.seen[field].tokens);
    let mut facts = Vec::new();
    if column.letters.is_none() && samples::are_kept_whole(tokens) {
        return vec![Fact::Choice(own, BTreeSet::from_iter(tokens.clone()).into_iter().collect())];
    }
    if column.highs.is_empty() && column.form != ValueKind::Letter && model.seen[field].lengths().1 > 1 {
        let equals = |size| Fact::Holds(own.clone().call(Function::Bars).with('=', Term::Field(size)));
        facts.extend(singles(model, field).into_iter().rev().take(3).map(equals));
    }
    if column.letters.is_none() && model.layout.loops(field).iter().any(|&scope| model.layout.is_rows(scope))
    {
        let all = tokens.concat();
        let letters: BTreeSet<char> = all.chars().collect();
        let is_rare = |letter: &char| letters.len() <= 8 && all.matches(*letter).count() <= tokens.len() / 2;
        facts.extend(letters.iter().copied().filter(is_rare).take(4).map(Fact::Once));
    }
    facts
}
