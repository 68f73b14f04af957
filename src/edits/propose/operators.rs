//! Edits to operators and to the arithmetic around them: `<` for `<=`, `++` for `--`, a missing `- 1`.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, SiteRole, Variables, is_among, site};

/// An operator, and those that may have been meant.
type Confusion = (&'static str, EditKind, &'static [(&'static str, f64)]);

const CONFUSIONS: &[Confusion] = &[
    ("<", EditKind::Comparison, &[("<=", 1.0), (">", 0.6), (">=", 0.35), ("!=", 0.2), ("==", 0.2)]),
    ("<=", EditKind::Comparison, &[("<", 1.0), (">=", 0.6), (">", 0.35), ("==", 0.25), ("!=", 0.15)]),
    (">", EditKind::Comparison, &[(">=", 1.0), ("<", 0.6), ("<=", 0.35), ("!=", 0.2), ("==", 0.2)]),
    (">=", EditKind::Comparison, &[(">", 1.0), ("<=", 0.6), ("<", 0.35), ("==", 0.25), ("!=", 0.15)]),
    ("==", EditKind::Comparison, &[("!=", 0.6), ("<=", 0.35), (">=", 0.35), ("<", 0.2), (">", 0.2)]),
    ("!=", EditKind::Comparison, &[("==", 0.6), ("<", 0.25), (">", 0.25), ("<=", 0.15), (">=", 0.15)]),
    ("is", EditKind::Comparison, &[("==", 0.6), ("is not", 0.5)]),
    ("is not", EditKind::Comparison, &[("!=", 0.6), ("is", 0.5)]),
    ("in", EditKind::Logic, &[("not in", 0.5)]),
    ("not in", EditKind::Logic, &[("in", 0.5)]),
    ("&&", EditKind::Logic, &[("||", 0.8)]),
    ("||", EditKind::Logic, &[("&&", 0.8)]),
    ("and", EditKind::Logic, &[("or", 0.8)]),
    ("or", EditKind::Logic, &[("and", 0.8)]),
    ("+", EditKind::Operator, &[("-", 0.7), ("*", 0.25)]),
    ("-", EditKind::Operator, &[("+", 0.7), ("*", 0.1), ("/", 0.05)]),
    ("*", EditKind::Operator, &[("+", 0.35), ("/", 0.2), ("//", 0.2), ("-", 0.1), ("**", 0.1)]),
    ("/", EditKind::Operator, &[("//", 0.9), ("%", 0.4), ("*", 0.3), ("-", 0.08)]),
    ("//", EditKind::Operator, &[("%", 0.4), ("/", 0.4), ("*", 0.3), ("-", 0.08)]),
    ("%", EditKind::Operator, &[("/", 0.4), ("//", 0.4), ("&", 0.05)]),
    ("**", EditKind::Operator, &[("*", 0.3)]),
    ("&", EditKind::Operator, &[("|", 0.5), ("^", 0.3), ("&&", 0.1), ("%", 0.1)]),
    ("|", EditKind::Operator, &[("&", 0.5), ("^", 0.4)]),
    ("^", EditKind::Operator, &[("|", 0.4), ("&", 0.4), ("**", 0.4), ("+", 0.1)]),
    ("<<", EditKind::Operator, &[(">>", 0.5)]),
    (">>", EditKind::Operator, &[("<<", 0.5)]),
    ("++", EditKind::Direction, &[("--", 0.8)]),
    ("--", EditKind::Direction, &[("++", 0.8)]),
    ("+=", EditKind::Direction, &[("-=", 0.8)]),
    ("-=", EditKind::Direction, &[("+=", 0.8)]),
    ("+=", EditKind::Operator, &[("=", 0.5), ("*=", 0.2)]),
    ("-=", EditKind::Operator, &[("=", 0.3)]),
    ("*=", EditKind::Operator, &[("+=", 0.4), ("=", 0.3), ("/=", 0.15), ("//=", 0.15)]),
    ("/=", EditKind::Operator, &[("//=", 0.9), ("%=", 0.4), ("*=", 0.3), ("-=", 0.15)]),
    ("//=", EditKind::Operator, &[("%=", 0.4), ("*=", 0.3), ("-=", 0.15)]),
    ("%=", EditKind::Operator, &[("/=", 0.4), ("//=", 0.4)]),
    ("|=", EditKind::Operator, &[("&=", 0.4), ("^=", 0.4), ("=", 0.3)]),
    ("&=", EditKind::Operator, &[("|=", 0.4), ("^=", 0.3), ("=", 0.3)]),
    ("^=", EditKind::Operator, &[("|=", 0.4), ("&=", 0.3), ("+=", 0.2), ("=", 0.3)]),
    ("<<=", EditKind::Direction, &[(">>=", 0.6)]),
    (">>=", EditKind::Direction, &[("<<=", 0.6)]),
    ("=", EditKind::Operator, &[("+=", 0.3), ("-=", 0.08), ("*=", 0.06), ("|=", 0.06)]),
];

/// Only a language that says so has these.
const RARE: &str = "// //= **";
/// Functions that never give a number.
const NO_NUMBERS: &str = "collect new default with_capacity clone to_vec to_string iter into_iter rev lock stdin \
    split split_whitespace lines chars bytes as_bytes parse Some Reverse input readline readLine nextToken strip \
    list map set dict str sorted range reversed zip enumerate deque toCharArray substr substring empty isEmpty \
    begin end rbegin rend make_pair";
const COMPARISONS: &str = "< <= > >= == !=";

pub fn propose(node: Node, variables: &Variables, edits: &mut Vec<Edit>) {
    if node.is_token() {
        replace_operator(node, variables, edits);
        return;
    }
    if node.is_binary() && !node.is(Stream) {
        regroup(node, edits);
    }
    negate(node, edits);
    shift_by_one(node, variables, edits);
    reduce_modulo(node, variables, edits);
}

fn replace_operator(token: Node, variables: &Variables, edits: &mut Vec<Edit>) {
    let Some(operation) = token.parent() else { return };
    let operates = operation.is_binary() || operation.is(Assignment | Update);
    if !operates || operation.is(Stream) || variables.initialises(operation) {
        return;
    }
    if token.text() == "=" && site::around(token).is_some_and(|site| site.role == SiteRole::Condition) {
        edits.push(Edit::new(token, "==", EditKind::Comparison, 1.0));
    }
    for &(_, kind, others) in CONFUSIONS.iter().filter(|confusion| confusion.0 == token.text()) {
        let known = |other: &str| !is_among(other, RARE) || is_among(other, token.spelling().rare_operators);
        let others = others.iter().filter(|(other, _)| known(other));
        edits.extend(others.map(|&(other, likelihood)| Edit::new(token, other, kind, likelihood)));
    }
}

/// Drops one side of an operation, exchanges the sides, or moves its brackets.
fn regroup(node: Node, edits: &mut Vec<Edit>) {
    let Some((left, right)) = node.sides().filter(|_| node.parts().count() == 2) else { return };
    let mut push = |text: &str, kind, likelihood| edits.push(Edit::new(node, text, kind, likelihood));
    if node.applies("+ -") && right.text() == "1" {
        push(left.text(), EditKind::OffByOne, 0.9);
    } else if node.applies("+ - * / // %") {
        push(left.text(), EditKind::Operator, 0.3);
    }
    if node.applies("+ *") {
        push(right.text(), EditKind::Operator, if left.text() == "1" { 0.5 } else { 0.08 });
    }
    if node.applies("&& || and or") {
        push(left.text(), EditKind::Logic, 0.5);
        push(right.text(), EditKind::Logic, 0.5);
    }
    if node.applies("- / // % << >>") && !left.is_binary() {
        push(&node.with(&[(left, right.text()), (right, left.text())]), EditKind::Operator, 0.25);
    }
    // `a + b / 2` for `(a + b) / 2`, and `x & 1 == 0` for `(x & 1) == 0`.
    if let Some((inner, _)) = right.sides().filter(|_| right.is_binary() && !node.applies(COMPARISONS)) {
        let (grouped, rest) = node.text().split_at(inner.span().end - node.span().start);
        let is_clause = node.applies("&& || and or") && !right.applies("&& and");
        if !is_clause {
            push(&format!("({grouped}){rest}"), EditKind::Operator, 0.2);
        }
    }
}

/// `a / (b * c)` for `a / b * c`, and `a && (b || c)` for `a && b || c`.
pub fn group_right(node: Node) -> Option<String> {
    let (left, _) = node.sides().filter(|_| node.is_binary() && node.parts().count() == 2)?;
    let differs = left.applies("- / // %") && node.applies("+ - * / //")
        || left.applies("*") && node.applies("+ - / // %")
        || left.applies("&& and") && node.applies("|| or");
    let (head, grouped) =
        node.text().split_at(left.sides().filter(|_| differs)?.1.span().start - node.span().start);
    Some(format!("{head}({grouped})"))
}

fn negate(node: Node, edits: &mut Vec<Edit>) {
    if node.is(Unary | Not) && is_among(node.operator(), "! not - ~") {
        let kind = if node.operator() == "-" { EditKind::Operator } else { EditKind::Logic };
        edits.extend(node.parts().next().map(|operand| Edit::new(node, operand.text(), kind, 0.5)));
        return;
    }
    let is_test = |node: Node| node.plays("condition") && !node.is_in(Switch);
    let is_bracketed = node.parent().is_some_and(|parent| parent.is(Brackets) && is_test(parent));
    let tested = is_test(node) || is_bracketed || node.is_operand_of("&& || and or");
    if tested && node.is(Identifier | Member | Call | Subscript) && !node.is(MacroArgument) {
        let not = node.spelling().not;
        edits.push(Edit::new(node, format!("{not}{}", node.text()), EditKind::Logic, 0.45));
    }
}

/// Whether `node` could be a number that is computed, not spelt out.
fn is_quantity(node: Node, variables: &Variables) -> bool {
    match variables.used_by(node) {
        _ if is_unpacked(node) => false,
        Some(variable) => !variable.is_collection,
        None => {
            node.callee().is_some() && !node.calls(NO_NUMBERS)
                || node.is(Subscript | Member)
                || node.applies("+ - * / // %")
        }
    }
}

/// Whether `node` is taken apart into several variables, as in `auto [a, b] = node`.
pub fn is_unpacked(node: Node) -> bool {
    let names = node.parent().filter(|_| node.plays("value")).and_then(|it| it.child("declarator"));
    names.is_some_and(|names| names.descendants().filter(|it| it.is(Declared)).count() > 1)
}

fn is_size(node: Node) -> bool {
    node.plays("size length") || node.is_in(Dimension) || node.is(ConstructorArgument)
}

/// How likely a `+ 1` or `- 1` is to be missing after a quantity that stands where `node` does.
fn chance_of_shift(node: Node) -> Option<f64> {
    let parent = node.parent()?;
    let is_index = (parent.is(Subscript) && !node.is_first()) || parent.is(Indices);
    let is_stored = node.plays("right value") && parent.is(Assignment | Declarator | Let);
    if is_size(node) || node.is_argument_of("range") || parent.is(Range) || node.is(MacroArgument) {
        Some(0.7)
    } else if is_index {
        Some(0.4)
    } else if is_stored || parent.is(Return | ReturnExpression) || parent.applies(COMPARISONS) {
        Some(0.3)
    } else if parent.is(Arguments)
        || (parent.is(Stream) && parent.applies("<<") && !node.is_first())
        || (parent.is(Brackets) && !parent.plays("condition"))
    {
        Some(0.25)
    } else if parent.is(Block | Tuple | Values) {
        Some(0.15)
    } else {
        (parent.applies("* / // % <<") || parent.is(Cast)).then_some(0.12)
    }
}

fn shift_by_one(node: Node, variables: &Variables, edits: &mut Vec<Edit>) {
    let ends_in_number = node.applies("+ -") && node.sides().is_some_and(|(_, right)| right.is(Number));
    if !is_quantity(node, variables) || ends_in_number {
        return;
    }
    let (Some(likelihood), Some(parent)) = (chance_of_shift(node), node.parent()) else { return };
    let binds_tighter = parent.applies("* / // % <<") && !parent.is(Stream) || parent.is(Cast);
    for sign in ['+', '-'] {
        let sum = format!("{} {sign} 1", node.text());
        let sum = if binds_tighter { format!("({sum})") } else { sum };
        edits.push(Edit::new(node, sum, EditKind::OffByOne, likelihood));
    }
    if is_size(node) {
        for factor in [2, 4] {
            edits.push(Edit::new(node, format!("{factor} * {}", node.operand()), EditKind::Capacity, 0.2));
        }
    }
}

/// Adds the `% MOD` that a stored sum or product lacks, or the `+ MOD` that a difference does.
fn reduce_modulo(node: Node, variables: &Variables, edits: &mut Vec<Edit>) {
    let is_stored = node.plays("right value") || node.is_in(Return);
    let is_reduced = node.is_in(Brackets) && node.lineage().nth(2).is_some_and(|outer| outer.applies("%"));
    if !node.applies("+ - *") || !(is_stored || is_reduced) {
        return;
    }
    for modulus in variables.visible_at(node).filter(|variable| variable.name.eq_ignore_ascii_case("mod")) {
        let text = match is_reduced {
            true if node.applies("-") => format!("{} + {}", node.text(), modulus.name),
            true => continue,
            false => format!("({}) % {}", node.text(), modulus.name),
        };
        edits.push(Edit::new(node, text, EditKind::Operator, 0.3));
    }
}
