//! The slips of porting: code that looks like the original's, and means something else in this language.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::observations::Observations;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Tree, is_among};

/// Scales these edits where the reference is in the program's own language.
const UNPORTED: f64 = 0.08;
/// Scales a mask where the value is not yet stored or shifted, or has only been added to.
const EARLY_MASK: f64 = 0.25;
/// Scales a mask where the output is off by a multiple of 2^32.
const WRAPPED: f64 = 3.0;
const WRAPPING: &str = "wrapping_add wrapping_sub wrapping_mul";
const ARITHMETIC: &str = "+ - * ** << ^ |";

/// What a language writes in place of some code, to compute what another language would.
pub struct PortRewrite {
    pub of: PortShape,
    /// `$a` and `$b` stand for the operands. Brackets around the whole are left out where they are not needed.
    pub into: &'static str,
    pub kind: EditKind,
    pub likelihood: f64,
}

/// Each has a list of words, separated by spaces.
#[derive(Clone, Copy)]
pub enum PortShape {
    /// An operation with one of these operators, also as in `a /= b`.
    Operation(&'static str),
    /// `$a` is the result of such an operation.
    ResultOf(&'static str),
    /// A call with two operands, of which the first may be the receiver.
    CallOf(&'static str),
    /// The name of a called function, a type, or a number. `_` stands for a space.
    Spelt(&'static str),
    /// Likewise, the type of a local variable that is multiplied or shifted left.
    TypeOfFactor(&'static str),
    /// `$a` is cast to one of these types.
    CastTo(&'static str),
}

impl PortRewrite {
    pub const fn new(of: PortShape, into: &'static str, kind: EditKind, likelihood: f64) -> Self {
        Self { of, into, kind, likelihood }
    }
}

pub fn propose(tree: &Tree, rewrites: &[PortRewrite], observed: &Observations, edits: &mut Vec<Edit>) {
    let scale = if observed.is_port { 1.0 } else { UNPORTED };
    let wrapping = if observed.shows_wrapping() { WRAPPED } else { 1.0 };
    for node in tree.nodes().filter(|node| !node.is_token() && !node.is(Stream)) {
        for PortRewrite { of, into, kind, likelihood } in rewrites {
            let Some((text, share)) = rewritten(node, *of, into) else { continue };
            let share = if *kind == EditKind::Mask { share * wrapping } else { share };
            let edit = Edit::new(node, text, *kind, likelihood * share * scale);
            edits.push(if node.is(Type) { edit.at(None) } else { edit });
        }
        edits.extend(widened(node).map(|text| Edit::new(node, text, EditKind::Width, 1.2 * scale.sqrt())));
    }
}

/// With how likely the rewrite is at such a place, as a share of its usual likelihood.
fn rewritten(node: Node, shape: PortShape, into: &str) -> Option<(String, f64)> {
    let is_compound = node.is(Assignment) && node.operator().len() > 1;
    let operator = if is_compound { node.operator().strip_suffix('=')? } else { node.operator() };
    let operands = |operators| {
        let sides =
            node.sides().filter(|_| (is_compound || node.is(Binary)) && is_among(operator, operators));
        sides.filter(|(left, right)| !left.is(Text | Table) && !right.is(Text | Table))
    };
    let fill = |a: &str, b: &str| {
        // One pass, since an operand may hold a `$`.
        let pieces: Vec<String> = into.split("$a").map(|piece| piece.replace("$b", b)).collect();
        let text = pieces.join(a);
        match node.sides().filter(|_| is_compound) {
            Some((target, _)) => format!("{} = {}", target.text(), without_brackets(&text)),
            None if stands_alone(node) => without_brackets(&text).to_owned(),
            None => text,
        }
    };
    match shape {
        PortShape::Operation(operators) => {
            operands(operators).map(|(a, b)| (fill(&a.operand(), &b.operand()), 1.0))
        }
        PortShape::ResultOf(operators) => {
            let (a, b) = operands(operators).filter(|(a, b)| !a.is(Number) || !b.is(Number))?;
            let whole = if is_compound {
                format!("({} {operator} {})", a.text(), b.operand())
            } else {
                node.operand()
            };
            let around = node.lineage().skip(1).find(|outer| !outer.is(Brackets))?;
            let is_last = !around.applies(ARITHMETIC) || operator == "<<";
            let grows = is_among(operator, "* ** <<") || node.descendants().any(|it| it.applies("* ** <<"));
            let share = |is_usual| if is_usual { 1.0 } else { EARLY_MASK };
            let is_index = around.is(Subscript | Indices | Range) || node.is_argument_of("range");
            (!is_index).then(|| (fill(&whole, ""), share(is_last) * share(grows)))
        }
        PortShape::CallOf(names) => {
            let receiver = node.child("function").filter(|it| it.is(Member)).and_then(|it| it.parts().next());
            let operands: Vec<Node> = receiver.into_iter().chain(node.arguments()).collect();
            let [.., a, b] = operands[..] else { return None };
            node.calls(names).then(|| (fill(&a.operand(), &b.operand()), 1.0))
        }
        PortShape::Spelt(words) => {
            let is_callee = || node.lineage().take(4).any(|outer| outer.callee() == Some(node));
            let is_apt = || node.is(Number) || node.is(Type) && !node.is_in(Type) || is_callee();
            (is_spelt(node, words) && is_apt()).then(|| (into.into(), 1.0))
        }
        PortShape::CastTo(words) => {
            let value = node.child("value").filter(|_| node.operator() == "(")?;
            is_spelt(node.child("type")?, words).then(|| (fill(&value.operand(), ""), 1.0))
        }
        PortShape::TypeOfFactor(words) => {
            let declaration =
                node.parent().filter(|it| is_spelt(node, words) && node.is(Type) && it.is_statement())?;
            let names = declaration.descendants().filter(|it| it.is(Declared));
            let names: Vec<&str> = names.map(Node::text).collect();
            let is_factor = |name: Node| {
                let operator = name
                    .parent()
                    .filter(|it| it.is(Binary | Assignment) && !it.is(Stream))
                    .map(Node::operator);
                let is_index = name.lineage().any(|outer| outer.is(Subscript | Indices));
                names.contains(&name.text())
                    && !is_index
                    && (matches!(operator, Some("*" | "*="))
                        || name.is_first() && matches!(operator, Some("<<" | "<<=")))
            };
            declaration
                .parent()
                .filter(|it| it.is(Block))?
                .descendants()
                .any(is_factor)
                .then(|| (into.into(), 1.0))
        }
    }
}

fn is_spelt(node: Node, words: &str) -> bool {
    words.split(' ').any(|word| word == node.text() || word.replace('_', " ") == node.text())
}

fn stands_alone(node: Node) -> bool {
    node.is_stored() || node.is_in(Return | Arguments | Brackets | Let)
}

/// `text` less a pair of brackets around all of it.
fn without_brackets(text: &str) -> &str {
    let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else { return text };
    let depths = inner.chars().scan(0, |depth, next| {
        *depth += i32::from(next == '(') - i32::from(next == ')');
        Some(*depth)
    });
    if depths.min().unwrap_or(0) < 0 { text } else { inner }
}

/// What is converted only after it was computed in another type, computed in this one: `(a * b) as u64`, or
/// `x as i32 as i64`.
fn widened(node: Node) -> Option<String> {
    let (value, target) = node.sides().filter(|_| node.is(Cast))?;
    let value =
        std::iter::successors(Some(value), |it| it.parts().next().filter(|_| it.is(Brackets))).last()?;
    let text = (value.is(Cast) || value.applies("+ - * / % <<") || value.calls(WRAPPING))
        .then(|| converted(value, target.text()))?;
    Some(match stands_alone(node) {
        false if value.is_binary() => format!("({text})"),
        _ => without_brackets(&text).into(),
    })
}

/// `node`, with each operand of its arithmetic cast to `target`.
fn converted(node: Node, target: &str) -> String {
    let part = |part| converted(part, target);
    match node.sides() {
        Some((inner, _)) if node.is(Brackets) => format!("({})", without_brackets(&part(inner))),
        Some((value, _)) if node.is(Cast) => format!("({} as {target})", value.text()),
        Some((a, _)) if node.applies("<< >>") => node.with(&[(a, &part(a))]),
        Some((a, b)) if node.applies("+ - * / %") => node.with(&[(a, &part(a)), (b, &part(b))]),
        Some((method, arguments)) if node.calls(WRAPPING) => {
            match method.parts().next().zip(arguments.parts().next()) {
                Some((a, b)) => node.with(&[(a, &part(a)), (b, without_brackets(&part(b)))]),
                None => node.text().into(),
            }
        }
        _ if node.is(Number) => node.text().into(),
        _ => format!("({} as {target})", node.operand()),
    }
}
