//! Small edits to a source file, found on its syntax tree and ranked by how often each is the slip.
//!
//! Nothing here builds or runs a program. An edit may well not compile.

mod conditions;
mod constants;
mod dialect;
mod edit;
mod expressions;
mod formats;
mod lines;
mod literal;
mod missing;
mod names;
mod observations;
mod operators;
mod output;
mod patch;
mod schemata;
mod scope;
mod site;
mod statements;
mod sweep;
mod syntax;
mod tautology;
mod types;

use std::collections::{BTreeMap, HashSet};

use crate::diagnostic::Result;
pub use dialect::Dialect;
pub use edit::{Edit, EditKind};
pub use formats::marking_failed_reads;
pub use lines::{LineKind, line_kinds};
pub use observations::Observations;
pub use patch::{Hunk, Patch};
pub use schemata::{Blame, ILL_TYPED, SELECTOR, Schemata};
pub use site::EditSite;
pub use sweep::{SweptEnd, SweptRun, sweep_selector, swept_runs};
use syntax::Tree;
pub use tautology::adds_tautology;

/// At most this many edits of one file are kept, the likeliest.
const MOST_EDITS: usize = 20_000;
/// A slip is taken to be repeated in at most this many places.
const MOST_REPEATS: usize = 4;

/// Every small edit of `source`, likeliest first. `words` are texts that the program ought to print.
pub fn edits(dialect: Dialect, source: &str, words: &[&str]) -> Result<Vec<Edit>> {
    let tree = Tree::parse(dialect, source)?;
    let scopes = scope::Scopes::of(&tree);
    let literals = constants::Literals::of(&tree, words);
    let members = names::members(&tree);
    let mut edits = Vec::new();
    for node in tree.nodes() {
        operators::propose(node, &scopes, &mut edits);
        constants::propose(node, &literals, &mut edits);
        names::propose(node, &scopes, &members, &mut edits);
        statements::propose(node, &scopes, &mut edits);
        types::propose(node, &mut edits);
        if edits.len() > 4 * MOST_EDITS {
            keep_likeliest(&mut edits, source);
        }
    }
    keep_likeliest(&mut edits, source);
    Ok(edits)
}

/// What might mend `source`, likeliest first: its `edits`, what it may lack, and changes in several places.
pub fn patches(dialect: Dialect, source: &str, clues: &Observations) -> Result<Vec<Patch>> {
    let mut small = edits(dialect, source, &clues.words())?;
    small.retain(|edit| edit.kind != EditKind::Narrowing);
    let tree = Tree::parse(dialect, source)?;
    let (scopes, moduli) = (scope::Scopes::of(&tree), expressions::moduli(&tree));
    let mut patches = output::patches(&tree, &scopes, clues);
    patches.extend(formats::patches(&tree, &scopes, clues));
    patches.extend(missing::guards(tree.nodes(), &scopes, clues));
    for node in tree.nodes() {
        conditions::propose(node, &scopes, &mut small);
        expressions::propose(node, &scopes, &moduli, &mut small);
        missing::propose(node, &scopes, &moduli, &mut patches);
        if small.len() > 4 * MOST_EDITS {
            keep_likeliest(&mut small, source);
        }
    }
    keep_likeliest(&mut small, source);
    patches.extend(small.into_iter().map(Patch::from));
    patches.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    let mut seen = HashSet::new();
    patches.retain(|patch| {
        let changes: Vec<_> =
            patch.edits().iter().map(|edit| (edit.span.clone(), edit.text.clone())).collect();
        changes.iter().any(|(span, text)| source[span.clone()] != *text) && seen.insert(changes)
    });
    patches.extend(repeated(&patches, source));
    patches.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    patches.truncate(MOST_EDITS);
    Ok(patches)
}

/// The same edit in every place where it can be made, since a slip is often copied.
fn repeated(patches: &[Patch], source: &str) -> Vec<Patch> {
    let mut alike: BTreeMap<_, Vec<Edit>> = BTreeMap::new();
    for patch in patches.iter().filter(|patch| patch.likelihood >= 0.2 && !patch.has(EditKind::Forced)) {
        if let [edit] = patch.edits() {
            alike.entry((&source[edit.span.clone()], &edit.text)).or_default().push(edit.clone());
        }
    }
    let groups = alike.into_values().filter(|edits| (2..=MOST_REPEATS).contains(&edits.len()));
    groups.filter_map(|edits| Patch::new(edits.clone(), 0.3 * edits[edits.len() - 1].likelihood)).collect()
}

/// Sorts `edits`, and drops those that change nothing or repeat a likelier one.
fn keep_likeliest(edits: &mut Vec<Edit>, source: &str) {
    edits.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    let mut seen = HashSet::new();
    edits.retain(|edit| {
        source[edit.span.clone()] != edit.text && seen.insert((edit.span.clone(), edit.text.clone()))
    });
    edits.truncate(MOST_EDITS);
}

#[cfg(test)]
mod tests;
