//! Edits that add to an expression what its author forgot: a modulus, a running maximum, a sort, an index.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Spelling, Tree, Variables, is_among, is_printed};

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
            parent.child("left name declarator pattern").filter(|name| name.is(Identifier)).map(Node::text)
        }
        _ if node.is(Number) && is_prime(node) => Some(node.text()),
        _ => Some(node.text()).filter(|name| node.is(Identifier) && name.eq_ignore_ascii_case("mod")),
    };
    let mut moduli: Vec<&str> = tree.nodes().filter_map(modulus).collect();
    moduli.sort_unstable();
    moduli.dedup();
    moduli.truncate(2);
    moduli
}

pub fn propose(node: Node, variables: &Variables, moduli: &[&str], edits: &mut Vec<Edit>) {
    if node.is_token() {
        return;
    }
    let mut push = |text: String, kind, likelihood| edits.push(Edit::new(node, text, kind, likelihood));
    reduce(node, moduli, &mut push);
    complete(node, variables, &mut push);
    substitute(node, variables, &mut push);
    if node.is(Text) {
        let letters = node.text().trim_matches(['"', '\'']);
        let is_meant = |alphabet: &&str| letters.len() > 5 && letters.get(..3) == alphabet.get(..3);
        for alphabet in ALPHABETS.into_iter().filter(is_meant) {
            push(node.text().replace(letters, alphabet), EditKind::Constant, 0.6);
        }
    }
}

type Push<'p> = &'p mut dyn FnMut(String, EditKind, f64);

fn reduce(node: Node, moduli: &[&str], push: Push) {
    let is_signed = node.spelling().has_negative_remainders;
    let value = node.operand();
    for modulus in moduli.iter().filter(|_| !node.is(Number)) {
        if is_printed(node) {
            push(format!("{value} % {modulus}"), EditKind::Modulus, 0.9);
        } else if node.applies("+ - *") && (node.is_stored() || node.is_in(Return)) {
            push(format!("{value} % {modulus}"), EditKind::Modulus, 0.2);
        } else if is_signed && node.applies("* + /") && node.parent().is_some_and(|it| !it.applies("%")) {
            push(format!("({value} % {modulus})"), EditKind::Modulus, 0.15);
        }
        if is_signed && (is_printed(node) || node.is_stored() && node.text().contains('-')) {
            push(format!("({value} % {modulus} + {modulus}) % {modulus}"), EditKind::Modulus, 0.4);
        }
    }
}

/// Keeps the expression, and puts more around it.
fn complete(node: Node, variables: &Variables, push: Push) {
    let text = node.text();
    if !(variables.is_scalar(node) || node.applies("+ - * / // %") || node.is(Subscript | Call)) {
        return;
    }
    let (Spelling { call, whole_division, .. }, can_mix) = (*node.spelling(), !node.grammar().infers_types);
    let mut push_call = |name, arguments: &[&str], likelihood| {
        call(name, arguments).into_iter().for_each(|text| push(text, EditKind::Function, likelihood));
    };
    let assignment = node.parent().filter(|it| it.is(Assignment) && it.operator() == "=" && node.is_stored());
    if let Some((target, _)) = assignment.and_then(Node::sides)
        && (target.is(Subscript) || variables.used_by(target).is_some())
    {
        push_call("max", &[target.text(), text], 0.14);
        push_call("min", &[target.text(), text], 0.12);
    }
    let is_result = is_printed(node) || node.is_in(Return) || node.is_argument_of("range");
    let is_compared = node.is_operand_of("< <= > >= == !=");
    if is_result || is_compared || node.is_stored() && node.is_binary() || node.is_argument_of("min max") {
        push_call("abs", &[text], 0.03);
    }
    let names = || variables.numbers_near(node, MOST_VARIABLES).into_iter().filter(|name| *name != text);
    if is_result || node.is_stored() && node.is_binary() {
        push_call("max", &[text, "0"], 0.04);
        if can_mix {
            names().for_each(|name| push_call("min", &[text, name], 0.015));
        }
    }
    if (is_result || node.is_stored() && !node.is(Call)) && can_mix {
        for (name, operator) in names().flat_map(|name| ["+", "-", "*"].map(|operator| (name, operator))) {
            push(format!("{} {operator} {name}", node.operand()), EditKind::Operator, 0.01);
        }
    }
    if is_result && can_mix {
        for operator in ["*", whole_division] {
            push(format!("{} {operator} 2", node.operand()), EditKind::Operator, 0.06);
        }
    }
    if let Some((left, right)) = node.sides().filter(|_| node.applies("/ //")) {
        let (operator, divisor) = (node.operator(), right.text());
        push(format!("({} + {divisor} - 1) {operator} {divisor}", left.text()), EditKind::Operator, 0.12);
    }
}

/// A variable for a number, or an element for its index.
fn substitute(node: Node, variables: &Variables, push: Push) {
    let Some(parent) = node.parent().filter(|_| !node.grammar().infers_types) else { return };
    let is_target = parent.is(Update | Changer) || node.is_first() && (parent.is(Assignment | For | ForEach));
    if node.is(Number) && !node.is_in(Table | ArrayDeclarator) {
        let likelihood = if is_among(node.text(), "0 1 2") { 0.015 } else { 0.08 };
        for name in variables.numbers_near(node, MOST_VARIABLES) {
            push(name.into(), EditKind::Variable, likelihood);
        }
    } else if variables.is_scalar(node) && !is_target {
        push("0".into(), EditKind::Constant, 0.015);
        push("1".into(), EditKind::Constant, 0.015);
        for collection in variables.visible_at(node).filter(|variable| variable.is_collection).take(4) {
            push(format!("{}[{}]", collection.name, node.text()), EditKind::Variable, 0.02);
            if let Some(length) = node.spelling().length {
                push(format!("{length}({})", collection.name), EditKind::Variable, 0.02);
            }
        }
    }
}
