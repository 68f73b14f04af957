//! Draws that must be made together: lists without repeats, trees and graphs.

use std::collections::HashSet;

use crate::rng::Rng;
use crate::spec::checked::GraphForm;

/// How many shapes `tree` has, counting the likelier ones more than once.
pub const TREE_SHAPES: usize = 11;

/// Replaces the repeats in `values` by other numbers from `low` to `high`, of which there are enough.
pub fn make_distinct(rng: &mut Rng, values: &mut [i128], low: i128, high: i128) {
    if high.abs_diff(low) < 2 * values.len() as u128 {
        let mut all: Vec<i128> = (low..=high).collect();
        rng.shuffle(&mut all);
        return values.copy_from_slice(&all[..values.len()]);
    }
    let mut seen = HashSet::with_capacity(values.len());
    for value in values {
        while !seen.insert(*value) {
            *value = rng.between(low, high);
        }
    }
}

/// Leaves `values` as they are, or puts them in an order that is nearly or wholly sorted or reversed.
pub fn arrange(rng: &mut Rng, values: &mut [i128]) {
    if values.is_empty() || !rng.one_in(3) {
        return;
    }
    values.sort_unstable();
    let (one, other) = (rng.below(values.len()), rng.below(values.len()));
    match rng.below(6) {
        0 => values.swap(one, other),
        1 => values.rotate_left(rng.pick(&[one, 1])),
        2 => values[one..].reverse(),
        _ => {}
    }
    if rng.one_in(2) {
        values.reverse();
    }
}

/// The edges of a graph on vertices from 0. `edges` must be within the form's bounds. With a `shape`, it
/// is built around a tree of that shape.
pub fn graph(
    rng: &mut Rng,
    vertices: usize,
    edges: usize,
    form: GraphForm,
    shape: Option<usize>,
) -> Vec<(usize, usize)> {
    let mut list = Vec::with_capacity(edges);
    if form.connected || form.is_forest() || shape.is_some() || rng.one_in(2) {
        let shape = shape.unwrap_or_else(|| rng.below(TREE_SHAPES));
        list = tree(rng, vertices, shape);
        if let Some(degree) = form.degree {
            limit_degrees(&mut list, degree);
        }
        if list.len() > edges && rng.one_in(2) {
            rng.shuffle(&mut list);
        }
        list.truncate(edges);
    }
    // Until the end, an edge goes from its lower end to its higher, unless a direction may close a cycle.
    let both_ways = form.directed && !form.acyclic;
    if both_ways && rng.one_in(2) {
        flip_some(rng, &mut list);
    }
    match form.degree {
        _ if list.len() >= edges => {}
        Some(degree) => fill_to_degree(rng, &mut list, (vertices, edges), form, degree),
        None => fill(rng, &mut list, vertices, edges, form),
    }
    if !form.directed {
        match rng.below(4) {
            0 => {}
            1 => list.iter_mut().for_each(|edge| *edge = (edge.1, edge.0)),
            _ => flip_some(rng, &mut list),
        }
    }
    if !rng.one_in(3) {
        rng.shuffle(&mut list);
    }
    let mut labels: Vec<usize> = (0..vertices).collect();
    match rng.below(6) {
        0 | 1 => {}
        2 => labels.reverse(),
        _ => rng.shuffle(&mut labels),
    }
    list.into_iter().map(|(tail, head)| (labels[tail], labels[head])).collect()
}

fn flip_some(rng: &mut Rng, edges: &mut [(usize, usize)]) {
    edges.iter_mut().filter(|_| rng.one_in(2)).for_each(|edge| *edge = (edge.1, edge.0));
}

/// Each vertex but 0, under a lower parent.
fn tree(rng: &mut Rng, vertices: usize, shape: usize) -> Vec<(usize, usize)> {
    let half = vertices / 2;
    let parent = |child: usize| match shape {
        // A path, a star, a binary tree, a broom and a caterpillar; then a deep tree, and a shallow one.
        0 | 1 => child - 1,
        2 => 0,
        3 => (child - 1) / 2,
        4 => (child - 1).min(half),
        5 if child > half => rng.below(half + 1),
        5 => child - 1,
        6 | 7 => child - 1 - rng.below(child.min(3)),
        _ => rng.below(child),
    };
    (1..vertices).map(parent).zip(1..).collect()
}

/// Moves a child of a full vertex under the vertex before it, or drops its edge if that is full too.
fn limit_degrees(tree: &mut Vec<(usize, usize)>, degree: usize) {
    let mut ends = vec![0; tree.len() + 1];
    tree.retain_mut(|(parent, child)| {
        let Some(open) = [*parent, *child - 1].into_iter().find(|&vertex| ends[vertex] < degree) else {
            return false;
        };
        *parent = open;
        ends[open] += 1;
        ends[*child] += 1;
        true
    });
}

/// Adds edges between vertices that are not full. It may stop short, and leave the last few to the walk.
fn fill_to_degree(
    rng: &mut Rng,
    list: &mut Vec<(usize, usize)>,
    (vertices, edges): (usize, usize),
    form: GraphForm,
    degree: usize,
) {
    let mut ends = vec![0; vertices];
    list.iter().flat_map(|&edge| <[usize; 2]>::from(edge)).for_each(|end| ends[end] += 1);
    let mut seen: HashSet<(usize, usize)> = list.iter().copied().collect();
    let (mut open, mut misses): (Vec<usize>, _) = ((0..vertices).collect(), 0);
    while list.len() < edges && !open.is_empty() && misses < 100 {
        let places = [rng.below(open.len()), rng.below(open.len())];
        let [tail, head] = places.map(|place| open[place]);
        let edge =
            if form.directed && !form.acyclic { (tail, head) } else { (tail.min(head), tail.max(head)) };
        if let Some(full) = places.into_iter().find(|&place| ends[open[place]] >= degree) {
            open.swap_remove(full);
        } else if (tail != head || form.loops && ends[tail] + 2 <= degree)
            && (form.multi || seen.insert(edge))
        {
            list.push(edge);
            ends[tail] += 1;
            ends[head] += 1;
            misses = 0;
        } else {
            misses += 1;
        }
    }
}

/// Adds edges at random until there are `edges`.
fn fill(rng: &mut Rng, list: &mut Vec<(usize, usize)>, vertices: usize, edges: usize, form: GraphForm) {
    let both_ways = form.directed && !form.acyclic;
    let allowed =
        |&(tail, head): &(usize, usize)| if tail == head { form.loops } else { both_ways || tail < head };
    let mut seen: HashSet<(usize, usize)> = list.iter().copied().collect();
    if !form.multi && 2 * edges > form.edge_bounds(vertices).1 {
        let pairs = (0..vertices).flat_map(|tail| (0..vertices).map(move |head| (tail, head)));
        let mut unused: Vec<_> = pairs.filter(|edge| allowed(edge) && !seen.contains(edge)).collect();
        rng.shuffle(&mut unused);
        unused.truncate(edges - list.len());
        return list.extend(unused);
    }
    let local = rng.one_in(4);
    let mut misses = 0;
    while list.len() < edges {
        let tail = rng.below(vertices);
        let head = if local && misses < 4 { (tail + rng.below(4)) % vertices } else { rng.below(vertices) };
        let edge = if both_ways && rng.one_in(2) {
            (tail.max(head), tail.min(head))
        } else {
            (tail.min(head), tail.max(head))
        };
        misses += 1;
        if allowed(&edge) && (form.multi || seen.insert(edge)) {
            list.push(edge);
            misses = 0;
        }
    }
}
