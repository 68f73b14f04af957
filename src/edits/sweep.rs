//! Making many runs of the schemata in one process, where starting one costs more than a run.
//!
//! The selector then holds the inputs and the runs. After a mark, the program writes a frame for each
//! run: a line with how it ended and the length of its output, and then that output.

use std::time::Duration;

use super::probe::{MOST_OUTPUT, hexadecimal};
use super::rules::EditRules;
use crate::sys::LONGEST_VARIABLE;

/// The most input that fits in the environment.
const MOST_INPUT: usize = LONGEST_VARIABLE / 5;

/// One run within a sweep.
#[derive(Debug, Clone, PartialEq)]
pub struct SweptRun {
    pub end: SweptEnd,
    pub output: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SweptEnd {
    Finished,
    Crashed,
    /// It took several times as long as the first run.
    Slow,
}

impl EditRules {
    /// Whether a program with this `source` can be swept over an input and an answer of these sizes.
    pub fn sweeps(&self, source: &str, input: u64, answer: u64) -> bool {
        input <= MOST_INPUT as u64 && answer <= MOST_OUTPUT as u64 / 2 && (self.probe.sweeps)(source)
    }
}

/// The value of the selector that makes as many as fit of `runs`, each a choice and an input, and how many those are.
/// The first sets the pace, and none is stopped before `patience`.
pub fn sweep_selector<'r>(
    runs: impl Iterator<Item = (&'r str, &'r [u8])>,
    patience: Duration,
) -> (String, usize) {
    let (mut inputs, mut words, mut size) = (Vec::<&[u8]>::new(), Vec::new(), 0);
    for (choice, input) in runs {
        let known = inputs.iter().position(|other| *other == input);
        size += choice.len() + 8 + if known.is_some() { 0 } else { 2 * input.len() };
        if size >= LONGEST_VARIABLE {
            break;
        }
        words.push(format!("{}:{choice}", known.unwrap_or(inputs.len())));
        inputs.extend(known.is_none().then_some(input));
    }
    let inputs: Vec<String> = inputs.into_iter().map(hexadecimal).collect();
    (format!("{};{};{}", patience.as_millis(), inputs.join(","), words.join(";")), words.len())
}

/// The runs with a whole frame in the `output` of a sweep, which may have been cut short.
pub fn swept_runs(output: &[u8]) -> Vec<SweptRun> {
    let mut rest = memchr::memmem::find(output, b"\x01\x02").map_or(&[][..], |at| &output[at + 2..]);
    let next = || {
        let head = rest.split_off(..=memchr::memchr(b'\n', rest)?)?;
        let (end, length) = str::from_utf8(head).ok()?.trim_end().split_once(' ')?;
        let end = match end {
            "slow" => SweptEnd::Slow,
            "crashed" => SweptEnd::Crashed,
            _ => SweptEnd::Finished,
        };
        Some(SweptRun { end, output: rest.split_off(..length.parse::<usize>().ok()?)?.to_vec() })
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_that_was_cut_short_is_left_out() {
        let whole = [(SweptEnd::Finished, "7\n"), (SweptEnd::Slow, ""), (SweptEnd::Crashed, "x")]
            .map(|(end, output)| SweptRun { end, output: output.into() });
        assert_eq!(swept_runs(b"prompt\x01\x02finished 2\n7\nslow 0\ncrashed 1\nxfinished 9\nshort"), whole);
        assert_eq!(swept_runs(b"finished 2\n7\n"), []);
    }

    #[test]
    fn an_input_is_sent_once_however_many_runs_read_it() {
        let runs = [("a", &b"1"[..]), ("b", b"2"), ("c", b"1")];
        assert_eq!(
            sweep_selector(runs.into_iter(), Duration::from_millis(9)),
            ("9;31,32;0:a;1:b;0:c".into(), 3)
        );
    }
}
