//! Edits that widen a type, or the arithmetic of an expression, so that it no longer overflows.

use super::dialect::Dialect;
use super::edit::{Edit, EditKind};
use super::syntax::Node;

/// A type may be widened wherever a Rust file names it, if that is no more often than this.
const MOST_MENTIONS: usize = 6;

fn wider(node: Node) -> Option<&'static str> {
    let is_type =
        node.is("primitive_type sized_type_specifier integral_type floating_point_type type_identifier");
    if !is_type || node.is_in("sized_type_specifier") {
        return None;
    }
    Some(match (node.dialect(), node.text()) {
        (Dialect::Rust, "i8" | "i16" | "i32") => "i64",
        (Dialect::Rust, "u8" | "u16" | "u32") => "u64",
        (Dialect::Rust, "f32") => "f64",
        (Dialect::Java, "byte" | "short") => "int",
        (Dialect::Java, "int") => "long",
        (Dialect::Java, "Integer") => "Long",
        (Dialect::C | Dialect::Cpp, "short" | "int" | "unsigned" | "unsigned int" | "size_t") => "long long",
        (Dialect::C | Dialect::Cpp, "char" | "bool") => "int",
        (Dialect::C | Dialect::Cpp, "int32_t" | "uint32_t") => "int64_t",
        (_, "float") => "double",
        _ => return None,
    })
}

fn narrower(node: Node) -> Option<&'static str> {
    match node.text() {
        _ if node.is_token() || !node.plays("type") && !node.is_in("type_arguments") => None,
        "long long" | "ll" | "int64_t" | "long" => Some("int"),
        "i64" => Some("i32"),
        "u64" => Some("u32"),
        _ => None,
    }
}

pub fn propose(node: Node, edits: &mut Vec<Edit>) {
    if let Some(wider) = wider(node) {
        widen_type(node, wider, edits);
    }
    if let Some(narrower) = narrower(node) {
        edits.push(Edit::new(node, narrower, EditKind::Narrowing, 0.5).at(None));
    }
    let (cast, suffix) = match node.dialect() {
        Dialect::C | Dialect::Cpp => ("(long long)", "LL"),
        Dialect::Java => ("(long) ", "L"),
        Dialect::Rust | Dialect::Python => return,
    };
    let Some(parent) = node.parent() else { return };
    let is_integer = node.is_number() && node.text().bytes().all(|byte| byte.is_ascii_digit());
    let starts_calculation = node.is_first() && !node.is_binary() && !parent.is_in("subscript_argument_list");
    if is_integer
        && (parent.applies("<< *")
            || parent.parent().and_then(Node::callee).is_some_and(|name| name.text() == "accumulate"))
    {
        edits.push(Edit::new(node, format!("{}{suffix}", node.text()), EditKind::Width, 0.4));
    } else if starts_calculation && parent.applies("* + -") && !node.is_number() {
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
    // `int[] a = new int[n]` names its type twice, and Rust converts nothing by itself.
    let statement =
        node.lineage().find(|outer| outer.kind().ends_with("declaration") && outer.child("body").is_none());
    let file = node.lineage().last().filter(|_| node.dialect() == Dialect::Rust);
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
