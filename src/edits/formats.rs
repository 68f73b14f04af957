//! Edits to `scanf` and `printf` in C and C++, and to the types that their formats must match.

use super::dialect::Dialect;
use super::edit::{Edit, EditKind};
use super::lines::reads;
use super::literal::{Format, unescaped};
use super::observations::Observations;
use super::patch::Patch;
use super::scope::{Scopes, Variable};
use super::syntax::{Node, Tree};
use crate::diagnostic::Result;

/// A call of `scanf` or `printf`.
struct Call<'a> {
    is_read: bool,
    format: Format<'a>,
    values: Vec<Node<'a>>,
}

impl<'a> Call<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        let name = node.callee().map(Node::text).filter(|name| ["scanf", "printf"].contains(name))?;
        let mut arguments = node.child("arguments")?.parts();
        let (format, values): (_, Vec<_>) = (Format::of(arguments.next()?)?, arguments.collect());
        (format.slots.len() == values.len()).then_some(Self { is_read: name == "scanf", format, values })
    }

    /// Its format, with each slot made to match the type that `type_of` gives its value.
    fn matching(&self, kind: EditKind, type_of: impl Fn(Node) -> Option<&'a str>) -> Option<Edit> {
        let slot = |index: usize| {
            let old = self.format.slot(index);
            let conversion = match type_of(self.values[index]) {
                _ if old.ends_with(['c', 's', 'x', 'o']) => return old.to_owned(),
                Some("int") => "d",
                Some("long") => "ld",
                Some("long long") => "lld",
                Some("double") if self.is_read => "lf",
                Some("float" | "double") => "f",
                _ => return old.to_owned(),
            };
            format!("{}{conversion}", old.trim_end_matches(char::is_alphabetic))
        };
        let text = self.format.rebuilt(&self.format.texts(), slot);
        (text != self.format.node.text()).then(|| Edit::new(self.format.node, text, kind, 1.0))
    }
}

/// The variable that `value` is, or is an element or the address of.
fn variable_of<'s, 'a>(value: Node, scopes: &'s Scopes<'a>) -> Option<&'s Variable<'a>> {
    let inner = |node: &Node<'_>| node.is("pointer_expression") || node.is_subscript();
    let mut node = value;
    while inner(&node) {
        node = node.parts().next()?;
    }
    scopes.used_by(node)
}

fn declaration_of<'a>(variable: &Variable<'a>) -> Option<Node<'a>> {
    variable.declared().lineage().find(|outer| outer.is("declaration parameter_declaration"))
}

pub fn patches<'a>(tree: &'a Tree, scopes: &Scopes<'a>, clues: &Observations) -> Vec<Patch> {
    if !matches!(tree.dialect, Dialect::C | Dialect::Cpp) {
        return Vec::new();
    }
    let calls: Vec<Call> = tree.nodes().filter_map(Call::of).collect();
    let mut edits = Vec::new();
    for call in &calls {
        let declared = |value: Node| Some(declaration_of(variable_of(value, scopes)?)?.child("type")?.text());
        edits.extend(call.matching(EditKind::Format, declared));
        if call.is_read {
            mend_read(call, scopes, &mut edits);
        }
    }
    let mut patches: Vec<Patch> = edits.into_iter().map(Patch::from).collect();
    for declaration in tree.nodes().filter(|node| node.is("declaration")) {
        retype(declaration, &calls, scopes, clues, &mut patches);
    }
    let is_main = |node: &Node| {
        node.parent().and_then(|it| it.child("declarator")).is_some_and(|it| it.text().starts_with("main"))
    };
    let ints = tree
        .nodes()
        .filter(|it| it.is("primitive_type") && it.text() == "int" && !it.is_in("sized_type_specifier"));
    let widened = ints
        .filter(|node| !is_main(node))
        .map(|node| Edit::new(node, "long long", EditKind::Width, 0.0).at(None));
    let is_int = |value: Node| {
        variable_of(value, scopes).and_then(declaration_of).is_some_and(|it| it.text().starts_with("int "))
    };
    let formats = calls
        .iter()
        .filter_map(|call| call.matching(EditKind::Width, |value| is_int(value).then_some("long long")));
    patches.extend(Patch::new(widened.chain(formats).collect(), 0.25));
    patches
}

fn mend_read(call: &Call, scopes: &Scopes, edits: &mut Vec<Edit>) {
    let Call { format, values, .. } = call;
    for (index, &value) in values.iter().enumerate() {
        let is_scalar = scopes.used_by(value).is_some_and(|variable| !variable.is_collection);
        if (is_scalar || value.is_subscript()) && !format.slot(index).ends_with('s') {
            edits.push(Edit::new(value, format!("&{}", value.text()), EditKind::Format, 2.0));
        }
    }
    let slots: Vec<&str> = (0..values.len()).map(|index| format.slot(index)).collect();
    let has_text = !unescaped(&format.texts().concat()).trim().is_empty();
    let spaced = format.with_body(&slots.join(" "));
    edits.push(Edit::new(format.node, spaced, EditKind::Format, if has_text { 1.0 } else { 0.15 }));
    if format.body.starts_with("%c") {
        edits.push(Edit::new(
            format.node,
            format.with_body(&format!(" {}", format.body)),
            EditKind::Format,
            0.5,
        ));
    }
}

/// Gives all the variables of `declaration` another type, or one of them, along with their formats.
fn retype(
    declaration: Node,
    calls: &[Call],
    scopes: &Scopes,
    clues: &Observations,
    patches: &mut Vec<Patch>,
) {
    let Some(old) = declaration.child("type") else { return };
    let types: &[(&str, EditKind, f64)] = match old.text() {
        "int" if clues.has_fractions => {
            &[("float", EditKind::Fraction, 0.4), ("double", EditKind::Fraction, 0.3)]
        }
        "int" => &[("long long", EditKind::Width, 0.31)],
        "float" => &[("double", EditKind::Fraction, 0.31)],
        _ => return,
    };
    let declarators: Vec<Node> = declaration.children().filter(|child| child.plays("declarator")).collect();
    for &(new, kind, likelihood) in types {
        let mut choices = vec![(declaration, Edit::new(old, new, kind, likelihood), likelihood)];
        let can_split =
            declarators.len() > 1 && kind == EditKind::Fraction && !declaration.is_in("for_statement");
        for &one in declarators.iter().filter(|_| can_split) {
            let others: Vec<&str> = declarators.iter().filter(|it| **it != one).map(|it| it.text()).collect();
            let text = format!("{} {}; {new} {};", old.text(), others.join(", "), one.text());
            choices.push((one, Edit::new(declaration, text, kind, likelihood), likelihood * 0.9));
        }
        for (changed, edit, likelihood) in choices {
            let is_changed = |it: &Variable| changed.span().contains(&it.declared().span().start);
            let type_of = |value: Node| variable_of(value, scopes).is_some_and(is_changed).then_some(new);
            let formats = calls.iter().filter_map(|call| call.matching(kind, type_of));
            patches.extend(Patch::new(formats.chain([edit.at(None)]).collect(), likelihood));
        }
    }
}

/// `source`, made to mark in its output each line where a `scanf` or a `cin >>` fails and nothing looks at its result.
/// `None` if it has no such read, or asks elsewhere whether the input has ended.
pub fn marking_failed_reads(dialect: Dialect, source: &str) -> Result<Option<String>> {
    let asks = ["eof", "!cin", "fail()"].iter().any(|word| source.contains(word));
    if asks || !matches!(dialect, Dialect::C | Dialect::Cpp) {
        return Ok(None);
    }
    let tree = Tree::parse(dialect, source)?;
    let mark = |node: Node| {
        let went_well = match Call::of(node) {
            Some(call) => format!("{} == {}", node.text(), call.values.len()),
            None if node.is_binary() => format!("!!({})", node.text()),
            None => return None,
        };
        let text = format!("(void)({went_well} || __builtin_printf(\"\\001%d\\002\", {}))", node.line());
        Some(Edit::new(node, text, EditKind::Format, 0.0))
    };
    let unchecked = tree.nodes().filter(|node| reads(*node) && node.is_in("expression_statement"));
    Ok(Patch::new(unchecked.filter_map(mark).collect(), 0.0).map(|patch| patch.apply(source)))
}
