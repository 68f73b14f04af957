//! What each line of a program does: decide, loop, print, read or compute. And how long it is.

use std::collections::BTreeMap;

use super::rules::EditRules;
use super::syntax::SyntaxConstruct::*;
use super::syntax::{Node, Tree, prints, reads};
use crate::diagnostic::Result;

const LONG_FILE: usize = 80;
const STREAM_CLASSES: &str = "scanner reader writer printer input output fastio iowrapper";
const STREAM_METHODS: &str =
    "nextint nextlong nextdouble nextline hasnext readbyte readint readlong isprintable";
/// A line that does several of these counts as the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineKind {
    Computes,
    Prints,
    Loops,
    Decides,
    Reads,
    /// It is most likely pasted: in code that is named for reading or writing, or in a long file's class that does neither.
    Library,
}

#[derive(Debug, Clone, Copy)]
pub struct CodeLine {
    pub kind: LineKind,
    pub tokens: usize,
}

/// The lines on which a statement or a condition starts. Only in a program's entry is a class taken for pasted.
pub fn line_kinds(rules: &EditRules, source: &str, is_entry: bool) -> Result<BTreeMap<usize, CodeLine>> {
    let mut kinds = BTreeMap::new();
    let tree = Tree::parse(&rules.grammar, source)?;
    let is_library = |class: &Node| {
        let is_class = class.is(Class);
        let name = class.child("name").map_or(String::new(), |name| name.text().to_lowercase());
        let is_stream = is_class && STREAM_CLASSES.split(' ').any(|word| name.contains(word))
            || class.is(Method) && STREAM_METHODS.split(' ').any(|start| name.starts_with(start));
        is_stream
            || is_class
                && is_entry
                && source.lines().count() > LONG_FILE
                && !class.descendants().any(|it| reads(it) || prints(it))
    };
    let libraries: Vec<_> = tree.nodes().filter(is_library).map(Node::span).collect();
    for node in tree.nodes() {
        let kind = match node {
            _ if reads(node) => LineKind::Reads,
            _ if prints(node) => LineKind::Prints,
            _ if node.is(Loop) => LineKind::Loops,
            _ if node.is(If) => LineKind::Decides,
            _ if node.is(ExpressionStatement | Return | Jump | Declarator | Let) => LineKind::Computes,
            _ => continue,
        };
        let is_pasted = libraries.iter().any(|span| span.contains(&node.span().start));
        let kind = if is_pasted { LineKind::Library } else { kind };
        let known = kinds.entry(node.line()).or_insert(CodeLine { kind, tokens: 0 });
        known.kind = kind.max(known.kind);
    }
    for token in tree.nodes().filter(|node| node.children().next().is_none()) {
        kinds.entry(token.line()).and_modify(|line| line.tokens += 1);
    }
    Ok(kinds)
}
