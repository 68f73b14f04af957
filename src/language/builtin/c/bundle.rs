//! One file from C or C++ and the user's headers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::language::bundle::{BundleParts, Bundler};
use crate::language::scan::{first_word, is_word_part};
use crate::sys::RealPath;

pub const BUNDLER: Bundler = Bundler { join, comment: "//" };

fn join(parts: &mut BundleParts) -> Result<String> {
    let files = [vec![parts.entry.clone()], parts.others.clone()].concat();
    let (text, defined, conditions, seen) = Default::default();
    let mut joined = JoinedHeaders { parts, text, defined, conditions, seen };
    files.iter().try_for_each(|file| joined.add(file, 0))?;
    Ok(joined.text)
}

/// Whether a judge compiles a branch of an `#if`, and whether it compiles an earlier one. `None` is not known.
#[derive(Clone, Copy)]
struct IfBranch {
    holds: Option<bool>,
    earlier: Option<bool>,
}

struct JoinedHeaders<'a> {
    parts: &'a mut BundleParts,
    text: String,
    /// The macros that may have been defined so far.
    defined: HashSet<String>,
    conditions: Vec<IfBranch>,
    /// The headers that count only once and are in, each with how many conditions it is under.
    seen: Vec<(PathBuf, usize)>,
}

/// A line with its continuations, and its code: no comments, and no text of raw strings.
struct SourceLine<'a> {
    text: &'a str,
    code: String,
}

impl SourceLine<'_> {
    /// Its word, and the rest.
    fn directive(&self) -> Option<(&str, &str)> {
        let rest = self.code.trim_start().strip_prefix('#')?.trim_start();
        let word = first_word(rest);
        Some((word, rest[word.len()..].trim()))
    }
}

fn lines(text: &str) -> Vec<SourceLine<'_>> {
    let (mut lines, mut code, mut start, mut at) = (Vec::new(), String::new(), 0, 0);
    while let Some(next) = text[at..].chars().next() {
        let rest = &text[at..];
        let through =
            |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |it| from + it + end.len());
        let before = &code[code.trim_end_matches(is_word_part).len()..];
        let (length, is_code) = match next {
            '\\' if rest.starts_with("\\\n") => (2, false),
            '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
            '/' if rest.starts_with("/*") => (through("*/", 2), false),
            '"' if ["R", "LR", "uR", "UR", "u8R"].contains(&before) => {
                let mark = rest[1..].split(['(', '\n']).next().unwrap_or_default();
                (through(&format!("){mark}\""), 1), false)
            }
            // An apostrophe in a number parts its digits.
            '"' | '\'' if !before.starts_with(|first: char| first.is_ascii_digit()) => {
                (literal_length(rest), true)
            }
            _ => (next.len_utf8(), true),
        };
        code += if is_code { &rest[..length] } else { " " };
        at += length;
        if next == '\n' || at == text.len() {
            lines.push(SourceLine { text: &text[start..at], code: std::mem::take(&mut code) });
            start = at;
        }
    }
    lines
}

/// One that is not closed ends with its line.
fn literal_length(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while let Some(&byte) = bytes.get(at).filter(|byte| **byte != b'\n') {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == bytes[0] {
            break;
        }
    }
    text.ceil_char_boundary(at)
}

/// Whether all the code is under `#ifndef NAME` and `#define NAME`.
fn is_guarded(lines: &[SourceLine]) -> bool {
    let code =
        Vec::from_iter(lines.iter().filter(|line| !line.code.trim().is_empty()).map(SourceLine::directive));
    let [Some((opening, test)), Some(("define", name)), inner @ .., Some(("endif", _))] = &code[..] else {
        return false;
    };
    let name = first_word(name);
    let is_test = match *opening {
        "if" => test.replace(['(', ')', ' '], "") == format!("!defined{name}"),
        other => other == "ifndef" && *test == name,
    };
    let depth = inner.iter().flatten().try_fold(0_usize, |depth, (word, _)| match *word {
        "if" | "ifdef" | "ifndef" => Some(depth + 1),
        "endif" => depth.checked_sub(1),
        "else" | "elif" if depth == 0 => None,
        _ => Some(depth),
    });
    is_test && depth == Some(0)
}

fn either(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(true) || b == Some(true) { Some(true) } else { a.and(b) }
}

fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    either(a.map(|it| !it), b.map(|it| !it)).map(|it| !it)
}

impl JoinedHeaders<'_> {
    fn add(&mut self, path: &Path, depth: usize) -> Result<()> {
        let real = path.real_path().unwrap_or_else(|_| path.into());
        if self.seen.iter().any(|(known, _)| *known == real) {
            return Ok(());
        }
        let text = self.parts.read(&real, depth)?;
        let lines = lines(&text);
        let is_once = |line: &SourceLine| line.directive() == Some(("pragma", "once"));
        let (mut has_guard, has_pragma) = (is_guarded(&lines), lines.iter().any(is_once));
        if has_guard || has_pragma {
            self.seen.push((real.clone(), self.conditions.len()));
        }
        // It may come again under another condition, and only the compiler knows whether both hold.
        let needs_guard = has_pragma && !has_guard && self.conditions.iter().any(|it| it.holds.is_none());
        let number = self.parts.files.iter().position(|file| *file == real).unwrap_or_default();
        let guard = format!("BUNDLED_HEADER_{number}");
        let needs_guard = needs_guard || self.defined.contains(&guard);
        if needs_guard {
            self.text += &format!("#ifndef {guard}\n#define {guard}\n");
            self.defined.insert(guard);
        }
        let outside = self.conditions.len();
        for line in lines.iter().filter(|line| !is_once(line)) {
            let is_compiled = self.conditions.iter().all(|it| it.holds != Some(false));
            let directive = line.directive().map(|(word, rest)| (word, self.with_known_headers(rest, path)));
            match directive.as_ref().map(|(word, rest)| (*word, rest.as_str())) {
                Some(("include", name)) if is_compiled => {
                    if let Some(header) = self.find(name, path) {
                        self.add(&header, depth + 1)?;
                        continue;
                    }
                }
                Some(("define", name)) if is_compiled => _ = self.defined.insert(first_word(name).into()),
                // A guard is no condition, and its `#endif` finds none to end.
                Some(("if" | "ifndef", _)) if std::mem::take(&mut has_guard) => {}
                Some((word @ ("if" | "ifdef" | "ifndef"), test)) => {
                    self.conditions.push(IfBranch { holds: self.test(word, test), earlier: Some(false) });
                }
                Some((word @ ("elif" | "elifdef" | "elifndef" | "else" | "endif"), test))
                    if self.conditions.len() > outside =>
                {
                    self.end_branch(word, test);
                }
                _ => {}
            }
            self.text += &directive.map_or(line.text.into(), |_| self.with_known_headers(line.text, path));
        }
        self.text += if needs_guard { "#endif\n" } else { "" };
        Ok(())
    }

    fn end_branch(&mut self, word: &str, test: &str) {
        let Some(IfBranch { holds, earlier }) = self.conditions.pop() else { return };
        let depth = self.conditions.len();
        // What a branch took in counts afterwards only if it is sure to be compiled.
        self.seen.retain(|(_, under)| *under <= depth || holds == Some(true));
        self.seen.iter_mut().for_each(|(_, under)| *under = depth.min(*under));
        if word != "endif" {
            let earlier = either(earlier, holds);
            let own = if word == "else" { Some(true) } else { self.test(&word[2..], test) };
            self.conditions.push(IfBranch { holds: both(earlier.map(|it| !it), own), earlier });
        }
    }

    /// A judge defines `ONLINE_JUDGE`, and none of the macros that turn on debugging.
    fn is_defined(&self, name: &str) -> Option<bool> {
        let is_for_debugging =
            ["LOCAL", "DEBUG"].iter().any(|word| name.split('_').any(|part| part == *word));
        (name == "ONLINE_JUDGE")
            .then_some(true)
            .or((is_for_debugging && !self.defined.contains(name)).then_some(false))
    }

    /// Knows tests of single macros, and a list of those with only `&&` or only `||`.
    fn test(&self, word: &str, test: &str) -> Option<bool> {
        let one = |test: &str| {
            let test = test.trim();
            let (is_denied, test) = test.strip_prefix('!').map_or((false, test), |rest| (true, rest));
            let words = Vec::from_iter(test.split(['(', ')', ' ', '\t']).filter(|it| !it.is_empty()));
            let holds = match words[..] {
                _ if test.matches('(').count() != test.matches(')').count() => None,
                ["0"] => Some(false),
                ["1"] => Some(true),
                [name] | ["defined", name] if first_word(name) == name => self.is_defined(name),
                _ => None,
            };
            holds.map(|holds| holds != is_denied)
        };
        match word {
            "ifdef" => self.is_defined(test),
            "ifndef" => self.is_defined(test).map(|it| !it),
            _ if test.contains('?') => None,
            _ if test.contains("||") => test.split("||").map(one).fold(Some(false), either),
            _ => test.split("&&").map(one).fold(Some(true), both),
        }
    }

    /// The user's header that `named` starts with, in quotes or angle brackets.
    fn find(&self, named: &str, from: &Path) -> Option<PathBuf> {
        let name = named.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
        let beside = from.parent().filter(|_| named.starts_with('"'));
        let installed = self.parts.installed.iter().filter(|_| name.starts_with("atcoder/"));
        let mut places =
            beside.into_iter().chain(self.parts.folders.iter().chain(installed).map(PathBuf::as_path));
        // A copy of GCC's header stands in for it on some machines, and the judge has the real one.
        places
            .find(|it| it.join(name).is_file())
            .map(|it| it.join(name))
            .filter(|_| !name.starts_with("bits/"))
    }

    /// A library that the bundle holds is there for `__has_include`, though the judge lacks it.
    fn with_known_headers(&self, test: &str, from: &Path) -> String {
        let mut text = test.to_owned();
        for (at, opening) in test.match_indices("__has_include(") {
            let Some((named, _)) = test[at + opening.len()..].split_once(')') else { continue };
            if named.starts_with('<') && self.find(named, from).is_some() {
                text = text.replace(&format!("{opening}{named})"), "1");
            }
        }
        text
    }
}
