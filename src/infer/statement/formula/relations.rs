//! The facts in a formula such as `1 ≤ l ≤ r ≤ N` or `(a_i, b_i) ≠ (a_j, b_j)`.

use super::parse::{self, Chain};
use super::term::{Function, Name, Term, collapse_runs, first_run};
use crate::infer::statement::claim::{Fact, Property};
use crate::infer::statement::pattern::re;

pub fn facts(text: &str) -> Option<Vec<Fact>> {
    let mut facts = Vec::new();
    for chain in parse::chains(text)? {
        read_chain(chain, &mut facts)?;
    }
    Some(facts)
}

/// The formula as one condition.
pub fn condition(text: &str) -> Option<Term> {
    all_of(facts(text)?)
}

pub fn all_of(facts: Vec<Fact>) -> Option<Term> {
    let conditions = facts.into_iter().map(|fact| match fact {
        Fact::Holds(condition) => Some(condition),
        Fact::Choice(subject, options) => {
            let equal = |option: &String| Some(subject.clone().with('=', Term::Number(option.parse().ok()?)));
            joined('∨', options.iter().map(equal).collect::<Option<_>>()?)
        }
        _ => None,
    });
    joined('∧', conditions.collect::<Option<_>>()?)
}

pub fn joined(sign: char, conditions: Vec<Term>) -> Option<Term> {
    conditions.into_iter().reduce(|left, right| left.with(sign, right))
}

fn read_chain(Chain { groups, mut relations }: Chain, facts: &mut Vec<Fact>) -> Option<()> {
    let mut groups: Vec<Vec<Term>> = groups.into_iter().map(collapse_runs).collect();
    // `a_1 < a_2 < … < a_n` is one group, in order.
    let firsts = |groups: &[Vec<Term>]| groups.iter().map(|group| group[0].clone()).collect::<Vec<_>>();
    while let Some((span, run)) = first_run(&firsts(&groups)) {
        if span.start > 0 && relations[span.start - 1] == '=' && relations[span.start] != '=' {
            facts.push(Fact::Holds(
                groups[span.start][0].clone().with('=', groups[span.start - 1][0].clone()),
            ));
            relations[span.start - 1] = if ">≥".contains(relations[span.start]) { '≥' } else { '≤' };
        }
        let order: Vec<char> = relations.drain(span.start..span.end - 1).collect();
        let is_falling = order.iter().all(|relation| ">≥".contains(*relation));
        if order.iter().all(|relation| *relation == '=') {
            facts.push(Fact::Same(run.clone()));
        } else if is_falling || order.iter().all(|relation| "<≤".contains(*relation)) {
            facts.push(Fact::Sorted(if is_falling {
                Term::Number(0).with('-', run.clone())
            } else {
                run.clone()
            }));
            facts.extend(order.iter().any(|it| "<>".contains(*it)).then(|| Fact::Distinct(run.clone())));
        } else {
            return None;
        }
        groups.splice(span, [vec![run]]);
    }
    let are_equal = relations.iter().all(|relation| *relation == '=');
    for (index, &relation) in relations.iter().enumerate() {
        let rights = &groups[if are_equal { relations.len() } else { index + 1 }];
        for left in &groups[index] {
            match (relation, rights.as_slice()) {
                ('∈', [Term::Call(Function::Set, options)]) => facts.extend(one_of(left, options)?),
                ('∈', [Term::Apply('∧', low, high)]) => {
                    let about = |end: &Term| end.replace(&|part| (*part == Term::Dots).then(|| left.clone()));
                    facts.extend([about(low), about(high)].map(Fact::Holds));
                }
                // Whether it is an integer or a real, the samples show.
                ('∈', [Term::Name(set)])
                    if ["Z", "R"].contains(&set.base.as_str()) && left.names().len() == 1 => {}
                ('∈', [Term::Name(set)]) if set.base == "N" => {
                    facts.push(Fact::Holds(
                        Term::Number(set.subscripts.len() as i128).with('≤', left.clone()),
                    ));
                }
                ('=', [_, _, ..]) => facts.extend(one_of(left, rights)?),
                ('∈', _) => return None,
                _ => rights.iter().try_for_each(|right| relate(left, relation, right, facts))?,
            }
        }
    }
    Some(())
}

fn one_of(subject: &Term, options: &[Term]) -> Option<Vec<Fact>> {
    if let ([first, .., last], true) = (options, options.contains(&Term::Dots)) {
        let is_consecutive = options[1] == Term::Dots || options[1] == first.clone().plus(1);
        let bounds = [first.clone().with('≤', subject.clone()), subject.clone().with('≤', last.clone())];
        return is_consecutive.then(|| bounds.map(Fact::Holds).to_vec());
    }
    let text = |option: &Term| match option {
        Term::Name(Name { base, subscripts }) if subscripts.is_empty() => Some(base.clone()),
        _ => Some(option.number()?.to_string()),
    };
    Some(vec![Fact::Choice(subject.clone(), options.iter().map(text).collect::<Option<_>>()?)])
}

fn relate(left: &Term, relation: char, right: &Term, facts: &mut Vec<Fact>) -> Option<()> {
    if let ('≠', Term::Call(Function::Tuple, list), Term::Call(Function::Tuple, values)) =
        (relation, left, right)
        && let [Term::Name(list)] = &collapse_runs(list.clone())[..]
        && let [Term::Number(1), Term::Dots, _] | [Term::Number(1), Term::Number(2), Term::Dots, _] =
            values[..]
    {
        facts.push(Fact::Occurs(Term::name(&list.base, &["i"]).with('≠', Term::name("i", &[]))));
        return Some(());
    }
    if left.parts().contains(&&Term::Dots) || right.parts().contains(&&Term::Dots) {
        return None;
    }
    if let '>' | '≥' = relation {
        return relate(right, if relation == '>' { '<' } else { '≤' }, left, facts);
    }
    // The greatest of a list is within a limit if all of it is.
    match (left, right, "<≤".contains(relation)) {
        (Term::Call(Function::Max, of), _, true) if of.len() == 1 => {
            return relate(&of[0], relation, right, facts);
        }
        (_, Term::Call(Function::Min, of), true) if of.len() == 1 => {
            return relate(left, relation, &of[0], facts);
        }
        _ => {}
    }
    let run = left.generalise(right).filter(|_| left != right);
    let subscripts =
        |term: &Term| term.names().iter().flat_map(|name| name.subscripts.clone()).collect::<Vec<_>>();
    let changes: Vec<_> =
        subscripts(left).into_iter().zip(subscripts(right)).filter(|(one, other)| one != other).collect();
    let is_index = |text: &str| re!(r"^[a-p]('|_?\d)?$").is_match(text);
    let is_next =
        |(one, other): &(String, String)| *other == format!("{one}+1") || *one == format!("{other}-1");
    match (relation, run, left, right) {
        // It may be meant over all tests, which allows less.
        ('<' | '≤', _, Term::Call(Function::Sum, of), Term::Number(1000..)) => {
            facts.push(Fact::Holds(Term::Call(Function::Total, of.clone()).with(relation, right.clone())));
        }
        // An unordered pair is an edge.
        ('≠', Some(_), Term::Call(Function::Set, pair), _) if pair.len() == 2 => {
            facts.extend([Fact::Shape(Property::Undirected), Fact::Shape(Property::NoRepeats)]);
        }
        ('≠', Some(run), ..) if changes.iter().all(|(one, other)| is_index(one) && is_index(other)) => {
            facts.push(Fact::Distinct(run));
        }
        ('<' | '≤', Some(run), ..) if changes.iter().all(&is_next) => {
            facts.extend((relation == '<').then(|| Fact::Distinct(run.clone())));
            facts.push(Fact::Sorted(run));
        }
        ('<' | '≤', Some(run), ..)
            if changes.iter().all(|(one, other)| is_next(&(other.clone(), one.clone()))) =>
        {
            facts.extend((relation == '<').then(|| Fact::Distinct(run.clone())));
            facts.push(Fact::Sorted(Term::Number(0).with('-', run)));
        }
        ('=', Some(run), Term::Name(one), Term::Name(other))
            if one.subscripts.len() == 2 && one.subscripts.iter().eq(other.subscripts.iter().rev()) =>
        {
            facts.push(Fact::Symmetric(run));
        }
        ('≠', None, Term::Call(Function::Tuple, ones), Term::Call(Function::Tuple, others))
            if ones.len() == 2
                && ones
                    .iter()
                    .zip(others.iter().rev())
                    .all(|(one, other)| one != other && one.generalise(other).is_some()) =>
        {
            facts.extend([Fact::Shape(Property::Undirected), Fact::Shape(Property::NoRepeats)]);
        }
        ('≠', None, ..) if are_runs_apart(left, right) => {
            facts.push(Fact::Disjoint(vec![left.clone(), right.clone()]))
        }
        ('≠' | '=', _, Term::Call(Function::Tuple, ones), Term::Call(Function::Tuple, others)) => {
            let pairs = ones.iter().zip(others).map(|(one, other)| one.clone().with(relation, other.clone()));
            facts.push(Fact::Holds(joined(if relation == '≠' { '∨' } else { '∧' }, pairs.collect())?));
        }
        _ => facts.push(Fact::Holds(left.clone().with(relation, right.clone()))),
    }
    Some(())
}

/// Whether each is a name or a tuple of names, and they run over indices of their own, as `a_i` and `b_j` do.
fn are_runs_apart(one: &Term, other: &Term) -> bool {
    let index = |term: &Term| {
        let is_plain =
            term.parts().iter().all(|part| matches!(part, Term::Name(_) | Term::Call(Function::Tuple, _)));
        let mut all: Vec<_> = term.names().iter().map(|name| name.subscripts.join(",")).collect();
        all.dedup();
        all.pop().filter(|index| is_plain && all.is_empty() && ["i", "j", "*"].contains(&index.as_str()))
    };
    index(one).zip(index(other)).is_some_and(|(one, other)| one != other || one == "*")
}

/// That no two of `subjects` are equal. One subject stands for all its passes.
pub fn distinct(subjects: &[Term]) -> Option<Vec<Fact>> {
    if let [only] = subjects {
        return Some(vec![Fact::Distinct(only.clone())]);
    }
    let mut facts = Vec::new();
    for (index, one) in subjects.iter().enumerate() {
        let is_run =
            |name: &&Name| name.subscripts.iter().any(|subscript| subscript == "*" || subscript == "i");
        facts.extend(one.names().iter().any(is_run).then(|| Fact::Distinct(one.clone())));
        subjects[..index].iter().try_for_each(|other| relate(other, '≠', one, &mut facts))?;
    }
    Some(facts).filter(|facts| !facts.is_empty())
}

/// `x_i ≠ x_j` or `y_i ≠ y_j`, `t = 1` or `2`, and any other conditions with "or" between them.
pub fn alternatives(formulas: &[String]) -> Option<Vec<Fact>> {
    if formulas[1..].iter().all(|option| parse::term(option).is_some()) {
        return facts(&formulas.join(","));
    }
    let each: Vec<Vec<Fact>> = formulas.iter().map(|formula| self::facts(formula)).collect::<Option<_>>()?;
    let equated = |facts: &Vec<Fact>| match &facts[..] {
        [Fact::Holds(Term::Apply('=', subject, value))] => {
            Some(((**subject).clone(), value.number()?.to_string()))
        }
        _ => None,
    };
    if let Some(pairs) = each.iter().map(equated).collect::<Option<Vec<_>>>()
        && pairs.iter().all(|pair| pair.0 == pairs[0].0)
    {
        return Some(vec![Fact::Choice(
            pairs[0].0.clone(),
            pairs.iter().map(|pair| pair.1.clone()).collect(),
        )]);
    }
    let columns = each
        .iter()
        .map(|facts| if let [Fact::Distinct(column)] = &facts[..] { Some(column.clone()) } else { None });
    if let Some(columns) = columns.collect() {
        return Some(vec![Fact::Distinct(Term::Call(Function::Tuple, columns))]);
    }
    let mut facts = hull(&each);
    facts.push(Fact::Holds(joined('∨', each.into_iter().map(all_of).collect::<Option<_>>()?)?));
    Some(facts)
}

/// For `a = -1` or `1 ≤ a ≤ n`, the range that holds both.
pub fn hull(alternatives: &[Vec<Fact>]) -> Vec<Fact> {
    let range = |facts: &Vec<Fact>| match &facts[..] {
        [Fact::Holds(Term::Apply('=', subject, value))] => {
            Some([value, subject, value].map(|term| (**term).clone()))
        }
        [Fact::Holds(Term::Apply('≤', low, subject)), Fact::Holds(Term::Apply('≤' | '<', same, high))]
            if subject == same =>
        {
            Some([low, subject, high].map(|term| (**term).clone()))
        }
        _ => None,
    };
    let ranges: Vec<[Term; 3]> = alternatives.iter().map(range).collect::<Option<_>>().unwrap_or_default();
    let Some([_, subject, _]) =
        ranges.first().filter(|first| ranges.iter().all(|range| range[1] == first[1]))
    else {
        return Vec::new();
    };
    let end = |function, side: usize| {
        Term::Call(function, ranges.iter().map(|range| range[side].clone()).collect())
    };
    vec![
        Fact::Holds(end(Function::Min, 0).with('≤', subject.clone())),
        Fact::Holds(subject.clone().with('≤', end(Function::Max, 2))),
    ]
}
