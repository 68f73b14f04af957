//! Arrays that are too small: one of them, those of one declaration, or all that have the same size.

use std::collections::BTreeMap;

use crate::edits::edit::{Edit, EditKind};
use crate::edits::patch::Patch;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Tree};

/// No array is given more elements than this.
const MOST_ELEMENTS: u64 = 40_000_000;

pub fn patches(tree: &Tree) -> Vec<Patch> {
    let sizes: Vec<(Node, u64)> = tree.nodes().filter_map(|node| Some((node, size(node)?))).collect();
    let mut groups: BTreeMap<_, Vec<(Node, u64)>> = BTreeMap::new();
    for &(node, value) in &sizes {
        let array = node.lineage().filter(|outer| outer.is(ArrayDeclarator)).last().unwrap_or(node);
        for key in [("array", array.id() as u64), ("line", node.line() as u64), ("size", value)] {
            groups.entry(key).or_default().push((node, value));
        }
    }
    let mut patches = Vec::new();
    for group in groups.into_values() {
        for (least, factor, likelihood) in [(100, 3, 0.33), (5005, 10, 0.26), (1_000_005, 100, 0.21)] {
            let grown = |&(node, value): &(Node, u64)| {
                let size = value.saturating_mul(factor).max(least);
                let text = node.text().replace(node.text().trim(), &size.to_string());
                let fits = size.saturating_pow(dimensions(node)) <= MOST_ELEMENTS;
                fits.then(|| Edit::new(node, text, EditKind::Capacity, likelihood))
            };
            let edits: Option<Vec<Edit>> = group.iter().map(grown).collect();
            // Of two patches that both mend it, the one that changes less is shown.
            let likelihood = likelihood - 0.002 * group.len().min(20) as f64;
            patches.extend(edits.and_then(|edits| Patch::new(edits, likelihood)));
        }
    }
    patches
}

/// The value of a number that is in the size of an array, or that a name in such a size is defined as.
fn size(node: Node) -> Option<u64> {
    let value = Some(node).filter(|it| it.is(Number | MacroBody))?.text().trim().parse().ok()?;
    let is_offset = node.plays("right") && node.is_operand_of("+ -");
    (dimensions(node) > 0 && !is_offset).then_some(value)
}

/// Those of the array that `number` is a size of, or the most if there are several.
fn dimensions(number: Node) -> u32 {
    let direct = |node: Node| {
        let size = node.lineage().find(|outer| outer.plays("size") || outer.is(Dimension));
        let Some(array) = size.and_then(Node::parent) else { return 0 };
        let whole = array.lineage().take_while(|outer| outer.is(ArrayDeclarator)).last().unwrap_or(array);
        whole.text().matches('[').count().max(1) as u32
    };
    let name =
        number.parent().filter(|_| number.is_within(Constant)).and_then(|it| it.child("name declarator"));
    let all = number.lineage().last().into_iter().flat_map(Node::descendants);
    match name.filter(|name| name.is(Identifier)) {
        Some(name) => {
            all.filter(|it| it.is(Identifier) && it.text() == name.text()).map(direct).max().unwrap_or(0)
        }
        None => direct(number),
    }
}
