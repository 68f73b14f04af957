//! What each function makes, and what goes between its brackets.

use self::Argument::{Condition, Ends, Item, LoopHead, Name, Number, Range, Text};
use crate::diagnostic::nearest;

#[derive(Clone, Copy, PartialEq)]
pub enum Makes {
    Number,
    Item,
    Rows,
    Edges,
}

#[derive(Clone, Copy)]
pub enum Argument {
    Condition,
    Number,
    /// `A..B`
    Range,
    /// `A..B`, or `A` alone.
    Ends,
    /// The same, or `i in A..B`.
    LoopHead,
    Item,
    Text,
    /// With what to ask for where it is missing.
    Name(&'static str),
}

/// A function's name, what it makes, its arguments and its options.
pub struct Signature(pub &'static str, pub Makes, pub &'static [Argument], pub &'static [&'static str]);

/// These take their argument any number of times.
pub const VARIADIC: [&str; 4] = ["min", "max", "gcd", "oneof"];

static FUNCTIONS: [Signature; 22] = [
    Signature("min", Makes::Number, &[Condition], &[]),
    Signature("max", Makes::Number, &[Condition], &[]),
    Signature("len", Makes::Number, &[Name("the name of a string or a list")], &[]),
    Signature("sum", Makes::Number, &[Condition], &[]),
    Signature("real", Makes::Item, &[Range, Number], &["exact"]),
    Signature("oneof", Makes::Item, &[Text], &[]),
    Signature("string", Makes::Item, &[Ends, Text], &["distinct", "words", "least"]),
    Signature(
        "list",
        Makes::Item,
        &[LoopHead, Item],
        &["sorted", "falling", "distinct", "symmetric", "each", "parents"],
    ),
    Signature("permutation", Makes::Item, &[Number], &["from"]),
    Signature("grid", Makes::Rows, &[Number, Number, Text], &["once"]),
    Signature("tree", Makes::Edges, &[Number], &["ordered", "from", "degree"]),
    Signature("graph", Makes::Edges, &[Number, Number], GRAPH_OPTIONS),
    Signature("polygon", Makes::Rows, &[Number, Ends], &["convex", "clockwise", "counterclockwise"]),
    Signature("brackets", Makes::Item, &[Ends, Text], &[]),
    Signature("member", Makes::Item, &[Name("the name of a set")], &[]),
    Signature("take", Makes::Item, &[Name("the name of a set")], &[]),
    Signature("count", Makes::Number, &[Name("the name of a string"), Text], &[]),
    Signature("prime", Makes::Number, &[Condition], &[]),
    Signature("gcd", Makes::Number, &[Condition], &[]),
    Signature("if", Makes::Number, &[Condition, Condition, Condition], &[]),
    Signature("text", Makes::Number, &[Name("the name of a string")], &[]),
    Signature("time", Makes::Item, &[Text], &[]),
];

const GRAPH_OPTIONS: &[&str] =
    &["connected", "directed", "acyclic", "loops", "multi", "ordered", "from", "degree"];

pub fn find(name: &str) -> Option<&'static Signature> {
    FUNCTIONS.iter().find(|function| function.0 == name)
}

/// The help for a name that is no function.
pub fn suggest(name: &str) -> String {
    let names = FUNCTIONS.each_ref().map(|function| function.0);
    nearest(name, names)
        .map_or_else(|| format!("there are {}", names.join(", ")), |near| format!("did you mean `{near}`?"))
}
