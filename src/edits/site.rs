//! The smallest piece of code around an edit that a running program can choose between versions of.

use std::ops::Range;

use super::dialect::Dialect;
use super::syntax::Node;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct EditSite {
    pub(super) span: Range<usize>,
    pub(super) role: Role,
    /// Where it starts, counted from 1.
    pub line: usize,
    /// Where the item at the top level of the file that holds it starts.
    pub(super) item: usize,
}

/// What the code around a site wants from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Statement,
    Condition,
    /// An expression that runs only for what it does, like the step of a `for`.
    Effect,
    Value,
}

/// Code that the compiler evaluates, where nothing can wait until the program runs.
const CONSTANT: &str = "template_argument_list array_declarator enumerator preproc_def type_descriptor \
    const_item static_item array_type type_arguments switch_label match_pattern range_pattern enum_variant";

const CLOSURES: &str = "closure_expression lambda_expression";

fn site(node: Node, role: Role) -> Option<EditSite> {
    let item = node.lineage().take_while(|outer| outer.parent().is_some()).last()?.span().start;
    let usable = !node.is_broken() && !node.lineage().any(is_constant);
    usable.then(|| EditSite { span: node.span(), role, line: node.line(), item })
}

pub fn around(node: Node) -> Option<EditSite> {
    let role = match node.dialect() {
        Dialect::Python => python_role,
        Dialect::Rust => rust_role,
        Dialect::C | Dialect::Cpp | Dialect::Java => c_role,
    };
    let (outer, role) = node.lineage().find_map(|outer| Some((outer, role(outer)?)))?;
    // No two closures have the same type, so there is no choosing between values that hold one.
    let holds_closure = role == Role::Value && outer.descendants().any(|inner| inner.is(CLOSURES));
    if node.lineage().any(is_constant) || holds_closure { None } else { site(outer, role) }
}

/// The whole statement that holds `node`, unless that declares something.
pub fn statement(node: Node) -> Option<EditSite> {
    let is_statement = |outer: &Node| {
        outer.kind().ends_with("_statement") || outer.is_in("block compound_statement") && !outer.is_token()
    };
    let outer = node.lineage().find(is_statement)?;
    if outer.kind().ends_with("declaration") { None } else { site(outer, Role::Statement) }
}

fn is_constant(node: Node) -> bool {
    let says = |words: &[&str]| {
        let qualifiers = node
            .children()
            .filter(|child| child.is("type_qualifier storage_class_specifier function_modifiers"));
        qualifiers.map(Node::text).any(|word| words.contains(&word))
    };
    let is_global = || !node.lineage().any(|outer| outer.is("compound_statement"));
    let is_array = || node.descendants().any(|inner| inner.is("initializer_list"));
    let is_fixed_length =
        || node.plays("length") && node.parent().is_some_and(|array| !array.text().starts_with("vec!"));
    node.is(CONSTANT)
        || (node.plays("value") && node.is_in("case_statement"))
        || is_fixed_length()
        || match node.kind() {
            "function_item" => says(&["const"]),
            "function_definition" => says(&["constexpr", "consteval"]),
            "declaration" if node.dialect() == Dialect::C => is_global() || says(&["static"]),
            "declaration" => says(&["constexpr"]) || (says(&["const"]) && is_global() && !is_array()),
            _ => false,
        }
}

/// Python compiles each edit as it starts, so its sites only tell which lines must run.
fn python_role(node: Node) -> Option<Role> {
    (node.is_in("block module") || node.is("elif_clause")).then_some(Role::Statement)
}

fn c_role(node: Node) -> Option<Role> {
    let parent = node.parent().filter(|_| !node.is_token())?;
    let is_list = |node: Node| node.is("initializer_list argument_list array_initializer");
    let is_initial = |node: Node| node.plays("value") && node.is_in("init_declarator variable_declarator");
    let branches = "if_statement while_statement do_statement";
    if node.is("expression_statement return_statement break_statement continue_statement") {
        Some(if parent.is("switch_rule") { None? } else { Role::Statement })
    } else if node.is_macro_argument() || node.is_constructor_argument() {
        Some(Role::Value)
    } else if parent.plays("condition") && parent.is_in(branches) && !parent.parent()?.is_macro_loop() {
        // Java decides what is reachable from a literal `true`.
        (!node.is("declaration true")).then_some(Role::Condition)
    } else if parent.is("for_statement") && !node.plays("body") && !node.kind().ends_with("declaration") {
        Some(if node.plays("condition") { Role::Condition } else { Role::Effect })
    } else {
        let is_element =
            is_list(parent) && parent.lineage().take_while(|outer| is_list(*outer)).any(is_initial);
        let is_body =
            node.plays("body") && parent.is("lambda_expression") && !node.is("block compound_statement");
        let is_walked = node.plays("right value") && parent.is("for_range_loop enhanced_for_statement");
        ((is_initial(node) || is_element || is_body || is_walked) && !is_list(node)).then_some(Role::Value)
    }
}

fn rust_role(node: Node) -> Option<Role> {
    let parent = node.parent().filter(|_| !node.is_token())?;
    // Choosing between places would move out of them.
    let is_place = node.is("identifier field_expression index_expression");
    if node.is("expression_statement") || (parent.is("block") && !node.kind().ends_with("declaration")) {
        return Some(Role::Statement);
    }
    let is_value = match parent.kind() {
        "let_declaration" | "for_expression" | "match_arm" => node.plays("value"),
        "let_condition" | "match_expression" => node.plays("value") && !is_place,
        "if_expression" | "while_expression" => {
            node.plays("condition") && !node.is("let_condition let_chain")
        }
        "closure_expression" => node.plays("body"),
        "range_expression" => true,
        _ => false,
    };
    is_value.then_some(Role::Value)
}
