//! How Rust is read and written for edits, and the edits that only it gets.

use crate::edits::syntax::SyntaxConstruct::{self, *};
use crate::edits::syntax::{Node, SiteRole, SourceGrammar, Spelling, Variable, is_among, site};
use crate::edits::{Edit, EditKind, EditRules, Probe, Switch};

pub const EDITS: EditRules = EditRules {
    slips,
    stand_in,
    porting: super::porting::REWRITES,
    ..EditRules::new("Rust", GRAMMAR, PROBE, super::tracer::TRACER)
};

const PROBE: Probe = Probe {
    switch: Some(switch),
    names: ["crate::blockhouse_::at", "crate::blockhouse_::edit()"],
    errors,
    ..Probe::new(|_| include_str!("probe.rs.txt").into())
};

const GRAMMAR: SourceGrammar = SourceGrammar {
    parser: || tree_sitter_rust::LANGUAGE.into(),
    unmask: super::macros::unmask,
    kinds: KINDS,
    tests: &[(Declared, declares), (CompileTime, is_compile_time)],
    site_role,
    declares_by_assigning: false,
    infers_types: true,
    spelling: Spelling {
        wider: &[(&["i8", "i16", "i32"], "i64"), (&["u8", "u16", "u32"], "u64"), (&["f32"], "f64")],
        narrower: &[(&["i64"], "i32"), (&["u64"], "u32")],
        call: |name, arguments| Some(format!("({}).{name}({})", arguments[0], arguments[1..].join(", "))),
        sort: |name, _| Some(format!("{name}.sort()")),
        guard: |condition, answer| format!("if {condition} {{ println!({answer}); return; }}"),
        brace_slots: Some(""),
        ..Spelling::USUAL
    },
};

const KINDS: &[(SyntaxConstruct, &str)] = &[
    (Inert, "attribute_item inner_attribute_item use_declaration macro_definition token_tree"),
    (CompileTime, "const_item static_item match_pattern range_pattern enum_variant"),
    (Number, "integer_literal float_literal"),
    (Boolean, "boolean_literal"),
    (Assignment, "compound_assignment_expr"),
    (Arguments, "arguments"),
    (Subscript, "index_expression"),
    (Path, "scoped_identifier"),
    (Tuple, "tuple_expression"),
    (Range, "range_expression"),
    (Cast, "type_cast_expression"),
    (Closure, "closure_expression"),
    (Binding, "let_condition let_chain"),
    (If, "if_expression"),
    (Loop, "for_expression while_expression loop_expression"),
    (While, "while_expression"),
    (ForEach, "for_expression"),
    (JumpExpression, "break_expression continue_expression"),
    (ReturnExpression, "return_expression"),
    (Function, "function_item"),
    (Let, "let_declaration"),
    (Introducer, "let_condition"),
    (Constant, "const_item"),
    (Scope, "block for_expression while_expression if_expression match_arm closure_expression"),
    (Scope, "declaration_list"),
    (Hoisting, "const_item static_item"),
];

const PLAIN_MACROS: &str =
    "assert assert_eq assert_ne debug_assert panic unreachable todo eprint eprintln dbg matches chmin chmax";

fn declares(node: Node) -> bool {
    let patterns = "tuple_pattern mut_pattern ref_pattern reference_pattern slice_pattern tuple_struct_pattern \
                    captured_pattern closure_parameters";
    node.is(Identifier)
        && (node.plays("pattern") || node.is_in_kind(patterns) || node.plays("name") && node.is_in(Hoisting))
}

fn is_compile_time(node: Node) -> bool {
    // It may declare names, as `input!` does, which a block around it would hide.
    let is_own_macro = |it: Node| it.child("macro").is_some_and(|name| !is_among(name.text(), PLAIN_MACROS));
    node.is(CompileTime)
        || node.is_in(Block)
            && (is_own_macro(node) || node.is(ExpressionStatement) && node.parts().any(is_own_macro))
        || node.plays("length") && node.parent().is_some_and(|array| !array.text().starts_with("vec!"))
        || node.is(Function)
            && node.children().any(|it| it.has_kind("function_modifiers") && it.text() == "const")
}

fn site_role(node: Node) -> Option<SiteRole> {
    let parent = node.parent().filter(|_| !node.is_token())?;
    // Choosing between places would move out of them.
    let is_place = node.has_kind("identifier field_expression index_expression");
    if node.is(ExpressionStatement) || (parent.is(Block) && !site::declares(node)) {
        return Some(SiteRole::Statement);
    }
    let is_value = match parent.kind() {
        "let_declaration" | "for_expression" | "match_arm" => node.plays("value"),
        "let_condition" | "match_expression" => node.plays("value") && !is_place,
        "if_expression" | "while_expression" => {
            node.plays("condition") && !node.has_kind("let_condition let_chain")
        }
        "closure_expression" => node.plays("body"),
        "range_expression" => true,
        _ => false,
    };
    is_value.then_some(SiteRole::Value)
}

fn slips(node: Node, edits: &mut Vec<Edit>) {
    if node.is_token() && node.parent().is_some_and(|range| range.is(Range) && range.parts().count() == 2) {
        let other = if node.text() == ".." { "..=" } else { ".." };
        edits.push(Edit::new(node, other, EditKind::OffByOne, 1.0).at(site::statement(node)));
    } else if let Some(walked) = node.child("value").filter(|_| node.is(ForEach)) {
        let forwards =
            walked.text().strip_suffix(".rev()").filter(|_| walked.calls("rev")).map(str::to_owned);
        let other = forwards.or_else(|| walked.is(Range).then(|| format!("({}).rev()", walked.text())));
        edits.extend(
            other.map(|it| Edit::new(walked, it, EditKind::Direction, 0.16).at(site::statement(node))),
        );
    }
}

/// The type of `let best = 0` would be inferred from its use in an edit that is not even chosen.
fn stand_in(node: Node, written: &Variable, name: &str) -> Option<String> {
    let is_place = node.is_in_kind("field_expression reference_expression unary_expression")
        || node.is_in(Subscript) && node.is_first();
    (!is_place && !written.is_collection).then(|| match node.is_in(Assignment) && node.is_first() {
        true => format!("*crate::blockhouse_::like_mut(&{}, &mut {name})", written.name),
        false => format!("crate::blockhouse_::like(&{}, &{name})", written.name),
    })
}

fn switch(role: SiteRole) -> Switch {
    let (open, close) = if role == SiteRole::Statement { ("{ if !AT", "}") } else { ("(if !AT", ")") };
    Switch { open, version: "else if IS", close, ..Switch::IF }
}

/// Reads the log of `rustc --error-format=json`, or that of Cargo, which wraps each message.
fn errors(files: &[&str], log: &str) -> Vec<Vec<usize>> {
    use serde_json::Value;
    let list = |value: &Value, key: &str| value[key].as_array().cloned().unwrap_or_default();
    let line_of = |span: &Value| {
        let mut expansions = std::iter::successors(Some(span), |span| span["expansion"].get("span"));
        let ours = expansions.find(|span| {
            span["file_name"].as_str().is_some_and(|name| files.iter().any(|file| name.ends_with(file)))
        });
        ours?["line_start"].as_u64().map(|line| line as usize)
    };
    let messages = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let messages = messages.map(|mut it| if it["message"].is_object() { it["message"].take() } else { it });
    let errors = messages.filter(|message| message["level"] == "error").map(|error| {
        let mut spans = list(&error, "spans");
        spans.sort_by_key(|span| span["is_primary"] != true);
        spans.iter().filter_map(line_of).collect::<Vec<_>>()
    });
    errors.filter(|lines| !lines.is_empty()).collect()
}
