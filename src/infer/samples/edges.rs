//! Telling whether the rows of a block are the edges of a tree or a graph, and of which kind.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{CountForm, CountRule, FittedLayout, RowShape, integer};
use super::numbers::NamedNumber;
use crate::shrink::Components;
use crate::spec::tree::build::{call, flags, name, number, option};
use crate::spec::tree::{Operator, SyntaxNode};

/// What every sample's edges have in common.
pub struct GraphKind {
    /// The name of the number of vertices.
    pub vertices: String,
    pub is_tree: bool,
    from_zero: bool,
    connected: bool,
    /// Each edge is written with its lesser end first.
    ordered: bool,
    acyclic: bool,
    /// Some pair is joined in both directions.
    mutual: bool,
    loops: bool,
    multi: bool,
}

/// One test's number of vertices, and its edges.
type EdgeList = (i128, Vec<(i128, i128)>);

impl GraphKind {
    pub fn of(reading: &FittedLayout, statement: usize, variables: &[NamedNumber]) -> Option<Self> {
        let block = reading.body[statement];
        let (Some(CountRule::Of(count, form)), RowShape::Fields(2..)) = (block.rows, block.shape) else {
            return None;
        };
        let ends = |line: &Vec<&str>| Some((integer(line[0])?, integer(line[1])?));
        let lists: Vec<Vec<(i128, i128)>> = reading
            .tests
            .iter()
            .map(|test| test[statement].iter().map(ends).collect())
            .collect::<Option<_>>()?;
        let least = lists.iter().flatten().map(|&(u, v)| u.min(v)).min().filter(|least| *least >= 0)?;
        let holds_all = |variable: &&NamedNumber| {
            let last = |test: usize| variable.values[test] - i128::from(least == 0);
            let counts_them = if form == CountForm::OneLess {
                variable.field == count
            } else {
                form == CountForm::Same && variable.field < count
            };
            counts_them
                && lists
                    .iter()
                    .enumerate()
                    .all(|(test, edges)| edges.iter().all(|&(u, v)| u.max(v) <= last(test)))
        };
        let vertices = variables.iter().find(holds_all)?;
        let graphs: Vec<EdgeList> = vertices.values.iter().copied().zip(lists).collect();
        let pairs = || graphs.iter().flat_map(|graph| &graph.1);
        let distinct = |graph: &EdgeList, key: fn(&(i128, i128)) -> (i128, i128)| {
            graph.1.iter().map(key).collect::<BTreeSet<_>>().len()
        };
        let connected = graphs.iter().all(is_connected);
        let edges = Self {
            vertices: vertices.name.clone(),
            is_tree: connected && graphs.iter().all(|graph| graph.1.len() as i128 == graph.0 - 1),
            from_zero: least == 0,
            connected,
            ordered: pairs().all(|(u, v)| u < v),
            acyclic: graphs.iter().all(is_acyclic),
            mutual: graphs
                .iter()
                .any(|graph| distinct(graph, |&(u, v)| (u.min(v), u.max(v))) < distinct(graph, |edge| *edge)),
            loops: pairs().any(|(u, v)| u == v),
            multi: graphs.iter().any(|graph| distinct(graph, |edge| *edge) < graph.1.len()),
        };
        // Pairs that repeat are just pairs, and `l ≤ r` makes them ranges, unless they hold a graph together.
        let is_simple = !edges.loops && !edges.multi;
        let is_graph = form == CountForm::Same && (is_simple || (connected && pairs().any(|(u, v)| u > v)));
        (edges.is_tree || is_graph).then_some(edges)
    }

    /// The call of `tree` or `graph` for so many `rows`.
    pub fn write(&self, rows: SyntaxNode) -> SyntaxNode {
        let is_graph = !self.is_tree;
        let acyclic = is_graph && self.acyclic && !self.ordered && !self.multi;
        let options = flags([
            ("connected", is_graph && self.connected),
            ("directed", acyclic || self.mutual),
            ("acyclic", acyclic),
            ("ordered", self.ordered),
            ("loops", self.loops),
            ("multi", self.multi),
        ]);
        let sizes = [name(&self.vertices)].into_iter().chain(is_graph.then_some(rows));
        let from = self.from_zero.then(|| option("from", number(0)));
        call(if is_graph { "graph" } else { "tree" }, sizes.chain(options).chain(from))
    }

    /// The fewest edges that there can be, if that is above zero.
    pub fn fewest(&self) -> Option<SyntaxNode> {
        self.connected.then(|| name(&self.vertices).plus(-1))
    }

    /// The most edges that there can be, if there is a limit.
    pub fn most(&self) -> Option<SyntaxNode> {
        let vertices = name(&self.vertices);
        let times = |offset| vertices.clone().apply(Operator::Multiply, vertices.clone().plus(offset));
        match (self.mutual, self.loops) {
            _ if self.is_tree => self.fewest(),
            _ if self.multi => None,
            (false, loops) => Some(times(if loops { 1 } else { -1 }).apply(Operator::Divide, number(2))),
            (true, loops) => Some(times(if loops { 0 } else { -1 })),
        }
    }
}

/// The vertices are numbered without a gap, from 0 or from 1.
fn is_connected((vertices, edges): &EdgeList) -> bool {
    (1..=edges.len() as i128 + 1).contains(vertices) && {
        let mut components = Components::new(*vertices as usize);
        for &(u, v) in edges {
            components.join((u % vertices) as usize, (v % vertices) as usize);
        }
        components.count() == 1
    }
}

/// Whether the edges, as arrows, form no cycle.
fn is_acyclic((_, edges): &EdgeList) -> bool {
    let mut vertices: BTreeMap<i128, (usize, Vec<i128>)> = BTreeMap::new();
    for &(u, v) in edges {
        vertices.entry(u).or_default().1.push(v);
        vertices.entry(v).or_default().0 += 1;
    }
    let mut free: Vec<i128> =
        vertices.iter().filter(|(_, (incoming, _))| *incoming == 0).map(|(vertex, _)| *vertex).collect();
    while let Some((_, targets)) = free.pop().and_then(|vertex| vertices.remove(&vertex)) {
        for target in targets {
            let (incoming, _) = vertices.entry(target).or_default();
            *incoming -= 1;
            free.extend((*incoming == 0).then_some(target));
        }
    }
    vertices.is_empty()
}
