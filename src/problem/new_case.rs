//! Where a new case of a problem is saved, so that it lies as the others do and is found again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::case::Case;
use super::case_layouts;
use crate::files::{self, extension};
use crate::sys::Slashed;

/// The place of a case that is yet to be written. Its folders may not exist.
#[derive(Debug, PartialEq, Eq)]
pub struct NewCase {
    /// As reports will show it.
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
}

/// For the input and the answer, what stands before and after a case's own part of their paths.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct CasePattern([(String, String); 2]);

impl CasePattern {
    /// `PREFIX1.in` with `PREFIX1.ans`.
    pub fn with_prefix(prefix: &str) -> Self {
        Self([".in", ".ans"].map(|end| (prefix.into(), end.into())))
    }

    /// `in/1.txt` with `out/1.txt`.
    pub fn in_folders() -> Self {
        Self(["in/", "out/"].map(|start| (start.into(), ".txt".into())))
    }

    fn case(&self, folder: &Path, part: &str) -> NewCase {
        let [input, answer] = self.0.each_ref().map(|(start, end)| format!("{start}{part}{end}"));
        let name = case_layouts::pair(&[&input, &answer]).pop().map_or_else(|| part.into(), |set| set.name);
        NewCase { name, input: folder.join(input), answer: folder.join(answer) }
    }

    /// The pattern of a numbered case under `folder`, with its number as it is written.
    fn of(case: &Case, folder: &Path) -> Option<(Self, String)> {
        let split = |path: &Path| {
            let path = path.strip_prefix(folder).ok()?.slashed();
            let before_end = path.trim_end_matches(|it: char| !it.is_ascii_digit());
            let start = before_end.trim_end_matches(|it: char| it.is_ascii_digit());
            Some((
                (start.to_owned(), path[before_end.len()..].to_owned()),
                before_end[start.len()..].to_owned(),
            ))
        };
        let ((input, number), (answer, same)) =
            (split(case.input.path()?)?, split(case.answer.as_ref()?.path()?)?);
        // What `--save` wrote ends in a hash.
        let is_saved = ["stress-", "audit-", "generated-", "hack-"].iter().any(|word| input.0.contains(word));
        (number == same && (1..7).contains(&number.len()) && !is_saved)
            .then_some((Self([input, answer]), number))
    }
}

/// How the new cases of a problem are named.
#[derive(Debug, Clone)]
pub struct Naming {
    /// For a case with a name, and for a numbered one if there is none to follow.
    pub usual: CasePattern,
    /// Numbered cases may be followed. They may not if that would add to a group with points.
    pub follows: bool,
    /// Where a case goes that has more than an input and an answer, if the usual folder is a package's.
    pub folder_for_parts: Option<PathBuf>,
}

impl Naming {
    pub fn named(&self, folder: &Path, cases: &[Case], name: &str) -> NewCase {
        let mut pattern = self.usual.clone();
        let mut answers = cases.iter().filter_map(|case| case.answer.as_ref()?.path()).peekable();
        if pattern.0[1].1 == ".ans" && answers.peek().is_some() && answers.all(|it| extension(it) == "out") {
            pattern.0[1].1 = ".out".into();
        }
        pattern.case(folder, name)
    }

    /// Where the answer to `input` belongs, so that the two are paired.
    pub fn answer_to(&self, folder: &Path, cases: &[Case], input: &Path) -> Option<PathBuf> {
        let own = input.strip_prefix(folder).ok()?.slashed();
        let seen = cases.iter().filter_map(|case| Some(CasePattern::of(case, folder)?.0));
        seen.chain([self.usual.clone(), CasePattern::with_prefix("")]).find_map(|pattern| {
            let (start, end) = &pattern.0[0];
            Some(pattern.case(folder, own.strip_prefix(start)?.strip_suffix(end)?).answer)
        })
    }

    /// The first free number after those of the commonest pattern among `cases`.
    pub fn next(&self, folder: &Path, cases: &[Case]) -> NewCase {
        let prefix = self.usual.0[0].0.strip_suffix('_').unwrap_or_default().to_lowercase();
        let mut numbers: BTreeMap<CasePattern, Vec<String>> = BTreeMap::new();
        for (pattern, number) in cases.iter().filter_map(|case| CasePattern::of(case, folder)) {
            // The digit in `A1.in` is no number of a case if the problem is A1.
            if self.follows && pattern.0[0].0.to_lowercase().contains(&prefix) {
                numbers.entry(pattern).or_default().push(number);
            }
        }
        let (pattern, numbers) = (numbers.into_iter().max_by_key(|(_, numbers)| numbers.len()))
            .unwrap_or_else(|| (self.usual.clone(), Vec::new()));
        let digits = numbers.iter().map(String::len).min().unwrap_or(1);
        let mut number = numbers.iter().filter_map(|it| it.parse::<u64>().ok()).max().unwrap_or(0);
        // `A2.in` would be the case of an `A2.cpp`, and the input of an `A2.out` that is there.
        let beside = files::children(folder).unwrap_or_default().files;
        loop {
            number += 1;
            let case = pattern.case(folder, &format!("{number:0digits$}"));
            let is_taken = [&case.input, &case.answer].iter().any(|path| path.symlink_metadata().is_ok())
                || cases.iter().any(|it| it.name.eq_ignore_ascii_case(&case.name))
                || beside.iter().any(|path| files::stem(path).eq_ignore_ascii_case(&case.name));
            if !is_taken {
                return case;
            }
        }
    }
}
