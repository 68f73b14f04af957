//! The fields of one described line: "`n` distinct integers `a_1, …, a_n`".

use super::choices::Choices;
use crate::infer::statement::formula;
use crate::infer::statement::formula::term::{Name, Term, first_run};
use crate::infer::statement::grammar::{self, Meaning, all_named};
use crate::infer::statement::layout::{Layout, Subscript};

/// More items with no names of their own are a list.
const MOST_SINGLES: i128 = 9;
/// What the name of a field starts with until the statement gives it one.
const UNNAMED: &str = "item";

/// A field that is not yet in a layout.
#[derive(Debug, Clone, Default)]
pub struct LineItem {
    pub name: Option<Name>,
    /// For a list, its first and its last index.
    pub range: Option<(Term, Term)>,
    pub has_spaces: bool,
}

/// The fields that an `item` of a table stands for. `in_rows` says whether its line repeats.
pub fn items(item: &Meaning, layout: &Layout, in_rows: bool, choices: &mut Choices) -> Option<Vec<LineItem>> {
    let count = item.named("count").next().map_or(Some(None), |count| length(count.parts()).map(Some))?;
    let written: Vec<&str> = item.named("names").flat_map(Meaning::leaves).collect();
    let mut found =
        listed(if written.is_empty() { Vec::new() } else { grammar::names(&written.join(","))? })?;
    // A name may come again in what is said of it.
    for at in (1..found.len()).rev() {
        if found[..at].iter().any(|earlier| earlier.name == found[at].name) {
            found.remove(at);
        }
    }
    let has_run = found.iter().any(|item| item.range.is_some());
    let is_text = item.named("letter").next().is_some();
    match (count, &mut found[..]) {
        // In "the next `n` lines contain `a_1, …, a_n`", the run goes down the rows.
        (None, runs) if in_rows && has_run => {
            let is_flat =
                |run: &LineItem| run.range.is_some() && run.name.iter().all(|it| it.subscripts.len() == 1);
            if choices.whether(runs.iter().all(is_flat)) {
                runs.iter_mut().for_each(|run| run.range = None);
            }
        }
        (None, []) => found.push(LineItem::default()),
        (None, _) => {}
        // A run is often written with a slip in its last index.
        (Some(count), [only]) if has_run && choices.whether(false) => {
            only.range = Some((Term::Number(1), count))
        }
        (Some(_), _) if has_run => {}
        (Some(Term::Number(count @ 1..)), named) if named.len() as i128 >= count => {
            found.truncate(if choices.whether(true) { count as usize } else { usize::MAX })
        }
        (Some(Term::Number(count @ 1..=MOST_SINGLES)), named)
            if named.len() > 1
                || named.iter().flat_map(|it| &it.name).any(|it| it.subscripts.is_empty())
                    && choices.whether(!is_text)
                || named.is_empty() && (count == 1 || !is_text && !has_one_indexed_name(item, layout)) =>
        {
            found.resize(count as usize, LineItem::default());
        }
        (Some(count), []) => {
            found.push(LineItem { range: Some((Term::Number(1), count)), ..LineItem::default() })
        }
        (Some(count), named) => {
            named.iter_mut().for_each(|it| it.range = Some((Term::Number(1), count.clone())))
        }
    }
    if let [only] = &mut found[..]
        && !all_named(item.parts(), "space").is_empty()
    {
        only.has_spaces = only.range.is_none();
    }
    Some(found)
}

/// A count, or how many there are from one index to another.
pub fn length(parts: &[Meaning]) -> Option<Term> {
    let leaves: Vec<&str> = parts.iter().filter_map(Meaning::leaf).collect();
    let list = formula::list(&leaves.join(","))?;
    let [first, .., last] = &list[..] else { return list.into_iter().next() };
    let (mut added, mut taken, mut offset) = (Vec::new(), Vec::new(), 1);
    summands(last, &mut added, &mut offset, 1);
    summands(first, &mut taken, &mut offset, -1);
    for term in taken {
        added.remove(added.iter().position(|own| *own == term)?);
    }
    Some(added.into_iter().reduce(|sum, next| sum.with('+', next)).unwrap_or(Term::Number(0)).plus(offset))
}

/// Adds the constant part of `term` to `offset`, with this sign, and its other parts to `all`.
fn summands(term: &Term, all: &mut Vec<Term>, offset: &mut i128, sign: i128) {
    let (varying, constant) = term.split_offset();
    *offset = offset.saturating_add(constant.saturating_mul(sign));
    match varying {
        Some(Term::Apply('+', left, right)) => {
            [left, right].iter().for_each(|it| summands(it, all, offset, sign))
        }
        Some(Term::Apply('*', times, each)) if matches!(*times, Term::Number(1..=MOST_SINGLES)) => {
            (0..times.number().unwrap_or(0)).for_each(|_| summands(&each, all, offset, sign))
        }
        other => all.extend(other),
    }
}

/// An item for each name, and one for each run of names.
pub fn listed(mut names: Vec<Term>) -> Option<Vec<LineItem>> {
    let single = |term: &Term| match term {
        Term::Name(name) => Some(LineItem { name: Some(name.clone()), ..LineItem::default() }),
        _ => None,
    };
    let mut items = Vec::new();
    while let Some((span, Term::Name(run))) = first_run(&names) {
        let place = run.subscripts.iter().rposition(|it| it == "*")?;
        let index = |at: usize| formula::term(names[at].names().first()?.subscripts.get(place)?);
        items.extend(names[..span.start].iter().map(single).collect::<Option<Vec<_>>>()?);
        let range = Some((index(span.start)?, index(span.end - 1)?));
        items.push(LineItem { range, name: Some(run), has_spaces: false });
        names.drain(..span.end);
    }
    items.extend(names.iter().map(single).collect::<Option<Vec<_>>>()?);
    Some(items)
}

pub fn named_by_bounds(meanings: &[Meaning], layout: &Layout) -> Vec<LineItem> {
    new_names(meanings, layout)
        .into_iter()
        .map(|name| LineItem { name: Some(name), ..LineItem::default() })
        .collect()
}

fn has_one_indexed_name(item: &Meaning, layout: &Layout) -> bool {
    matches!(&new_names(item.parts(), layout)[..], [only] if !only.subscripts.is_empty())
}

/// The names that `meanings` bound or mention, and that no field has, each once.
pub fn new_names(meanings: &[Meaning], layout: &Layout) -> Vec<Name> {
    let mentioned = all_named(meanings, "mention").into_iter().flat_map(Meaning::leaves);
    let mentioned = mentioned.flat_map(|text| grammar::names(text).unwrap_or_default());
    // A person or a brand may look like a name.
    let is_proper = |name: &&Name| name.base.len() > 2 && name.base.starts_with(char::is_uppercase);
    let mentioned = mentioned.filter(|term| !term.names().iter().any(is_proper));
    let guesses = [all_named(meanings, "holds"), all_named(meanings, "default")].concat();
    let is_written =
        |leaf: &&Meaning| !guesses.iter().any(|it| it.parts().iter().any(|part| std::ptr::eq(part, *leaf)));
    let chains = all_named(meanings, "")
        .into_iter()
        .filter(is_written)
        .filter_map(|leaf| formula::chains(leaf.leaf()?))
        .flatten();
    let mut names: Vec<Name> = Vec::new();
    for term in mentioned.chain(chains.flat_map(|chain| chain.groups).flatten()) {
        for name in layout.split_names(&term).names() {
            let is_single = |name: &Name| name.subscripts.iter().all(|index| index.parse::<u8>().is_ok());
            let is_same = |other: &Name| {
                other.base == name.base && (other == name || !is_single(other) || !is_single(name))
            };
            let is_new = !layout.has(&name.base) && !["i", "j"].contains(&name.base.as_str());
            if is_new && !names.iter().any(is_same) {
                names.push(name.clone());
            }
        }
    }
    names
}

/// Whether a subscript stands for any pass, and not for one.
fn is_index(subscript: &str, layout: &Layout) -> bool {
    ["*", "i", "j"].contains(&subscript) || subscript == "k" && !layout.has(subscript)
}

/// The subscripts of a field with this name in the scopes `path`.
pub fn subscripts(name: &Name, layout: &Layout, path: &[usize]) -> Vec<Subscript> {
    let mut loops: Vec<usize> = path.iter().copied().filter(|&scope| layout.range(scope).is_some()).collect();
    let is_list = loops.last().is_some_and(|&scope| !layout.is_rows(scope));
    if is_list && name.subscripts.is_empty() {
        return loops.into_iter().map(Subscript::Index).collect();
    }
    let is_kind = |scope: &usize| layout.range(*scope).is_none() && !layout.is_tests(*scope);
    if !is_list && path.iter().any(is_kind) {
        loops.clear();
    }
    let one = |text: &String| match is_index(text, layout) || is_list && name.subscripts.len() == 1 {
        true => loops.pop().map(Subscript::Index),
        false => Some(Subscript::Fixed(text.clone())),
    };
    let mut all: Vec<Subscript> = name.subscripts.iter().rev().filter_map(one).collect();
    all.reverse();
    all
}

pub fn stand_in(layout: &Layout) -> Name {
    let letter = char::from(b'A' + (layout.fields.len() % 26) as u8);
    Name { base: format!("{UNNAMED}{letter}"), subscripts: Vec::new() }
}

pub fn is_unnamed(layout: &Layout, field: usize) -> bool {
    layout.fields[field].base.strip_prefix(UNNAMED).is_some_and(|letter| letter.len() == 1)
}

pub fn give_name(layout: &mut Layout, field: usize, name: &Name) {
    layout.fields[field].subscripts = subscripts(name, layout, &layout.fields[field].path);
    layout.fields[field].base.clone_from(&name.base);
}

/// Gives `names` to those of `fields` that have none, if they are as many.
pub fn name_fields(layout: &mut Layout, fields: &[usize], names: &[Name]) {
    let unnamed: Vec<usize> = fields.iter().copied().filter(|&field| is_unnamed(layout, field)).collect();
    if unnamed.len() == names.len() {
        unnamed.into_iter().zip(names).for_each(|(field, name)| give_name(layout, field, name));
    }
}
