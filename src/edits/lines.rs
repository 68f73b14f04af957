//! What each line of a program does: decide, loop, print, read or compute.

use std::collections::BTreeMap;

use super::dialect::Dialect;
use super::syntax::{Node, Tree, is_among};
use crate::diagnostic::Result;

pub const LOOPS: &str = "for_statement while_statement do_statement for_range_loop enhanced_for_statement \
    for_expression while_expression loop_expression";
pub const BLOCKS: &str = "block compound_statement module";

const LONG_FILE: usize = 80;
const STREAM_CLASSES: &str = "scanner reader writer printer input output fastio iowrapper";
const STREAM_METHODS: &str =
    "nextint nextlong nextdouble nextline hasnext readbyte readint readlong isprintable";
const PRINTING: &str = "printf puts putchar fputs print println write writeln";
const READING: &str = "scanf getchar gets fgets getline input readline readlines read readLine read_line \
    read_to_string nextInt nextLong nextDouble nextLine nextToken next";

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

/// The lines on which a statement or a condition starts.
pub fn line_kinds(dialect: Dialect, source: &str) -> Result<BTreeMap<usize, LineKind>> {
    let mut kinds = BTreeMap::new();
    let tree = Tree::parse(dialect, source)?;
    let is_library = |class: &Node| {
        let is_class = class.is("class_definition class_declaration class_specifier struct_specifier");
        let name = class.child("name").map_or(String::new(), |name| name.text().to_lowercase());
        let is_stream = is_class && STREAM_CLASSES.split(' ').any(|word| name.contains(word))
            || class.is("method_declaration")
                && STREAM_METHODS.split(' ').any(|start| name.starts_with(start));
        is_stream
            || is_class
                && source.lines().count() > LONG_FILE
                && !class.descendants().any(|it| reads(it) || prints(it))
    };
    let libraries: Vec<_> = tree.nodes().filter(is_library).map(Node::span).collect();
    for node in tree.nodes() {
        let kind = match node {
            _ if reads(node) => LineKind::Reads,
            _ if prints(node) => LineKind::Prints,
            _ if is_loop(node) => LineKind::Loops,
            _ if node.is("if_statement if_expression elif_clause") => LineKind::Decides,
            _ if node.is("expression_statement return_statement break_statement continue_statement")
                || node.is("init_declarator variable_declarator let_declaration") =>
            {
                LineKind::Computes
            }
            _ => continue,
        };
        let is_pasted = libraries.iter().any(|span| span.contains(&node.span().start));
        let kind = if is_pasted { LineKind::Library } else { kind };
        let known = kinds.entry(node.line()).or_insert(kind);
        *known = kind.max(*known);
    }
    Ok(kinds)
}

pub fn is_loop(node: Node) -> bool {
    node.is(LOOPS) || node.is_macro_loop()
}

pub fn is_statement(node: Node) -> bool {
    node.is_in(BLOCKS) && !node.is_token()
}

fn streams(node: Node, operator: &str, stream: &str) -> bool {
    node.applies(operator) && node.text().trim_start_matches("std::").starts_with(stream)
}

/// Whether `node` is a call that prints, or a link in a chain of `<<`.
pub fn prints(node: Node) -> bool {
    node.callee().is_some_and(|name| is_among(name.text(), PRINTING)) || streams(node, "<<", "cout")
}

pub fn reads(node: Node) -> bool {
    node.callee().is_some_and(|name| is_among(name.text(), READING)) || streams(node, ">>", "cin")
}

/// Whether `node` is a whole value that is printed.
pub fn is_printed(node: Node) -> bool {
    let is_text = node.is("string_literal string keyword_argument") || node.text().ends_with("endl");
    !is_text
        && !node.is_token()
        && node.parent().is_some_and(|parent| match parent.is("argument_list arguments") {
            true => parent.parent().is_some_and(prints),
            false => parent.is_binary() && prints(parent) && !node.is_first(),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_scanner_is_library_code() {
        let source = "class Main { void f(int n) {\nif (n > 0) n--;\n} }\nclass FastScanner { int f(int n) {\nif (n > 0) return in.read();\n} }";
        let kinds = line_kinds(Dialect::Java, source).unwrap();
        assert_eq!((kinds[&2], kinds[&5]), (LineKind::Decides, LineKind::Library));
    }
}
