//! Code that a program keeps for its author's machine, behind a test of `ONLINE_JUDGE`.

use super::scan::mentions;

/// The first line of `code` that runs only without `ONLINE_JUDGE`, and does more than open a file in place of a stream.
pub fn hidden_line(code: &str) -> Option<&str> {
    // Whether the branch of the guard that we are in is left out, and how deep in that we are.
    let mut guard: Option<(bool, usize)> = None;
    let opens_file =
        |line: &str| ["freopen", "fopen", "fstream", "rdbuf", "File"].iter().any(|it| line.contains(it));
    for line in code.lines().map(str::trim) {
        let bare = line.replace(' ', "");
        let starts = |marks: &[&str]| marks.iter().any(|mark| bare.starts_with(mark));
        let Some((is_hidden, depth)) = &mut guard else {
            let negations = ["#ifndef", "!defined", "not(", "==null"];
            let is_negated = negations.iter().any(|mark| bare.contains(mark));
            if !mentions(line, "ONLINE_JUDGE") {
                continue;
            } else if starts(&["#if"]) || line.ends_with('{') {
                guard = Some((is_negated, 0));
            } else if is_negated && !opens_file(line) {
                return Some(&line[..line.floor_char_boundary(60)]);
            }
            continue;
        };
        if starts(&["#else", "#elif", "}else"]) && *depth == 0 {
            *is_hidden = !*is_hidden;
        } else if starts(&["#if"]) || line.ends_with('{') && !starts(&["}"]) {
            *depth += 1;
        } else if starts(&["#endif", "}"]) && !line.ends_with('{') {
            guard = depth.checked_sub(1).map(|depth| (*is_hidden, depth));
        } else if *is_hidden && line.contains(char::is_alphabetic) && !opens_file(line) {
            return Some(&line[..line.floor_char_boundary(60)]);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_hides_a_line_only_if_that_does_more_than_open_a_file() {
        let table = [
            ("#ifndef ONLINE_JUDGE\nfreopen(\"in\", \"r\", stdin);\n#endif\nshow();", None),
            ("#ifndef ONLINE_JUDGE\nfreopen(\"in\", \"r\", stdin);\n show(); \n#endif", Some("show();")),
            ("#ifdef ONLINE_JUDGE\nfast();\n#else\nshow();\n#endif", Some("show();")),
            ("#if !defined(ONLINE_JUDGE)\n#if A\n#endif\n#else\nfast();\n#endif", None),
            ("if (System.getProperty(\"ONLINE_JUDGE\") == null) {\nshow();\n}", Some("show();")),
            ("if (System.getProperty(\"ONLINE_JUDGE\") == null) {\nin = new File(a);\n}\nsolve();", None),
            ("#[cfg(not(ONLINE_JUDGE))]\neprintln!();", Some("#[cfg(not(ONLINE_JUDGE))]")),
        ];
        table.into_iter().for_each(|(code, line)| assert_eq!(hidden_line(code), line, "{code}"));
    }
}
