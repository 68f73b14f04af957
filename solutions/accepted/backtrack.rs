//! Backtracking over the cells in row-major order. Only cells above and to the left can hold a
//! blockhouse yet, so two scans decide whether a new one fits. A port of `backtrack.cpp`.

use std::io;

const FREE: u8 = b'.';
const WALL: u8 = b'X';
const BLOCKHOUSE: u8 = b'B';

/// Whether a scan over `cells` meets a wall, or runs out, before it meets a blockhouse.
fn is_safe(cells: impl Iterator<Item = u8>) -> bool {
    cells.take_while(|&cell| cell != WALL).all(|cell| cell != BLOCKHOUSE)
}

fn fits(board: &[Vec<u8>], row: usize, column: usize) -> bool {
    board[row][column] == FREE
        && is_safe((0..row).rev().map(|r| board[r][column]))
        && is_safe((0..column).rev().map(|c| board[row][c]))
}

/// The best count that can be reached from `cell` on, with `count` blockhouses placed before it.
fn search(board: &mut [Vec<u8>], cell: usize, count: usize) -> usize {
    let n = board.len();
    if cell == n * n {
        return count;
    }
    let (row, column) = (cell / n, cell % n);
    let mut best = 0;
    if fits(board, row, column) {
        board[row][column] = BLOCKHOUSE;
        best = search(board, cell + 1, count + 1);
        board[row][column] = FREE;
    }
    best.max(search(board, cell + 1, count))
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut words = input.split_whitespace();
    while let Some(n @ 1..) = words.next().and_then(|word| word.parse().ok()) {
        let mut board: Vec<Vec<u8>> = words.by_ref().take(n).map(Vec::from).collect();
        println!("{}", search(&mut board, 0, 0));
    }
}
