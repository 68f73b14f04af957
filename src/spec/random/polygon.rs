//! Random polygons with whole coordinates. What is drawn may be degenerate, and the walk then drops it.

use std::collections::BTreeSet;

use crate::rng::Rng;
use crate::spec::checked::PolygonForm;
use crate::spec::polygon::{Point, crossing, is_clockwise, turn};

/// Up to this size, crossings are undone one by one, which can give any shape.
const MOST_UNTANGLED: usize = 40;
const ORIGIN: Point = [0, 0];

/// `len` vertices with coordinates from `low` to `high`, or none if they were not found.
pub fn polygon(rng: &mut Rng, len: usize, (low, high): (i128, i128), form: PolygonForm) -> Vec<Point> {
    let mut points = if form.convex { convex(rng, len, low, high) } else { simple(rng, len, low, high) };
    if points.len() != len {
        return Vec::new();
    }
    if is_clockwise(&points) != form.clockwise.unwrap_or_else(|| rng.one_in(2)) {
        points.reverse();
    }
    points.rotate_left(rng.below(len));
    points
}

/// At most `len` different points, the least first.
fn scatter(rng: &mut Rng, len: usize, low: i128, high: i128) -> Vec<Point> {
    let (mut points, to_the_edges) = (BTreeSet::new(), rng.one_in(4));
    for _ in 0..20 * len {
        let mut coordinate =
            || if to_the_edges && rng.one_in(3) { rng.pick(&[low, high]) } else { rng.between(low, high) };
        if points.insert([coordinate(), coordinate()]) && points.len() == len {
            break;
        }
    }
    points.into_iter().collect()
}

fn simple(rng: &mut Rng, len: usize, low: i128, high: i128) -> Vec<Point> {
    let mut points = scatter(rng, len, low, high);
    if points.len() <= MOST_UNTANGLED && rng.one_in(2) {
        rng.shuffle(&mut points);
        for _ in 0..len * len {
            let Some((one, other)) = crossing(&points) else { break };
            points[one + 1..=other].reverse();
        }
        return points;
    }
    // Out below the line between the two extreme points, and back above it.
    let (first, last) = (points[0], points[points.len() - 1]);
    let (below, above): (Vec<Point>, Vec<Point>) =
        points.iter().partition(|&&point| turn(first, last, point) <= 0);
    below.into_iter().chain(above.into_iter().rev()).collect()
}

fn convex(rng: &mut Rng, len: usize, low: i128, high: i128) -> Vec<Point> {
    let cloud = len + rng.any_order_up_to(60) as usize;
    let mut points = if len <= 12 { hull(&scatter(rng, cloud, low, high)) } else { Vec::new() };
    let half = len.div_ceil(2);
    // Sides of up to this length about fill the range.
    let mut reach = 2 * (high - low) / half as i128;
    while points.len() < len && reach > 0 {
        points = symmetric(rng, half, reach, low, high).unwrap_or_default();
        reach = reach * 3 / 4;
    }
    // Any vertices of a convex polygon make one too.
    while points.len() > len {
        points.remove(rng.below(points.len()));
    }
    points
}

/// The corners of the convex hull of sorted `points`.
fn hull(points: &[Point]) -> Vec<Point> {
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., from, via] if turn(from, via, point) <= 0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// A polygon with `half` sides in different directions and their opposites, if that fits the range.
fn symmetric(rng: &mut Rng, half: usize, reach: i128, low: i128, high: i128) -> Option<Vec<Point>> {
    let draw = |_| [rng.between(-reach, reach), rng.between(0, reach)];
    let mut sides: Vec<Point> = (0..2 * half + 8).map(draw).filter(|[x, y]| *y > 0 || *x > 0).collect();
    let by_angle = |one: &Point, other: &Point| 0.cmp(&turn(ORIGIN, *one, *other));
    sides.sort_by(by_angle);
    sides.dedup_by(|one, other| by_angle(one, other).is_eq());
    rng.shuffle(&mut sides);
    let sides = sides.get_mut(..half)?;
    sides.sort_by(by_angle);
    let all = sides.iter().copied().chain(sides.iter().map(|[x, y]| [-x, -y]));
    let step = |at: &mut Point, [x, y]: Point| {
        *at = [at[0] + x, at[1] + y];
        Some(*at)
    };
    let mut points: Vec<Point> = all.scan(ORIGIN, step).collect();
    for axis in 0..2 {
        let coordinates = || points.iter().map(|point| point[axis]);
        let (least, most) = (low - coordinates().min()?, high - coordinates().max()?);
        let shift = (least <= most).then(|| rng.between(least, most))?;
        points.iter_mut().for_each(|point| point[axis] += shift);
    }
    Some(points)
}
