//! Typing a program's input on a terminal, and noting how much it had printed each time that it waited.

use std::time::Duration;

use super::pipe::Pipe;
use crate::diagnostic::{Context, Result};
use crate::exec::command::{Caps, Command};
use crate::exec::execution::Stop;
use crate::exec::run::launcher::Launcher;
use crate::exec::run::running::Running;
use crate::exec::typing::{Typed, Typing, Wait};
use crate::exec::unix::back_end::BackEnd;
use crate::sys::unix::linux::keyboard::Keyboard;
use crate::sys::unix::tree::Process;

/// The time between two looks at the program grows from the first of these to the second. It decides nothing.
const PAUSES: [Duration; 2] = [Duration::from_micros(30), Duration::from_millis(2)];
const MOST_WAITS: usize = 250_000;
/// A longer line is not given by words.
const SHORT_LINE: usize = 200;
/// After so many lines read in silence, the rest come many at once, but for as many at the end.
const SILENT_LINES: usize = 64;

/// Cuts the input into the pieces that are typed.
struct Pieces<'a> {
    input: &'a [u8],
    by_lines: bool,
    given: usize,
    /// Where the last `SILENT_LINES` start.
    tail: usize,
    silent: usize,
    by_words: bool,
    was_batch: bool,
    left_lines: bool,
    has_gaps: bool,
}

impl<'a> Pieces<'a> {
    fn new(input: &'a [u8], by_lines: bool) -> Self {
        let tail = memchr::memrchr_iter(b'\n', input).nth(SILENT_LINES).map_or(0, |end| end + 1);
        let (given, silent, by_words, was_batch, left_lines, has_gaps) = Default::default();
        Self { input, by_lines, given, tail, silent, by_words, was_batch, left_lines, has_gaps }
    }

    /// `has_printed` is since the last piece. At the end of the input they are empty.
    fn next(&mut self, has_printed: bool) -> &'a [u8] {
        self.has_gaps |= has_printed && self.was_batch;
        self.silent = if has_printed { 0 } else { self.silent + 1 };
        let rest = &self.input[self.given..self.input.len().min(self.given + Keyboard::MOST)];
        let line = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        if self.given == 0 || self.input[self.given - 1] == b'\n' {
            self.by_words = has_printed && line <= SHORT_LINE;
        }
        let length = if self.by_lines {
            line
        } else if self.by_words {
            let first = line - rest[..line].trim_ascii_start().len();
            let starts_word = |at: &usize| rest[at - 1] == b' ' && !rest[*at].is_ascii_whitespace();
            (first + 1..line).find(starts_word).unwrap_or(line)
        } else if self.silent > SILENT_LINES {
            let batch = &rest[..rest.len().min(self.tail.saturating_sub(self.given))];
            memchr::memrchr(b'\n', batch).map_or(line, |end| end + 1)
        } else {
            line
        };
        self.was_batch = length > line;
        self.left_lines |= length != line;
        self.given += length;
        &rest[..length]
    }
}

/// Whether the program waits for input. The order matters: a thread that is seen asleep after all was read has
/// left the read that took it, so one that is inside a read after that is in a new one.
fn waits(keyboard: &Keyboard, running: &mut Running, may_poll: bool) -> std::io::Result<bool> {
    if !(keyboard.is_drained()? && (may_poll || keyboard.is_being_read())) {
        return Ok(false);
    }
    let processes = running.child.connection.processes();
    Ok(!processes.iter().any(Process::is_busy)
        && (keyboard.is_being_read() || may_poll && processes.iter().any(|it| keyboard.is_polled_by(it.pid))))
}

impl Launcher {
    /// Runs `command` with `input` typed. `None` if that cannot be done here, or with this input.
    pub fn run_typed(
        &mut self,
        command: &Command,
        input: &[u8],
        caps: &Caps,
        typing: Typing,
    ) -> Result<Option<Typed>> {
        let context = self.context(command)?;
        if context.connection.back_end != BackEnd::Linux {
            return Ok(None);
        }
        let stdout = if typing.prints_to_terminal { Pipe::terminal() } else { Pipe::new(command) };
        let (Ok((keyboard, stdin)), Ok(stdout)) = (Keyboard::open(input), stdout) else {
            return Ok(None);
        };
        // A program may open it by the name `/dev/stdin`.
        let (mut command, terminal) = (command.clone(), keyboard.path());
        command.grant.iter_mut().for_each(|grant| grant.read.extend(terminal.clone()));
        let command = &command;
        let mut running = Running::start(context, command, caps, stdin, stdout, false)?;
        let mut pieces = Pieces::new(input, typing.by_lines);
        let (mut seen, mut pause, mut is_lost) = (Vec::<Wait>::new(), PAUSES[0], false);
        while !running.has_ended() {
            running.wait(pause, true, None)?;
            let is_waiting = !running.has_ended()
                && !running.was_stopped()
                && waits(&keyboard, &mut running, pause == PAUSES[1]).to("look at a terminal")?;
            running.collect(is_waiting, |_, _| {})?;
            pause = if is_waiting { PAUSES[0] } else { PAUSES[1].min(2 * pause) };
            if is_waiting && !running.was_stopped() {
                let wait = Wait { printed: running.output.len() as usize, given: pieces.given };
                let piece = pieces.next(wait.printed > seen.last().map_or(0, |last| last.printed));
                seen.push(wait);
                let is_done = piece.is_empty() && typing.stops_at_end;
                is_lost = !is_done && (seen.len() > MOST_WAITS || keyboard.enter(piece).is_err());
                if is_done || is_lost {
                    running.stop(Stop::Unneeded);
                }
                running.excuse_waiting();
            }
            running.tick(false)?;
        }
        let run = running.finish()?;
        let Pieces { left_lines, has_gaps, .. } = pieces;
        Ok((!is_lost).then_some(Typed { run, waits: seen, left_lines, has_gaps }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(input: &str, by_lines: bool, has_printed: bool) -> Vec<usize> {
        let mut pieces = Pieces::new(input.as_bytes(), by_lines);
        std::iter::repeat_with(|| pieces.next(has_printed).len()).take_while(|length| *length > 0).collect()
    }

    #[test]
    fn a_line_that_was_asked_for_comes_by_words_and_a_long_one_in_parts() {
        assert_eq!(lengths(" 1 22  3 \n4", false, true), [3, 4, 3, 1]);
        assert_eq!(lengths(" 1 22  3 \n4", false, false), [10, 1]);
        assert_eq!(lengths(" 1 22  3 \n4", true, true), [10, 1]);
        assert_eq!(lengths(&("7 ".repeat(2500) + "\n"), false, true), [4000, 1001]);
    }

    #[test]
    fn lines_that_are_read_in_silence_come_many_at_once_but_for_the_first_and_the_last() {
        let input = "7\n".repeat(2628);
        assert_eq!(lengths(&input, false, false), [&[2; 64][..], &[4000, 1000], &[2; 64]].concat());
        assert_eq!(lengths(&input, true, false), [2; 2628]);
    }
}
