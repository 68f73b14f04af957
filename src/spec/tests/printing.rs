//! The printer and the parser against each other.

use super::{LARGE, listed, spec};
use crate::rng::Rng;
use crate::spec::expr::SIGNS;
use crate::spec::parse::parse;
use crate::spec::tree::build::{block, call, number};
use crate::spec::tree::{Clause, Operator, SyntaxNode, print};
use crate::spec::{Scale, Spec};

/// What the recipes and `LARGE` leave out.
const REST: &str = r#"let k = +1
set seen
s: string(1..3, "\"\\x", distinct), real(-10e-3..2.50, 4, exact)
repeat 3 distinct { x: 1..1_000_000
  update k = if(prime(x) or not s[1] == "x", -k^2, gcd(k, x) % 7)
  add x, k to seen
  remove count(s, "x"), text(s) from seen }
list(4, 1..2, each 1..3)"#;

#[test]
fn a_printed_spec_parses_to_its_tree_and_makes_the_same_inputs() {
    let recipes = include_str!("../../../docs/input-spec.md").split("```spec\n").skip(1);
    for source in recipes.map(|rest| rest.split("```").next().unwrap()).chain(LARGE).chain([REST]) {
        let mut tree = parse(source).unwrap();
        let text = print(&mut tree);
        // Spans are compared too.
        assert_eq!(parse(&text).unwrap(), tree, "{text}");
        let built = Spec::build("spec", tree).unwrap();
        assert_eq!(built.text(), text);
        let input =
            |spec: &Spec| spec.generate(&mut Rng::new(8, 0), Scale { count: 9, ..Scale::LIMITS }).unwrap();
        assert_eq!(input(&built), input(&spec(source)), "{text}");
    }
}

/// A random expression, and its value if it has one.
fn expression(rng: &mut Rng, depth: usize) -> Option<(SyntaxNode, i128)> {
    if depth == 0 {
        let value = rng.between(-3, 3);
        return Some((number(value), value));
    }
    let (right_depth, (operator, ..)) = (rng.below(depth), rng.pick(&SIGNS));
    let ((left, one), (right, other)) = (expression(rng, depth - 1)?, expression(rng, right_depth)?);
    Some(match rng.below(10) {
        0 => (left.negated(), one.checked_neg()?),
        1 => (left.denied(), (one == 0).into()),
        2 => (left.plus(-2), one.checked_sub(2)?),
        3 => (call("min", [left, right]), Operator::Min.apply(one, other).ok()?),
        _ => (left.apply(operator, right), operator.apply(one, other).ok()?),
    })
}

#[test]
fn a_built_expression_has_the_brackets_that_keep_its_value() {
    let rng = &mut Rng::new(9, 0);
    for (syntax, value) in std::iter::repeat_with(|| expression(rng, 4)).flatten().take(500) {
        let mut tree = block(vec![Clause::Line(vec![syntax.clone().to(syntax)])]);
        let text = print(&mut tree);
        assert_eq!(parse(&text).unwrap(), tree, "{text}");
        assert_eq!(listed(&spec(&text)), [format!("{value}\n")], "{text}");
    }
}

#[test]
fn an_error_points_into_the_printed_text_below_its_comments() {
    let built = Spec::build("guess", parse("n:1..3\n\n\nlist( n,0..9 )").unwrap()).unwrap();
    let error = built.with_comments(["A guess.".into()].into_iter()).validate("in", b"1\n10\n").unwrap_err();
    assert!(error.to_string().contains("line 3 of guess says `0..9`"), "{error}");
}
