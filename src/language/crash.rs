//! What a runtime printed as it ended a program, as a value. Each language's file reads its own runtime's words.

use std::path::{Component, Path};

use crate::sys::Slashed;

#[derive(Debug, Clone, PartialEq)]
pub struct Crash {
    pub fault: Fault,
    /// One line. It is empty if the runtime gave only the kind of fault.
    pub cause: String,
    /// The innermost first.
    pub frames: Vec<Frame>,
    /// It is a report in full, which ends a program; not a line that the program may have printed or outlived.
    pub is_certain: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    OutOfMemory,
    StackOverflow,
    IntegerOverflow,
    OutOfBounds,
    Other,
}

/// A line of a source file.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// With all that precedes it on its line, since a path may hold spaces and brackets. Its separator is `/`.
    pub path: String,
    pub line: usize,
}

impl Crash {
    /// `trace` lists the frames, the innermost first.
    pub(super) fn new(cause: &str, trace: &str) -> Self {
        Self {
            fault: Fault::Other,
            cause: cause.trim().chars().take(300).collect(),
            frames: trace.lines().flat_map(Frame::all_in).collect(),
            is_certain: true,
        }
    }
}

impl Frame {
    /// The places that one line of a report names, as `a.cpp:12` or `a.py", line 12`.
    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        let text = &text[..text.floor_char_boundary(4096)];
        let marks = text.match_indices(':').chain(text.match_indices("\", line "));
        marks.filter_map(|(at, mark)| {
            let (path, rest) = (&text[..at], &text[at + mark.len()..]);
            let line = rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()?;
            let path = Path::new(path).slashed();
            let (_, extension) = path.rsplit_once('.')?;
            (!extension.contains([':', ' ', '/'])).then_some(Self { path, line })
        })
    }

    /// How many names at the end of its path are those of the absolute `path`, unless it is that of another file.
    pub fn fit(&self, path: &Path) -> Option<usize> {
        let own = self.path.rsplit('/').filter(|name| *name != ".");
        let mut shared = 0;
        let names =
            path.components().rev().filter(|part| !matches!(part, Component::RootDir | Component::Prefix(_)));
        for (own, name) in own.zip(names.filter_map(|it| it.as_os_str().to_str())) {
            // Words may come before the path on its line.
            let starts_with =
                |name| own.strip_suffix(name).is_some_and(|it| it.ends_with([' ', '\t', '(', '"']));
            if own != name {
                let is_end = own == ".." || starts_with("..") || starts_with(".");
                return if starts_with(name) {
                    Some(shared + 1)
                } else {
                    (is_end && shared > 0).then_some(shared)
                };
            }
            shared += 1;
        }
        Some(shared)
    }

    /// `name` is a file's name, or just an extension with its dot.
    pub fn is_in(&self, name: &str) -> bool {
        self.path.strip_suffix(name).is_some_and(|before| {
            before.is_empty() || name.starts_with('.') || before.ends_with(['/', ' ', '\t', '(', '"'])
        })
    }
}

/// `text` from the start of the first line that holds `mark`, and the rest of that line after the mark.
pub(super) fn marked<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let at = text.find(mark)?;
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    Some((&text[start..], text[at + mark.len()..].lines().next().unwrap_or_default()))
}

/// Like `marked`, for the last line that starts with `mark`.
pub(super) fn last_starting<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let (at, _) = text.rmatch_indices(mark).find(|(at, _)| *at == 0 || text[..*at].ends_with('\n'))?;
    marked(&text[at..], mark)
}

/// Whether `line` has the shape of `ValueError: why`.
pub(super) fn names_exception(line: &str) -> bool {
    let name = line.split([':', ' ']).next().unwrap_or_default();
    name.ends_with("Error") || name.ends_with("Exception")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_fits_a_file_by_the_end_of_its_path() {
        let table = [
            ("  File \"/tmp/copy/home/lib/src/a.rs", Some(4)),
            ("panicked at src/a.rs", Some(2)),
            ("at ./src/a.rs", Some(2)),
            ("in f /home/app/../lib/src/a.rs", Some(3)),
            ("\tat p.A.f(a.rs", Some(1)),
            ("at /registry/other/src/a.rs", None),
            ("at src/data.rs", None),
        ];
        for (path, fit) in table {
            assert_eq!(
                Frame { path: path.into(), line: 1 }.fit(Path::new("/home/lib/src/a.rs")),
                fit,
                "{path}"
            );
        }
    }
}
