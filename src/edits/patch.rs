//! A patch: the edits that together make one change to a source.

use super::edit::{Edit, EditKind};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Patch {
    /// In the order of the text, and no two overlap.
    edits: Vec<Edit>,
    /// As an edit's.
    pub likelihood: f64,
}

/// Whole lines of a source, and what a patch makes of them.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Hunk {
    pub line: usize,
    pub before: String,
    pub after: String,
}

impl From<Edit> for Patch {
    fn from(edit: Edit) -> Self {
        Self { likelihood: edit.likelihood, edits: vec![edit] }
    }
}

impl Patch {
    /// `None` if there are no edits, or two overlap.
    pub fn new(mut edits: Vec<Edit>, likelihood: f64) -> Option<Self> {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let are_apart = edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start);
        (are_apart && !edits.is_empty()).then_some(Self { edits, likelihood })
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// With each edit moved by `moved`, which keeps their order.
    pub(super) fn map(self, moved: impl FnMut(Edit) -> Edit) -> Self {
        Self { edits: self.edits.into_iter().map(moved).collect(), ..self }
    }

    pub fn has(&self, kind: EditKind) -> bool {
        self.edits.iter().any(|edit| edit.kind == kind)
    }

    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.edits.iter().map(|edit| edit.line)
    }

    pub fn apply(&self, source: &str) -> String {
        if self.edits.is_empty() { source.to_owned() } else { self.joined(source).apply(source) }
    }

    /// A patch that is not empty, as one edit from its first to its last.
    pub fn joined(&self, source: &str) -> Edit {
        Edit { likelihood: self.likelihood, ..join(&self.edits, source) }
    }

    /// One for each group of edits that share a line.
    pub fn hunks(&self, source: &str) -> Vec<Hunk> {
        let groups = self.edits.chunk_by(|a, b| !source[a.span.end..b.span.start].contains('\n'));
        groups.map(|group| Hunk::of(&join(group, source), source)).collect()
    }

    /// The slips that it mends, in a line.
    pub fn describe(&self, source: &str) -> String {
        let Some(first) = self.edits.first() else { return String::new() };
        let mut slips: Vec<&str> = self.edits.iter().map(|edit| edit.kind.slip()).collect();
        slips.dedup();
        if self.edits.len() == 1 { first.describe(source) } else { slips.join(", and ") }
    }

    /// This patch of `source`, and then `later`, which is a patch of the result. `None` if an edit of
    /// `later` lies partly in what this one wrote.
    pub fn then(&self, later: &Self, source: &str) -> Option<Self> {
        let mut edits = self.edits.clone();
        // From the back, so that a change within an earlier edit moves none that is still to come.
        'later: for edit in later.edits.iter().rev() {
            let (mut added, mut removed) = (0, 0);
            for (index, earlier) in self.edits.iter().enumerate() {
                let start = earlier.span.start + added - removed;
                let end = start + earlier.text.len();
                if edit.span.start >= end {
                    (added, removed) = (added + earlier.text.len(), removed + earlier.span.len());
                } else if edit.span.end <= start {
                    break;
                } else if start <= edit.span.start && edit.span.end <= end {
                    edits[index]
                        .text
                        .replace_range(edit.span.start - start..edit.span.end - start, &edit.text);
                    continue 'later;
                } else {
                    return None;
                }
            }
            let span = edit.span.start + removed - added..edit.span.end + removed - added;
            let line = 1 + source[..span.start].matches('\n').count();
            edits.push(Edit { span, line, ..edit.clone() });
        }
        Self::new(edits, later.likelihood * if self.edits.is_empty() { 1.0 } else { self.likelihood })
    }
}

impl Hunk {
    pub fn of(edit: &Edit, source: &str) -> Self {
        let (before, after) = edit.lines(source);
        Self { line: edit.line, before, after }
    }
}

fn join(edits: &[Edit], source: &str) -> Edit {
    let mut joined = edits[0].clone();
    for edit in &edits[1..] {
        joined.text = joined.text + &source[joined.span.end..edit.span.start] + &edit.text;
        joined.span.end = edit.span.end;
        joined.site.take_if(|site| Some(&*site) != edit.site.as_ref());
        joined.stand_in = None;
    }
    joined
}
