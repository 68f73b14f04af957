//! Rules that hold only where nothing else is stated: the widest subtask, a legend's letters, a vertex's range, and
//! bounds that name no field.

use super::items::is_unnamed;
use crate::infer::statement::claim::{Fact, InputClaim, Property, Understood};
use crate::infer::statement::formula::term::{Function, Name, Term};
use crate::infer::statement::layout::Layout;

/// What a table calls a subject that the statement has only words for, such as "the weights".
const REST: &str = "rest";

/// A name or its length, from above or from below.
#[derive(PartialEq, Eq)]
struct BoundedSide {
    base: String,
    is_length: bool,
    is_high: bool,
}

fn sides(fact: &Fact, layout: &Layout) -> Vec<BoundedSide> {
    let side = |term: &Term, is_high| {
        let term = layout.split_names(term);
        let is_length = matches!(term, Term::Call(Function::Bars, _));
        let name = term.names().pop().filter(|_| is_length || matches!(term, Term::Name(_)))?;
        Some(BoundedSide { base: name.base.clone(), is_length, is_high })
    };
    let both = |term| [side(term, true), side(term, false)];
    let found = match fact {
        Fact::Holds(Term::Apply('<' | '≤', low, high)) => [side(low, true), side(high, false)],
        Fact::Holds(Term::Apply('=', subject, _)) => both(subject),
        Fact::Letters(it, _) | Fact::Choice(it, _) | Fact::Permutation(it) | Fact::Brackets(it) => both(it),
        _ => [None, None],
    };
    found.into_iter().flatten().collect()
}

fn stated(claims: &[InputClaim], layout: &Layout) -> Vec<BoundedSide> {
    claims.iter().flat_map(|claim| &claim.facts).flat_map(|fact| sides(fact, layout)).collect()
}

/// Adds, as a hint, each of `defaults` that bounds something on a side where no claim does yet. Its facts stand or
/// fall together: where a sample has a vertex 0, the last is not `n`.
pub fn add_unstated(claims: &mut Vec<InputClaim>, defaults: Vec<Vec<Fact>>, layout: &Layout) {
    let mut stated = stated(claims, layout);
    for mut facts in defaults {
        facts.retain(|fact| sides(fact, layout).first().is_some_and(|side| !stated.contains(side)));
        if !facts.is_empty() {
            stated.extend(facts.iter().flat_map(|fact| sides(fact, layout).into_iter().take(1)));
            // Of several lengths that a word may have, the samples keep one.
            let together =
                if matches!(facts[0], Fact::Holds(Term::Apply('=', ..))) { 1 } else { facts.len() };
            claims.extend(
                facts
                    .chunks(together)
                    .map(|it| InputClaim::new(String::new(), it.to_vec(), Understood::Hint)),
            );
        }
    }
}

/// Gives the bounds on names that no field has to the fields that have no ceiling, where those must be meant. Which
/// name is which field is not known, so each field gets the range of each name.
pub fn apply_to_unbounded(claims: &mut [InputClaim], layout: &Layout, numbers: &[usize]) {
    let stated = stated(claims, layout);
    let is_open = |&field: &usize| {
        let base = &layout.fields[field].base;
        !base.is_empty() && !stated.iter().any(|side| side.is_high && side.base == *base)
    };
    let open: Vec<usize> = numbers.iter().copied().filter(is_open).collect();
    let mut unnamed: Vec<usize> = open.iter().copied().filter(|&field| is_unnamed(layout, field)).collect();
    let mut names = unknown_names(claims, layout, Understood::Whole);
    if names.is_empty() {
        names = unknown_names(claims, layout, Understood::Hint);
    }
    if !names.is_empty() && names.len() == unnamed.len() {
        let is_single = |field: &usize| layout.run_of(*field).is_none();
        unnamed.sort_by_key(is_single);
        names.sort_by_key(|name| name.subscripts.is_empty());
        let listed = unnamed.iter().filter(|field| !is_single(field)).count();
        let is_alike = listed == names.iter().filter(|name| !name.subscripts.is_empty()).count();
        let cut = if is_alike { listed } else { 0 };
        rename(claims, &names[..cut], &unnamed[..cut], layout);
        return rename(claims, &names[cut..], &unnamed[cut..], layout);
    }
    let is_graph = claims.iter().flat_map(|claim| &claim.facts).any(
        |fact| matches!(fact, Fact::Shape(shape) if ![Property::Polygon, Property::Convex].contains(shape)),
    );
    // The ends of an edge get their range later.
    let rest = if is_graph && open.len() > 1 { &open[2..] } else { &open[..] };
    let is_one_line = rest.iter().all(|&field| layout.fields[field].path == layout.fields[rest[0]].path);
    if is_one_line || rest.iter().all(|&field| layout.list_of(field).is_some()) {
        rename(claims, &[Name { base: REST.into(), subscripts: Vec::new() }], rest, layout);
    }
}

/// The names that no field has, of those that claims with this `reading` put a ceiling on.
fn unknown_names(claims: &[InputClaim], layout: &Layout, reading: Understood) -> Vec<Name> {
    let mut names: Vec<Name> = Vec::new();
    for fact in claims.iter().filter(|claim| claim.reading == reading).flat_map(|claim| &claim.facts) {
        let Fact::Holds(Term::Apply('<' | '≤', low, high)) = fact else { continue };
        let low = layout.split_names(low);
        let (Term::Name(name), true) = (&low, reading == Understood::Whole || high.number().is_some()) else {
            continue;
        };
        let is_known = layout.has(&name.base) || ["i", "j", REST].contains(&name.base.as_str());
        if !is_known && !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}

/// Puts `fields` for `names`: each of them where a condition has one name, and in order where it has several.
fn rename(claims: &mut [InputClaim], names: &[Name], fields: &[usize], layout: &Layout) {
    let place = |term: &Term| names.iter().position(|name| matches!(term, Term::Name(own) if own == name));
    let renamed = |fact: &Fact| {
        let Fact::Holds(rule) = fact else { return vec![fact.clone()] };
        let with = |field: &dyn Fn(usize) -> usize| {
            Fact::Holds(rule.replace(&|part| place(part).map(|place| layout.name(field(place)))))
        };
        match rule.parts().into_iter().filter_map(place).collect::<Vec<_>>()[..] {
            [] => vec![fact.clone()],
            [first, ref others @ ..] if others.iter().any(|other| *other != first) => {
                vec![with(&|place| fields[place])]
            }
            _ => fields.iter().map(|&field| with(&|_| field)).collect(),
        }
    };
    for claim in claims.iter_mut().filter(|_| !fields.is_empty()) {
        claim.facts = claim.facts.iter().flat_map(renamed).collect();
    }
}

/// What `fact` puts a constant ceiling on, and that ceiling.
fn ceiling(fact: &Fact) -> Option<(&Term, i128)> {
    let Fact::Holds(Term::Apply('<' | '≤' | '=', subject, limit)) = fact else { return None };
    Some((subject, limit.number()?))
}

/// Adds the widest subtask, unless some of `claims` are said to be for all tests, and the other bounds that only
/// subtasks give. An input of any one subtask is valid, so the rest need not be understood.
pub fn add_widest(
    claims: &mut Vec<InputClaim>,
    mut subtasks: Vec<Vec<InputClaim>>,
    is_overall: bool,
    layout: &Layout,
) {
    let mut facts: Vec<Fact> = subtasks.iter().flatten().flat_map(|claim| claim.facts.clone()).collect();
    facts.sort_by_key(|fact| std::cmp::Reverse(ceiling(fact).map(|it| it.1)));
    let highest = |subject: &Term| facts.iter().filter_map(ceiling).find(|it| it.0 == subject).map(|it| it.1);
    let is_whole = |subtask: &[InputClaim]| subtask.iter().all(|claim| claim.reading == Understood::Whole);
    let width = |subtask: &[InputClaim]| {
        let ceilings = subtask.iter().flat_map(|claim| &claim.facts).filter_map(ceiling);
        let width: isize =
            ceilings.map(|(subject, own)| if highest(subject) == Some(own) { 1 } else { -2 }).sum();
        let has_no_rule = is_whole(subtask) && subtask.iter().all(|claim| claim.facts.is_empty());
        (has_no_rule, width, is_whole(subtask))
    };
    if let Some(widest) = (0..subtasks.len()).max_by_key(|&at| width(&subtasks[at])).filter(|_| !is_overall) {
        claims.append(&mut subtasks[widest]);
    }
    facts.retain(|fact| matches!(fact, Fact::Holds(Term::Apply('<' | '≤', ..))));
    add_unstated(claims, facts.into_iter().map(|fact| vec![fact]).collect(), layout);
}
