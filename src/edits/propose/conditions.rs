//! Edits to a whole condition: a clause that is missing, and its value forced, to see what depends on it.

use crate::edits::edit::{Edit, EditKind};
use crate::edits::observations::Observations;
use crate::edits::syntax::SyntaxConstruct::*;
use crate::edits::syntax::{Node, Spelling, Tree, Variables, is_word, reads};

/// How many variables a missing clause may be about.
const MOST_VARIABLES: usize = 5;
/// How many of a condition's own operands, of the input's values, and of the program's other comparisons.
const MOST_OPERANDS: usize = 4;
const MOST_VALUES: usize = 5;
const MOST_BORROWED: usize = 5;
const COMPARISONS: &str = "< <= > >= == !=";

/// What a missing clause may be made of, besides the condition that lacks it.
pub struct ClauseParts<'a> {
    comparisons: Vec<Node<'a>>,
    /// The words of the failing input.
    input: Vec<&'a str>,
}

impl<'a> ClauseParts<'a> {
    pub fn of(tree: &'a Tree, observed: &'a Observations) -> Self {
        let is_plain = |node: &Node| is_comparison(*node) && is_pure(*node) && !node.is_in(For);
        let input = observed.input.split_whitespace().take(50).collect();
        Self { comparisons: tree.nodes().filter(is_plain).collect(), input }
    }

    /// Values of the input, written as `literal` is.
    fn values_like(&self, literal: Node) -> Vec<String> {
        let quote = literal.text().get(..1).unwrap_or_default();
        let (numbers, words): (Vec<&str>, Vec<&str>) =
            self.input.iter().partition(|word| word.parse::<i32>().is_ok());
        let words = words.into_iter().filter(|word| word.chars().all(is_word));
        let all: Vec<String> = match literal.text().len() {
            _ if literal.is(Number) => numbers.into_iter().map(str::to_owned).collect(),
            3 => words.flat_map(str::chars).map(|letter| format!("{quote}{letter}{quote}")).collect(),
            _ if literal.is(Text) => words.map(|word| format!("{quote}{word}{quote}")).collect(),
            _ => Vec::new(),
        };
        first_distinct(all.into_iter(), MOST_VALUES)
    }
}

fn first_distinct<T: PartialEq>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if kept.len() < most && !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn is_comparison(node: Node) -> bool {
    node.applies(COMPARISONS) && node.parts().count() == 2
}

/// Whether it is short, and working it out once more changes nothing.
fn is_pure(node: Node) -> bool {
    node.text().len() <= 60 && !node.descendants().any(|inner| inner.is(Assignment | Update) || reads(inner))
}

/// The `if`, `while` or conditional expression that tests `node`.
pub fn tested_by(node: Node) -> Option<Node> {
    let parent = node.parent().filter(|_| !node.is_token() && !node.is(Binding))?;
    let owner = match node {
        _ if parent.is(Brackets) && parent.plays("condition") => parent.parent()?,
        _ if node.is(Condition) || node.plays("condition") && !node.is(Brackets) => parent,
        _ => return None,
    };
    (!owner.is(MacroLoop | Switch)).then_some(owner)
}

pub fn propose(node: Node, variables: &Variables, parts: &ClauseParts, edits: &mut Vec<Edit>) {
    let Some(owner) = tested_by(node) else { return };
    let Spelling { and, or, truths: values, .. } = *node.spelling();
    if owner.is(For) || values.contains(&node.text()) {
        return;
    }
    if !owner.is(Loop) {
        edits.extend(values.map(|value| Edit::new(node, value, EditKind::Forced, 0.4)));
    }
    let conjunct = if node.applies("|| or") { node.operand() } else { node.text().to_owned() };
    let mut add = |joiner: Joiner, clause: String, likelihood| {
        let text = match joiner {
            Joiner::And => format!("{conjunct} {and} {clause}"),
            Joiner::Or => format!("{} {or} {clause}", node.text()),
        };
        edits.push(Edit::new(node, text, EditKind::Clause, likelihood));
    };
    let names = variables.numbers_near(node, MOST_VARIABLES);
    for name in &names {
        for value in [0, 1] {
            add(Joiner::Or, format!("{name} == {value}"), 0.03);
            add(Joiner::And, format!("{name} != {value}"), 0.03);
        }
    }
    // One variable's type would be inferred from the other's.
    if node.grammar().infers_types {
        return;
    }
    for name in &names {
        for other in names.iter().filter(|other| *other != name) {
            add(Joiner::And, format!("{name} < {other}"), 0.008);
            if name < other {
                add(Joiner::And, format!("{name} != {other}"), 0.012);
                add(Joiner::Or, format!("{name} == {other}"), 0.012);
            }
        }
    }
    about_operands(node, variables, parts, &mut add);
    borrowed(node, variables, parts, &mut add);
}

enum Joiner {
    And,
    Or,
}

type AddClause<'f> = &'f mut dyn FnMut(Joiner, String, f64);

/// One more value that what `condition` compares must have, or must not.
fn about_operands(condition: Node, variables: &Variables, parts: &ClauseParts, add: AddClause) {
    let is_literal = |node: &Node| node.is(Number | Character | Text);
    let compared = condition.descendants().filter(|node| is_comparison(*node) && is_pure(*node));
    let (mut numbers, mut listed) = (Vec::new(), Vec::new());
    for (comparison, (left, right)) in compared.filter_map(|node| Some((node, node.sides()?))) {
        if comparison.applies("== !=") && is_literal(&right) && !left.is_binary() {
            listed.push((left, comparison.operator(), right));
        }
        if ![left, right].iter().any(|side| side.is(Character | Text)) {
            let dividends =
                [left, right].map(|side| side.sides().filter(|_| side.applies("%")).map_or(side, |it| it.0));
            let is_collection = |node: &Node| variables.used_by(*node).is_some_and(|it| it.is_collection);
            numbers.extend(
                dividends.iter().filter(|it| !is_literal(it) && !is_collection(it)).map(|it| it.text()),
            );
        }
    }
    for operand in first_distinct(numbers.into_iter(), MOST_OPERANDS) {
        for value in 0..=2 {
            add(Joiner::Or, format!("{operand} == {value}"), 0.06);
            add(Joiner::And, format!("{operand} != {value}"), 0.06);
        }
        for parity in ["==", "!="].into_iter().filter(|_| operand.chars().all(is_word)) {
            add(Joiner::And, format!("{operand} % 2 {parity} 0"), 0.01);
        }
    }
    listed.dedup_by_key(|(operand, ..)| operand.text());
    for (operand, operator, literal) in listed.into_iter().take(MOST_OPERANDS) {
        for value in parts.values_like(literal) {
            let joiner = if operator == "==" { Joiner::Or } else { Joiner::And };
            let likelihood = if literal.is(Number) { 0.02 } else { 0.15 };
            add(joiner, format!("{} {operator} {value}", operand.text()), likelihood);
        }
    }
}

/// The nearest comparisons that the program makes elsewhere, and could make here.
fn borrowed(condition: Node, variables: &Variables, parts: &ClauseParts, add: AddClause) {
    let is_usable = |name: Node| {
        variables
            .used_by(name)
            .is_none_or(|used| variables.visible_at(condition).any(|it| it.declared == used.declared))
    };
    let place = parts.comparisons.partition_point(|it| it.id() < condition.id());
    let around = &parts.comparisons[place.saturating_sub(4 * MOST_BORROWED)..];
    let mut others: Vec<&Node> = around.iter().take(8 * MOST_BORROWED).collect();
    others.retain(|it| !condition.text().contains(it.text()) && it.descendants().all(is_usable));
    others.sort_by_key(|it| it.line().abs_diff(condition.line()));
    for text in first_distinct(others.iter().map(|it| it.text()), MOST_BORROWED) {
        add(Joiner::Or, text.into(), 0.03);
        add(Joiner::And, text.into(), 0.03);
        add(Joiner::And, format!("{}({text})", condition.spelling().not), 0.03);
    }
}
