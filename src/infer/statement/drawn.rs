//! A layout from a format block, which draws the input with names and dots as AtCoder does.

use super::formula::term::{Name, Term};
use super::formula::{self, notation};
use super::layout::{Layout, LayoutNode, LayoutScope, Subscript};
use super::page::block::TextBlock;
use super::page::sections::Sections;
use super::page::wording::Wording;
use super::pattern::re;

const MOST_BYTES: usize = 400;
const MOST_LINES: usize = 60;
/// The most lines that repeat together.
const MOST_PERIOD: usize = 4;

/// Stands for the index of a loop while the loop inside it is read.
const OUTER_INDEX: &str = "§";

/// A name, or a run of them along a line.
#[derive(Debug, Clone)]
struct FormatEntry {
    first: Name,
    last: Option<Name>,
}

/// A line of the block. One of dots is empty.
type FormatRow = Vec<FormatEntry>;

/// The layouts that the statement may mean: `a_{12}` has one subscript or two, and `s_1 s_2 s_3` may be one word.
pub fn layouts(sections: &Sections) -> Vec<Layout> {
    let blocks = drawn(&sections.input);
    let Some((main, parts)) = blocks.split_first() else { return Vec::new() };
    let build = |(split, joins)| {
        let mut builder =
            LayoutBuilder { layout: Layout::default(), parts, sections, split, joins, has_used_parts: false };
        let mut nodes = builder.block(main, &[])?;
        if let ([LayoutNode::Line(line)], [part], false) = (nodes.as_slice(), parts, builder.has_used_parts)
            && let [count] = line[..]
        {
            let scope = builder.layout.add_scope(LayoutScope::Cases(count));
            nodes = vec![LayoutNode::Loop(scope, builder.block(part, &[scope])?)];
        } else if !builder.has_used_parts {
            for part in parts {
                nodes.extend(builder.block(part, &[])?);
            }
        }
        // The line that counts the tests belongs to their loop.
        if let [LayoutNode::Line(_), LayoutNode::Loop(scope, _)] = nodes[..]
            && builder.layout.is_tests(scope)
        {
            nodes.remove(0);
        }
        Some(Layout { nodes, ..builder.layout })
    };
    [(false, false), (true, false), (false, true)].into_iter().filter_map(build).collect()
}

fn drawn(blocks: &[TextBlock]) -> Vec<&str> {
    blocks
        .iter()
        .filter_map(|block| if let TextBlock::Lines(text) = block { Some(text.as_str()) } else { None })
        .collect()
}

fn plain_line(line: &str) -> String {
    let line = notation::plain(&re!(r"\\[()]|[$`]").replace_all(&line.replace("$$", "$ $"), ""));
    // A row such as `query 1` has lost its subscript, and its name may be in any script.
    let Some(found) = re!(r"^([^ _0-9]{2,}?)(?: ?([0-9QT])|(_.+))$").captures(&line) else { return line };
    match (Wording::of_label(&found[1], "page_row_name"), found.get(2)) {
        (Some(name), Some(index)) => format!("{}_{}", name.head(), index.as_str()),
        (Some(name), None) if !found[1].is_ascii() => format!("{}{}", name.head(), &found[3]),
        _ => line,
    }
}

/// The forms of query that the text lists, such as `1 x y`.
fn listed_kinds(blocks: &[TextBlock]) -> Vec<String> {
    let mut forms: Vec<String> = Vec::new();
    for block in blocks {
        let found: Vec<String> = match block {
            TextBlock::Lines(text) => text.lines().map(plain_line).collect(),
            TextBlock::Text(text, depth) => {
                let quoted = re!(r"`[^`]+`|^(\$[^$]+\$ ?)+ ?:").find_iter(text);
                let quoted = quoted.map(|form| plain_line(form.as_str().trim_end_matches(':')));
                quoted.take(if *depth > 0 { 1 } else { usize::MAX }).collect()
            }
            TextBlock::Heading(_) => Vec::new(),
        };
        for form in found
            .into_iter()
            .filter(|form| re!(r"^(\d|[-+?!]|[A-Za-z]{3,})( [A-Za-z][^ ]{0,8}| …)*$").is_match(form))
        {
            if !forms.iter().any(|known| known.split(' ').next() == form.split(' ').next()) {
                forms.push(form);
            }
        }
    }
    if forms.iter().any(|form| form.starts_with(|first: char| first.is_ascii_digit())) {
        forms.retain(|form| form.starts_with(|first: char| first.is_ascii_digit()));
    }
    forms
}

struct LayoutBuilder<'a> {
    layout: Layout,
    /// The blocks after the first, which draw a test or a query.
    parts: &'a [&'a str],
    sections: &'a Sections,
    split: bool,
    joins: bool,
    has_used_parts: bool,
}

impl LayoutBuilder<'_> {
    fn row(&self, line: &str) -> Option<FormatRow> {
        if line.len() > MOST_BYTES {
            return None;
        }
        let (mut row, mut rest, mut after_dots) = (FormatRow::new(), line, false);
        while let Some(next) = rest.trim_start().chars().next() {
            let is_joined = self.joins || !rest.starts_with(' ');
            rest = rest.trim_start();
            if "…:.,".contains(next) {
                after_dots |= next != ',';
                rest = &rest[next.len_utf8()..];
                continue;
            }
            let (mut name, after) = formula::name(rest)?;
            rest = after;
            if let ([only], true) = (name.subscripts.as_slice(), self.split)
                && let Some(found) =
                    re!(r"^(\w)(\w.*)$").captures(only).filter(|found| !found[2].starts_with('_'))
            {
                name.subscripts = vec![found[1].to_owned(), found[2].to_owned()];
            }
            // Copied text has lost its subscripts: `A1 A2 … AN`.
            if name.subscripts.is_empty() && name.base.len() == 2 && self.split {
                name.subscripts.push(name.base.split_off(1));
            }
            let is_alike = |entry: &FormatEntry| entry.first.base == name.base && !name.subscripts.is_empty();
            if row
                .last()
                .is_some_and(|last| is_alike(last) && (after_dots || is_joined || last.last.is_some()))
            {
                let differences = |entry: &FormatEntry| {
                    entry
                        .first
                        .subscripts
                        .iter()
                        .zip(&name.subscripts)
                        .filter(|(one, other)| one != other)
                        .count()
                };
                let run =
                    row.iter().rev().take_while(|entry| is_alike(entry) && differences(entry) <= 1).count();
                row.truncate(row.len() + 1 - run.max(1));
                row.last_mut()?.last = Some(name);
            } else if after_dots {
                return None;
            } else {
                row.push(FormatEntry { first: name, last: None });
            }
            after_dots = false;
        }
        (row.is_empty() || !after_dots).then_some(row)
    }

    fn block(&mut self, text: &str, path: &[usize]) -> Option<Vec<LayoutNode>> {
        let lines = text.lines().map(plain_line).filter(|line| !line.is_empty());
        let mut rows: Vec<FormatRow> =
            lines.take(MOST_LINES + 1).map(|line| self.row(&line)).collect::<Option<_>>()?;
        rows.dedup_by(|one, other| one.is_empty() && other.is_empty());
        if rows.len() > MOST_LINES {
            return None;
        }
        self.nested(&rows, path).unwrap_or_else(|| self.flat(&rows, path))
    }

    /// Where the rows that repeat have dots of their own: those before them, their loop and those after.
    fn nested(&mut self, rows: &[FormatRow], path: &[usize]) -> Option<Option<Vec<LayoutNode>>> {
        let repeat = |ones: &[FormatRow], others: &[FormatRow]| {
            let is_alike = |(one, other): (&FormatRow, &FormatRow)| {
                one.is_empty() && other.is_empty()
                    || are_alike(std::slice::from_ref(one), std::slice::from_ref(other))
            };
            !ones[0].is_empty() && ones.iter().any(Vec::is_empty) && ones.iter().zip(others).all(is_alike)
        };
        let mut places = (0..rows.len()).filter(|&dots| rows[dots].is_empty());
        let (dots, period) = places.find_map(|dots| {
            let mut periods = (4..=dots.min(rows.len() - dots - 1)).rev();
            Some((dots, periods.find(|period| repeat(&rows[dots - period..dots], &rows[dots + 1..]))?))
        })?;
        let last = &rows[dots + 1..][..period];
        let start =
            dots - period * rows[..dots].rchunks_exact(period).take_while(|pass| repeat(pass, last)).count();
        let mut build = || {
            let mut nodes = self.flat(&rows[..start], path)?;
            nodes.push(self.outer_rows(&rows[start..][..period], last, path)?);
            nodes.extend(self.flat(&rows[dots + 1 + period..], path)?);
            Some(nodes)
        };
        Some(build())
    }

    /// The loop whose first and last pass are drawn, each with a loop inside it.
    fn outer_rows(&mut self, first: &[FormatRow], last: &[FormatRow], path: &[usize]) -> Option<LayoutNode> {
        let (one, other) = (&first[0][0].first, &last[0][0].first);
        let place = differing(one, other)?;
        let (from, to) =
            (self.bound(&one.subscripts[place], path)?, self.bound(&other.subscripts[place], path)?);
        let scope = self.layout.add_scope(LayoutScope::Rows(from, to));
        let mut pass = first.to_vec();
        for entry in pass.iter_mut().flatten() {
            for name in [&mut entry.first].into_iter().chain(&mut entry.last) {
                *name.subscripts.get_mut(place)? = OUTER_INDEX.into();
                // The index of the first pass stands in the count of its rows too.
                name.subscripts
                    .iter_mut()
                    .for_each(|text| text.truncate(text.find('_').unwrap_or(text.len())));
            }
        }
        let body = self.flat(&pass, &[path, &[scope]].concat())?;
        for subscript in self.layout.fields.iter_mut().flat_map(|field| &mut field.subscripts) {
            if *subscript == Subscript::Fixed(OUTER_INDEX.into()) {
                *subscript = Subscript::Index(scope);
            }
        }
        Some(LayoutNode::Loop(scope, body))
    }

    fn flat(&mut self, rows: &[FormatRow], path: &[usize]) -> Option<Vec<LayoutNode>> {
        let (mut nodes, mut rest) = (Vec::new(), rows);
        while let Some(dots) = rest.iter().position(Vec::is_empty) {
            let (before, after) = (&rest[..dots], &rest[dots + 1..]);
            let period = (1..=MOST_PERIOD.min(before.len()).min(after.len()))
                .find(|&period| are_alike(&before[dots - period..], &after[..period]))?;
            let model = &before[dots - period..];
            let start = dots
                - period * before.rchunks_exact(period).take_while(|rows| are_alike(rows, model)).count();
            let alike = after.chunks_exact(period).take_while(|rows| are_alike(rows, model)).count();
            // Rows that go on into more dots start the next loop.
            let end = period * if after.get(alike * period).is_some_and(Vec::is_empty) { 1 } else { alike };
            for row in &before[..start] {
                nodes.push(LayoutNode::Line(self.line(row, None, path)?));
            }
            nodes.push(self.rows(&before[start..start + period], &after[end - period..end], path)?);
            rest = &after[end..];
        }
        for row in rest {
            nodes.push(LayoutNode::Line(self.line(row, None, path)?));
        }
        Some(nodes)
    }

    fn bound(&self, text: &str, path: &[usize]) -> Option<Term> {
        self.layout.resolve_count(&formula::term(text)?, path)
    }

    /// The loop whose first and last pass are drawn.
    fn rows(&mut self, first: &[FormatRow], last: &[FormatRow], path: &[usize]) -> Option<LayoutNode> {
        let (one, other) = (&first[0][0].first, &last[0][0].first);
        let place = differing(one, other)?;
        let (from, to) =
            (self.bound(&one.subscripts[place], path)?, self.bound(&other.subscripts[place], path)?);
        let stands_for_block = first.len() == 1 && first[0].len() == 1 && first[0][0].last.is_none();
        let is_test = Wording::means(&one.base, "page_row_name", "test");
        let is_query = Wording::means(&one.base, "page_row_name", "query")
            || one.base.len() > 1 && !self.parts.is_empty();
        let scope = self.layout.add_scope(match to.clone().plus(1 - from.number()?) {
            Term::Field(count) if is_test && self.layout.fields.len() == 1 => LayoutScope::Cases(count),
            _ => LayoutScope::Rows(from, to),
        });
        let path = [path, &[scope]].concat();
        let body = if stands_for_block && (is_test || is_query) {
            self.part(is_test, &path)?
        } else {
            let pairs = first.iter().zip(last);
            pairs
                .map(|(row, last)| self.line(row, Some((last, scope)), &path).map(LayoutNode::Line))
                .collect::<Option<_>>()?
        };
        Some(LayoutNode::Loop(scope, body))
    }

    /// What a row such as `query_1` stands for.
    fn part(&mut self, is_test: bool, path: &[usize]) -> Option<Vec<LayoutNode>> {
        self.has_used_parts = true;
        let parts = self.parts;
        let has_kinds = |part: &&str| plain_line(part).starts_with(|first: char| !first.is_alphabetic());
        if let [part, others @ ..] = parts
            && (is_test || others.is_empty() && !has_kinds(part))
        {
            self.parts = others;
            return self.block(part, path);
        }
        let input = &self.sections.input;
        let after_main = &input[input.iter().position(|block| matches!(block, TextBlock::Lines(_)))? + 1..];
        let places = [after_main, &self.sections.story, &self.sections.constraints];
        let forms = places.into_iter().map(listed_kinds).find(|forms| forms.len() > 1)?;
        let mut kinds = Vec::new();
        for form in forms.iter().take(MOST_LINES) {
            let (word, rest) = form.split_once(' ').unwrap_or((form, ""));
            let scope = self.layout.add_scope(LayoutScope::Kind(word.to_owned()));
            let path = [path, &[scope]].concat();
            let mut fields = vec![self.layout.add_field("", Vec::new(), &path)];
            fields.extend(self.line(&self.row(rest)?, None, &path)?);
            kinds.push((scope, fields));
        }
        Some(vec![LayoutNode::Either(kinds)])
    }

    /// The fields of `row`. Within a loop, `last` is the same row in its last pass.
    fn line(
        &mut self,
        row: &FormatRow,
        last: Option<(&FormatRow, usize)>,
        path: &[usize],
    ) -> Option<Vec<usize>> {
        let mut fields = Vec::new();
        for (index, FormatEntry { first, last: end }) in row.iter().enumerate() {
            let mut subscripts: Vec<Subscript> =
                first.subscripts.iter().cloned().map(Subscript::Fixed).collect();
            let mut path = path.to_vec();
            let twin = last.map(|(row, scope)| (&row[index.min(row.len() - 1)], scope));
            if let Some((twin, scope)) = twin {
                subscripts[differing(first, &twin.first)?] = Subscript::Index(scope);
            } else if !path.is_empty() && end.is_none() {
                // A query is drawn with the index that the constraints use, as in `1 x_i`.
                subscripts.retain(
                    |subscript| !matches!(subscript, Subscript::Fixed(text) if re!("^[ijq]$").is_match(text)),
                );
            }
            if let Some(end) = end {
                let place = differing(first, end)?;
                let mut from = self.bound(&first.subscripts[place], &path)?;
                // A triangle: each row starts one further on.
                if let Some((twin, scope)) = twin
                    && twin.first.subscripts.get(place) != first.subscripts.get(place)
                {
                    from = Term::Index(scope).plus(from.number()? - self.layout.range(scope)?.0.number()?);
                }
                let list = LayoutScope::List(from, self.bound(&end.subscripts[place], &path)?);
                path.push(self.layout.add_scope(list));
                subscripts[place] = Subscript::Index(path[path.len() - 1]);
            }
            fields.push(self.layout.add_field(&first.base, subscripts, &path));
        }
        Some(fields)
    }
}

/// The first subscript in which two names differ.
fn differing(one: &Name, other: &Name) -> Option<usize> {
    one.subscripts.iter().zip(&other.subscripts).position(|(one, other)| one != other)
}

fn are_alike(ones: &[FormatRow], others: &[FormatRow]) -> bool {
    let bases = |row: &FormatRow| {
        let mut bases: Vec<_> =
            row.iter().map(|entry| (entry.first.base.clone(), entry.first.subscripts.len())).collect();
        bases.dedup();
        bases
    };
    ones.iter().zip(others).all(|(one, other)| !one.is_empty() && bases(one) == bases(other))
}
