//! Whether points make a simple or a convex polygon, in exact arithmetic.

use super::checked::PolygonForm;

pub type Point = [i128; 2];

/// The largest coordinate, so that no cross product overflows.
pub const MOST_COORDINATE: i128 = 10i128.pow(18);

/// The most vertices of a polygon that need not be convex, since each pair of its sides is compared.
pub const MOST_SIMPLE: usize = 10_000;

/// Positive if the way from `from` through `via` to `to` turns left, and zero if it is straight.
pub fn turn(from: Point, via: Point, to: Point) -> i128 {
    ((via[0] - from[0]) * (to[1] - from[1]) - (via[1] - from[1]) * (to[0] - from[0])).signum()
}

/// Whether two segments share a point.
pub fn meet([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let overlap = |axis: usize| {
        a[axis].min(b[axis]) <= c[axis].max(d[axis]) && c[axis].min(d[axis]) <= a[axis].max(b[axis])
    };
    overlap(0) && overlap(1) && turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0
}

fn corner(points: &[Point], index: usize) -> [Point; 3] {
    [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()])
}

/// Two sides that are no neighbours and meet, by the index of the vertex that each starts at.
pub fn crossing(points: &[Point]) -> Option<(usize, usize)> {
    let (len, side) = (points.len(), |index: usize| [points[index], points[(index + 1) % points.len()]]);
    let mut pairs =
        (0..len).flat_map(|one| (one + 2..len - usize::from(one == 0)).map(move |other| (one, other)));
    pairs.find(|&(one, other)| meet(side(one), side(other)))
}

/// Of a simple polygon. Its least vertex is always a convex corner.
pub fn is_clockwise(points: &[Point]) -> bool {
    let [from, via, to] = corner(points, (0..points.len()).min_by_key(|&index| points[index]).unwrap_or(0));
    turn(from, via, to) < 0
}

/// Why `points`, of which there are at least three, make no polygon of that form.
pub fn objection(points: &[Point], form: PolygonForm) -> Option<&'static str> {
    let corners = || (0..points.len()).map(|index| corner(points, index));
    let doubles_back = |[from, via, to]: [Point; 3]| {
        turn(from, via, to) == 0 && (from == via || via == to || (from < via) != (via < to))
    };
    let is_clockwise = is_clockwise(points);
    if corners().any(doubles_back) {
        return Some("the polygon from here on repeats a vertex, or doubles back");
    }
    if form.convex {
        let way = if is_clockwise { -1 } else { 1 };
        // A star turns the same way at each corner too, but has several least points.
        let least = corners().filter(|[from, via, to]| via < from && via < to).count();
        if least != 1 || corners().any(|[from, via, to]| turn(from, via, to) != way) {
            return Some("the polygon from here on is not strictly convex");
        }
    } else if crossing(points).is_some() {
        return Some("two sides of the polygon from here on meet");
    }
    form.clockwise
        .is_some_and(|wanted| wanted != is_clockwise)
        .then_some("the polygon from here on goes the other way round")
}
