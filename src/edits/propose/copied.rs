//! The same edit in several places, since a slip is often copied.

use std::collections::BTreeMap;

use crate::edits::edit::{Edit, EditKind};
use crate::edits::patch::Patch;

/// A slip is taken to be repeated in at most this many places.
const MOST_REPEATS: usize = 4;

/// Each likely edit among `single`, wherever it can be made in `source`, and wherever it can on one line.
pub fn patches(single: &[Patch], source: &str) -> Vec<Patch> {
    let mut alike: BTreeMap<_, Vec<Edit>> = BTreeMap::new();
    for patch in single.iter().filter(|patch| !patch.has(EditKind::Forced)) {
        let [edit] = patch.edits() else { continue };
        for (line, least) in [(None, 0.2), (Some(edit.line), 0.1)] {
            if patch.likelihood >= least {
                alike.entry((&source[edit.span.clone()], &edit.text, line)).or_default().push(edit.clone());
            }
        }
    }
    let patch = |((.., line), edits): ((_, _, Option<usize>), Vec<Edit>)| {
        let is_one_line = edits.iter().all(|edit| edit.line == edits[0].line);
        let likelihood = if is_one_line { 0.4 } else { 0.15 } * edits[edits.len() - 1].likelihood;
        let is_wanted = (2..=MOST_REPEATS).contains(&edits.len()) && is_one_line == line.is_some();
        Patch::new(edits, likelihood).filter(|_| is_wanted)
    };
    alike.into_iter().filter_map(patch).collect()
}
