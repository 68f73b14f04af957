//! Walks trees and graphs. The choices are the ends of each edge as written, so any edge list has some.

use std::collections::HashSet;

use super::source::{ChoiceSource, Draw, DrawForm, JointDraw, WalkStop, Walked};
use super::state::Walk;
use crate::shrink::{Components, Repetition};
use crate::spec::checked::{Graph, GraphForm};

const FULL: &str = "this vertex has as many edges as its degree allows";

impl<S: ChoiceSource> Walk<'_, S> {
    pub(super) fn graph(&mut self, graph: &Graph) -> Walked {
        let (site, form, start) = (graph.site, graph.form, self.text.len());
        let vertices = self.measure(&graph.vertices, DrawForm::ListLength)?;
        let edges = self.measure(&graph.edges, DrawForm::ListLength)?;
        self.steps += vertices;
        if self.steps > self.most_steps {
            return Err(self.too_large(site));
        }
        match form.edge_bounds(vertices) {
            (fewest, _) if edges < fewest => {
                return Err(self.invalid(site, "too few edges to connect the graph"));
            }
            (_, most) if edges > most => return Err(self.invalid(site, "too many edges for so few vertices")),
            _ => self.source.draw_ahead(site, JointDraw::Graph { vertices, edges, form }),
        }
        let mut so_far = EdgesSoFar::new(vertices, edges, form);
        let refuses_repeats = self.start_columns(&graph.body, edges)?;
        self.repeat(Repetition::Edges, &graph.edges, edges, |walk, index| {
            // Only a rule that can see the ends is a reason to choose them again.
            let settled = graph.ends.is_none().then(|| walk.ends(graph, &mut so_far)).transpose()?;
            let mut ends = [0; 2];
            walk.attempt(if refuses_repeats { index } else { 0 }, |walk| {
                ends = settled.map_or_else(|| walk.ends(graph, &mut so_far), Ok)?;
                walk.block(&graph.body)
            })?;
            so_far.add(ends[0], ends[1]);
            Ok(())
        })?;
        if form.directed && form.acyclic && so_far.has_directed_cycle() {
            return Err(WalkStop::invalid(site, start, "the edges from here on make a cycle"));
        }
        Ok(())
    }

    /// Writes the ends of the next edge.
    fn ends(&mut self, graph: &Graph, so_far: &mut EdgesSoFar) -> Walked<[usize; 2]> {
        let line = self.text.len();
        let tail = self.vertex(graph, so_far, None)?;
        let mut ends = [tail, self.vertex(graph, so_far, Some(tail))?];
        if graph.form.ordered && !ends.is_sorted() {
            ends.reverse();
            self.turn_edge(graph, line, ends)?;
        }
        for (site, end) in graph.ends.into_iter().flatten().zip(ends) {
            self.values[site as usize] = end as i128 + i128::from(graph.form.from);
        }
        Ok(ends)
    }

    /// Writes the edge that starts at `line` again, the other way round.
    fn turn_edge(&mut self, graph: &Graph, line: usize, ends: [usize; 2]) -> Walked {
        if !S::REPAIRS {
            return Err(WalkStop::invalid(graph.site, line, "the lower end of an edge must come first"));
        }
        let [tail, head] = ends.map(|end| end + usize::from(graph.form.from));
        self.text.truncate(line);
        self.text.extend(format!("{tail} {head}").bytes());
        if let Some([.., one, other]) = self.choices.as_deref_mut() {
            std::mem::swap(one, other);
        }
        Ok(())
    }

    /// Chooses the head of an edge from `tail`, or else a tail.
    fn vertex(&mut self, graph: &Graph, edges: &mut EdgesSoFar, tail: Option<usize>) -> Walked<usize> {
        self.start_token(graph.site)?;
        let (from, vertices) = (i128::from(graph.form.from), edges.degrees.len());
        let draw = self.draw(graph.site, from, from + vertices as i128 - 1, DrawForm::Number { digits: 0 });
        let taken = tail.map_or(0, |tail| edges.closed_to(tail));
        // On average, half of the open heads are on the wrong side of the tail.
        let backwards =
            if graph.form.ordered && tail.is_some() { vertices.saturating_sub(taken) / 2 } else { 0 };
        let draw = Draw { taken: taken + backwards, ..draw };
        let label = self.choose_by_rule(&draw, |label| {
            let vertex = (label - from) as usize;
            let (why, spare) = match tail {
                Some(tail) => (edges.objection(tail, vertex)?, S::REPAIRS.then(|| edges.spare_head(tail))),
                None if !edges.has_room(vertex, 1) => (FULL, S::REPAIRS.then(|| edges.spare_tail())),
                None if S::REPAIRS && edges.closed_to(vertex) >= vertices => {
                    ("no edge can start here", Some(edges.spare_tail()))
                }
                None => return None,
            };
            Some((why, spare.flatten().map(|spare| spare as i128 + from)))
        })?;
        self.put(graph.site, label, 0);
        Ok((label - from) as usize)
    }
}

/// The edges so far, and what they leave open.
struct EdgesSoFar {
    form: GraphForm,
    to_come: usize,
    components: Components,
    /// Kept only where a rule needs it. An undirected edge has its lower end first.
    seen: HashSet<(u32, u32)>,
    /// How many different heads each vertex has had.
    degrees: Vec<u32>,
    /// How many ends of edges are at each vertex.
    ends: Vec<u32>,
    /// Every vertex below this is joined to vertex 0.
    joined_below: usize,
}

impl EdgesSoFar {
    fn new(vertices: usize, edges: usize, form: GraphForm) -> Self {
        let (components, degrees) = (Components::new(vertices), vec![0; vertices]);
        Self {
            form,
            to_come: edges,
            components,
            seen: HashSet::new(),
            ends: degrees.clone(),
            degrees,
            joined_below: 0,
        }
    }

    fn key(&self, tail: usize, head: usize) -> (u32, u32) {
        let (tail, head) = (tail as u32, head as u32);
        if self.form.directed { (tail, head) } else { (tail.min(head), tail.max(head)) }
    }

    /// Whether the next edge has to join two components.
    fn must_join(&self) -> bool {
        self.form.is_forest() || self.form.connected && self.to_come < self.components.count()
    }

    fn has_room(&self, vertex: usize, ends: usize) -> bool {
        self.form.degree.is_none_or(|degree| self.ends[vertex] as usize + ends <= degree)
    }

    fn objection(&mut self, tail: usize, head: usize) -> Option<&'static str> {
        if tail == head && !self.form.loops {
            Some("this edge is a loop")
        } else if !self.has_room(head, 1 + usize::from(tail == head)) {
            Some(FULL)
        } else if !self.form.multi && self.seen.contains(&self.key(tail, head)) {
            Some("this edge repeats an earlier one")
        } else if !self.must_join() || self.components.root(tail) != self.components.root(head) {
            None
        } else if self.form.is_forest() {
            Some("this edge closes a cycle")
        } else {
            Some("after this edge too few are left to connect the graph")
        }
    }

    /// How many vertices cannot be the head of the next edge from `tail`.
    fn closed_to(&mut self, tail: usize) -> usize {
        if self.must_join() {
            return self.components.size(tail);
        }
        usize::from(!self.form.loops) + if self.form.multi { 0 } else { self.degrees[tail] as usize }
    }

    fn spare_tail(&mut self) -> Option<usize> {
        let vertices = self.degrees.len();
        (0..vertices).find(|&tail| self.has_room(tail, 1) && self.closed_to(tail) < vertices)
    }

    fn spare_head(&mut self, tail: usize) -> Option<usize> {
        let vertices = self.degrees.len();
        if !self.must_join() || self.form.degree.is_some() {
            // Starting past the degree keeps a vertex with many neighbours from costing a scan each time.
            let start = self.degrees[tail] as usize;
            return (start..vertices).chain(0..start).find(|&head| self.objection(tail, head).is_none());
        }
        let first = self.components.root(0);
        if self.components.root(tail) != first {
            return Some(0);
        }
        self.joined_below =
            (self.joined_below..vertices).find(|&other| self.components.root(other) != first)?;
        Some(self.joined_below)
    }

    fn add(&mut self, tail: usize, head: usize) {
        self.to_come -= 1;
        self.ends[tail] += 1;
        self.ends[head] += 1;
        self.components.join(tail, head);
        if !self.form.is_forest() && self.seen.insert(self.key(tail, head)) {
            self.degrees[tail] += 1;
            self.degrees[head] += u32::from(!self.form.directed && head != tail);
        }
    }

    /// Peels off vertices that nothing points to. Only a cycle survives that.
    fn has_directed_cycle(&self) -> bool {
        let mut edges: Vec<(u32, u32)> = self.seen.iter().copied().collect();
        edges.sort_unstable();
        let mut incoming = vec![0u32; self.degrees.len()];
        edges.iter().for_each(|&(_, head)| incoming[head as usize] += 1);
        let mut free: Vec<u32> =
            edges.iter().map(|edge| edge.0).filter(|&tail| incoming[tail as usize] == 0).collect();
        free.dedup();
        while let Some(vertex) = free.pop() {
            let first = edges.partition_point(|edge| edge.0 < vertex);
            for &(_, head) in edges[first..].iter().take_while(|edge| edge.0 == vertex) {
                incoming[head as usize] -= 1;
                free.extend((incoming[head as usize] == 0).then_some(head));
            }
        }
        incoming.iter().any(|&count| count > 0)
    }
}
