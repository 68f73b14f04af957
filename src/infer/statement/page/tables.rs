//! A table of subtasks as ordinary constraints: those of its widest row.

use std::collections::BTreeMap;

use super::block::CELL;
use super::wording::Wording;
use crate::infer::statement::formula::notation::{self, RELATIONS};
use crate::infer::statement::formula::term::Term;
use crate::infer::statement::formula::{self, chains};

const MOST_CELLS: usize = 600;

/// What one cell asks of the tests of its row.
struct CellRule {
    text: String,
    /// What it bounds from above, and by which power of ten. A special property bounds nothing.
    bounds: Vec<(String, f64)>,
    /// The table has the sign, so it is not just a table of values.
    is_explicit: bool,
}

pub fn cells(row: &str) -> Vec<&str> {
    row.split(CELL).skip(1).map(str::trim).collect()
}

/// The constraints of the widest of `rows`, if they are subtasks under a header.
pub fn constraints(rows: &[&str], is_among_constraints: bool) -> Option<Vec<String>> {
    let mut rows: Vec<Vec<&str>> = rows.iter().map(|row| cells(row)).collect();
    let header = rows.remove(0);
    if rows.iter().any(|row| row.len() != header.len()) || rows.len() * header.len() > MOST_CELLS {
        return None;
    }
    for at in 1..rows.len() {
        let above = rows[at - 1].clone();
        for (cell, above) in rows[at].iter_mut().zip(above) {
            if ["^", "〃"].contains(cell) || Wording::means(cell, "page_cell", "ditto") {
                *cell = above;
            }
        }
    }
    // A long table is printed in halves, side by side.
    let width = (1..header.len()).find(|&at| header[..at] == header[at..]).unwrap_or(header.len());
    let is_label: Vec<bool> =
        header.iter().map(|name| Wording::means(&notation::plain(name), "page_column", "label")).collect();
    let rules = |row: &[&str]| {
        let columns = (0..width).filter(|&at| !(is_label[at] || at == 0 && header[0].is_empty()));
        columns.filter_map(|at| rule(header[at], row[at])).collect::<Vec<_>>()
    };
    let rows = rows.iter().flat_map(|row| row.chunks(width)).filter(|row| !row.concat().is_empty());
    let rows: Vec<Vec<CellRule>> = rows.map(rules).collect();
    let signs =
        [is_among_constraints, is_label.contains(&true), rows.iter().flatten().any(|it| it.is_explicit)];
    (signs.into_iter().filter(|holds| *holds).count() >= 2).then(|| widest(&rows))?
}

/// An input that keeps to one row is valid. Of rows that are as wide, that with the fewest properties is taken.
fn widest(rows: &[Vec<CellRule>]) -> Option<Vec<String>> {
    let mut ranges: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
    for (subject, size) in rows.iter().flatten().flat_map(|rule| &rule.bounds) {
        let range = ranges.entry(subject).or_insert((*size, *size));
        *range = (range.0.min(*size), range.1.max(*size));
    }
    let width = |row: &&Vec<CellRule>| {
        let own = |subject: &str| row.iter().flat_map(|rule| &rule.bounds).find(|own| own.0 == subject);
        let sizes = ranges.iter().map(|(subject, range)| own(subject).map_or(range.1, |own| own.1));
        let properties = row.iter().filter(|rule| rule.bounds.is_empty()).count();
        ((sizes.sum::<f64>() * 1e6) as i64, std::cmp::Reverse((properties, row.len())))
    };
    let text = |rule: &CellRule| {
        // Tests of exactly these sizes stand for all sizes up to them.
        let varies = rule.bounds.iter().any(|(subject, _)| ranges[&**subject].0 < ranges[&**subject].1);
        if varies { rule.text.replace('=', "≤") } else { rule.text.clone() }
    };
    Some(rows.iter().max_by_key(width)?.iter().map(text).collect())
}

fn rule(header: &str, cell: &str) -> Option<CellRule> {
    let plain = |text: &str| notation::plain(&text.replace('$', " ")).replace(['、', '；'], ",");
    let (name, value) = (plain(header), plain(cell));
    if !value.contains(char::is_alphanumeric) && !value.contains(['✓', '✔', '√', '\u{fffc}'])
        || value == "N/A"
        || Wording::means(&value, "page_cell", "nothing")
    {
        return None;
    }
    let subject = name.trim_end_matches(RELATIONS);
    let sign = match &name[subject.len()..] {
        _ if value.starts_with(RELATIONS) => "",
        "" => "=",
        sign => sign,
    };
    let is_explicit = [&name, &value].iter().any(|text| text.contains(['≤', '<']));
    let is_general = Wording::means(&name, "page_column", "properties");
    let is_name = formula::list(subject).is_some() && (header.contains('$') || subject.len() <= 3);
    let (text, bounds) = if chains(&value).is_some() {
        (format!("${value}$"), bounds(&value))
    } else if is_name && chains(&format!("{subject}{sign}{value}")).is_some() {
        (format!("${subject}{sign}{value}$"), bounds(&format!("{subject}{sign}{value}")))
    } else if let [(_, size)] = bounds(&format!("x{sign}{value}"))[..]
        && !is_general
    {
        let words = if header.contains('$') { subject } else { header.trim_end_matches(RELATIONS) };
        (format!("{words} ${sign}{value}$"), vec![(name.clone(), size)])
    } else if is_general && value.chars().count() > 3 {
        (cell.to_owned(), Vec::new())
    } else {
        (format!("{header} {cell}"), Vec::new())
    };
    Some(CellRule { text, bounds, is_explicit })
}

fn bounds(formula: &str) -> Vec<(String, f64)> {
    let size = |limit: &Term| match limit {
        Term::Apply('^', ten, power) if **ten == Term::Number(10) => Some(power.number()? as f64),
        _ => Some((limit.number()?.max(0) as f64 + 1.0).log10()),
    };
    let mut bounds = Vec::new();
    for chain in chains(formula).unwrap_or_default() {
        if let ([.., subjects, limit], Some('≤' | '<' | '=')) = (&chain.groups[..], chain.relations.last())
            && let Some(size) = limit.last().and_then(size)
        {
            bounds.extend(subjects.iter().map(|subject| (format!("{subject:?}"), size)));
        }
    }
    bounds
}
