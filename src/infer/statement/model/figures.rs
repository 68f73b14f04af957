//! Loops of rows that a spec says in one statement: a graph, a polygon or a grid.

use super::columns::{Model, ValueKind};
use crate::infer::statement::claim::Property;
use crate::infer::statement::formula::term::{Function, Term};
use crate::infer::statement::layout::LayoutNode;
use crate::spec::tree::SyntaxNode;
use crate::spec::tree::build::{flags, number, option};

/// Pairs from a wider constant range are taken for points.
const MOST_VERTICES: i128 = 200_000;

#[derive(Debug, Clone)]
pub enum Figure {
    /// It `has_rules` beyond its options, which may use the ends of each edge.
    Graph {
        vertices: Term,
        is_tree: bool,
        options: Vec<SyntaxNode>,
        has_rules: bool,
    },
    Polygon {
        low: i128,
        high: i128,
        options: Vec<SyntaxNode>,
    },
    Grid {
        columns: Term,
    },
}

#[derive(Debug, Default)]
pub struct Figures {
    /// Each with the scope of its loop.
    pub found: Vec<(usize, Figure)>,
    /// The shapes that they honour.
    pub shapes: Vec<Property>,
    /// The letters that they have exactly once.
    pub once: String,
}

pub fn find(model: &Model) -> Figures {
    let mut loops = Vec::new();
    single_line_loops(&model.layout.nodes, &mut loops);
    let is_disjoint = |field: &usize| model.disjoint.iter().flatten().any(|tuple| tuple.contains(field));
    loops.retain(|(scope, fields)| model.layout.range(*scope).is_some() && !fields.iter().any(is_disjoint));
    loops.retain(|(scope, _)| {
        !model.distinct_loops.contains(scope) && !model.layout.separated.contains(scope)
    });
    loops.retain(|(_, fields)| !fields.iter().any(|&field| model.columns[field].is_same));
    let mut figures =
        Figures { shapes: vec![Property::Directed, Property::Undirected], ..Figures::default() };
    let mut first_edges = None;
    for (scope, fields) in loops {
        let count = model.layout.count(scope);
        // Later pairs of vertices are queries, unless they are as many as the edges.
        let may_be_edges = first_edges.as_ref().is_none_or(|first| *first == count);
        let figure = polygon(model, fields, &mut figures.shapes)
            .or_else(|| may_be_edges.then(|| graph(model, scope, fields, &mut figures.shapes))?)
            .or_else(|| grid(model, fields, &mut figures.once));
        let are_vertices =
            |(_, v): (usize, usize)| model.columns[v].highs.iter().any(|high| high.number().is_none());
        if first_edges.is_none()
            && (matches!(figure, Some(Figure::Graph { .. })) || pair(model, fields).is_some_and(are_vertices))
        {
            first_edges = Some(count);
        }
        figures.found.extend(figure.map(|figure| (scope, figure)));
    }
    if model.columns.iter().any(|column| column.is_parent) {
        figures.shapes.extend([
            Property::Tree,
            Property::Connected,
            Property::Acyclic,
            Property::NoLoops,
            Property::NoRepeats,
        ]);
    }
    figures
}

/// Where a graph is spoken of, the ends of its edges are vertices, though no bound may say so.
/// A tree that has no edges in the input has parents.
pub fn bound_vertices(model: &mut Model) {
    let (layout, mut loops) = (model.layout, Vec::new());
    let is_tree = model.shapes.contains(&Property::Tree);
    let is_of_points = |shape: &Property| {
        matches!(
            shape,
            Property::Polygon | Property::Convex | Property::Clockwise | Property::Counterclockwise
        )
    };
    if model.shapes.iter().all(is_of_points) {
        return;
    }
    single_line_loops(&layout.nodes, &mut loops);
    let vertices = |(scope, fields): (usize, &[usize])| {
        let ends = pair(model, fields)?;
        match layout.count(scope)?.split_offset() {
            (Some(vertices @ Term::Field(_)), -1) => Some((ends, vertices)),
            (Some(Term::Field(edges)), 0) if !is_tree => {
                let vertices = layout.resolve_count(&Term::name("n", &[]), &layout.fields[ends.0].path)?;
                (vertices.fields()[0] < edges).then_some((ends, vertices))
            }
            _ => None,
        }
    };
    let Some(((u, v), vertices)) = loops.into_iter().find_map(vertices) else { return find_parents(model) };
    if [u, v].iter().all(|&end| model.columns[end].highs.is_empty()) {
        let from = [u, v]
            .iter()
            .filter_map(|&end| model.seen[end].integers())
            .fold(1, |from, seen| seen.0.clamp(0, from));
        for end in [u, v] {
            model.columns[end].lows.push(Term::Number(from));
            model.columns[end].highs.push(vertices.clone().plus(from - 1));
        }
    } else if model.columns[u].highs != model.columns[v].highs {
        find_parents(model);
    }
}

fn find_parents(model: &mut Model) {
    let layout = model.layout;
    let is_parent = |&field: &usize| {
        let (column, Some(scope)) = (&model.columns[field], layout.run_of(field)) else { return false };
        let Some((Term::Number(first), last)) = layout.range(scope) else { return false };
        let vertices = last.clone().plus(2 - first);
        let is_before = |high: &Term| matches!(high.split_offset(), (Some(Term::Index(own)), offset) if own == scope && first + offset <= 1);
        let is_free = layout.list_of(field).is_some()
            && column.highs == [vertices.clone()]
            && !column.is_sorted
            && column.each.is_none();
        matches!(vertices, Term::Field(_))
            && column.lows == [Term::Number(1)]
            && (is_free || column.highs.iter().any(is_before))
    };
    let parents: Vec<usize> = (0..layout.fields.len()).filter(is_parent).collect();
    for field in parents.into_iter().filter(|_| model.shapes.contains(&Property::Tree)) {
        model.columns[field].is_parent = true;
    }
}

fn single_line_loops<'n>(nodes: &'n [LayoutNode], found: &mut Vec<(usize, &'n [usize])>) {
    for node in nodes {
        let LayoutNode::Loop(scope, body) = node else { continue };
        match body.as_slice() {
            [LayoutNode::Line(fields)] => found.push((*scope, fields)),
            _ => single_line_loops(body, found),
        }
    }
}

/// The first two of `fields`, if they are plain integers.
fn pair(model: &Model, fields: &[usize]) -> Option<(usize, usize)> {
    let is_plain = |&field: &usize| {
        let column = &model.columns[field];
        column.form == ValueKind::Integer
            && column.options.is_none()
            && !column.is_sorted
            && model.layout.list_of(field).is_none()
    };
    fields.get(..2).filter(|pair| pair.iter().all(is_plain)).map(|pair| (pair[0], pair[1]))
}

/// The rules that use any of `fields`.
fn rules_on<'m>(model: &'m Model, fields: &'m [usize]) -> impl Iterator<Item = &'m Term> {
    let conditions = model.rules.iter().map(|rule| &rule.condition);
    conditions.filter(|condition| condition.fields().iter().any(|field| fields.contains(field)))
}

fn graph(model: &Model, scope: usize, fields: &[usize], honoured: &mut Vec<Property>) -> Option<Figure> {
    let (u, v) = pair(model, fields)?;
    let (first, second) = (&model.columns[u], &model.columns[v]);
    let ([Term::Number(from @ (0 | 1))], [last], [after]) =
        (&first.lows[..], &second.highs[..], &second.lows[..])
    else {
        return None;
    };
    let gap = [0, 1].into_iter().find(|&gap| *after == Term::Field(u).plus(gap));
    let is_unequal = |rule: &Term| {
        [(u, v), (v, u)].iter().any(|&(one, other)| *rule == Term::Field(one).with('≠', Term::Field(other)))
    };
    let is_on_ends = |part: &Term| [Term::Field(u), Term::Field(v)].contains(part);
    // An edge has no index, and its ends are not kept for later lines.
    let is_unsayable = |part: &Term| match part {
        Term::Call(Function::Element, of) => is_on_ends(&of[0]),
        _ => *part == Term::Index(scope),
    };
    let other_bounds = fields[2..]
        .iter()
        .flat_map(|&field| model.columns[field].lows.iter().chain(&model.columns[field].highs));
    let mut repeats = model.distinct.iter().filter(|distinct| fields.contains(&distinct[0]));
    let is_distinct = repeats.clone().any(|distinct| *distinct == [u, v]);
    if gap.is_none() && *after != Term::Number(*from)
        || first.highs != [last.clone().plus(-gap.unwrap_or(0))]
        || last.parts().into_iter().any(is_on_ends)
        || last.number() > Some(MOST_VERTICES)
        || model.rules.iter().any(|rule| fields.contains(&rule.last) && !rule.over.is_empty())
        || rules_on(model, fields)
            .chain(other_bounds.clone())
            .chain([last])
            .flat_map(Term::parts)
            .any(is_unsayable)
    {
        return None;
    }
    let has_rules = !rules_on(model, fields).all(is_unequal)
        || other_bounds.flat_map(Term::parts).any(is_on_ends)
        || fields.iter().any(|&field| model.columns[field].is_sorted)
        || !repeats.all(|distinct| *distinct == [u, v]);
    let degrees = model
        .shapes
        .iter()
        .filter_map(|shape| if let Property::Degree(most) = shape { Some(*most) } else { None });
    let degree = degrees.clone().min();
    let has = |shape| model.shapes.contains(&shape);
    let vertices = last.clone().plus(1 - from);
    let is_tree = has(Property::Tree) && model.layout.count(scope)? == vertices.clone().plus(-1);
    let no_loops = has(Property::NoLoops) || gap == Some(1) || rules_on(model, fields).any(is_unequal);
    let no_repeats = has(Property::NoRepeats) || is_distinct;
    let is_graph =
        [Property::Connected, Property::Acyclic, Property::NoLoops, Property::NoRepeats].into_iter().any(has);
    if !(is_tree || is_graph || degree.is_some() || no_loops && no_repeats && !has_rules) {
        return None;
    }
    let is_directed = gap.is_none()
        && !has(Property::Undirected)
        && (has(Property::Directed) || !has(Property::NoRepeats) && is_distinct);
    let options = [
        ("connected", has(Property::Connected) && !is_tree),
        ("directed", is_directed && !is_tree),
        ("acyclic", has(Property::Acyclic) && !is_tree),
        ("loops", !no_loops && !has(Property::Acyclic) && !is_tree),
        ("multi", !no_repeats && (is_directed || !has(Property::Acyclic)) && !is_tree),
        ("ordered", gap.is_some()),
    ];
    let options = flags(options)
        .chain((*from == 0).then(|| option("from", number(0))))
        .chain(degree.map(|degree| option("degree", number(degree as i128))));
    honoured.extend([Property::Acyclic, Property::NoLoops, Property::NoRepeats]);
    // A spec's `connected` ignores directions, and a statement's may not.
    honoured.extend((!has(Property::Directed) || has(Property::Undirected)).then_some(Property::Connected));
    honoured.extend(is_tree.then_some(Property::Tree));
    honoured.extend(degrees.map(Property::Degree));
    Some(Figure::Graph { vertices, is_tree, options: options.collect(), has_rules })
}

fn polygon(model: &Model, fields: &[usize], honoured: &mut Vec<Property>) -> Option<Figure> {
    let has = |shape| model.shapes.contains(&shape);
    let (x, y) = pair(model, fields)
        .filter(|_| has(Property::Polygon) && fields.len() == 2 && !honoured.contains(&Property::Polygon))?;
    let (across, up) = (&model.columns[x], &model.columns[y]);
    let ([Term::Number(low)], [Term::Number(high)]) = (&across.lows[..], &across.highs[..]) else {
        return None;
    };
    let repeats_one = model.distinct.iter().any(|distinct| *distinct == [x] || *distinct == [y]);
    if (&across.lows, &across.highs) != (&up.lows, &up.highs)
        || rules_on(model, fields).next().is_some()
        || repeats_one
    {
        return None;
    }
    honoured.extend([Property::Polygon, Property::Convex, Property::Clockwise, Property::Counterclockwise]);
    let options = [
        ("convex", Property::Convex),
        ("clockwise", Property::Clockwise),
        ("counterclockwise", Property::Counterclockwise),
    ];
    Some(Figure::Polygon {
        low: *low,
        high: *high,
        options: flags(options.map(|(word, shape)| (word, has(shape)))).collect(),
    })
}

fn grid(model: &Model, fields: &[usize], once: &mut String) -> Option<Figure> {
    let &[field] = fields else { return None };
    let column = &model.columns[field];
    let columns = match (column.form, &column.lows[..], model.layout.list_of(field)) {
        (ValueKind::Letter, _, Some(list)) => model.layout.count(list)?,
        (ValueKind::Word, [length], None) if column.lows == column.highs && column.options.is_none() => {
            length.clone()
        }
        _ => return None,
    };
    let is_free = rules_on(model, fields).next().is_none()
        && !model.distinct.contains(&vec![field])
        && !column.is_brackets
        && column.least.is_none()
        && column.letters.as_ref().is_none_or(|letters| !letters.contains(' '))
        && !column.has_distinct_letters;
    if !is_free || columns.parts().iter().any(|part| matches!(part, Term::Index(_))) {
        return None;
    }
    once.push_str(&column.once);
    Some(Figure::Grid { columns })
}
