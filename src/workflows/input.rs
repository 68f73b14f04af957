//! An input that the user gives for one command: typed, pasted, piped or in a file.

use std::io::{IsTerminal, Read, Write};
use std::path::Path;
use std::time::Duration;

use crate::content::{Content, Spool};
use crate::diagnostic::{Context, Diagnostic, Result};
use crate::formats::plain;
use crate::interrupt::Interrupt;
use crate::judge::LoadedCase;
use crate::problem::{Problem, Root};
use crate::sys::{self, files};
use crate::units::Bytes;

const MOST: Bytes = Bytes::mib(1024);
/// A pipe may never end, so no more than this is read before its reader starts.
const MOST_AHEAD: Bytes = Bytes::mib(64);
const PAUSE: Duration = Duration::from_millis(100);

pub fn is_typed() -> bool {
    std::io::stdin().is_terminal()
}

/// A file, or the pipe that a shell's `<(…)` names.
pub fn read_file(path: &Path) -> Result<Content> {
    if !files::is_shell_pipe(path) {
        return Content::open(path);
    }
    let mut input = Spool::default();
    let copied =
        std::fs::File::open(path).and_then(|pipe| std::io::copy(&mut pipe.take(MOST.0 + 1), &mut input));
    check_size(copied.to_path("read", path)?)?;
    input.finish().to_path("read", path)
}

/// The input at `path`, with the arguments and files that lie beside it.
pub fn read_case<'a>(problem: &'a Problem, path: &Path) -> Result<LoadedCase<'a>> {
    let Some(case) = plain::case_at(Root::new(&problem.root, &problem.languages), path, &problem.options)?
    else {
        let stdin = problem.clean(read_file(path)?).to_path("read", path)?;
        return Ok(LoadedCase::of_stdin(problem, stdin));
    };
    let own = LoadedCase::read_input(problem, &case)?;
    Ok(LoadedCase::of_stdin(problem, Content::default()).with_input(own.input))
}

fn check_size(size: u64) -> Result<()> {
    if size > MOST.0 {
        return Err(Diagnostic::new(format!("the input is larger than {}", MOST.exact())));
    }
    Ok(())
}

/// Stdin, up to its end or to a Ctrl-D.
pub fn read_all(interrupt: &Interrupt) -> Result<Content> {
    Ok(read(interrupt, false)?.0)
}

/// Stdin, up to its end or its first pause, and whether that was its end.
pub fn read_to_pause(interrupt: &Interrupt) -> Result<(Content, bool)> {
    read(interrupt, true)
}

fn read(interrupt: &Interrupt, stops_at_pause: bool) -> Result<(Content, bool)> {
    let (mut input, mut buffer) = (Spool::default(), [0; 64 << 10]);
    let has_ended = loop {
        let read = sys::read_stdin(&mut buffer, PAUSE).to("read the input")?;
        interrupt.check()?;
        match read {
            None if stops_at_pause => break false,
            None => continue,
            Some(0) => break true,
            Some(count) => input.write_all(&buffer[..count]).to("keep the input")?,
        }
        check_size(input.len())?;
        if stops_at_pause && input.len() > MOST_AHEAD.0 {
            break false;
        }
    };
    Ok((input.finish().to("keep the input")?, has_ended))
}
