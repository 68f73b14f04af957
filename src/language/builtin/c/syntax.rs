//! How C and C++ are read for edits.

use crate::edits::syntax::SyntaxConstruct::{self, *};
use crate::edits::syntax::{ConstructTest, Node, SourceGrammar, Spelling, is_word, site};

pub const C: SourceGrammar = SourceGrammar {
    parser: || tree_sitter_c::LANGUAGE.into(),
    unmask,
    kinds: KINDS,
    tests: &tests(|node| is_compile_time(node, false)),
    site_role: site::usual_role,
    declares_by_assigning: false,
    infers_types: false,
    spelling: Spelling {
        truths: ["1", "0"],
        wider: &[
            (&["short", "int", "unsigned", "unsigned int", "size_t"], "long long"),
            (&["char", "bool"], "int"),
            (&["int32_t", "uint32_t"], "int64_t"),
            (&["float"], "double"),
        ],
        narrower: &[(&["long long", "ll", "int64_t", "long"], "int"), (&["i64"], "i32"), (&["u64"], "u32")],
        long: Some(("(long long)", "LL")),
        exit: Some("return 0"),
        call: |name, arguments| match (name, arguments) {
            ("min", [a, b]) => Some(format!("({a} < {b} ? {a} : {b})")),
            ("max", [a, b]) => Some(format!("({a} > {b} ? {a} : {b})")),
            _ => (Spelling::USUAL.call)(name, arguments),
        },
        ..Spelling::USUAL
    },
};

pub const CPP: SourceGrammar = SourceGrammar {
    parser: || tree_sitter_cpp::LANGUAGE.into(),
    tests: &tests(|node| is_compile_time(node, true)),
    spelling: Spelling {
        truths: Spelling::USUAL.truths,
        call: Spelling::USUAL.call,
        sort: |name, declaration| {
            declaration.contains("vector").then(|| format!("std::sort({name}.begin(), {name}.end())"))
        },
        ..C.spelling
    },
    ..C
};

const fn tests(is_compile_time: fn(Node) -> bool) -> [ConstructTest; 13] {
    [
        (MacroLoop, |node| node.is(If) && node.text().split(|c| !is_word(c)).next() != Some("if")),
        (If, |node| node.is(If) && !node.is(MacroLoop)),
        (Loop, |node| node.is(Loop | MacroLoop)),
        (MacroArgument, is_macro_argument),
        (ConstructorArgument, is_constructor_argument),
        (Declared, declares),
        (Constant, |node| node.is(Constant) || node.has_kind("declaration") && node.text().contains("const")),
        (CompileTime, is_compile_time),
        (AnyTime, |node| node.is(Function) && node.children().any(|it| it.text() == "constexpr")),
        (Stream, is_stream),
        (Printing, |node| node.applies("<<") && starts_at(node, "cout")),
        (Reading, |node| node.applies(">>") && starts_at(node, "cin")),
        (InputTarget, is_input_target),
    ]
}

/// Those of C++, which has all of C's.
const KINDS: &[(SyntaxConstruct, &str)] = &[
    (Inert, "preproc_include preproc_call using_declaration static_assert_declaration"),
    (CompileTime, "template_argument_list array_declarator enumerator preproc_def type_descriptor"),
    (Number, "number_literal"),
    (Changer, "pointer_expression"),
    (Subscript, "subscript_expression"),
    (Indices, "subscript_argument_list"),
    (Brackets, "condition_clause"),
    (Table, "initializer_list"),
    (Values, "initializer_list"),
    (Binding, "declaration"),
    (Block, "compound_statement"),
    (Switch, "switch_statement"),
    (Case, "case_statement"),
    (Loop, "for_range_loop"),
    (ForEach, "for_range_loop"),
    (Class, "class_specifier struct_specifier"),
    (Declarator, "init_declarator"),
    (Introducer, "function_declarator"),
    (ArrayDeclarator, "array_declarator pointer_declarator"),
    (Constant, "preproc_def template_argument_list"),
    (Type, "sized_type_specifier"),
    (Scope, "compound_statement for_statement for_range_loop field_declaration_list lambda_expression"),
    (Hoisting, "field_declaration_list"),
    (MacroBody, "preproc_arg"),
];

/// Has `rep(i, n)` read as `if (i, n)`.
fn unmask(source: &str) -> String {
    let loops: Vec<&str> = source.lines().filter_map(loop_macro).collect();
    let (mut text, mut rest) = (String::with_capacity(source.len()), source);
    for piece in source.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        let is_definition = || text.trim_end().ends_with("define");
        if loops.contains(&word) && !is_definition() && rest[word.len()..].trim_start().starts_with('(') {
            text += &format!("{:1$}{2}", "if", word.len(), &piece[word.len()..]);
        } else {
            text += piece;
        }
        rest = &rest[piece.len()..];
    }
    text
}

/// The name that `line` defines, if it is like `#define rep(i, n) for (…)`.
fn loop_macro(line: &str) -> Option<&str> {
    let (name, rest) = line.trim_start().strip_prefix("#define")?.trim_start().split_once('(')?;
    let body = rest.split_once(')')?.1.trim_start();
    (name.len() >= 2 && name.chars().all(is_word) && body.starts_with("for")).then_some(name)
}

fn is_macro_argument(node: Node) -> bool {
    let header = |node: &Node| node.has_kind("comma_expression") || node.plays("condition");
    !header(&node)
        && node.parent().is_some_and(|parent| header(&parent))
        && node.lineage().skip(1).find(|outer| !header(outer)).is_some_and(|outer| outer.is(MacroLoop))
}

fn is_constructor_argument(node: Node) -> bool {
    node.has_kind("type_identifier")
        && node
            .parent()
            .is_some_and(|parent| parent.has_kind("parameter_declaration") && parent.span() == node.span())
        && node.lineage().nth(4).is_some_and(|statement| statement.has_kind("declaration"))
}

fn declares(node: Node) -> bool {
    let Some(parent) = node.parent().filter(|_| node.has_kind("identifier field_identifier")) else {
        return false;
    };
    if parent.has_kind("function_declarator") {
        return node.is(Identifier) && parent.is_in_kind("declaration") && node.is_within(Block);
    }
    node.plays("declarator")
        || parent.has_kind("structured_binding_declarator reference_declarator") && node.is(Identifier)
        || node.plays("name") && (parent.has_kind("enumerator") || defines_number(parent))
        || node.is(MacroArgument) && node.is_first() && !parent.plays("right")
}

/// Unlike `#define int long long`, whose name would derail the compiler in place of a variable.
fn defines_number(node: Node) -> bool {
    let is_number = |value: Node| {
        value.text().trim_start_matches([' ', '(', '-']).starts_with(|c: char| c.is_ascii_digit())
    };
    node.has_kind("preproc_def") && node.child("value").is_some_and(is_number)
}

/// Only C++ can compute the first value of a static variable as the program runs.
fn is_compile_time(node: Node, is_cpp: bool) -> bool {
    let says = |words: &[&str]| {
        let qualifiers =
            node.children().filter(|child| child.has_kind("type_qualifier storage_class_specifier"));
        qualifiers.map(Node::text).any(|word| words.contains(&word))
    };
    let is_global = || !node.is_within(Block);
    let is_array = || node.descendants().any(|inner| inner.is(Table));
    match node.kind() {
        "function_definition" => says(&["constexpr", "consteval"]),
        "declaration" if !is_cpp => is_global() || says(&["static"]),
        "declaration" => says(&["constexpr"]) || (says(&["const"]) && is_global() && !is_array()),
        _ => node.is(CompileTime) || node.plays("value") && node.is_in(Case),
    }
}

fn starts_at(node: Node, stream: &str) -> bool {
    node.text().trim_start_matches("std::").starts_with(stream)
}

fn is_stream(node: Node) -> bool {
    let mut chain = node.lineage().skip_while(|outer| outer.applies("<< >>"));
    node.applies("<< >>")
        && (chain.next().is_some_and(|outer| outer.is(ExpressionStatement)) || starts_at(node, "cin"))
}

fn is_input_target(node: Node) -> bool {
    node.parent().is_some_and(|parent| {
        parent.has_kind("pointer_expression") && parent.operator() == "&"
            || parent.applies(">>") && parent.text().contains("cin")
    })
}
