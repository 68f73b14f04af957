//! Edits that put one name for another: a variable, a member or a function, or two arguments in order.

use std::collections::BTreeSet;

use super::dialect::Dialect;
use super::edit::{Edit, EditKind};
use super::scope::Scopes;
use super::site;
use super::syntax::{Node, Tree, is_among};

/// How many other variables or members are tried in place of each.
const MOST_OTHERS: usize = 12;

const RUST_PROBE: &str = "crate::blockhouse_::";

/// Names from the standard libraries, each of which is mistaken for the others on its line.
const CONFUSIONS: &[&str] = &[
    "min max",
    "fmin fmax",
    "min_element max_element",
    "min_by_key max_by_key",
    "lower_bound upper_bound",
    "bisect_left bisect_right",
    "floor ceil round",
    "floorKey ceilingKey lowerKey higherKey",
    "floor ceiling lower higher",
    "any all",
    "any_of all_of",
    "front back",
    "first second",
    "first last",
    "begin rbegin",
    "less greater",
    "push_back push_front",
    "pop_back pop_front",
    "pop popleft",
    "append appendleft",
    "addFirst addLast",
    "pollFirst pollLast",
    "peekFirst peekLast",
    "removeFirst removeLast",
    "getFirst getLast",
    "firstKey lastKey",
    "find rfind",
    "indexOf lastIndexOf",
    "position rposition",
    "startswith endswith",
    "lower upper",
    "tolower toupper",
    "is_some is_none",
    "gcd lcm",
    "MIN MAX",
    "MIN_VALUE MAX_VALUE",
    "INT_MIN INT_MAX LLONG_MIN LLONG_MAX",
];

/// The fields and enum variants that a file names, each with what it is a member of.
pub type Members<'a> = BTreeSet<(&'a str, &'a str)>;

pub fn members<'a>(tree: &'a Tree) -> Members<'a> {
    tree.nodes().filter_map(|node| Some((owner(node)?, node.text()))).collect()
}

/// If `node` names a field, the empty text; if a variant, its enum.
fn owner<'a>(node: Node<'a>) -> Option<&'a str> {
    let parent =
        node.parent().filter(|parent| !parent.plays("function path") && !parent.is_in("generic_function"))?;
    if parent.is("scoped_identifier") {
        return parent.child("path").filter(|_| node.plays("name")).map(Node::text);
    }
    (node.plays("field attribute")
        && !parent.text().starts_with("System.")
        && !parent.text().starts_with("sys."))
    .then_some("")
}

pub fn propose(node: Node, scopes: &Scopes, members: &Members, edits: &mut Vec<Edit>) {
    if scopes.used_by(node).is_some() {
        other_variables(node, scopes, edits);
    } else if node.is("identifier field_identifier type_identifier") && !node.plays("declarator pattern") {
        let kind =
            if node.text().starts_with(char::is_uppercase) { EditKind::Constant } else { EditKind::Function };
        let others =
            CONFUSIONS.iter().filter(|names| is_among(node.text(), names)).flat_map(|names| names.split(' '));
        let in_type = node.lineage().any(|outer| outer.plays("type"));
        edits.extend(
            others
                .map(|other| Edit::new(node, other, kind, 0.75))
                .map(|edit| if in_type { edit.at(None) } else { edit }),
        );
    }
    if let Some(owner) = owner(node) {
        let others = members.iter().filter(|member| member.0 == owner).take(MOST_OTHERS);
        edits.extend(others.map(|member| Edit::new(node, member.1, EditKind::Variable, 0.2)));
    }
    exchange(node, edits);
    if node.callee().is_some_and(|name| is_among(name.text(), "abs llabs fabs")) {
        let argument = node.child("arguments").and_then(|arguments| arguments.parts().next());
        edits.extend(argument.map(|argument| Edit::new(node, argument.operand(), EditKind::Function, 0.15)));
    } else if node.applies("-")
        && !node.parent().is_some_and(|parent| parent.is_subscript() || parent.applies("+ -"))
    {
        let text = match node.dialect() {
            Dialect::Rust => format!("({}).abs()", node.text()),
            Dialect::Java => format!("Math.abs({})", node.text()),
            _ => format!("abs({})", node.text()),
        };
        edits.push(Edit::new(node, text, EditKind::Function, 0.07));
    }
    if node.dialect() == Dialect::Java
        && node.is("identifier")
        && node.text() == "Integer"
        && node.is_in("field_access")
    {
        edits.push(Edit::new(node, "Long", EditKind::Width, 0.3).at(site::statement(node)));
    }
}

fn other_variables(node: Node, scopes: &Scopes, edits: &mut Vec<Edit>) {
    let (Some(written), Some(parent)) = (scopes.used_by(node), node.parent()) else { return };
    if node.is_first() && scopes.initialises(parent) {
        return;
    }
    let mut others: Vec<_> =
        scopes.visible_at(node).map(|meant| (written.likeness(meant), meant.name)).collect();
    others.retain(|other| other.0 > 0.0);
    others.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_target = parent.is_assignment() && node.is_first();
    let is_place = parent.is("field_expression reference_expression unary_expression")
        || parent.is_subscript() && node.is_first();
    for (likeness, name) in others.into_iter().take(MOST_OTHERS) {
        let mut edit = Edit::new(node, name, EditKind::Variable, likeness.min(0.95));
        // Rust would infer the type of `let best = 0` from its use in an edit that is not even chosen.
        if node.dialect() == Dialect::Rust && !is_place && !written.is_collection {
            let old = written.name;
            edit.stand_in = Some(match is_target {
                true => format!("*{RUST_PROBE}like_mut(&{old}, &mut {name})"),
                false => format!("{RUST_PROBE}like(&{old}, &{name})"),
            });
        }
        edits.push(edit);
    }
}

/// `f(b, a)` for `f(a, b)`, and `a[j][i]` for `a[i][j]`.
fn exchange(node: Node, edits: &mut Vec<Edit>) {
    let mut push = |a: Node, b: Node, likelihood| {
        edits.push(Edit::new(
            node,
            node.with(&[(a, b.text()), (b, a.text())]),
            EditKind::Variable,
            likelihood,
        ));
    };
    let callee = node.parent().and_then(Node::callee).map_or("", Node::text);
    let parts: Vec<Node> = node.parts().take(6).collect();
    if node.is("argument_list arguments tuple tuple_expression expression_list")
        && !is_among(callee, "min max swap")
    {
        let is_text = |part: &Node| part.is("string_literal string keyword_argument");
        parts
            .windows(2)
            .filter(|pair| !pair.iter().any(is_text))
            .for_each(|pair| push(pair[0], pair[1], 0.2));
    } else if let [inner, index] = parts[..]
        && node.is_subscript()
        && let Some((_, first)) = inner.sides().filter(|_| inner.is_subscript())
    {
        push(first, index, 0.35);
    }
}
