//! Edits that add to an expression what its author forgot: a modulus, a running maximum, a sort, an index.

use super::dialect::Dialect;
use super::edit::{Edit, EditKind};
use super::lines::is_printed;
use super::scope::Scopes;
use super::syntax::{Node, Tree, is_among};

const MOST_VARIABLES: usize = 6;
const ALPHABETS: [&str; 3] = ["abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"];

/// The names and numbers that the program seems to take remainders by.
pub fn moduli<'a>(tree: &'a Tree) -> Vec<&'a str> {
    let is_prime =
        |node: Node| ["998244353", "1000000007", "10**9+7"].contains(&&*node.text().replace(' ', ""));
    let modulus = |node: Node<'a>| match node.parent() {
        Some(parent)
            if is_prime(node) && node.plays("right value") && !parent.operator().starts_with('%') =>
        {
            parent.child("left name declarator pattern").filter(|name| name.is("identifier")).map(Node::text)
        }
        _ if node.is_number() && is_prime(node) => Some(node.text()),
        _ => Some(node.text()).filter(|name| node.is("identifier") && name.eq_ignore_ascii_case("mod")),
    };
    let mut moduli: Vec<&str> = tree.nodes().filter_map(modulus).collect();
    moduli.sort_unstable();
    moduli.dedup();
    moduli.truncate(2);
    moduli
}

pub fn propose(node: Node, scopes: &Scopes, moduli: &[&str], edits: &mut Vec<Edit>) {
    if node.is_token() {
        return;
    }
    let mut push = |text: String, kind, likelihood| edits.push(Edit::new(node, text, kind, likelihood));
    reduce(node, moduli, &mut push);
    complete(node, scopes, &mut push);
    substitute(node, scopes, &mut push);
    match node.dialect() {
        Dialect::Python => python_idioms(node, scopes, &mut push),
        Dialect::Java => compare_objects(node, &mut push),
        _ => {}
    }
    if node.is("string string_literal") {
        let letters = node.text().trim_matches(['"', '\'']);
        let is_meant = |alphabet: &&str| letters.len() > 5 && letters.get(..3) == alphabet.get(..3);
        for alphabet in ALPHABETS.into_iter().filter(is_meant) {
            push(node.text().replace(letters, alphabet), EditKind::Constant, 0.6);
        }
    }
}

type Push<'p> = &'p mut dyn FnMut(String, EditKind, f64);

fn is_stored(node: Node) -> bool {
    node.plays("right value")
        && node.parent().is_some_and(|it| it.is_assignment() || it.is("init_declarator variable_declarator"))
}

/// A call of the standard `min`, `max` or `abs`.
fn call(node: Node, name: &str, arguments: &[&str]) -> Option<String> {
    Some(match node.dialect() {
        Dialect::C if name != "abs" => return None,
        Dialect::Rust => format!("({}).{name}({})", arguments[0], arguments[1..].join(", ")),
        Dialect::Java => format!("Math.{name}({})", arguments.join(", ")),
        _ => format!("{name}({})", arguments.join(", ")),
    })
}

fn reduce(node: Node, moduli: &[&str], push: Push) {
    let is_python = node.dialect() == Dialect::Python;
    let value = node.operand();
    for modulus in moduli.iter().filter(|_| !node.is_number()) {
        if is_printed(node) {
            push(format!("{value} % {modulus}"), EditKind::Modulus, 0.9);
        } else if node.applies("+ - *") && (is_stored(node) || node.is_in("return_statement")) {
            push(format!("{value} % {modulus}"), EditKind::Modulus, 0.2);
        } else if !is_python && node.applies("* + /") && node.parent().is_some_and(|it| !it.applies("%")) {
            push(format!("({value} % {modulus})"), EditKind::Modulus, 0.15);
        }
        if !is_python && (is_printed(node) || is_stored(node) && node.text().contains('-')) {
            push(format!("({value} % {modulus} + {modulus}) % {modulus}"), EditKind::Modulus, 0.4);
        }
    }
}

/// Keeps the expression, and puts more around it.
fn complete(node: Node, scopes: &Scopes, push: Push) {
    let (text, variable) = (node.text(), scopes.used_by(node));
    let is_scalar = variable.is_some_and(|variable| !variable.is_collection);
    if !(is_scalar || node.applies("+ - * / // %") || node.is_subscript() || node.is_call()) {
        return;
    }
    let mut push_call = |name, arguments: &[&str], likelihood| {
        call(node, name, arguments).into_iter().for_each(|text| push(text, EditKind::Function, likelihood));
    };
    let assignment = node.parent().filter(|it| it.is_assignment() && it.operator() == "=" && is_stored(node));
    if let Some((target, _)) = assignment.and_then(Node::sides)
        && (target.is_subscript() || scopes.used_by(target).is_some())
    {
        push_call("max", &[target.text(), text], 0.14);
        push_call("min", &[target.text(), text], 0.12);
    }
    let callee = node.parent().and_then(Node::parent).and_then(Node::callee).map_or("", Node::text);
    let is_result = is_printed(node) || node.is_in("return_statement") || callee == "range";
    let is_compared = node.parent().is_some_and(|parent| parent.applies("< <= > >= == !="));
    if is_result || is_compared || is_stored(node) && node.is_binary() || is_among(callee, "min max") {
        push_call("abs", &[text], 0.03);
    }
    let names = || scopes.numbers_near(node, MOST_VARIABLES).into_iter().filter(|name| *name != text);
    if is_result || is_stored(node) && node.is_binary() {
        push_call("max", &[text, "0"], 0.04);
        if node.dialect() != Dialect::Rust {
            names().for_each(|name| push_call("min", &[text, name], 0.015));
        }
    }
    if (is_result || is_stored(node) && !node.is_call()) && node.dialect() != Dialect::Rust {
        for (name, operator) in names().flat_map(|name| ["+", "-", "*"].map(|operator| (name, operator))) {
            push(format!("{} {operator} {name}", node.operand()), EditKind::Operator, 0.01);
        }
    }
    if is_result && node.dialect() != Dialect::Rust {
        let divide = if node.dialect() == Dialect::Python { "//" } else { "/" };
        ["*", divide]
            .into_iter()
            .for_each(|operator| push(format!("{} {operator} 2", node.operand()), EditKind::Operator, 0.06));
    }
    if let Some((left, right)) = node.sides().filter(|_| node.applies("/ //")) {
        let (operator, divisor) = (node.operator(), right.text());
        push(format!("({} + {divisor} - 1) {operator} {divisor}", left.text()), EditKind::Operator, 0.12);
    }
}

/// A variable for a number, an element for its index, or an argument for its call.
fn substitute(node: Node, scopes: &Scopes, push: Push) {
    let Some(parent) = node.parent().filter(|_| node.dialect() != Dialect::Rust) else { return };
    let is_target = parent.is("update_expression pattern_list pointer_expression")
        || node.is_first() && (parent.is_assignment() || parent.is("for_statement for_in_clause"));
    if node.is_number() && !node.is_in("list initializer_list array_initializer array_declarator") {
        let likelihood = if is_among(node.text(), "0 1 2") { 0.015 } else { 0.08 };
        for name in scopes.numbers_near(node, MOST_VARIABLES) {
            push(name.into(), EditKind::Variable, likelihood);
        }
    } else if scopes.used_by(node).is_some_and(|variable| !variable.is_collection) && !is_target {
        push("0".into(), EditKind::Constant, 0.015);
        push("1".into(), EditKind::Constant, 0.015);
        for collection in scopes.visible_at(node).filter(|variable| variable.is_collection).take(4) {
            push(format!("{}[{}]", collection.name, node.text()), EditKind::Variable, 0.02);
            if node.dialect() == Dialect::Python {
                push(format!("len({})", collection.name), EditKind::Variable, 0.02);
            }
        }
    } else if node.is_call() && node.dialect() == Dialect::Python && !node.is_in("expression_statement") {
        let receiver = node.child("function").and_then(|function| function.child("object"));
        let inner = receiver.or_else(|| node.child("arguments")?.parts().next());
        inner.into_iter().for_each(|inner| push(inner.operand(), EditKind::Function, 0.04));
    }
}

fn python_idioms(node: Node, scopes: &Scopes, push: Push) {
    let text = node.text();
    let arguments: Vec<Node> = node.child("arguments").into_iter().flat_map(Node::parts).collect();
    let with_argument = |last: &str| {
        let comma = if arguments.is_empty() { "" } else { ", " };
        format!("{}{comma}{last})", text.strip_suffix(')').unwrap_or(text))
    };
    match (node.callee().map_or("", Node::text), &arguments[..]) {
        ("pop", []) => push(with_argument("0"), EditKind::Function, 0.3),
        ("sort", []) | ("sorted", [_]) => {
            push(with_argument("reverse=True"), EditKind::Direction, 0.2);
            push(with_argument("key=lambda x: x[1]"), EditKind::Function, 0.12);
        }
        ("round", [value, ..]) => push(format!("int({} + 0.5)", value.text()), EditKind::Function, 0.5),
        ("range", [end]) => push(format!("range(1, {} + 1)", end.text()), EditKind::OffByOne, 0.25),
        ("map" | "filter" | "zip", _) if is_stored(node) => {
            push(format!("list({text})"), EditKind::Function, 0.1)
        }
        _ => {}
    }
    let is_walked = node.plays("right") && node.is_in("for_statement for_in_clause");
    if node.is_in("list_splat") || is_walked && scopes.used_by(node).is_some() {
        push(format!("sorted({text})"), EditKind::Function, if is_walked { 0.06 } else { 0.2 });
    }
    if let Some(stack) = text.strip_suffix("[-1]").filter(|_| node.is_subscript() && is_stored(node)) {
        push(format!("{stack}.pop()"), EditKind::Function, 0.1);
    }
    // `[[]] * n` is n times the same list.
    if let Some((list, count)) = node.sides().filter(|(list, _)| node.applies("*") && list.is("list"))
        && let Some(item) =
            list.parts().next().filter(|item| item.is_call() || item.text().starts_with(['[', '{']))
    {
        push(format!("[{} for _ in range({})]", item.text(), count.text()), EditKind::Function, 0.8);
    }
    let fills = node.parent().is_some_and(|list| list.is("list") && list.parts().count() == 1);
    let is_number =
        node.descendants().all(|it| it.is_token() || it.is_number() || it.kind().ends_with("operator"));
    if is_number && (fills || is_stored(node) && node.is_in("assignment")) {
        let is_low = text == "0" || text.starts_with('-');
        push(if is_low { "-10**20" } else { "10**20" }.into(), EditKind::Constant, 0.25);
    }
}

/// In Java `==` asks whether two strings or boxed numbers are the same object.
fn compare_objects(node: Node, push: Push) {
    let Some((left, right)) = node.sides().filter(|_| node.applies("== !=")) else { return };
    let is_object = |side: Node| side.is("identifier array_access method_invocation");
    let (has_text, is_boxed) = (right.is("string_literal"), left.is_call() && right.is_call());
    if has_text || is_object(left) && is_object(right) {
        let not = if node.operator() == "!=" { "!" } else { "" };
        let text = format!("{not}java.util.Objects.equals({}, {})", left.text(), right.text());
        push(text, EditKind::Comparison, if has_text || is_boxed { 0.8 } else { 0.1 });
    }
}
