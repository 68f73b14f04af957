//! Maximum bipartite matching, which works for a board of any size.
//!
//! A maximal run of free cells holds at most one blockhouse. Each such run in a row is a left vertex,
//! each such run in a column a right vertex, and each free cell the edge between its two runs.

use std::io;

/// For each run in a row, the runs in columns that cross it. A run is numbered by its first cell.
fn crossings(board: &[&[u8]]) -> Vec<Vec<usize>> {
    let n = board.len();
    let mut edges = vec![Vec::new(); n * n];
    let mut top = vec![0; n];
    for row in 0..n {
        let mut left = 0;
        for column in 0..n {
            if board[row][column] == b'X' {
                left = column + 1;
                top[column] = row + 1;
            } else {
                edges[row * n + left].push(top[column] * n + column);
            }
        }
    }
    edges
}

/// Looks for an augmenting path from `run`, and flips it if there is one.
fn augment(edges: &[Vec<usize>], run: usize, seen: &mut [bool], partner: &mut [Option<usize>]) -> bool {
    for &crossing in &edges[run] {
        if seen[crossing] {
            continue;
        }
        seen[crossing] = true;
        if partner[crossing].map_or(true, |other| augment(edges, other, seen, partner)) {
            partner[crossing] = Some(run);
            return true;
        }
    }
    false
}

fn most_blockhouses(board: &[&[u8]]) -> usize {
    let edges = crossings(board);
    let runs = edges.len();
    let mut partner = vec![None; runs];
    (0..runs).filter(|&run| augment(&edges, run, &mut vec![false; runs], &mut partner)).count()
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut words = input.split_whitespace();
    while let Some(n @ 1..) = words.next().and_then(|word| word.parse().ok()) {
        let board: Vec<&[u8]> = words.by_ref().take(n).map(str::as_bytes).collect();
        println!("{}", most_blockhouses(&board));
    }
}
