//! A checked spec as a whole, and the limits on its inputs.

use super::checked::{Block, NamedRange, SiteInfo, Sums};
use super::pack_limits::Packing;
use crate::case_input::InputPart;
use crate::shrink::Site;
use crate::units::Bytes;

/// The largest input that is made, read or shrunk.
pub const MOST_INPUT: Bytes = Bytes::mib(256);

/// The most numbers, letters and lines in an input.
pub const MOST_STEPS: usize = 30_000_000;

/// What a statement mentions, which random inputs favour.
#[derive(Debug, Clone, Default)]
pub struct Mentions {
    /// None is empty.
    pub words: Vec<String>,
    pub numbers: Vec<i128>,
}

#[derive(Debug, Clone)]
pub struct Spec {
    /// Its file, as shown.
    pub name: String,
    pub mentions: Mentions,
    pub(super) source: String,
    pub(super) body: Block,
    /// In the order of their blocks. Empty if it describes standard input alone.
    pub(super) parts: Vec<InputPart>,
    pub(super) sites: Vec<SiteInfo>,
    pub(super) bounds: Vec<NamedRange>,
    /// One for each scope.
    pub(super) scope_sums: Vec<Sums>,
    /// The sites of all the sums, variables and sizes of sets, which are restored when a pass is undone.
    pub(super) sums: Vec<Site>,
    /// The first named count within a test.
    pub(super) lead: Option<Site>,
    /// Reading an input may take other choices than those that wrote it, so whatever is written is read back.
    pub(super) ambiguous: bool,
    pub(super) packing: Option<Packing>,
}

impl Spec {
    pub fn text(&self) -> &str {
        &self.source
    }

    /// Whether it describes arguments or files.
    pub fn has_parts(&self) -> bool {
        !self.parts.is_empty()
    }

    /// With these comments, of one line each, before its text.
    pub fn with_comments(mut self, comments: impl Iterator<Item = String>) -> Self {
        let comments: String = comments.map(|comment| format!("# {comment}\n")).collect();
        self.source.insert_str(0, &comments);
        for site in &mut self.sites {
            site.span = site.span.start + comments.len()..site.span.end + comments.len();
        }
        self
    }

    /// Whether an expression uses the number that is called `name`.
    pub fn uses(&self, name: &str) -> bool {
        self.sites.iter().any(|site| site.is_read && site.name.as_deref() == Some(name))
    }

    /// What it calls the first thing that an input chooses, if that has a name.
    pub fn first_name(&self) -> Option<&str> {
        self.sites.iter().find(|site| site.kind.is_some())?.name.as_deref()
    }
}
