//! The smallest piece of code around an edit that a running program can choose between versions of.

use std::ops::Range;

use super::construct::SiteRole;
use super::construct::SyntaxConstruct::*;
use super::tree::Node;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct EditSite {
    pub span: Range<usize>,
    pub role: SiteRole,
    /// Where it starts, counted from 1.
    pub line: usize,
    /// Where the item at the top level of the file that holds it starts.
    pub item: usize,
    /// The compiler may run it too.
    pub is_any_time: bool,
}

fn site(node: Node, role: SiteRole) -> Option<EditSite> {
    let item = node.lineage().take_while(|outer| outer.parent().is_some()).last()?.span().start;
    let usable = !node.is_broken() && !is_constant(node);
    usable.then(|| EditSite {
        span: node.span(),
        role,
        line: node.line(),
        item,
        is_any_time: node.is_within(AnyTime),
    })
}

pub fn around(node: Node) -> Option<EditSite> {
    let role = node.grammar().site_role;
    let (outer, role) = node.lineage().find_map(|outer| Some((outer, role(outer)?)))?;
    // No two closures have the same type, so there is no choosing between values that hold one.
    let holds_closure = role == SiteRole::Value && outer.descendants().any(|inner| inner.is(Closure));
    if is_constant(node) || holds_closure { None } else { site(outer, role) }
}

/// Whether a statement declares what a block around it would hide.
pub fn declares(statement: Node) -> bool {
    statement.kind().ends_with("declaration") || statement.kind().ends_with("_item")
}

/// Whether only the compiler ever evaluates `node`.
pub fn is_constant(node: Node) -> bool {
    node.lineage().any(|outer| outer.is(CompileTime) && !outer.is(AnyTime))
}

/// The whole statement that holds `node`, unless that declares something.
pub fn statement(node: Node) -> Option<EditSite> {
    let is_statement =
        |outer: &Node| outer.kind().ends_with("_statement") || outer.is_in(Block) && !outer.is_token();
    let outer = node.lineage().find(is_statement)?;
    if declares(outer) { None } else { site(outer, SiteRole::Statement) }
}

/// The roles in a language that has the statements of C, and its `?:`.
pub fn usual_role(node: Node) -> Option<SiteRole> {
    let parent = node.parent().filter(|_| !node.is_token())?;
    let is_list = |node: Node| node.is(Table | Arguments);
    let is_initial = |node: Node| node.plays("value") && node.is_in(Declarator);
    if node.is(ExpressionStatement | Return | Jump) {
        (!parent.is(Arm)).then_some(SiteRole::Statement)
    } else if node.is(MacroArgument | ConstructorArgument) {
        Some(SiteRole::Value)
    } else if parent.plays("condition") && parent.is_in(If | Loop) && !parent.is_in(For | MacroLoop) {
        // A compiler may decide what is reachable from a literal `true`.
        (!node.is(Binding) && node.text() != "true").then_some(SiteRole::Condition)
    } else if parent.is(For) && !node.plays("body") && !node.kind().ends_with("declaration") {
        Some(if node.plays("condition") { SiteRole::Condition } else { SiteRole::Effect })
    } else {
        let is_element = parent.lineage().take_while(|outer| is_list(*outer)).any(is_initial);
        let is_body = node.plays("body") && parent.is(Closure) && !node.is(Block);
        let is_walked = node.plays("right value") && parent.is(ForEach);
        ((is_initial(node) || is_element || is_body || is_walked) && !is_list(node))
            .then_some(SiteRole::Value)
    }
}
