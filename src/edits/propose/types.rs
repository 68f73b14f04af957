//! Edits that widen a type, or the arithmetic of an expression, so that it no longer overflows.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::syntax::Node;
use crate::edits::syntax::SyntaxConstruct::*;

/// A type may be widened wherever a file names it, if that is no more often than this.
const MOST_MENTIONS: usize = 6;

pub fn propose(node: Node, edits: &mut Vec<Edit>) {
    let other = |pairs: &[(&[&str], &'static str)]| {
        pairs.iter().find(|pair| pair.0.contains(&node.text())).map(|pair| pair.1)
    };
    if node.is(Type)
        && !node.is_in(Type)
        && let Some(wider) = other(node.spelling().wider)
    {
        widen_type(node, wider, edits);
    }
    let names_type = !node.is_token() && (node.plays("type") || node.is_in(TypeArguments));
    if names_type && let Some(narrower) = other(node.spelling().narrower) {
        edits.push(Edit::new(node, narrower, EditKind::Narrowing, 0.5).at(None));
    }
    let Some(((cast, suffix), parent)) = node.spelling().long.zip(node.parent()) else { return };
    let is_integer = node.is(Number) && node.text().bytes().all(|byte| byte.is_ascii_digit());
    let starts_calculation = node.is_first() && !node.is_binary() && !parent.is_in(Indices);
    if is_integer && (parent.applies("<< *") || node.is_argument_of("accumulate")) {
        edits.push(Edit::new(node, format!("{}{suffix}", node.text()), EditKind::Width, 0.4));
    } else if starts_calculation && parent.applies("* + -") && !node.is(Number) {
        let likelihood = if parent.applies("*") { 0.4 } else { 0.15 };
        edits.push(Edit::new(node, format!("{cast}{}", node.text()), EditKind::Width, likelihood));
    } else if starts_calculation && parent.applies("/") {
        edits.push(Edit::new(node, format!("(double){}", node.text()), EditKind::Operator, 0.1));
    }
}

fn widen_type(node: Node, wider: &str, edits: &mut Vec<Edit>) {
    let declared = node.parent().and_then(|parent| parent.child("declarator")).map_or("", Node::text);
    if declared.starts_with("main") {
        return;
    }
    let is_counter = node.lineage().any(|outer| outer.plays("initializer init"));
    let likelihood = if is_counter || wider == "int" { 0.08 } else { 0.3 };
    edits.push(Edit::new(node, wider, EditKind::Width, likelihood).at(None));
    // `int[] a = new int[n]` names its type twice, and some languages convert nothing unasked.
    let statement =
        node.lineage().find(|outer| outer.kind().ends_with("declaration") && outer.child("body").is_none());
    let file = node.lineage().last().filter(|_| node.grammar().infers_types);
    for (region, likelihood) in [(statement, 0.29), (file, 0.2)] {
        let same = |other: &Node| other.kind() == node.kind() && other.text() == node.text();
        let mentions: Vec<Node> =
            region.into_iter().flat_map(Node::descendants).filter(same).take(MOST_MENTIONS + 1).collect();
        if let [first, .., last] = mentions[..]
            && first == node
            && mentions.len() <= MOST_MENTIONS
        {
            let mut text = wider.to_owned();
            for pair in mentions.windows(2) {
                text = text + &node.source()[pair[0].span().end..pair[1].span().start] + wider;
            }
            let span = first.span().start..last.span().end;
            edits.push(Edit { span, ..Edit::new(node, text, EditKind::Width, likelihood).at(None) });
        }
    }
}
