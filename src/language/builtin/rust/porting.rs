//! What a port to Rust may need, to compute what its original does.

use crate::edits::EditKind::*;
use crate::edits::PortRewrite;
use crate::edits::PortShape::*;

pub const REWRITES: &[PortRewrite] = &[
    PortRewrite::new(Operation("/"), "$a.div_euclid($b)", Quotient, 1.5),
    PortRewrite::new(
        Operation("/"),
        "($a / $b - if $a % $b != 0 && ($a < 0) != ($b < 0) { 1 } else { 0 })",
        Quotient,
        0.9,
    ),
    PortRewrite::new(CallOf("div_euclid"), "($a / $b)", Quotient, 1.5),
    PortRewrite::new(Operation(">>"), "($a / (1 << $b))", Quotient, 0.2),
    PortRewrite::new(Operation("%"), "$a.rem_euclid($b)", Remainder, 1.5),
    PortRewrite::new(Operation("%"), "(($a % $b + $b) % $b)", Remainder, 0.9),
    PortRewrite::new(CallOf("rem_euclid"), "($a % $b)", Remainder, 1.5),
    PortRewrite::new(ResultOf("+ - * <<"), "($a & 0xFFFF_FFFF)", Mask, 0.5),
    PortRewrite::new(CallOf("wrapping_mul"), "($a.wrapping_mul($b) & 0xFFFF_FFFF)", Mask, 0.5),
    PortRewrite::new(CallOf("wrapping_add"), "($a.wrapping_add($b) & 0xFFFF_FFFF)", Mask, 0.5),
    PortRewrite::new(Operation("*"), "$a.wrapping_mul($b)", Mask, 0.2),
    PortRewrite::new(Operation("+"), "$a.wrapping_add($b)", Mask, 0.1),
    PortRewrite::new(Operation("-"), "$a.wrapping_sub($b)", Mask, 0.1),
    PortRewrite::new(Spelt("saturating_mul"), "wrapping_mul", Mask, 1.0),
    PortRewrite::new(Spelt("saturating_add"), "wrapping_add", Mask, 1.0),
    PortRewrite::new(Spelt("saturating_sub"), "wrapping_sub", Mask, 1.0),
    PortRewrite::new(Spelt("sort_unstable_by"), "sort_by", Stability, 1.5),
    PortRewrite::new(Spelt("sort_unstable_by_key"), "sort_by_key", Stability, 1.5),
    PortRewrite::new(Spelt("i64"), "i128", Width, 0.1),
    PortRewrite::new(Spelt("u64"), "u128", Width, 0.1),
];
