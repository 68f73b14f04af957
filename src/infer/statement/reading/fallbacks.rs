//! Rules that hold only where nothing else is stated: the widest subtask, a legend's letters, a vertex's range.

use crate::infer::statement::claim::{Fact, InputClaim, Understood};
use crate::infer::statement::formula::term::{Function, Term};

/// A name or its length, from above or from below.
#[derive(PartialEq, Eq)]
struct BoundedSide {
    base: String,
    is_length: bool,
    is_high: bool,
}

fn sides(fact: &Fact) -> Vec<BoundedSide> {
    let side = |term: &Term, is_high| {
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

/// Adds, as a hint, each fact of `groups` that bounds something on a side where no claim or earlier group does.
pub fn add_unstated(claims: &mut Vec<InputClaim>, groups: Vec<Vec<Fact>>) {
    let mut stated: Vec<BoundedSide> = claims.iter().flat_map(|claim| &claim.facts).flat_map(sides).collect();
    for mut facts in groups {
        facts.retain(|fact| sides(fact).first().is_some_and(|side| !stated.contains(side)));
        stated.extend(facts.iter().flat_map(sides));
        claims.extend(
            facts.into_iter().map(|fact| InputClaim::new(String::new(), vec![fact], Understood::Hint)),
        );
    }
}

/// What `fact` puts a constant ceiling on, and that ceiling.
fn ceiling(fact: &Fact) -> Option<(&Term, i128)> {
    let Fact::Holds(Term::Apply('<' | '≤' | '=', subject, limit)) = fact else { return None };
    Some((subject, limit.number()?))
}

/// Adds the widest subtask, unless some of `claims` are said to be for all tests, and the other bounds that only
/// subtasks give. An input of any one subtask is valid, so the rest need not be understood.
pub fn add_widest(claims: &mut Vec<InputClaim>, mut subtasks: Vec<Vec<InputClaim>>, is_overall: bool) {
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
    add_unstated(claims, facts.into_iter().map(|fact| vec![fact]).collect());
}
