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
use self::names::Names;
use super::error::{Parsed, SpecError};
use super::model::Spec;
use super::pack_limits::Packing;
use super::tree::Body;
use crate::shrink::{ChoiceKind, Site};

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
