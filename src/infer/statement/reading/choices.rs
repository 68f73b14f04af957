//! The ways to read a description that leaves things open, from the likeliest on.

use std::collections::VecDeque;

/// How many choices of one reading may be other than the likeliest.
const MOST_UNLIKELY: usize = 3;
const MOST_READINGS: usize = 300;

pub struct Choices {
    given: Vec<usize>,
    /// How many options each choice so far had.
    options: Vec<usize>,
}

impl Choices {
    /// One of `options`, of which the first is the likeliest.
    pub fn among<T: Copy>(&mut self, options: &[T]) -> T {
        self.options.push(options.len());
        options[self.given.get(self.options.len() - 1).copied().unwrap_or(0)]
    }

    pub fn whether(&mut self, is_likely: bool) -> bool {
        self.among(&[is_likely, !is_likely])
    }
}

/// What `read` gives for each way to make its choices.
pub fn readings<T>(mut read: impl FnMut(&mut Choices) -> Option<T>) -> impl Iterator<Item = T> {
    let mut waiting = VecDeque::from([Vec::new()]);
    let next = move || {
        let mut choices = Choices { given: waiting.pop_front()?, options: Vec::new() };
        let reading = read(&mut choices);
        let Choices { given, options } = choices;
        if given.iter().filter(|option| **option > 0).count() < MOST_UNLIKELY {
            for (at, count) in options.into_iter().enumerate().skip(given.len()) {
                let same = [given.clone(), vec![0; at - given.len()]].concat();
                let room = MOST_READINGS.saturating_sub(waiting.len());
                waiting.extend((1..count).take(room).map(|option| [&same[..], &[option]].concat()));
            }
        }
        Some(reading)
    };
    std::iter::from_fn(next).take(MOST_READINGS).flatten()
}
