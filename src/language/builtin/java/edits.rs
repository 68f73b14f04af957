//! How Java is read and written for edits, and the edits that only it gets.

use crate::edits::syntax::SyntaxConstruct::{self, *};
use crate::edits::syntax::{Node, SiteRole, SourceGrammar, Spelling, Tree, Variables, is_word, site};
use crate::edits::{Edit, EditKind, EditRules, Probe, Switch};

pub const EDITS: EditRules = EditRules {
    slips,
    repairs,
    porting: super::porting::REWRITES,
    round: |value, decimals| Some(format!("String.format(\"%.{decimals}f\", (double) {})", value.operand())),
    ..EditRules::new("Java", GRAMMAR, PROBE, super::tracer::TRACER)
};

const PROBE: Probe = Probe {
    switch: Some(switch),
    names: ["Blockhouse_.at", "Blockhouse_.EDIT"],
    finish,
    sweeps,
    ..Probe::new(probe)
};

const READ_LINE: &str = "IO.readln(";

const GRAMMAR: SourceGrammar = SourceGrammar {
    parser: || tree_sitter_java::LANGUAGE.into(),
    unmask: str::to_owned,
    kinds: KINDS,
    tests: &[(Declared, declares)],
    site_role: site::usual_role,
    declares_by_assigning: false,
    infers_types: false,
    spelling: Spelling {
        wider: &[
            (&["byte", "short"], "int"),
            (&["int"], "long"),
            (&["Integer"], "Long"),
            (&["float"], "double"),
        ],
        narrower: &[(&["long"], "int")],
        long: Some(("(long) ", "L")),
        call: |name, arguments| Some(format!("Math.{name}({})", arguments.join(", "))),
        sort,
        guard: |condition, answer| format!("if ({condition}) {{ System.out.println({answer}); return; }}"),
        system: Some("System."),
        ..Spelling::USUAL
    },
};

const KINDS: &[(SyntaxConstruct, &str)] = &[
    (Inert, "import_declaration package_declaration annotation marker_annotation"),
    (CompileTime, "switch_label"),
    (Number, "decimal_integer_literal hex_integer_literal decimal_floating_point_literal"),
    (Character, "character_literal"),
    (Call, "method_invocation"),
    (Subscript, "array_access"),
    (Member, "field_access"),
    (Table, "array_initializer"),
    (Switch, "switch_expression"),
    (Case, "switch_block_statement_group"),
    (Arm, "switch_rule"),
    (Loop, "enhanced_for_statement"),
    (ForEach, "enhanced_for_statement"),
    (Function, "method_declaration"),
    (Method, "method_declaration"),
    (Class, "class_declaration"),
    (Field, "field_declaration"),
    (Declarator, "variable_declarator"),
    (Dimension, "dimensions_expr"),
    (Type, "integral_type floating_point_type"),
    (Scope, "block for_statement enhanced_for_statement class_body constructor_declaration"),
    (Scope, "lambda_expression"),
    (Hoisting, "class_body"),
];

fn declares(node: Node) -> bool {
    let is_named =
        node.plays("name") && node.is_in_kind("variable_declarator formal_parameter enhanced_for_statement");
    node.is(Identifier) && (is_named || node.plays("parameters") || node.is_in_kind("inferred_parameters"))
}

fn sort(name: &str, declaration: &str) -> Option<String> {
    let (_, class) =
        [("[]", "Arrays"), ("List", "Collections")].into_iter().find(|it| declaration.contains(it.0))?;
    Some(format!("java.util.{class}.sort({name})"))
}

fn slips(node: Node, edits: &mut Vec<Edit>) {
    if node.is(Identifier) && node.text() == "Integer" && node.is_in(Member) {
        edits.push(Edit::new(node, "Long", EditKind::Width, 0.3).at(site::statement(node)));
    }
}

/// `==` asks whether two strings or boxed numbers are the same object.
fn repairs(node: Node, _: &Variables, edits: &mut Vec<Edit>) {
    let Some((left, right)) = node.sides().filter(|_| node.applies("== !=")) else { return };
    let is_object = |side: Node| side.is(Identifier | Subscript | Call);
    let (has_text, is_boxed) = (right.is(Text), left.is(Call) && right.is(Call));
    if has_text || is_object(left) && is_object(right) {
        let not = if node.operator() == "!=" { "!" } else { "" };
        let text = format!("{not}java.util.Objects.equals({}, {})", left.text(), right.text());
        edits.push(Edit::new(node, text, EditKind::Comparison, if has_text || is_boxed { 0.8 } else { 0.1 }));
    }
}

/// A file with a method outside any class is a class itself, of which ours become members.
fn probe(source: &str) -> String {
    let is_loose = |node: Node| node.is(Method) && node.is_in_kind("program");
    let is_compact = Tree::parse(&GRAMMAR, source).is_ok_and(|tree| tree.nodes().any(is_loose));
    include_str!("probe.java")
        .replace("final class", if is_compact { "static final class" } else { "final class" })
}

fn switch(role: SiteRole) -> Switch {
    match role {
        SiteRole::Statement => Switch::IF,
        SiteRole::Effect => Switch { open: "Blockhouse_.discard(!AT ?", ..Switch::TERNARY },
        SiteRole::Condition | SiteRole::Value => Switch::TERNARY,
    }
}

/// An exit must end one run of a sweep, not all; and each run must read its own input.
fn finish(source: &str, text: String) -> String {
    let text =
        text.replace("java.lang.System.exit(", "System.exit(").replace("System.exit(", "Blockhouse_.exit(");
    if source.contains("class IO") || keeps_reader(source) {
        return text;
    }
    let ours = |piece: &str| match piece.strip_suffix(READ_LINE) {
        Some(before) if !before.ends_with(|last| is_word(last) || last == '.') => {
            format!("{before}Blockhouse_.readln(")
        }
        _ => piece.to_owned(),
    };
    text.split_inclusive(READ_LINE).map(ours).collect()
}

fn sweeps(source: &str) -> bool {
    // A JVM cannot hand these to each run afresh.
    !["FileDescriptor", "/dev/std"].iter().any(|name| source.contains(name)) && !keeps_reader(source)
}

/// Whether a file uses `IO.readln` in a way that we do not replace, so that its runs cannot share a JVM.
fn keeps_reader(source: &str) -> bool {
    ["IO::readln", "java.lang.IO"].iter().any(|name| source.contains(name))
}
