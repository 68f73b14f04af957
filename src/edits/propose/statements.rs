//! Edits to control flow: a loop that runs the wrong way, `if` for `while`, a statement too many.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Variables, site};

pub fn propose(node: Node, variables: &Variables, edits: &mut Vec<Edit>) {
    let whole = |edit: Edit| edit.at(site::statement(node));
    if node.is_token() {
        let other = other_keyword(node);
        edits.extend(
            other.map(|(other, likelihood)| whole(Edit::new(node, other, EditKind::Statement, likelihood))),
        );
    } else if node.is(For) {
        edits.extend(reverse_counting(node).map(whole));
    } else if is_removable(node, variables) {
        let nothing = if node.is_statement() { node.spelling().nothing } else { "{}" };
        edits.push(Edit::new(node, nothing, EditKind::Statement, 0.09));
    }
}

fn other_keyword(keyword: Node) -> Option<(&'static str, f64)> {
    let statement = keyword.parent()?;
    let is_plain =
        statement.child("alternative").is_none() && !statement.is_in(Else) && !statement.plays("alternative");
    match keyword.text() {
        "break" if !statement.is_in(Case) => Some(("continue", 0.4)),
        "continue" => Some(("break", 0.4)),
        "if" if is_plain && statement.is(If) => Some(("while", 0.14)),
        "while" if statement.is(While) && !is_endless(statement) => Some(("if", 0.07)),
        "elif" => Some(("if", 0.2)),
        _ => None,
    }
}

fn is_endless(statement: Node) -> bool {
    statement.child("condition").is_some_and(|condition| condition.text().trim_matches(['(', ')']) == "true")
}

fn is_removable(node: Node, variables: &Variables) -> bool {
    let acts = |inner: Node| {
        inner.is(Call | Update | JumpExpression) || (inner.is(Assignment) && !variables.initialises(inner))
    };
    let is_simple = node.is(Jump) || node.is(ExpressionStatement) && node.parts().next().is_some_and(acts);
    is_simple && !node.text().contains('\n') && !node.is_in(Arm)
}

/// Turns `for (i = a; i < b; i++)` into `for (i = b - 1; i >= a; i--)`, and the like.
fn reverse_counting(statement: Node) -> Option<Edit> {
    let start = statement.child("initializer init")?.descendants().find(|node| node.plays("value right"))?;
    let (condition, step) = (statement.child("condition")?, statement.child("update")?);
    let (counter, end) = condition.sides().filter(|_| step.is(Update))?;
    let (counter, end) = (counter.text(), end.text());
    let (first, comparison, direction) = match (condition.operator(), step.operator()) {
        ("<", "++") => (format!("{end} - 1"), ">=", "--"),
        ("<=", "++") => (end.to_owned(), ">=", "--"),
        (">", "--") => (format!("{end} + 1"), "<=", "++"),
        (">=", "--") => (end.to_owned(), "<=", "++"),
        _ => return None,
    };
    let header = start.span().start..step.span().end;
    let text = format!("{first}; {counter} {comparison} {}; {counter}{direction}", start.text());
    Some(Edit { span: header, ..Edit::new(start, text, EditKind::Direction, 0.16) })
}
