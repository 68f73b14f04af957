//! Edits that add to an expression what its author forgot: a modulus, a running maximum, a sort, an index.

use super::operators::{group_right, is_unpacked};
use crate::edits::edit::{Edit, EditKind};
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Spelling, Tree, Variables, is_among, is_printed, reads};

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

/// What a count may have to wrap around at: the hours of a day or the letters, if the program deals in them.
pub fn periods(tree: &Tree) -> Vec<&'static str> {
    let signs = [("24", "23 24 60 3600"), ("26", "25 26 97 'a' 'A' \"a\" \"A\" ord")];
    let is_shown = |marks| tree.nodes().any(|node| is_among(node.text(), marks));
    signs.into_iter().filter(|(_, marks)| is_shown(*marks)).map(|(period, _)| period).collect()
}

/// Takes a sum or a quotient modulo each of the `periods`.
pub fn wrap(node: Node, periods: &[&str], edits: &mut Vec<Edit>) {
    let is_whole = node.is_stored() || node.is_in(Return | Arguments);
    for period in periods.iter().filter(|_| is_whole && node.applies("+ - / //")) {
        edits.push(Edit::new(node, format!("{} % {period}", node.operand()), EditKind::Modulus, 0.15));
    }
}

pub fn propose(node: Node, variables: &Variables, moduli: &[&str], edits: &mut Vec<Edit>) {
    if node.is_token() || is_unpacked(node) {
        return;
    }
    let mut push = |text: String, kind, likelihood| edits.push(Edit::new(node, text, kind, likelihood));
    reduce(node, moduli, &mut push);
    complete(node, variables, &mut push);
    substitute(node, variables, &mut push);
    if let Some(text) = group_right(node) {
        push(text, EditKind::Operator, 0.2);
    }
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
    // Where there is no such function, each argument is written twice.
    let can_repeat = !node.descendants().any(|inner| inner.is(Update | Assignment) || reads(inner));
    let mut push_call = |name, arguments: &[&str], likelihood| {
        call(name, arguments)
            .into_iter()
            .filter(|_| can_repeat)
            .for_each(|text| push(text, EditKind::Function, likelihood));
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
            push(format!("{} {operator} {name}", node.operand()), EditKind::Operator, 0.005);
        }
    }
    if is_compared && can_mix {
        for (name, operator) in names().take(3).flat_map(|name| ["+", "-"].map(|operator| (name, operator))) {
            push(format!("{text} {operator} {name}"), EditKind::Operator, 0.02);
        }
    }
    if node.is_stored() && node.is_binary() && can_mix {
        for name in names().take(3) {
            push(format!("{} % {name}", node.operand()), EditKind::Modulus, 0.015);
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

/// A variable for a number or a calculation, an element for its index, or the other way round.
fn substitute(node: Node, variables: &Variables, push: Push) {
    let Some(parent) = node.parent().filter(|_| !node.grammar().infers_types) else { return };
    let is_target = parent.is(Update | Changer) || node.is_first() && (parent.is(Assignment | For | ForEach));
    if node.is(Number) && !node.is_in(Table | ArrayDeclarator) {
        let likelihood = if is_among(node.text(), "0 1 2") { 0.015 } else { 0.08 };
        for name in variables.numbers_near(node, MOST_VARIABLES) {
            push(name.into(), EditKind::Variable, likelihood);
        }
        // A running best that should start at the first element.
        let lists = variables.visible_at(node).filter(|it| it.depth == 1 && it.declared.id() < node.id());
        for list in lists.filter(|_| node.is_stored() && !node.is_within(Loop)).take(2) {
            push(format!("{}[0]", list.name), EditKind::Variable, 0.08);
        }
    } else if node.applies("+ - * / //") && (node.is_stored() || node.is_operand_of("< <= > >= == !=")) {
        for name in variables.numbers_near(node, MOST_VARIABLES) {
            push(name.into(), EditKind::Variable, 0.02);
        }
    } else if node.is(Subscript) && !is_target && !parent.is(Subscript | Member) {
        let index = node.sides().map(|(_, index)| index).filter(|index| variables.is_scalar(*index));
        index.into_iter().for_each(|index| push(index.text().into(), EditKind::Variable, 0.05));
    } else if variables.is_scalar(node) && !is_target && !node.is(InputTarget) {
        push("0".into(), EditKind::Constant, 0.015);
        push("1".into(), EditKind::Constant, 0.015);
        let collections = || variables.visible_at(node).filter(|variable| variable.is_collection);
        for list in collections().filter(|variable| variable.depth == 1).take(4) {
            push(format!("{}[{}]", list.name, node.text()), EditKind::Variable, 0.02);
        }
        for collection in collections().take(4) {
            if let Some(length) = node.spelling().length {
                push(format!("{length}({})", collection.name), EditKind::Variable, 0.02);
            }
        }
    }
}
