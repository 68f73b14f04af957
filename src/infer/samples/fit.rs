//! The search for the shortest layout that reads every sample.
//!
//! Layouts grow a statement at a time along the first test of each sample, and each is tried on the
//! whole of the samples. A layout's cost stands for its length, so a count that explains the size of
//! what follows is cheaper than spelling that out.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{
    Cell, CountForm, CountRule, FittedLayout, Framing, LayoutPart, RowShape, SplitSample, TestLines,
    TokenLine, fields, integer, is_empty_list,
};

/// A layout that costs more than this merely lists the samples.
const MOST_COST: f64 = 30.0;
/// How many layouts are kept of those that have read equally far, and how many in all.
const BEAM: usize = 24;
const MOST_LAYOUTS: usize = 120;
/// Only this many of the latest fields are tried as counts.
const MOST_FIELDS: usize = 8;

#[derive(Clone)]
struct Partial<'a> {
    body: Vec<LayoutPart>,
    cost: f64,
    /// For each sample, its first test so far and the lines after that.
    progress: Vec<(TestLines<'a>, &'a [TokenLine<'a>])>,
}

/// The shortest layout, and after it those that cost less than `margin` more, each with its cost.
pub fn shortest<'a>(texts: &'a [SplitSample<'a>], margin: f64) -> Vec<(FittedLayout<'a>, f64)> {
    let (mut found, mut bound) = (Vec::new(), MOST_COST);
    let mut layouts: Vec<(Framing, Vec<Partial>)> = frames(texts)
        .into_iter()
        .map(|(frame, cost)| {
            let progress = texts.iter().map(|text| (TestLines::new(), frame.inside(text))).collect();
            (frame, vec![Partial { body: Vec::new(), cost, progress }])
        })
        .collect();
    while layouts.iter().any(|(_, partials)| !partials.is_empty()) {
        for (frame, partials) in &mut layouts {
            *partials = prune(partials.iter().flat_map(|partial| extensions(partial, bound)).collect());
            for partial in partials.iter() {
                let Some((reading, penalty)) = complete(frame, &partial.body, texts) else { continue };
                if partial.cost + penalty < bound {
                    found.push((reading, partial.cost + penalty));
                    bound = bound.min(partial.cost + penalty + margin);
                }
            }
        }
    }
    found.retain(|(_, cost)| *cost <= bound);
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found
}

/// The frames that the samples could have, with their costs.
fn frames(texts: &[SplitSample]) -> Vec<(Framing, f64)> {
    let Some(last) = texts.first().and_then(|text| text.lines.last()) else { return Vec::new() };
    let mut frames = vec![(Framing::Single, 0.0), (Framing::UntilEof, 3.5)];
    if texts.iter().all(|text| matches!(text.lines[0][..], [count] if integer(count).is_some())) {
        frames.push((Framing::Counted, 0.5));
    }
    let ends = |token: &&str| {
        matches!(*token, "0" | "-1" | "0.0" | "#" | "*" | "." | "$")
            || ["end", "stop", "quit", "endofinput"].contains(&&*token.to_lowercase())
    };
    if last.iter().all(ends) && texts.iter().all(|text| text.lines.last() == Some(last)) {
        frames.push((Framing::Until(last.join(" ")), 3.0));
    }
    frames
}

fn prune(mut partials: Vec<Partial>) -> Vec<Partial> {
    partials.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut kept: BTreeMap<Vec<usize>, usize> = BTreeMap::new();
    partials.retain(|partial| {
        let count = kept.entry(partial.progress.iter().map(|(_, rest)| rest.len()).collect()).or_default();
        *count += 1;
        *count <= BEAM
    });
    partials.truncate(MOST_LAYOUTS);
    partials
}

/// Each way to add a statement to `partial` that fits all samples and keeps its cost under `bound`.
fn extensions<'a>(partial: &Partial<'a>, bound: f64) -> Vec<Partial<'a>> {
    let counts = partial.body.iter().flat_map(|earlier| earlier.rows.into_iter().chain(earlier.length()));
    let used: Vec<Cell> = counts.flat_map(CountRule::fields).collect();
    let extend = |statement: LayoutPart| {
        let cost = Some(partial.cost + cost(statement, &used)).filter(|cost| *cost < bound)?;
        let read = |(test, rest): &(TestLines<'a>, &'a [TokenLine<'a>])| {
            statement.read(test, rest).or_else(|| is_empty_list(statement, test, rest))
        };
        let lines: Vec<_> = partial.progress.iter().map(read).collect::<Option<_>>()?;
        if lines.iter().all(|lines| lines.is_empty()) {
            return None;
        }
        let advance =
            |((test, rest), lines): (&(TestLines<'a>, &'a [TokenLine<'a>]), &'a [TokenLine<'a>])| {
                ([test.as_slice(), &[lines]].concat(), &rest[lines.len()..])
            };
        let progress = partial.progress.iter().zip(lines).map(advance).collect();
        Some(Partial { body: [partial.body.as_slice(), &[statement]].concat(), cost, progress })
    };
    candidates(partial).into_iter().filter_map(extend).collect()
}

fn candidates(partial: &Partial) -> Vec<LayoutPart> {
    let Some((test, rest)) = partial.progress.iter().max_by_key(|(_, rest)| rest.len()) else {
        return Vec::new();
    };
    let Some(line) = rest.first() else { return Vec::new() };
    let counts = counts(&partial.body);
    let mut widths: BTreeSet<usize> =
        partial.progress.iter().filter_map(|(_, rest)| rest.first()).map(Vec::len).collect();
    widths.retain(|width| *width <= 8);
    let mut shapes: Vec<RowShape> = widths.into_iter().map(RowShape::Fields).collect();
    for before in 0..=line.len().min(3) {
        let own =
            (0..before).map(|column| CountRule::Of(Cell { statement: test.len(), column }, CountForm::Same));
        let fixed = (before == 0 && line.len() > 4).then_some(CountRule::Fixed(line.len()));
        let known = counts
            .iter()
            .copied()
            .filter(|count| before <= 1 && count.value(test, line) == Some(line.len() - before));
        shapes.extend(own.chain(fixed).chain(known).map(|length| RowShape::List { before, length }));
    }
    shapes.push(RowShape::Ragged);
    let mut statements: Vec<LayoutPart> =
        shapes.iter().map(|&shape| LayoutPart { rows: None, shape }).collect();
    shapes.extend([RowShape::Announced, RowShape::Triangle, RowShape::Tagged]);
    let alike = rest.iter().take_while(|other| other.len() == line.len()).count();
    let side = if let [word] = line[..] { word.len() } else { line.len() };
    let fixed: BTreeSet<usize> =
        [alike, side].into_iter().filter(|rows| (3..=alike).contains(rows)).collect();
    for rows in counts.into_iter().chain(fixed.into_iter().map(CountRule::Fixed)) {
        if rows.value(test, &[]).is_some_and(|rows| rows <= rest.len()) {
            statements.extend(shapes.iter().map(|&shape| LayoutPart { rows: Some(rows), shape }));
        }
    }
    statements
}

/// Every count that the fields of `body` give.
fn counts(body: &[LayoutPart]) -> Vec<CountRule> {
    let fields: Vec<Cell> = fields(body).collect();
    let fields = &fields[fields.len().saturating_sub(MOST_FIELDS)..];
    let mut counts: Vec<CountRule> =
        fields.iter().flat_map(|&field| CountForm::ALL.map(|form| CountRule::Of(field, form))).collect();
    for pair in fields.windows(2).filter(|pair| pair[0].statement == pair[1].statement) {
        counts.extend([CountRule::Sum(pair[0], pair[1]), CountRule::Product(pair[0], pair[1])]);
    }
    counts
}

/// `used` are the fields that earlier statements have as counts.
fn cost(statement: LayoutPart, used: &[Cell]) -> f64 {
    let block = statement.rows.map_or(0.0, |rows| 1.2 + count_cost(rows, |field| used.contains(&field)));
    let is_used =
        |field| used.contains(&field) || statement.rows.is_some_and(|rows| rows.fields().contains(&field));
    let in_block = statement.rows.is_some();
    block
        + match statement.shape {
            RowShape::Fields(count) => 1.0 + count as f64 * if in_block { 0.6 } else { 1.0 },
            RowShape::List { before, length } => {
                before as f64 + count_cost(length, is_used) + if in_block { 3.0 } else { 2.3 }
            }
            RowShape::Tagged => 3.0,
            RowShape::Triangle => 3.9,
            RowShape::Announced => 4.5,
            RowShape::Ragged => 8.0,
        }
}

/// Statements usually give their counts in order, and use each once.
fn count_cost(count: CountRule, is_used: impl Fn(Cell) -> bool) -> f64 {
    let base = match count {
        CountRule::Of(_, CountForm::Same) => 0.0,
        CountRule::Of(_, CountForm::OneLess) => 0.8,
        CountRule::Of(_, CountForm::OneMore | CountForm::Double) => 2.0,
        CountRule::Of(..) | CountRule::Sum(..) | CountRule::Product(..) => 2.8,
        CountRule::Fixed(_) => 3.6,
    };
    let place = |field: Cell| 0.02 * field.column as f64 + if is_used(field) { 0.3 } else { 0.0 };
    base + count.fields().into_iter().map(place).sum::<f64>()
}

/// The samples as `body` reads them, if it does, and the cost of whatever in them speaks against it.
fn complete<'a>(
    frame: &Framing,
    body: &[LayoutPart],
    texts: &'a [SplitSample<'a>],
) -> Option<(FittedLayout<'a>, f64)> {
    let samples: Vec<Vec<TestLines>> =
        texts.iter().map(|text| frame.read(body, text)).collect::<Option<_>>()?;
    let answers =
        || samples.iter().zip(texts).filter_map(|(tests, text)| Some((tests.len(), text.answer_lines?)));
    let most_tests = samples.iter().map(Vec::len).max()?;
    // Independent tests get a line of the answer each, or more.
    let refuted = answers().any(|(tests, lines)| lines < tests);
    let confirmed = most_tests > 1 && answers().count() > 0 && answers().all(|(tests, lines)| lines == tests);
    let is_one_line = matches!(body, [LayoutPart { rows: None, .. }]);
    let frame_penalty = match frame {
        Framing::Single => 0.0,
        Framing::Counted if is_one_line && confirmed => 0.0,
        Framing::Counted if is_one_line => 5.5,
        Framing::Counted if confirmed => 1.0,
        Framing::Counted => 2.5,
        Framing::Until(_) if most_tests > 1 => 0.0,
        _ if confirmed => 0.0,
        Framing::Until(_) | Framing::UntilEof => 2.5,
    } + if refuted { 4.0 } else { 0.0 };
    let reading = FittedLayout {
        frame: frame.clone(),
        body: body.to_vec(),
        tests: samples.into_iter().flatten().collect(),
        most_tests,
    };
    let penalty: f64 = (0..body.len()).map(|statement| penalty(&reading, statement)).sum();
    Some((reading, frame_penalty + penalty))
}

/// Numbers and words in one column, or many kinds of row, suggest lines that do not belong together.
fn penalty(reading: &FittedLayout, statement: usize) -> f64 {
    let rows = reading.rows(statement).map(|(_, line)| line);
    let is_number = |token: &&str| {
        token.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte))
            && token.parse::<f64>().is_ok()
    };
    let mixes = |column: &usize| {
        let tokens = || rows.clone().filter_map(|line| line.get(*column));
        tokens().any(is_number) && !tokens().all(is_number)
    };
    let side = |line: &[&str]| if let [word] = line { word.len() } else { line.len() };
    // A board of a fixed size is usually square; other fixed blocks are rare.
    let is_oblong = matches!(reading.body[statement].rows, Some(CountRule::Fixed(height)) if rows.clone().any(|line| side(line) != height));
    3.0 * f64::from(is_oblong)
        + match reading.body[statement].shape {
            RowShape::Fields(count) => 5.0 * (0..count).filter(mixes).count() as f64,
            RowShape::Tagged => {
                let kinds: BTreeSet<(&str, usize)> = rows.clone().map(|line| (line[0], line.len())).collect();
                let tags: BTreeSet<&str> = kinds.iter().map(|kind| kind.0).collect();
                let high = tags.iter().filter(|tag| integer(tag).is_some_and(|tag| tag > 3)).count();
                0.15 * kinds.iter().map(|kind| kind.1).sum::<usize>() as f64
                    + (high + 3 * (kinds.len() - tags.len())) as f64
            }
            _ => 0.0,
        }
}
