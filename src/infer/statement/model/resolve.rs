//! From a statement's names to the fields of a layout.

use crate::infer::statement::claim::{Fact, InputClaim};
use crate::infer::statement::formula;
use crate::infer::statement::formula::term::{Function, Name, Term};
use crate::infer::statement::layout::{Layout, Subscript};
use crate::infer::statement::pattern::re;

const MOST_INSTANCES: usize = 200;

/// A term about fields. It applies in the passes where all of `only_at` hold, as `a_1` does where `i = 1`.
#[derive(Debug, Clone)]
pub struct Instance {
    pub term: Term,
    pub only_at: Vec<Term>,
}

#[derive(Debug, Clone, Default)]
struct Binding {
    fields: Vec<(Name, usize)>,
    letters: Vec<(String, Subscript)>,
    only_at: Vec<Term>,
    /// Earlier lists and columns of which one element is meant, with its index.
    elements: Vec<(usize, Term)>,
}

/// `term` for each set of fields that its names can stand for, within the `kinds` of query if any are given.
pub fn instances(layout: &Layout, term: &Term, kinds: &[String]) -> Option<Vec<Instance>> {
    let term = layout.split_names(term);
    let mut names = term.names();
    // Subscripts first, since they tell which bare letters are indices.
    // And later fields first, since an earlier list is then seen from their loop.
    let last_field = |name: &Name| layout.fields.iter().rposition(|field| field.base == name.base);
    names.sort_by_key(|name| (name.subscripts.is_empty(), std::cmp::Reverse(last_field(name))));
    let mut bindings = vec![Binding::default()];
    for name in names {
        bindings = bindings.iter().flat_map(|binding| extend(layout, binding, name, kinds)).collect();
        if bindings.is_empty() || bindings.len() > MOST_INSTANCES {
            return None;
        }
    }
    bindings.into_iter().map(|binding| instance(layout, &term, binding)).collect()
}

/// Where `|S| = N` or `p = 10^9 + 7` and the input has no such name, puts what it stands for in its place.
pub fn substitute_lengths(claims: &mut [InputClaim], layout: &Layout) {
    let conditions = || {
        let facts = claims.iter().flat_map(|claim| &claim.facts);
        facts.filter_map(|fact| if let Fact::Holds(condition) = fact { Some(condition) } else { None })
    };
    let define = |name: &Term, value: &Term| {
        let Term::Name(own) = layout.split_names(name) else { return None };
        let is_free =
            own.subscripts.is_empty() && !layout.has(&own.base) && !["i", "j"].contains(&own.base.as_str());
        // A name that nothing else uses may be that of a result, and then this is a rule.
        let is_used = || conditions().filter(|condition| condition.names().contains(&&own)).count() > 1;
        let is_definition = match value {
            Term::Call(Function::Bars, _) => true,
            Term::Number(value) => *value > 1000 && is_used(),
            _ => !matches!(value, Term::Name(_)) && !value.names().contains(&&own) && is_used(),
        };
        (is_free && is_definition).then(|| (name.clone(), value.clone()))
    };
    let defined = conditions().filter_map(|condition| match condition {
        Term::Apply('=', one, other) => define(one, other).or_else(|| define(other, one)),
        _ => None,
    });
    let defined: Vec<(Term, Term)> = defined.collect();
    for fact in claims.iter_mut().flat_map(|claim| &mut claim.facts) {
        if let Fact::Holds(condition) = fact {
            *condition = condition
                .replace(&|part| defined.iter().find(|known| known.0 == *part).map(|known| known.1.clone()));
        }
    }
}

fn instance(layout: &Layout, term: &Term, binding: Binding) -> Option<Instance> {
    let term = term.replace(&|part| {
        let Term::Name(name) = part else { return None };
        if let Some((_, field)) = binding.fields.iter().find(|known| known.0 == *name) {
            let Some((_, place)) = binding.elements.iter().find(|known| known.0 == *field) else {
                return Some(Term::Field(*field));
            };
            let first = layout.range(layout.run_of(*field)?)?.0.number()?;
            return Some(Term::Call(
                Function::Element,
                vec![Term::Field(*field), place.clone().plus(1 - first)],
            ));
        }
        match binding.letters.iter().find(|known| known.0 == name.base).map(|known| &known.1) {
            Some(Subscript::Index(scope)) => Some(Term::Index(*scope)),
            Some(Subscript::Fixed(text)) => text.parse().ok().map(Term::Number),
            None => binding.fields.iter().find_map(|known| layout.loops(known.1).pop()).map(Term::Index),
        }
    });
    term.names().is_empty().then_some(Instance { term, only_at: binding.only_at })
}

/// Every way to add `name` to `binding`.
fn extend(layout: &Layout, binding: &Binding, name: &Name, kinds: &[String]) -> Vec<Binding> {
    let is_index = name.subscripts.is_empty()
        && (binding.letters.iter().any(|known| known.0 == name.base) || name.base == "i" && !layout.has("i"));
    if is_index || binding.fields.iter().any(|known| known.0 == *name) {
        return vec![binding.clone()];
    }
    let kind = binding.fields.iter().find_map(|known| layout.kind_of(known.1));
    let in_kind = |field: &usize| {
        layout.kind_of(*field).is_none_or(|own| {
            kind.is_none_or(|kind| kind == own) && (kinds.is_empty() || kinds.iter().any(|kind| kind == own))
        })
    };
    let mut fields: Vec<usize> = (0..layout.fields.len())
        .filter(|&field| layout.fields[field].base == name.base)
        .filter(in_kind)
        .collect();
    let is_exact = |field: &usize| {
        layout.fields[*field].subscripts.iter().cloned().eq(name
            .subscripts
            .iter()
            .cloned()
            .map(Subscript::Fixed))
    };
    if fields.iter().any(is_exact) {
        fields.retain(is_exact);
    } else if !name.subscripts.is_empty()
        && fields.iter().any(|&field| !layout.fields[field].subscripts.is_empty())
    {
        fields.retain(|&field| !layout.fields[field].subscripts.is_empty());
    }
    fields.into_iter().filter_map(|field| bind(layout, binding.clone(), name, field)).collect()
}

fn bind(layout: &Layout, mut binding: Binding, name: &Name, field: usize) -> Option<Binding> {
    let own = &layout.fields[field].subscripts;
    let wanted: Vec<String> = match name.subscripts.as_slice() {
        [both] if own.len() == 2 && both.len() > 1 && both.is_ascii() => {
            vec![both[..1].into(), both[1..].into()]
        }
        all => all.to_vec(),
    };
    let path = &layout.fields[field].path;
    let is_seen =
        |base: &str| layout.fields[..field].iter().any(|it| it.base == base && path.starts_with(&it.path));
    let is_letter =
        |text: &str| re!(r"^(?:[*ij]|[a-z]'?)$").is_match(text) && ("ij".contains(text) || !is_seen(text));
    // Further subscripts pick letters of a word, and must stand for all of them.
    let is_free = |text: &String| is_letter(text) && (text == "*" || !wanted[..own.len()].contains(text));
    if !wanted.iter().skip(own.len()).all(is_free) {
        return None;
    }
    if let ([Subscript::Index(own)], [wanted], Some(&(_, later))) =
        (&own[..], &wanted[..], binding.fields.first())
        && layout.run_of(field) == Some(*own)
        && field < later
        && !layout.fields[later].path.contains(own)
    {
        let place = match binding.letters.iter().find(|known| known.0 == *wanted) {
            Some((_, Subscript::Index(scope))) if layout.range(*scope) == layout.range(*own) => {
                Some(Term::Index(*scope))
            }
            _ if is_letter(wanted) => None,
            _ => formula::term(wanted)
                .and_then(|place| layout.resolve_count(&place, &layout.fields[later].path)),
        };
        if let Some(place) = place {
            binding.elements.push((field, place));
            binding.fields.push((name.clone(), field));
            return Some(binding);
        }
    }
    for (own, wanted) in own.iter().zip(&wanted) {
        match own {
            Subscript::Fixed(text) if text == wanted => {}
            Subscript::Fixed(text)
                if !is_letter(wanted) || !text.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                return None;
            }
            Subscript::Index(_) if wanted == "*" => {}
            Subscript::Index(scope) if !is_letter(wanted) => {
                let place = layout.resolve_count(&formula::term(wanted)?, &layout.fields[field].path)?;
                // `t_{k_i}` is in another pass than the one that names it.
                place.fields().iter().all(|&it| !layout.fields[it].path.contains(scope)).then_some(())?;
                binding.only_at.push(Term::Index(*scope).with('=', place));
            }
            _ => {
                // One letter is one index, and two letters are two.
                let is_loop = matches!(own, Subscript::Index(_));
                let clashes = |known: &(String, Subscript)| {
                    if known.0 == *wanted { known.1 != *own } else { is_loop && known.1 == *own }
                };
                // `a_{i,i}` is the diagonal.
                if let (Subscript::Index(scope), Some((_, Subscript::Index(outer)))) =
                    (own, binding.letters.last())
                    && name.subscripts == [wanted.as_str(); 2]
                    && layout.loops(field) == [*outer, *scope]
                {
                    binding.only_at.push(Term::Index(*outer).with('=', Term::Index(*scope)));
                    continue;
                }
                if binding.letters.iter().any(clashes) {
                    return None;
                }
                binding.letters.push((wanted.clone(), own.clone()));
            }
        }
    }
    // Two names for one field are two of its passes, which no rule can see at once.
    if binding.fields.iter().any(|known| known.1 == field) {
        return None;
    }
    binding.fields.push((name.clone(), field));
    Some(binding)
}
