//! Which variables there are, where each can be used, and which could be mistaken for which.

use std::collections::HashMap;
use std::ops::Range;

use super::construct::SyntaxConstruct::*;
use super::tree::{Node, Tree, is_among, is_word};

/// Methods that do not show their receiver to be a collection.
const NUMERIC_METHODS: &str = "min max abs pow abs_diff rem_euclid div_ceil sqrt cmp clone to_string into \
    saturating_sub saturating_add checked_sub wrapping_sub count_ones bit_length";
/// The words of a type that do not bear on where its values can stand.
const INTERCHANGEABLE: &str =
    "std const unsigned signed char bool short int long ll float double size_t int64_t";

pub struct Variable<'a> {
    pub name: &'a str,
    /// Its name, where it is declared.
    pub declared: Node<'a>,
    visible: Range<usize>,
    /// It is subscripted somewhere, or has members.
    pub is_collection: bool,
    /// The most subscripts that it has anywhere. A member of an element, or a pair for an index, counts as one more.
    pub depth: usize,
    /// Its declared type, without the `INTERCHANGEABLE` words.
    shape: Option<String>,
    uses: usize,
}

pub struct Variables<'a> {
    all: Vec<Variable<'a>>,
    /// For each node that uses a variable, that variable's index.
    resolved: HashMap<usize, usize>,
}

impl<'a> Variables<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut this = Self { all: Vec::new(), resolved: HashMap::new() };
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for node in tree.nodes().filter(|node| declares(*node)) {
            let namesakes = by_name.entry(node.text()).or_default();
            let visible = visibility(node);

            let again = |&index: &usize| this.all[index].visible.end == visible.end;
            if !node.grammar().declares_by_assigning || !namesakes.iter().any(again) {
                namesakes.push(this.all.len());
                let shape = shape_of(node);
                let is_collection = node.is_in(ArrayDeclarator) || shape.as_deref().is_some_and(is_compound);
                this.all.push(Variable {
                    name: node.text(),
                    declared: node,
                    visible,
                    is_collection,
                    depth: 0,
                    shape,
                    uses: 0,
                });
            }
        }
        for node in tree.nodes().filter(|node| could_be_use(*node)) {
            let namesakes = by_name.get(node.text()).into_iter().flatten().copied();
            let visible = namesakes.filter(|&index| this.all[index].is_visible_at(node));
            let Some(index) = visible.min_by_key(|&index| this.all[index].visible.len()) else {
                continue;
            };
            let variable = &mut this.all[index];
            if variable.declared != node {
                variable.uses += usize::from(!node.is(InputTarget));
                variable.is_collection |= shows_collection(node);
                variable.depth = variable.depth.max(depth_at(node));
                this.resolved.insert(node.id(), index);
            }
        }
        this
    }

    /// The variable that `node` uses, if it is a use of one.
    pub fn used_by(&self, node: Node) -> Option<&Variable<'a>> {
        self.resolved.get(&node.id()).map(|&index| &self.all[index])
    }

    /// Whether `node` is a use of a variable that could be a number.
    pub fn is_scalar(&self, node: Node) -> bool {
        self.used_by(node).is_some_and(|variable| !variable.is_collection)
    }

    pub fn visible_at(&self, node: Node) -> impl Iterator<Item = &Variable<'a>> {
        self.all.iter().filter(move |variable| variable.is_visible_at(node))
    }

    /// Those that the statement after `statement` could use.
    pub fn visible_after(&self, statement: Node) -> impl Iterator<Item = &Variable<'a>> {
        self.all.iter().filter(move |variable| variable.visible.contains(&statement.span().end))
    }

    /// The names of at most so many variables that could be numbers and have a value at `node`, the nearest first.
    pub fn numbers_near(&self, node: Node, most: usize) -> Vec<&'a str> {
        let at = node.span().start;
        let is_set = |it: &&Variable| !it.is_collection && it.declared.span().end <= at;
        let mut variables: Vec<&Variable> = self.visible_at(node).filter(is_set).collect();
        // The first few are the input's sizes, which matter everywhere.
        let nearest = variables.split_off(variables.len().min(2));
        variables.into_iter().chain(nearest.into_iter().rev()).take(most).map(|it| it.name).collect()
    }

    /// Whether `assignment` may be what gives a variable its first value, which a compiler may insist on.
    pub fn initialises(&self, assignment: Node) -> bool {
        let target = assignment.sides().and_then(|(left, _)| self.used_by(left));
        let declaration = target.and_then(|variable| variable.declared.parent());
        assignment.is(Assignment)
            && assignment.operator() == "="
            && declaration.is_some_and(|node| {
                node.is(Declarator | Let) && node.child("value").is_none() && !node.is_in(Field)
            })
    }
}

impl<'a> Variable<'a> {
    fn is_visible_at(&self, node: Node) -> bool {
        self.visible.contains(&node.span().start)
    }

    /// How easily one writes this variable where `meant` belongs, from 0 to about 1.
    pub fn likeness(&self, meant: &Self) -> f64 {
        if self.name == meant.name || !self.can_give_way_to(meant) {
            return 0.0;
        }
        let akin = self.declared.line() == meant.declared.line() || (self.counts() && meant.counts());
        let alike = strsim::jaro(self.name, meant.name) > 0.75 || are_neighbours(self.name, meant.name);
        // A variable that is set and never read was probably meant to be read somewhere.
        let neglected = [1.4, 1.4].get(meant.uses).unwrap_or(&1.0);
        0.1 * if akin { 2.5 } else { 1.0 } * if alike { 2.0 } else { 1.0 } * neglected
    }

    /// Code that does not compile costs a shared build another try, which in C++ takes seconds.
    fn can_give_way_to(&self, meant: &Self) -> bool {
        if self.is_collection != meant.is_collection {
            return meant.uses == 0 && self.shape.is_none() && meant.shape.is_none();
        }
        let are_typed_alike = self.shape.as_ref().zip(meant.shape.as_ref()).is_none_or(|(a, b)| a == b);
        let are_nested_alike = self.depth == meant.depth || self.depth.min(meant.depth) == 0;
        !self.is_collection || are_typed_alike && are_nested_alike
    }

    /// Whether it is a loop's variable.
    fn counts(&self) -> bool {
        let mut header = self.declared.lineage().take_while(|node| !node.plays("body"));
        self.declared.is(MacroArgument) || header.any(|node| node.is(For | ForEach))
    }
}

/// Like `i` and `j`, or `dx` and `dy`.
fn are_neighbours(a: &str, b: &str) -> bool {
    let distance: u32 = a.bytes().zip(b.bytes()).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
    a.len() == b.len() && distance <= 2
}

fn shape_of(name: Node) -> Option<String> {
    let mut declaration = name.lineage().skip(1).take_while(|outer| !outer.is(Block | Function | Closure));
    let written =
        declaration.find_map(|outer| outer.child("type")).filter(|_| !name.is(MacroArgument))?.text();
    let pieces = written.split_inclusive(|c| !is_word(c));
    let kept = pieces.map(|piece| match piece.trim_end_matches(|c| !is_word(c)) {
        word if is_among(word, INTERCHANGEABLE) => &piece[word.len()..],
        _ => piece,
    });
    let is_stated = !is_among(written, "auto var") && !name.grammar().declares_by_assigning;
    is_stated.then(|| kept.collect::<String>().replace([' ', ':'], ""))
}

fn is_compound(shape: &str) -> bool {
    shape.contains(['<', '[']) || shape.eq_ignore_ascii_case("string")
}

fn depth_at(name: Node) -> usize {
    let is_indexed = |node: &Node| node.is_first() && node.is_in(Subscript);
    let depth = name.lineage().take_while(is_indexed).count();
    let Some(element) = name.lineage().nth(depth).filter(|_| depth > 0) else { return 0 };
    let is_pair = |node: Node| node.is(Table | Tuple) || node.calls("make_pair");
    depth + usize::from(element.is_in(Member) || element.descendants().any(is_pair))
}

fn declares(node: Node) -> bool {
    node.is(Declared) && node.text() != "_" && !node.plays("type")
}

/// The part of the text in which the variable that `name` declares can be used.
fn visibility(name: Node) -> Range<usize> {
    let is_scope = |node: &Node| node.is(Function | Scope) || node.is(MacroLoop) && name.is(MacroArgument);
    let scope = name.lineage().find(is_scope);
    let whole = scope.map_or(0..name.source().len(), Node::span);
    let hoisted = name.grammar().declares_by_assigning
        || name.is_in(Hoisting)
        || scope.is_some_and(|it| it.is(Hoisting));
    let mut inside = name.lineage().take_while(|node| Some(*node) != scope);
    let declaration = inside.find(|node| node.is(Declarator | Let | Introducer) && !node.is_in(Function));
    let body = scope.filter(|scope| scope.is(ForEach));
    let start = body.and_then(|scope| scope.child("body")).map(|body| body.span().start);
    if hoisted { whole } else { start.unwrap_or(declaration.unwrap_or(name).span().end)..whole.end }
}

fn could_be_use(node: Node) -> bool {
    let is_name = node.is(Identifier) && !node.plays("field attribute name function path macro");
    let declared = !node.grammar().declares_by_assigning && declares(node);
    (is_name && !declared && !node.is_in(Global)) || node.is(ConstructorArgument)
}

fn shows_collection(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    if parent.is(Member | Call) {
        return parent
            .child("field attribute name")
            .is_some_and(|name| !is_among(name.text(), NUMERIC_METHODS));
    }
    let walked = node.plays("right value") && parent.is(ForEach);
    walked || node.is_argument_of("len sum sorted") || (parent.is(Subscript) && node.is_first())
}
