//! Edits to `scanf` and `printf` , and to the types that their formats must match.

use crate::edits::syntax::SyntaxConstruct::{ExpressionStatement, Subscript};
use crate::edits::syntax::{FormatString, Node, Tree, Variable, Variables, reads, unescaped};
use crate::edits::{Edit, EditKind, Observations, Patch};

/// A call of `scanf` or `printf`.
struct FormatCall<'a> {
    is_read: bool,
    format: FormatString<'a>,
    values: Vec<Node<'a>>,
}

impl<'a> FormatCall<'a> {
    fn of(node: Node<'a>) -> Option<Self> {
        let name = node.callee().map(Node::text).filter(|name| ["scanf", "printf"].contains(name))?;
        let mut arguments = node.arguments();
        let (format, values): (_, Vec<_>) = (FormatString::of(arguments.next()?)?, arguments.collect());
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
fn variable_of<'s, 'a>(value: Node, variables: &'s Variables<'a>) -> Option<&'s Variable<'a>> {
    let inner = |node: &Node<'_>| node.has_kind("pointer_expression") || node.is(Subscript);
    let mut node = value;
    while inner(&node) {
        node = node.parts().next()?;
    }
    variables.used_by(node)
}

fn declaration_of<'a>(variable: &Variable<'a>) -> Option<Node<'a>> {
    variable.declared.lineage().find(|outer| outer.has_kind("declaration parameter_declaration"))
}

pub fn patches<'a>(tree: &'a Tree, variables: &Variables<'a>, observed: &Observations) -> Vec<Patch> {
    let calls: Vec<FormatCall> = tree.nodes().filter_map(FormatCall::of).collect();
    let mut edits = Vec::new();
    for call in &calls {
        let declared =
            |value: Node| Some(declaration_of(variable_of(value, variables)?)?.child("type")?.text());
        edits.extend(call.matching(EditKind::Format, declared));
        if call.is_read {
            mend_read(call, variables, &mut edits);
        }
    }
    let mut patches: Vec<Patch> = edits.into_iter().map(Patch::from).collect();
    for declaration in tree.nodes().filter(|node| node.has_kind("declaration")) {
        retype(declaration, &calls, variables, observed, &mut patches);
    }
    let is_main = |node: &Node| {
        node.parent().and_then(|it| it.child("declarator")).is_some_and(|it| it.text().starts_with("main"))
    };
    let ints = tree.nodes().filter(|it| {
        it.has_kind("primitive_type") && it.text() == "int" && !it.is_in_kind("sized_type_specifier")
    });
    let widened = ints
        .filter(|node| !is_main(node))
        .map(|node| Edit::new(node, "long long", EditKind::Width, 0.0).at(None));
    let is_int = |value: Node| {
        variable_of(value, variables).and_then(declaration_of).is_some_and(|it| it.text().starts_with("int "))
    };
    let formats = calls
        .iter()
        .filter_map(|call| call.matching(EditKind::Width, |value| is_int(value).then_some("long long")));
    patches.extend(Patch::new(widened.chain(formats).collect(), 0.25));
    patches
}

fn mend_read(call: &FormatCall, variables: &Variables, edits: &mut Vec<Edit>) {
    let FormatCall { format, values, .. } = call;
    for (index, &value) in values.iter().enumerate() {
        if (variables.is_scalar(value) || value.is(Subscript)) && !format.slot(index).ends_with('s') {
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
    calls: &[FormatCall],
    variables: &Variables,
    observed: &Observations,
    patches: &mut Vec<Patch>,
) {
    let Some(old) = declaration.child("type") else { return };
    let types: &[(&str, EditKind, f64)] = match old.text() {
        "int" if observed.has_fractions => {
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
            declarators.len() > 1 && kind == EditKind::Fraction && !declaration.is_in_kind("for_statement");
        for &one in declarators.iter().filter(|_| can_split) {
            let others: Vec<&str> = declarators.iter().filter(|it| **it != one).map(|it| it.text()).collect();
            let text = format!("{} {}; {new} {};", old.text(), others.join(", "), one.text());
            choices.push((one, Edit::new(declaration, text, kind, likelihood), likelihood * 0.9));
        }
        for (changed, edit, likelihood) in choices {
            let is_changed = |it: &Variable| changed.span().contains(&it.declared.span().start);
            let type_of = |value: Node| variable_of(value, variables).is_some_and(is_changed).then_some(new);
            let formats = calls.iter().filter_map(|call| call.matching(kind, type_of));
            patches.extend(Patch::new(formats.chain([edit.at(None)]).collect(), likelihood));
        }
    }
}

/// Marks each line where a `scanf` or a `cin >>` fails, unless the program asks elsewhere whether the input has ended.
pub fn mark_failed_reads(tree: &Tree) -> Option<Patch> {
    if ["eof", "!cin", "fail()"].iter().any(|word| tree.source.contains(word)) {
        return None;
    }
    let mark = |node: Node| {
        let went_well = match FormatCall::of(node) {
            Some(call) => format!("{} == {}", node.text(), call.values.len()),
            None if node.is_binary() => format!("!!({})", node.text()),
            None => return None,
        };
        let text = format!("(void)({went_well} || __builtin_printf(\"\\001%d\\002\", {}))", node.line());
        Some(Edit::new(node, text, EditKind::Format, 0.0))
    };
    let unchecked = tree.nodes().filter(|node| reads(*node) && node.is_in(ExpressionStatement));
    Patch::new(unchecked.filter_map(mark).collect(), 0.0)
}
