//! The facts of two programs that have talked to each other.

use std::collections::VecDeque;

use super::execution::Execution;

/// The transcript keeps this many messages from the start and as many from the end, each cut short.
const KEPT: usize = 100;
const MESSAGE: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

#[derive(Debug, Clone)]
pub struct Interaction {
    /// Its `stdout` is all that it said; the interactor's is empty.
    pub solution: Execution,
    pub interactor: Execution,
    pub first_to_end: Side,
    pub transcript: Transcript,
}

/// What each side wrote in its turn. `None` stands for the turns that were left out.
pub type Transcript = Vec<Option<(Side, Vec<u8>)>>;

#[derive(Default)]
pub struct Recorder {
    turns: VecDeque<(Side, Vec<u8>)>,
    cut: bool,
}

impl Recorder {
    pub fn record(&mut self, side: Side, bytes: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != side) {
            self.turns.push_back((side, Vec::new()));
            self.cut |= self.turns.len() > 2 * KEPT && self.turns.remove(KEPT).is_some();
        }
        if let Some((_, turn)) = self.turns.back_mut() {
            turn.extend(bytes.iter().take(MESSAGE - turn.len()));
        }
    }

    pub fn finish(self) -> Transcript {
        let mut turns: Vec<_> = self.turns.into_iter().map(Some).collect();
        if self.cut {
            turns.insert(KEPT, None);
        }
        turns
    }
}
