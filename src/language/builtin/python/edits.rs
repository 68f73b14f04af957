//! How Python is read and written for edits, and the edits that only it gets.

use crate::edits::syntax::SyntaxConstruct::{self, *};
use crate::edits::syntax::{Node, SiteRole, SourceGrammar, Spelling, Tree, Variables, site};
use crate::edits::{Edit, EditKind, EditRules, Observations, Patch, Probe, hexadecimal};

pub const EDITS: EditRules = EditRules {
    slips,
    repairs,
    porting: super::porting::REWRITES,
    patches,
    round: |value, decimals| Some(format!("format({}, \".{decimals}f\")", value.text())),
    ..EditRules::new("Python", GRAMMAR, PROBE, super::tracer::TRACER)
};

const PROBE: Probe = Probe {
    sweeps: |_| crate::sys::CAN_FORK,
    module: |index| format!("__import__('builtins').blockhouse_execute({index}, globals())\n"),
    ..Probe::new(|source| include_str!("probe.py").replace("SOURCE", &hexadecimal(source)))
};

const GRAMMAR: SourceGrammar = SourceGrammar {
    parser: || tree_sitter_python::LANGUAGE.into(),
    unmask: str::to_owned,
    kinds: KINDS,
    tests: &[
        (Declared, declares),
        (Condition, |node| {
            node.is_in_kind("conditional_expression")
                && node.parent().and_then(|it| it.parts().nth(1)) == Some(node)
        }),
        // `while True` is no slip.
        (Boolean, |node| node.is(Boolean) && !node.is_in(While)),
    ],
    // Each edit is compiled as it starts, so sites only tell which lines must run.
    site_role: |node| {
        (node.is_in(Block | Module) || node.has_kind("elif_clause")).then_some(SiteRole::Statement)
    },
    declares_by_assigning: true,
    infers_types: false,
    spelling: Spelling {
        is_indented: true,
        and: "and",
        or: "or",
        not: "not ",
        truths: ["True", "False"],
        else_if: "elif",
        else_break: "else: break",
        exit: Some("raise SystemExit"),
        nothing: "pass",
        rare_operators: "// //= **",
        whole_division: "//",
        has_negative_remainders: false,
        length: Some("len"),
        sort: |name, _| Some(format!("{name}.sort()")),
        guard: |condition, answer| format!("if {condition}: print({answer}); raise SystemExit"),
        brace_slots: Some("f"),
        prints_lists: true,
        system: Some("sys."),
        ..Spelling::USUAL
    },
};

const KINDS: &[(SyntaxConstruct, &str)] = &[
    (Inert, "import_statement import_from_statement decorator"),
    (Number, "integer float"),
    (Text, "string"),
    (Binary, "binary_operator"),
    (Logical, "comparison_operator boolean_operator"),
    (Unary, "unary_operator"),
    (Not, "not_operator"),
    (Assignment, "assignment augmented_assignment"),
    (Changer, "pattern_list"),
    (Call, "call"),
    (NamedArgument, "keyword_argument"),
    (Subscript, "subscript"),
    (Indices, "slice"),
    (Member, "attribute"),
    (Tuple, "tuple expression_list"),
    (Table, "list"),
    (Values, "interpolation"),
    (Module, "module"),
    (If, "elif_clause"),
    (ForEach, "for_statement for_in_clause"),
    (Global, "global_statement nonlocal_statement"),
    (Class, "class_definition"),
    (Definition, "class_definition"),
    (Scope, "lambda list_comprehension set_comprehension dictionary_comprehension generator_expression"),
];

fn declares(node: Node) -> bool {
    let lists = "tuple_pattern pattern_list list_pattern list_splat_pattern parameters typed_parameter lambda_parameters";
    node.is(Identifier)
        && (node.is_in_kind(lists)
            || node.plays("left") && node.is_in_kind("assignment for_statement for_in_clause")
            || node.plays("name")
                && node.is_in_kind("default_parameter typed_default_parameter named_expression"))
}

/// Reverses what a `for` walks over.
fn slips(node: Node, edits: &mut Vec<Edit>) {
    let Some(walked) = node.child("right").filter(|_| node.is(Loop)) else { return };
    let text = match walked.arguments().next() {
        Some(inner) if walked.calls("reversed") => inner.text().to_owned(),
        _ if walked.calls("range") => format!("reversed({})", walked.text()),
        _ => return,
    };
    edits.push(Edit::new(walked, text, EditKind::Direction, 0.16).at(site::statement(node)));
}

/// A statement like `seen[i]`, which lacks its `= True`.
fn patches(tree: &Tree, _: &Variables, _: &Observations) -> Vec<Patch> {
    let is_idle =
        |node: &Node| node.is(ExpressionStatement) && node.parts().next().is_some_and(|it| it.is(Subscript));
    let set =
        |node: Node| Edit::new(node, format!("{} = True", node.text()), EditKind::Statement, 1.0).into();
    tree.nodes().filter(is_idle).map(set).collect()
}

fn repairs(node: Node, variables: &Variables, edits: &mut Vec<Edit>) {
    if node.is_token() {
        return;
    }
    let mut push = |text: String, kind, likelihood| edits.push(Edit::new(node, text, kind, likelihood));
    // A call too many.
    if node.is(Call) && !node.is_in(ExpressionStatement) {
        let receiver = node.child("function").and_then(|function| function.child("object"));
        let inner = receiver.or_else(|| node.arguments().next());
        inner.into_iter().for_each(|inner| push(inner.operand(), EditKind::Function, 0.04));
    }
    let text = node.text();
    let arguments: Vec<Node> = node.arguments().collect();
    let with_argument = |last: &str| {
        let comma = if arguments.is_empty() { "" } else { ", " };
        format!("{}{comma}{last})", text.strip_suffix(')').unwrap_or(text))
    };
    match (node.callee().map_or("", Node::text), &arguments[..]) {
        ("pop", []) => push(with_argument("0"), EditKind::Function, 0.3),
        ("sort", []) | ("sorted", [_]) => {
            push(with_argument("reverse=True"), EditKind::Direction, 0.2);
            push(with_argument("key=lambda x: x[1]"), EditKind::Function, 0.12);
        }
        ("round", [value, ..]) => push(format!("int({} + 0.5)", value.text()), EditKind::Function, 0.5),
        ("range", [end]) => push(format!("range(1, {} + 1)", end.text()), EditKind::OffByOne, 0.25),
        ("print", [value]) if !value.is(Text | Number) && !value.is_binary() => {
            push(format!("print(*{})", value.text()), EditKind::Function, 0.2);
        }
        ("join", _) if text.starts_with("''") || text.starts_with("\"\"") => {
            push(format!("{} {}", &text[..1], &text[1..]), EditKind::Constant, 0.3);
        }
        ("map" | "filter" | "zip", _) if node.is_stored() => {
            push(format!("list({text})"), EditKind::Function, 0.1)
        }
        _ => {}
    }
    let is_walked = node.plays("right") && node.is_in(ForEach);
    if node.is_in_kind("list_splat") || is_walked && variables.used_by(node).is_some() {
        push(format!("sorted({text})"), EditKind::Function, if is_walked { 0.06 } else { 0.2 });
    }
    if let Some(stack) = text.strip_suffix("[-1]").filter(|_| node.is(Subscript) && node.is_stored()) {
        push(format!("{stack}.pop()"), EditKind::Function, 0.1);
    }
    // `[[]] * n` is n times the same list.
    if let Some((list, count)) = node.sides().filter(|(list, _)| node.applies("*") && list.is(Table))
        && let Some(item) =
            list.parts().next().filter(|item| item.is(Call) || item.text().starts_with(['[', '{']))
    {
        push(format!("[{} for _ in range({})]", item.text(), count.text()), EditKind::Function, 0.8);
    }
    let fills = node.parent().is_some_and(|list| list.is(Table) && list.parts().count() == 1);
    let is_number =
        node.descendants().all(|it| it.is_token() || it.is(Number) || it.kind().ends_with("operator"));
    if is_number && (fills || node.is_stored() && node.is_in_kind("assignment")) {
        let is_low = text == "0" || text.starts_with('-');
        let is_large = text.len() > 3 && !node.text().contains('.');
        let likelihood = if is_large { 0.6 } else { 0.2 };
        push(if is_low { "-10**20" } else { "10**20" }.into(), EditKind::Constant, likelihood);
    }
}
