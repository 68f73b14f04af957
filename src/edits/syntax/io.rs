//! Which code reads and which prints, by the names that libraries and programs give to that.

use super::construct::SyntaxConstruct::*;
use super::tree::Node;

const PRINTING: &str = "printf puts putchar fputs print println write writeln";
const READING: &str = "scanf getchar gets fgets getline input readline readlines read readLine read_line \
    read_to_string nextInt nextLong nextDouble nextLine nextToken next";

/// Whether `node` is a call that prints, or a link in a chain of `<<`.
pub fn prints(node: Node) -> bool {
    node.calls(PRINTING) || node.is(Printing)
}

pub fn reads(node: Node) -> bool {
    node.calls(READING) || node.is(Reading)
}

/// Whether `node` is a whole value that is printed.
pub fn is_printed(node: Node) -> bool {
    let is_text = node.is(Text | NamedArgument) || node.text().ends_with("endl");
    !is_text
        && !node.is_token()
        && node.parent().is_some_and(|parent| match parent.is(Arguments) {
            true => parent.parent().is_some_and(prints),
            false => parent.is_binary() && prints(parent) && !node.is_first(),
        })
}
