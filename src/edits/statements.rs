//! Edits to control flow: a loop that runs the wrong way, `if` for `while`, a statement too many.

use super::dialect::Dialect;
use super::edit::{Edit, EditKind};
use super::scope::Scopes;
use super::site;
use super::syntax::Node;

pub fn propose(node: Node, scopes: &Scopes, edits: &mut Vec<Edit>) {
    let whole = |edit: Edit| edit.at(site::statement(node));
    if node.is_token() {
        let other = other_keyword(node);
        edits.extend(
            other.map(|(other, likelihood)| whole(Edit::new(node, other, EditKind::Statement, likelihood))),
        );
    } else if node.is("for_statement for_expression") {
        edits.extend(reverse_counting(node).or_else(|| reverse_walk(node)).map(whole));
    } else if is_removable(node, scopes) {
        let nothing = match node.dialect() {
            Dialect::Python => "pass",
            _ if node.is_in("block compound_statement") => "",
            _ => "{}",
        };
        edits.push(Edit::new(node, nothing, EditKind::Statement, 0.09));
    }
}

fn other_keyword(keyword: Node) -> Option<(&'static str, f64)> {
    let statement = keyword.parent()?;
    let is_plain = statement.child("alternative").is_none()
        && !statement.is_in("else_clause")
        && !statement.plays("alternative");
    match keyword.text() {
        "break" if !statement.is_in("case_statement switch_block_statement_group") => Some(("continue", 0.4)),
        "continue" => Some(("break", 0.4)),
        "if" if is_plain && statement.is("if_statement if_expression") => Some(("while", 0.14)),
        "while" if statement.is("while_statement while_expression") && !is_endless(statement) => {
            Some(("if", 0.07))
        }
        "elif" => Some(("if", 0.2)),
        _ => None,
    }
}

fn is_endless(statement: Node) -> bool {
    statement.child("condition").is_some_and(|condition| condition.text().trim_matches(['(', ')']) == "true")
}

fn is_removable(node: Node, scopes: &Scopes) -> bool {
    let acts = |inner: Node| {
        inner.is_call()
            || inner.is("update_expression break_expression continue_expression")
            || (inner.is_assignment() && !scopes.initialises(inner))
    };
    let is_simple = node.is("break_statement continue_statement")
        || node.is("expression_statement") && node.parts().next().is_some_and(acts);
    is_simple && !node.text().contains('\n') && !node.is_in("switch_rule")
}

/// Turns `for (i = a; i < b; i++)` into `for (i = b - 1; i >= a; i--)`, and the like.
fn reverse_counting(statement: Node) -> Option<Edit> {
    let start = statement.child("initializer init")?.descendants().find(|node| node.plays("value right"))?;
    let (condition, step) = (statement.child("condition")?, statement.child("update")?);
    let (counter, end) = condition.sides().filter(|_| step.is("update_expression"))?;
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

/// Reverses what a Python or Rust `for` walks over.
fn reverse_walk(statement: Node) -> Option<Edit> {
    let walked = statement.child("right value")?;
    let callee = walked.callee().map_or("", Node::text);
    let text = match (statement.dialect(), callee) {
        (Dialect::Python, "reversed") => walked.child("arguments")?.parts().next()?.text().to_owned(),
        (Dialect::Python, "range") => format!("reversed({})", walked.text()),
        (Dialect::Rust, "rev") => walked.text().strip_suffix(".rev()")?.to_owned(),
        (Dialect::Rust, _) if walked.is("range_expression") => format!("({}).rev()", walked.text()),
        _ => return None,
    };
    Some(Edit::new(walked, text, EditKind::Direction, 0.16))
}
