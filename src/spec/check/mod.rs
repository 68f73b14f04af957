//! From a tree to a `Spec`: resolves its names to sites, works out its constants, and refuses what makes no sense.

mod checker;
mod clause;
mod expression;
mod history;
mod item;
mod names;
mod parts;
mod totals;

use self::checker::TreeChecker;
pub use self::checker::{has as has_option, lowest, value_of as option_value};
use self::names::Names;
use super::error::{Parsed, SpecError};
use super::model::Spec;
use super::pack_limits::Packing;
use super::tree::{Body, SyntaxNode};
use crate::shrink::{ChoiceKind, Site};

/// Every letter of an `alphabet` of a checked spec.
pub fn letters_of(alphabet: &SyntaxNode) -> String {
    TreeChecker::default().alphabet(alphabet).into_iter().flatten().collect()
}

/// The spans of `tree` are in `source`.
pub fn check(name: &str, source: &str, tree: &Body) -> Parsed<Spec> {
    if tree.clauses.is_empty() {
        return Err(
            SpecError::new(0..0, "the spec is empty").help("describe a line of input, like `n: 1..100`")
        );
    }
    let mut checker = TreeChecker::default();
    let scope = checker.names.open(false);
    let (body, parts) = checker.whole(tree, scope)?;
    checker.names.link_counts();
    let bounds = checker.names.ranges();
    let Names { sites, scope_sums, .. } = checker.names;
    let packing = Packing::of(&body, &scope_sums[scope].resets, &sites);
    let sums =
        scope_sums.iter().flat_map(|scope_sums| scope_sums.resets.clone()).chain(checker.state).collect();
    let is_lead = |&site: &Site| {
        let info = &sites[site as usize];
        info.kind == Some(ChoiceKind::Count)
            && info.name.is_some()
            && packing.as_ref().is_none_or(|packing| packing.count != site)
    };
    let lead = (0..sites.len() as Site).find(is_lead);
    Ok(Spec {
        name: name.into(),
        mentions: Default::default(),
        source: source.into(),
        body,
        parts,
        sites,
        bounds,
        scope_sums,
        sums,
        lead,
        ambiguous: checker.ambiguous,
        packing,
    })
}
