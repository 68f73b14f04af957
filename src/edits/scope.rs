//! Which variables there are, where each can be used, and which could be mistaken for which.

use std::collections::HashMap;
use std::ops::Range;

use super::dialect::Dialect;
use super::syntax::{Node, Tree, is_among};

/// Methods that do not show their receiver to be a collection.
const NUMERIC_METHODS: &str = "min max abs pow abs_diff rem_euclid div_ceil sqrt cmp clone to_string into \
    saturating_sub saturating_add checked_sub wrapping_sub count_ones bit_length";

const PATTERNS: &str = "tuple_pattern pattern_list list_pattern list_splat_pattern mut_pattern ref_pattern \
    reference_pattern slice_pattern tuple_struct_pattern captured_pattern structured_binding_declarator \
    reference_declarator";

const BLOCKS: &str = "compound_statement block for_statement for_range_loop enhanced_for_statement \
    for_expression while_expression if_expression match_arm field_declaration_list class_body";

const FUNCTIONS: &str = "function_definition function_item method_declaration constructor_declaration \
    lambda lambda_expression closure_expression";

pub struct Variable<'a> {
    pub name: &'a str,
    declared: Node<'a>,
    visible: Range<usize>,
    /// It is subscripted somewhere, or has members.
    pub is_collection: bool,
    uses: usize,
}

pub struct Scopes<'a> {
    variables: Vec<Variable<'a>>,
    /// For each node that uses a variable, that variable's index.
    resolved: HashMap<usize, usize>,
}

impl<'a> Scopes<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut scopes = Self { variables: Vec::new(), resolved: HashMap::new() };
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for node in tree.nodes().filter(|node| declares(*node)) {
            let namesakes = by_name.entry(node.text()).or_default();
            let visible = visibility(node);
            // In Python only the first assignment in a function declares.
            let again = |&index: &usize| scopes.variables[index].visible.end == visible.end;
            if tree.dialect != Dialect::Python || !namesakes.iter().any(again) {
                namesakes.push(scopes.variables.len());
                let is_collection = node.is_in("array_declarator pointer_declarator");
                scopes.variables.push(Variable {
                    name: node.text(),
                    declared: node,
                    visible,
                    is_collection,
                    uses: 0,
                });
            }
        }
        for node in tree.nodes().filter(|node| could_be_use(*node)) {
            let namesakes = by_name.get(node.text()).into_iter().flatten().copied();
            let visible = namesakes.filter(|&index| scopes.variables[index].is_visible_at(node));
            let Some(index) = visible.min_by_key(|&index| scopes.variables[index].visible.len()) else {
                continue;
            };
            let variable = &mut scopes.variables[index];
            if variable.declared != node {
                variable.uses += usize::from(!is_input_target(node));
                variable.is_collection |= shows_collection(node);
                scopes.resolved.insert(node.id(), index);
            }
        }
        scopes
    }

    /// The variable that `node` uses, if it is a use of one.
    pub fn used_by(&self, node: Node) -> Option<&Variable<'a>> {
        self.resolved.get(&node.id()).map(|&index| &self.variables[index])
    }

    pub fn visible_at(&self, node: Node) -> impl Iterator<Item = &Variable<'a>> {
        self.variables.iter().filter(move |variable| variable.is_visible_at(node))
    }

    /// Those that the statement after `statement` could use.
    pub fn visible_after(&self, statement: Node) -> impl Iterator<Item = &Variable<'a>> {
        self.variables.iter().filter(move |variable| variable.visible.contains(&statement.span().end))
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

    /// Whether `assignment` may be what gives a variable its first value, which Java and Rust insist on.
    pub fn initialises(&self, assignment: Node) -> bool {
        let target = assignment.sides().and_then(|(left, _)| self.used_by(left));
        let declaration = target.and_then(|variable| variable.declared.parent());
        assignment.is_assignment()
            && assignment.operator() == "="
            && declaration.is_some_and(|node| {
                node.is("variable_declarator let_declaration")
                    && node.child("value").is_none()
                    && !node.is_in("field_declaration")
            })
    }
}

impl<'a> Variable<'a> {
    /// Its name, where it is declared.
    pub fn declared(&self) -> Node<'a> {
        self.declared
    }

    fn is_visible_at(&self, node: Node) -> bool {
        self.visible.contains(&node.span().start)
    }

    /// How easily one writes this variable where `meant` belongs, from 0 to about 1.
    pub fn likeness(&self, meant: &Self) -> f64 {
        if self.name == meant.name || (self.is_collection != meant.is_collection && meant.uses > 0) {
            return 0.0;
        }
        let akin = self.declared.line() == meant.declared.line() || (self.counts() && meant.counts());
        let alike = strsim::jaro(self.name, meant.name) > 0.75 || are_neighbours(self.name, meant.name);
        // A variable that is set and never read was probably meant to be read somewhere.
        let neglected = [4.0, 1.5].get(meant.uses).unwrap_or(&1.0);
        0.1 * if akin { 2.5 } else { 1.0 } * if alike { 2.0 } else { 1.0 } * neglected
    }

    /// Whether it is a loop's variable.
    fn counts(&self) -> bool {
        let loops = "for_statement for_expression for_range_loop enhanced_for_statement for_in_clause";
        let mut header = self.declared.lineage().take_while(|node| !node.plays("body"));
        self.declared.is_macro_argument() || header.any(|node| node.is(loops))
    }
}

/// Like `i` and `j`, or `dx` and `dy`.
fn are_neighbours(a: &str, b: &str) -> bool {
    let distance: u32 = a.bytes().zip(b.bytes()).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
    a.len() == b.len() && distance <= 2
}

fn declares(node: Node) -> bool {
    if node.is("field_identifier") {
        return node.plays("declarator") && !node.is_in("function_declarator");
    }
    if !node.is("identifier") || node.text() == "_" || node.plays("type") {
        return false;
    }
    let listed =
        node.is_in(PATTERNS) || node.is_in("closure_parameters inferred_parameters lambda_parameters");
    listed
        || match node.dialect() {
            Dialect::C | Dialect::Cpp if node.is_in("function_declarator") => {
                node.lineage().nth(2).is_some_and(|statement| statement.is("declaration"))
                    && node.lineage().any(|outer| outer.is("compound_statement"))
            }
            Dialect::C | Dialect::Cpp => {
                node.plays("declarator")
                    || (node.plays("name")
                        && (node.is_in("enumerator") || node.parent().is_some_and(defines_number)))
                    || (node.is_macro_argument()
                        && node.is_first()
                        && !node.parent().is_some_and(|list| list.plays("right")))
            }
            Dialect::Rust => {
                node.plays("pattern") || (node.plays("name") && node.is_in("const_item static_item"))
            }
            Dialect::Java => {
                node.plays("parameters")
                    || node.plays("name")
                        && node.is_in("variable_declarator formal_parameter enhanced_for_statement")
            }
            Dialect::Python => {
                node.is_in("parameters typed_parameter")
                    || (node.plays("left") && node.is_in("assignment for_statement for_in_clause"))
                    || (node.plays("name")
                        && node.is_in("default_parameter typed_default_parameter named_expression"))
            }
        }
}

/// Unlike `#define int long long`, whose name would derail the compiler in place of a variable.
fn defines_number(node: Node) -> bool {
    let is_number = |value: Node| {
        value.text().trim_start_matches([' ', '(', '-']).starts_with(|c: char| c.is_ascii_digit())
    };
    node.is("preproc_def") && node.child("value").is_some_and(is_number)
}

/// The part of the text in which the variable that `name` declares can be used.
fn visibility(name: Node) -> Range<usize> {
    let comprehensions = "list_comprehension set_comprehension dictionary_comprehension generator_expression";
    let is_scope = |node: &Node| match name.dialect() {
        Dialect::Python => node.is(FUNCTIONS) || node.is(comprehensions),
        _ => node.is(FUNCTIONS) || node.is(BLOCKS) || (node.is_macro_loop() && name.is_macro_argument()),
    };
    let scope = name.lineage().find(is_scope);
    let whole = scope.map_or(0..name.source().len(), Node::span);
    let hoisted = match name.dialect() {
        Dialect::Python => true,
        Dialect::Rust => name.is_in("const_item static_item"),
        _ => scope.is_some_and(|scope| scope.is("class_body field_declaration_list")),
    };
    let declaration = name.lineage().take_while(|node| Some(*node) != scope).find(|node| {
        node.is("let_declaration let_condition init_declarator variable_declarator function_declarator")
            && !node.is_in("function_definition")
    });
    let body = scope.filter(|scope| scope.is("for_expression for_range_loop enhanced_for_statement"));
    let start = body.and_then(|scope| scope.child("body")).map(|body| body.span().start);
    if hoisted { whole } else { start.unwrap_or(declaration.unwrap_or(name).span().end)..whole.end }
}

fn could_be_use(node: Node) -> bool {
    let is_name = node.is("identifier") && !node.plays("field attribute name function path macro");
    let declared = node.dialect() != Dialect::Python && declares(node);
    (is_name && !declared && !node.is_in("global_statement nonlocal_statement"))
        || node.is_constructor_argument()
}

fn is_input_target(node: Node) -> bool {
    node.parent().is_some_and(|parent| {
        parent.is("pointer_expression") && parent.operator() == "&"
            || parent.applies(">>") && parent.text().contains("cin")
    })
}

fn shows_collection(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    if parent.is("field_expression attribute field_access method_invocation") {
        return parent
            .child("field attribute name")
            .is_some_and(|name| !is_among(name.text(), NUMERIC_METHODS));
    }
    let walked = node.plays("right value")
        && parent.is("for_statement for_in_clause for_range_loop enhanced_for_statement for_expression");
    let measured =
        parent.parent().and_then(Node::callee).is_some_and(|name| is_among(name.text(), "len sum sorted"));
    walked || measured || (parent.is_subscript() && node.is_first())
}
