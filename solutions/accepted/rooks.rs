//! Place a rook on each free cell of a flat board in turn, check the whole board, and recurse.
//! A port of `rooks.cpp`, so it too recurses with `position + 1`: right, but much slower than `i + 1`.

use std::io;

const FREE: u8 = b'.';
const ROOK: u8 = b'R';
const DIRECTIONS: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

struct Board {
    n: usize,
    cells: Vec<u8>,
}

impl Board {
    /// Whether the rook on `cell` sees another one in the given direction.
    fn attacks(&self, cell: usize, (down, right): (isize, isize)) -> bool {
        let (mut row, mut column) = (cell / self.n, cell % self.n);
        loop {
            // A step off the top or the left edge wraps to a huge index.
            (row, column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
            if row >= self.n || column >= self.n {
                return false;
            }
            match self.cells[row * self.n + column] {
                FREE => {}
                seen => return seen == ROOK,
            }
        }
    }

    fn is_legal(&self) -> bool {
        let mut rooks = (0..self.cells.len()).filter(|&i| self.cells[i] == ROOK);
        !rooks.any(|rook| DIRECTIONS.into_iter().any(|direction| self.attacks(rook, direction)))
    }

    /// The best count that can be reached from `position` on, with `count` rooks on the board.
    fn search(&mut self, position: usize, count: usize) -> usize {
        let mut best = count;
        for i in position..self.cells.len() {
            if self.cells[i] != FREE {
                continue;
            }
            self.cells[i] = ROOK;
            if self.is_legal() {
                best = best.max(self.search(position + 1, count + 1));
            }
            self.cells[i] = FREE;
        }
        best
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut words = input.split_whitespace();
    while let Some(n @ 1..) = words.next().and_then(|word| word.parse().ok()) {
        let cells = words.by_ref().take(n).flat_map(str::bytes).collect();
        println!("{}", Board { n, cells }.search(0, 0));
    }
}
