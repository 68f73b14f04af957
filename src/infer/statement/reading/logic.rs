//! Facts under "if", "not" and "or".

use crate::infer::statement::claim::Fact;
use crate::infer::statement::formula::relations;
use crate::infer::statement::formula::term::{Function, Term};

/// `facts`, for where `condition` holds.
pub fn under(condition: Option<Term>, facts: Vec<Fact>) -> Option<Vec<Fact>> {
    let Some(condition) = condition else { return Some(facts) };
    let unless =
        |fact| Some(Fact::Holds(condition.clone().negated().with('∨', relations::all_of(vec![fact])?)));
    facts.into_iter().map(unless).collect()
}

/// A ceiling on a sum is taken over all tests if it is high or a test has just one summand. That only allows less.
pub fn over_tests(fact: Fact) -> Fact {
    if let Fact::Holds(Term::Apply(sign @ ('<' | '≤'), sum, limit)) = &fact
        && let (Term::Call(Function::Sum, of), Some(most)) = (&**sum, limit.number())
        && (most >= 1000 || sum.names().iter().all(|name| name.subscripts.is_empty()))
    {
        return Fact::Holds(Term::Call(Function::Total, of.clone()).with(*sign, Term::Number(most)));
    }
    fact
}

pub fn conjuncts(condition: Term) -> Vec<Fact> {
    match condition {
        Term::Apply('∧', left, right) => [conjuncts(*left), conjuncts(*right)].concat(),
        _ => vec![Fact::Holds(condition)],
    }
}

pub fn negation(mut facts: Vec<Fact>) -> Option<Vec<Fact>> {
    if let [Fact::End { is_denied, .. }] = &mut facts[..] {
        *is_denied ^= true;
        return Some(facts);
    }
    Some(conjuncts(relations::all_of(facts)?.negated()))
}

/// The few values that `fact` allows, and for what.
pub fn options(fact: &Fact) -> Option<(Term, Vec<String>)> {
    match fact {
        Fact::Choice(subject, texts) => Some((subject.clone(), texts.clone())),
        Fact::Holds(Term::Apply('=', subject, value)) => {
            Some(((**subject).clone(), vec![value.number()?.to_string()]))
        }
        _ => None,
    }
}

/// That one of `cases` holds.
pub fn either(mut cases: Vec<Vec<Fact>>) -> Option<Vec<Fact>> {
    if cases.len() == 1 {
        return cases.pop();
    }
    cases.iter_mut().for_each(|facts| facts.retain(|fact| !matches!(fact, Fact::Word(_))));
    let choice = |facts: &Vec<Fact>| if let [only] = &facts[..] { options(only) } else { None };
    if let Some(choices) = cases.iter().map(choice).collect::<Option<Vec<_>>>()
        && let Some((subject, _)) = choices.first().filter(|first| choices.iter().all(|it| it.0 == first.0))
    {
        return Some(vec![Fact::Choice(
            subject.clone(),
            choices.iter().flat_map(|it| it.1.clone()).collect(),
        )]);
    }
    let mut facts = relations::hull(&cases);
    facts.push(Fact::Holds(relations::joined(
        '∨',
        cases.into_iter().map(relations::all_of).collect::<Option<_>>()?,
    )?));
    Some(facts)
}
