//! Try each cell without a gun and then with one, and count the guns at each leaf.
//!
//! As published, with three faults that nearly cancel, so that it is right on three boards in four:
//! 1. The upward scan, and the leftward one too, increments its index, so it looks down (right).
//! 2. The counter is reset for each board, not at each leaf.
//! 3. A gun is never taken off the board.
//!
//! A port of `fortress.cpp`, faults included.

use std::io;

#[derive(Clone, Copy, Default, PartialEq)]
enum Cell {
    #[default]
    Wall,
    Free,
    Gun,
}

#[derive(Default)]
struct Fortress {
    n: usize,
    /// Everything outside the board reads as wall.
    board: [[Cell; 5]; 5],
    marked: [bool; 16],
    guns: usize,
    best: usize,
}

impl Fortress {
    fn fits(&self, row: usize, column: usize) -> bool {
        if self.board[row][column] == Cell::Wall {
            return false;
        }
        let mut up = row as isize;
        while up >= 0 && self.board[up as usize][column] != Cell::Wall {
            if self.board[up as usize][column] == Cell::Gun {
                return false;
            }
            up += 1;
        }
        let mut left = column as isize;
        while left >= 0 && self.board[row][left as usize] != Cell::Wall {
            if self.board[row][left as usize] == Cell::Gun {
                return false;
            }
            left += 1;
        }
        true
    }

    fn search(&mut self, m: usize) {
        if m == self.n * self.n {
            self.guns += self.marked.iter().filter(|&&mark| mark).count();
            self.best = self.best.max(self.guns);
            return;
        }
        let (row, column) = (m / self.n, m % self.n);
        self.marked[m] = false;
        self.search(m + 1);
        if self.fits(row, column) {
            self.board[row][column] = Cell::Gun;
            self.marked[m] = true;
            self.search(m + 1);
        }
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    let mut words = input.split_whitespace();
    while let Some(n @ 1..) = words.next().and_then(|word| word.parse().ok()) {
        let mut fortress = Fortress { n, ..Fortress::default() };
        for (row, line) in words.by_ref().take(n).enumerate() {
            for (column, _) in line.match_indices('.') {
                fortress.board[row][column] = Cell::Free;
            }
        }
        fortress.search(0);
        println!("{}", fortress.best);
    }
}
