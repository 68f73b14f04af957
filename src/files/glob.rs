//! Patterns for the names of cases, groups and submissions.

use std::sync::OnceLock;

use crate::diagnostic::{Diagnostic, Result};

/// The most pairs of a pattern and a case that are tried when a problem is loaded.
pub const MOST_PAIRS: usize = 5_000_000;

const WILDCARDS: [char; 6] = ['*', '?', '[', '{', '}', '\\'];

/// A pattern for names, where `*` also crosses `/`. Naming a folder names everything in it.
#[derive(Debug, Clone)]
pub struct Glob {
    glob: globset::Glob,
    /// Compiled when first needed, which for a plain name is never.
    matcher: OnceLock<globset::GlobMatcher>,
}

impl Glob {
    pub fn new(pattern: &str) -> Result<Self> {
        Self::build(pattern, false)
    }

    /// One whose `*` stays inside a folder's name.
    pub fn of_paths(pattern: &str) -> Result<Self> {
        // The names in a package have no blanks, so those in `{a, b}` are only for the eye.
        Self::build(&if pattern.contains('{') { pattern.replace(' ', "") } else { pattern.into() }, true)
    }

    fn build(pattern: &str, within_folder: bool) -> Result<Self> {
        if pattern.len() > 1000 || pattern.matches('{').count() > 20 {
            return Err(Diagnostic::new("a pattern has at most 1,000 characters and 20 pairs of braces"));
        }
        match globset::GlobBuilder::new(pattern.trim_end_matches('/'))
            .literal_separator(within_folder)
            .empty_alternates(true)
            .backslash_escape(true)
            .build()
        {
            Ok(glob) => Ok(Self { glob, matcher: OnceLock::new() }),
            Err(error) => Err(Diagnostic::new(format!("`{pattern}` is not a pattern: {}", error.kind()))),
        }
    }

    pub fn pattern(&self) -> &str {
        self.glob.glob()
    }

    /// What every name that it matches starts with.
    pub fn prefix(&self) -> &str {
        self.pattern().split(WILDCARDS).next().unwrap_or_default()
    }

    pub fn matches(&self, name: &str) -> bool {
        let is_plain = self.prefix() == self.pattern();
        let matcher = || self.matcher.get_or_init(|| self.glob.compile_matcher());
        let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        folders.chain([name]).any(|part| self.pattern() == part || !is_plain && matcher().is_match(part))
    }

    /// Whether a pattern that spells out an extension or a folder, like `cases/big*` or `*.in`, matches `path`.
    pub fn matches_file(&self, path: &str) -> bool {
        self.pattern().contains(['.', '/']) && self.matches(path)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::files::tests::seeded;

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn the_shortcuts_agree_with_the_matcher(
            pattern in r"([ab/.*?]|\*\*|\[ab\]|\{a,b\}){1,4}",
            names in prop::collection::vec("[ab]{1,2}([/.][ab]{1,2}){0,2}", 40),
        ) {
            let Ok(glob) = Glob::new(&pattern) else { return Ok(()) };
            let matcher = glob.glob.compile_matcher();
            for name in names.iter().filter(|name| matcher.is_match(name)) {
                prop_assert!(glob.matches(name) && name.starts_with(glob.prefix()), "{name}");
            }
        }
    }
}
