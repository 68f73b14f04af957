//! What a name says of the problem that a file belongs to. Letter case never matters.

use crate::files::is_among;
use crate::problem::case_layouts;

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// What a program is for, if it is no solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProgramRole {
    Reference,
    Generator,
    Checker,
    Interactor,
    Validator,
}

impl ProgramRole {
    pub const ALL: [Self; 5] =
        [Self::Reference, Self::Generator, Self::Checker, Self::Interactor, Self::Validator];

    /// What its programs are called.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Reference => &["reference", "brute"],
            Self::Generator => &["generator", "gen", "generate"],
            Self::Checker => &["checker", "check"],
            Self::Interactor => &["interactor", "interact"],
            Self::Validator => &["validator", "validate"],
        }
    }

    pub fn title(self) -> &'static str {
        self.names()[0]
    }

    pub fn called(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| is_among(role.names(), word))
    }

    /// The role and the stem in `A_brute` or `brute-A`.
    pub fn with_stem(name: &str) -> impl Iterator<Item = (Self, &str)> {
        let last = name.rsplit_once(['_', '-']).map(|(stem, word)| (word, stem));
        [last, name.split_once(['_', '-'])]
            .into_iter()
            .flatten()
            .filter_map(|(word, stem)| Some((Self::called(word)?, stem)))
    }
}

pub fn same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

pub fn is_template(stem: &str) -> bool {
    stem.eq_ignore_ascii_case("template")
}

/// The stems that `name` could carry, in lower case and the longest first: `a1_2`, `a1` and `a` for `A1_2`.
pub fn carried(name: &str) -> Vec<String> {
    let name = name.to_lowercase();
    let letters = name.char_indices().skip(1).zip(name.chars());
    let ends = letters.filter(|((_, next), last)| {
        SEPARATORS.contains(next)
            || next.is_ascii_digit() && !last.is_ascii_digit() && !SEPARATORS.contains(last)
    });
    let mut stems: Vec<String> = ends.map(|((end, _), _)| name[..end].to_owned()).collect();
    stems.push(name);
    stems.reverse();
    stems
}

/// Whether it is what contests call their problems: `A`, `c2`.
pub fn is_label(name: &str) -> bool {
    matches!(name.as_bytes(), [letter] | [letter, b'0'..=b'9'] if letter.is_ascii_alphabetic())
}

/// Whether it starts as the files of a contest's problem do: `B1`, `C_Sum`. `n100` and `t1` are names for cases.
pub fn starts_with_label(name: &str) -> bool {
    name.starts_with(|first| matches!(first, 'a'..='m' | 'A'..='M'))
        && carried(name).iter().any(|it| is_label(it))
}

pub fn is_named_for_cases(folder: &str) -> bool {
    const STARTS: [&str; 8] = ["test", "case", "sample", "example", "data", "secret", "subtask", "group"];
    let name = folder.to_lowercase();
    case_layouts::is_role_folder(&name)
        || super::case_parts::is_part_folder(&name)
        || STARTS.iter().any(|start| name.starts_with(start))
        || name.ends_with("tests")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_ends_at_a_separator_or_where_a_number_starts() {
        let table = [
            ("A1_2", "a1_2 a1 a"),
            ("ab", "ab"),
            ("p10", "p10 p"),
            ("A.1", "a.1 a"),
            ("É-x", "é-x é"),
            ("", ""),
        ];
        for (name, stems) in table {
            assert_eq!(carried(name).join(" "), stems);
        }
    }
}
