//! Edits that put one name for another: a variable, a member or a function, or two arguments in order.

use std::collections::BTreeSet;

use crate::edits::edit::{Edit, EditKind};
use crate::edits::rules::EditRules;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Tree, Variables, is_among};

/// How many other variables or members are tried in place of each.
const MOST_OTHERS: usize = 12;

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
    "copy deepcopy",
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
    let parent = node.parent().filter(|parent| !parent.plays("function path"))?;
    if parent.is(Path) {
        return parent.child("path").filter(|_| node.plays("name")).map(Node::text);
    }
    let is_system = node.spelling().system.is_some_and(|start| parent.text().starts_with(start));
    (node.plays("field attribute") && !is_system).then_some("")
}

pub fn propose(
    node: Node,
    rules: &EditRules,
    variables: &Variables,
    members: &Members,
    edits: &mut Vec<Edit>,
) {
    if variables.used_by(node).is_some() {
        other_variables(node, rules, variables, edits);
    } else if node.is(Name) && !node.plays("declarator pattern") {
        let kind =
            if node.text().starts_with(char::is_uppercase) { EditKind::Constant } else { EditKind::Function };
        let others =
            CONFUSIONS.iter().filter(|names| is_among(node.text(), names)).flat_map(|names| names.split(' '));
        let in_type = node.lineage().any(|outer| outer.plays("type"));
        let others = others.map(|other| Edit::new(node, other, kind, 0.75));
        edits.extend(others.map(|edit| if in_type { edit.at(None) } else { edit }));
    }
    if let Some(owner) = owner(node) {
        let others = members.iter().filter(|member| member.0 == owner).take(MOST_OTHERS);
        edits.extend(others.map(|member| Edit::new(node, member.1, EditKind::Variable, 0.2)));
    }
    exchange(node, edits);
    if node.calls("abs llabs fabs") {
        let argument = node.arguments().next();
        edits.extend(argument.map(|argument| Edit::new(node, argument.operand(), EditKind::Function, 0.15)));
    } else if node.applies("-") && !node.is_in(Subscript) && !node.is_operand_of("+ -") {
        let text = (node.spelling().call)("abs", &[node.text()]);
        edits.extend(text.map(|text| Edit::new(node, text, EditKind::Function, 0.07)));
    }
}

fn other_variables(node: Node, rules: &EditRules, variables: &Variables, edits: &mut Vec<Edit>) {
    let (Some(written), Some(parent)) = (variables.used_by(node), node.parent()) else { return };
    if node.is_first() && variables.initialises(parent) {
        return;
    }
    let mut others: Vec<_> =
        variables.visible_at(node).map(|meant| (written.likeness(meant), meant.name)).collect();
    others.retain(|other| other.0 > 0.0);
    others.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (likeness, name) in others.into_iter().take(MOST_OTHERS) {
        let stand_in = (rules.stand_in)(node, written, name);
        edits.push(Edit { stand_in, ..Edit::new(node, name, EditKind::Variable, likeness.min(0.95)) });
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
    let parts: Vec<Node> = node.parts().take(6).collect();
    if node.is(Arguments | Tuple) && !node.parent().is_some_and(|call| call.calls("min max swap")) {
        let is_text = |part: &Node| part.is(Text | NamedArgument);
        for pair in parts.windows(2).filter(|pair| !pair.iter().any(is_text)) {
            push(pair[0], pair[1], 0.2);
        }
    } else if let [inner, index] = parts[..]
        && node.is(Subscript)
        && let Some((_, first)) = inner.sides().filter(|_| inner.is(Subscript))
    {
        push(first, index, 0.35);
    }
}
