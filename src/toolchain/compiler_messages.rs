//! A compiler's log as a list of errors and warnings.

use crate::language::Frame;

#[derive(Debug, Clone, PartialEq)]
pub struct Remark<'a> {
    pub is_error: bool,
    pub cause: &'a str,
    /// The places that are named near it.
    pub frames: Vec<Frame>,
}

pub fn remarks(log: &str) -> Vec<Remark<'_>> {
    let lines: Vec<&str> = log.lines().collect();
    let remark = |index: usize| {
        let text = lines[index];
        let marked = [": error: ", ": fatal error: ", ": warning: "].into_iter().find(|it| text.contains(it));
        // The place is on the remark's line, or on the next, or a few lines before.
        let (is_error, cause, nearby) = match marked {
            _ if text.starts_with(' ') => return None,
            Some(mark) => (mark.contains("error"), text.split_once(mark)?.1, &lines[index..=index]),
            None if text.starts_with("error") || text.starts_with("warning") => {
                (text.starts_with('e'), text.split_once(": ")?.1, lines.get(index + 1..index + 2)?)
            }
            None if text.contains("Error: ") => (true, text, &lines[index.saturating_sub(8)..index]),
            None => return None,
        };
        let frames = nearby.iter().flat_map(|text| Frame::all_in(text)).collect();
        Some(Remark { is_error, cause: cause.split(" [-W").next()?, frames })
    };
    (0..lines.len()).filter_map(remark).collect()
}

/// Whether a warning says only that the code would not build with `-ansi -pedantic`.
pub fn is_about_c90(warning: &str) -> bool {
    // An older GCC adds the last as a warning of its own.
    ["C90", "C99", "reported only once per input file"].iter().any(|words| warning.contains(words))
}

/// `log` with its warnings, each with the lines that show its place, after all the rest.
pub fn errors_first(log: &str) -> String {
    let (mut rest, mut warnings) = (Vec::new(), Vec::new());
    let mut warning = None;
    for line in log.lines() {
        if !line.starts_with(' ') && !line.contains(": note: ") {
            warning = line.contains(": warning: ").then_some(line);
        }
        match warning {
            None => rest.push(line),
            Some(warning) if is_about_c90(warning) => {}
            Some(_) => warnings.push(line),
        }
    }
    [rest, warnings].concat().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compilers_error_gives_its_line() {
        let table = [
            ("a.cpp:4:1: error: no return statement [-Werror=return-type]", 4, "no return statement"),
            ("a.c:1:10: fatal error: x.h: No such file", 1, "x.h: No such file"),
            ("error[E0308]: mismatched types\n --> a.rs:2:9", 2, "mismatched types"),
            (
                "  File \"a.py\", line 3\n    x =\nSyntaxError: invalid syntax",
                3,
                "SyntaxError: invalid syntax",
            ),
        ];
        for (log, line, cause) in table {
            let found = remarks(log);
            assert_eq!((found[0].is_error, found[0].frames[0].line, found[0].cause), (true, line, cause));
        }
    }
}
