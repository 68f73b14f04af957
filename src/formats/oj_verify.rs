//! The comments and macros by which a source names its problem to oj-verify or competitive-verifier.

use std::collections::HashMap;
use std::time::Duration;

use crate::language::Syntax;
use crate::units::Bytes;

const MARKS: [&str; 3] = ["verification-helper:", "verify-helper:", "competitive-verifier:"];
const LIBRARY_CHECKER: [&str; 2] = ["judge.yosupo.jp", "old.yosupo.jp"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ProblemComment {
    pub url: String,
    pub is_ignored: bool,
    /// competitive-verifier's `TLE` and `MLE`.
    pub time: Option<Duration>,
    pub memory: Option<Bytes>,
}

impl ProblemComment {
    /// `None` if `text` names no problem. Comments beat macros, and the last of a name beats the others.
    pub fn read(text: &str, syntax: &Syntax) -> Option<Self> {
        let comments: HashMap<&str, &str> = text.lines().filter_map(comment).collect();
        let code = if comments.contains_key("PROBLEM") {
            String::new()
        } else {
            syntax.code(text).replace("\\\n", " ")
        };
        let stated: HashMap<&str, &str> = macros(&code).into_iter().chain(comments).collect();
        let url = stated.get("PROBLEM")?.split_whitespace().next()?.trim_matches(['"', '\'']);
        let number = |name| stated.get(name)?.parse::<f64>().ok().filter(|it| (0.001..1e6).contains(it));
        url.contains('/').then(|| Self {
            url: url.into(),
            is_ignored: stated.contains_key("IGNORE"),
            time: number("TLE").map(Duration::from_secs_f64),
            memory: number("MLE").map(|mib| Bytes::mib(mib.ceil() as u64)),
        })
    }

    /// The name of its folder, if it is a problem of Library Checker's.
    pub fn library_checker_name(&self) -> Option<&str> {
        let (host, path) = self.url.split_once("//").map_or(&*self.url, |it| it.1).split_once("/problem/")?;
        let name = path.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').next()?;
        Some(name).filter(|_| LIBRARY_CHECKER.contains(&host) && !name.is_empty())
    }
}

fn comment(line: &str) -> Option<(&str, &str)> {
    MARKS.iter().find_map(|mark| line.split_once(mark)).map(|(_, rest)| name_and_value(rest))
}

fn name_and_value(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(name, value)| (name, value.trim()))
}

/// Conditions are not worked out, so an `IGNORE` under one does not count: it is there for some other compiler.
fn macros(code: &str) -> Vec<(&str, &str)> {
    let (mut found, mut depth) = (Vec::new(), 0);
    for line in code.lines().filter_map(|line| line.trim_start().strip_prefix('#')) {
        match name_and_value(line) {
            (word, _) if word.starts_with("if") => depth += 1,
            ("endif", _) => depth -= 1,
            ("define", rest) => found.extend(
                Some(name_and_value(rest)).filter(|it| it.0 == "PROBLEM" || it.0 == "IGNORE" && depth == 0),
            ),
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::traits_of;

    #[test]
    fn each_spelling_names_its_problem() {
        let table = [
            ("#define PROBLEM \"URL\"", Some(false)),
            ("  # define PROBLEM \\\n  \"URL/\" // why", Some(false)),
            ("// verification-helper: PROBLEM URL\n#define PROBLEM \"a/b\"", Some(false)),
            ("/* competitive-verifier: PROBLEM URL?lang=ja */", Some(false)),
            ("# verify-helper: PROBLEM URL\n# verify-helper: IGNORE", Some(true)),
            ("#define PROBLEM \"URL\"\n#define IGNORE", Some(true)),
            ("#define PROBLEM \"URL\"\n#ifdef __clang__\n#define IGNORE\n#endif", Some(false)),
            ("// #define PROBLEM \"URL\"", None),
            ("/*\n#define PROBLEM \"URL\"\n*/", None),
            ("#define PROBLEM 3\n#define PROBLEMS \"URL\"", None),
        ];
        for (text, is_ignored) in table {
            let text = text.replace("URL", "https://judge.yosupo.jp/problem/a_b");
            let read = ProblemComment::read(&text, &traits_of("cpp").syntax);
            let found = read.as_ref().map(|it| (it.library_checker_name(), it.is_ignored));
            assert_eq!(found, is_ignored.map(|it| (Some("a_b"), it)), "{text}");
        }
    }
}
