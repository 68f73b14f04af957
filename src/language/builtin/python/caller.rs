//! How the functions of a Python file are called.

use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Tree};
use crate::language::added_code::{Caller, Reduction};

/// A sequence is cut into no more pieces than this, of which one at a time is left out.
const MOST_PIECES: usize = 32;

pub const CALLER: Caller =
    Caller { script: "blockhouse_caller.py", last_expression, reductions, first_print };

/// On one line, with no blank before a comma or just inside a bracket.
fn last_expression(case: &str) -> Option<String> {
    let tree = Tree::parse(&super::edits::EDITS.grammar, case).ok()?;
    let last = tree.nodes().next()?.parts().next_back().filter(|it| !it.is_broken())?;
    let (mut text, mut end) = (String::new(), last.span().start);
    for leaf in last.descendants().filter(|it| it.is(Text) || it.children().next().is_none()) {
        let Some(gap) = case.get(end..leaf.span().start) else { continue };
        let is_tight = text.ends_with(['(', '[', '{']) || leaf.has_kind(", ) ] }");
        text += if gap.is_empty() || is_tight { "" } else { " " };
        text += leaf.text();
        end = leaf.span().end;
    }
    Some(text)
}

fn reductions(case: &str) -> Vec<Reduction> {
    let Ok(tree) = Tree::parse(&super::edits::EDITS.grammar, case) else { return Vec::new() };
    let (mut cuts, mut lower) = (Vec::new(), Vec::new());
    for node in tree.nodes().filter(|node| !node.is_broken()) {
        let items = Vec::from_iter(node.parts().map(Node::text));
        // A tuple within a value is most likely a record, which needs all its fields.
        let is_sequence = node.has_kind("tuple") && node.is_in(Arguments | Assignment);
        if is_sequence || node.has_kind("list set dictionary") {
            let inside = node.span().start + 1..node.span().end - 1;
            for rest in fewer(&items).filter(|rest| !rest.is_empty() || !node.has_kind("set")) {
                let comma = if is_sequence && rest.len() == 1 { "," } else { "" };
                cuts.push((inside.clone(), rest.join(", ") + comma));
            }
        } else if node.has_kind("string_content") && !node.text().contains(['\\', '{', '"', '\'']) {
            let letters = Vec::from_iter(node.text().chars());
            cuts.extend(fewer(&letters).map(|rest| (node.span(), String::from_iter(rest))));
        }
        // Numbers that are in order stay so, and stay apart.
        let numbers = items.iter().map(|text| text.parse().ok()).collect::<Option<Vec<i128>>>();
        let rising = numbers.filter(|numbers| numbers.is_sorted() && !node.is(Arguments));
        for (index, part) in node.parts().enumerate().filter(|(_, part)| part.has_kind("integer")) {
            let Ok(value) = part.text().parse::<i128>() else { continue };
            let before = rising.as_ref().and_then(|numbers| numbers.get(index.checked_sub(1)?));
            let least = before.map_or(0, |before| (before + 1).clamp(0, value));
            let mut values = vec![least, least.midpoint(value), value - (value - least) / 8, value - 1];
            values.dedup();
            values.retain(|it| (least..value).contains(it));
            lower.extend(values.into_iter().map(|it| (part.span(), it.to_string())));
        }
    }
    [cuts, lower].concat()
}

/// `items` without all of them, then without each half, and so on.
fn fewer<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let sizes = std::iter::successors(Some(items.len()), |size| (*size > 1).then(|| size.div_ceil(2)));
    sizes.take_while(|size| *size > 0 && size * MOST_PIECES >= items.len()).flat_map(move |size| {
        let without = move |start: usize| [&items[..start], &items[items.len().min(start + size)..]].concat();
        (0..items.len()).step_by(size).map(without)
    })
}

fn first_print(code: &str) -> Option<usize> {
    let tree = Tree::parse(&super::edits::EDITS.grammar, code).ok()?;
    let is_guard = |it: Node| it.child("condition").is_some_and(|it| it.text().contains("__main__"));
    let runs = |node: &Node| !node.is_within(Function | Scope) && !node.lineage().any(is_guard);
    tree.nodes().filter(|node| node.calls("print input")).find(runs).map(Node::line)
}
