//! Where a function's value is what is judged: a `return` that is missing, or a `print` in its place.

use std::collections::BTreeSet;

use super::missing::{after, before};
use crate::edits::edit::{Edit, EditKind};
use crate::edits::observations::Observations;
use crate::edits::patch::Patch;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Tree, prints, site};

pub fn patches(tree: &Tree, observed: &Observations) -> Vec<Patch> {
    let functions = tree.nodes().filter(|node| observed.is_call && node.is(Function));
    functions.filter_map(|function| of_function(function, observed)).flatten().collect()
}

fn of_function(function: Node, observed: &Observations) -> Option<Vec<Patch>> {
    let (body, spelling) = (function.child("body")?, function.spelling());
    let (first, last) = body.sides()?;
    let own = |part: Node<'_>| part.enclosing(Function) == Some(function);
    let names = |within: Node<'_>| {
        BTreeSet::from_iter(
            within.descendants().filter(|it| it.is(Declared) && own(*it)).map(|it| it.text().to_owned()),
        )
    };
    let (parameters, variables) = (names(function.child("parameters")?), names(function));
    let returned = |statement: Node, value: Node, likelihood| {
        Edit::new(statement, format!("return {}", value.text()), EditKind::Statement, likelihood)
            .at(site::statement(statement))
    };
    let (mut printed, mut edits) = (Vec::new(), Vec::new());
    for statement in body.descendants().filter(|it| it.is(ExpressionStatement) && own(*it)) {
        let value = statement.parts().next().filter(|it| !it.is(Assignment | Text));
        match value.map(|it| (it, Vec::from_iter(it.arguments()))) {
            Some((call, arguments)) if prints(call) && arguments.len() == 1 => {
                printed.push(returned(statement, arguments[0], 1.5));
            }
            Some((value, _)) if statement.parent()?.parts().next_back() == Some(statement) => {
                edits.push(Some(returned(statement, value, 0.5)));
            }
            _ => {}
        }
    }
    // The answer to the failing input is right for an edge only, which the other tests will tell.
    let answer =
        observed.answers.first().map(|it| it.trim()).filter(|it| it.len() <= 5 && !it.contains('\n'));
    let lengths = parameters.iter().filter_map(|name| Some(format!("{}({name})", spelling.length?)));
    let values = variables.iter().cloned().chain(lengths.clone()).map(|it| (it, 0.6));
    let values = values.chain(answer.map(|it| (it.to_owned(), 0.4)));
    if !last.is(Return) {
        edits.extend(values.map(|(value, likelihood)| after(last, &format!("return {value}"), likelihood)));
    }
    // One that gave no value at all needs its `return`, which a guard would only hide for one input.
    let falls_off = !last.is(Return) && observed.outputs.starts_with("None");
    if let Some(answer) = answer.filter(|_| spelling.is_indented && !falls_off) {
        let start = body.parts().find(|it| !it.parts().all(|it| it.is(Text))).unwrap_or(first);
        edits.extend(lengths.map(|length| before(start, &format!("if {length} == 0: return {answer}"), 0.2)));
    }
    let all = (printed.len() > 1).then(|| Patch::new(printed.clone(), 1.5)).flatten();
    Some(printed.into_iter().chain(edits.into_iter().flatten()).map(Patch::from).chain(all).collect())
}
