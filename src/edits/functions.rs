//! The functions of a source, and the few sites that tell whether each has been called.

use std::ops::{Range, RangeInclusive};

use super::edit::{Edit, EditKind};
use super::rules::EditRules;
use super::syntax::SyntaxConstruct::*;
use super::syntax::{Node, Tree, is_word};
use crate::diagnostic::Result;

/// The first may be no code that runs, as a Python docstring is not.
const MOST_PROBES: usize = 2;

pub struct DefinedFunction {
    pub span: Range<usize>,
    /// Those of its body.
    pub lines: RangeInclusive<usize>,
    /// `None` if it is called without one, as an operator is.
    pub name: Option<String>,
    /// Edits that change nothing, of which every call passes one. There are none if it has no such site.
    pub probes: Vec<Edit>,
}

/// In the order of the text.
pub fn functions(rules: &EditRules, source: &str) -> Result<Vec<DefinedFunction>> {
    let tree = Tree::parse(&rules.grammar, source)?;
    let function = |node: Node| {
        let body = node.child("body").filter(|_| node.is(Function))?;
        let name = std::iter::successors(Some(node), |it| it.child("name declarator")).last()?.text();
        let is_always_run = |inner: &Node| {
            let mut around = inner.lineage().skip(1).take_while(|outer| *outer != body);
            !around
                .any(|outer| outer.is(Block | Closure | Case | Arm | Else) || outer.plays("body consequence"))
                && !inner.plays("body consequence")
        };
        let sites = body.descendants().skip(1).filter(|it| (rules.grammar.site_role)(*it).is_some());
        let blanks = sites.take_while(is_always_run).map(|it| Edit::new(it, "", EditKind::Statement, 1.0));
        Some(DefinedFunction {
            span: node.span(),
            lines: body.line()..=body.line() + body.text().matches('\n').count(),
            name: name.chars().all(is_word).then(|| name.to_owned()),
            probes: blanks
                .filter(|it| it.site.is_some())
                .take(MOST_PROBES)
                .map(|it| it.unchanged())
                .collect(),
        })
    };
    Ok(tree.nodes().filter_map(function).collect())
}
