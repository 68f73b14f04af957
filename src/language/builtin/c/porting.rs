//! What a port to C or C++ may need, to compute what its original does.

use crate::edits::EditKind::*;
use crate::edits::PortRewrite;
use crate::edits::PortShape::*;

pub const REWRITES: &[PortRewrite] = &[
    PortRewrite::new(Operation("/"), "($a / $b - ($a % $b != 0 && ($a < 0) != ($b < 0)))", Quotient, 1.5),
    PortRewrite::new(Operation(">>"), "($a / (1LL << $b))", Quotient, 0.2),
    PortRewrite::new(Operation("%"), "(($a % $b + $b) % $b)", Remainder, 1.5),
    PortRewrite::new(ResultOf("+ - * <<"), "($a & 0xFFFFFFFF)", Mask, 0.5),
    PortRewrite::new(Operation("*"), "((long long)$a * $b)", Width, 0.6),
    PortRewrite::new(Operation("*"), "((__int128)$a * $b)", Width, 0.6),
    PortRewrite::new(Spelt("sort"), "stable_sort", Stability, 1.5),
    PortRewrite::new(TypeOfFactor("unsigned unsigned_int uint32_t"), "unsigned long long", Mask, 1.3),
    PortRewrite::new(TypeOfFactor("int int32_t"), "long long", Width, 0.6),
    PortRewrite::new(CastTo("short int int32_t unsigned unsigned_int uint32_t float"), "$a", Width, 1.2),
    PortRewrite::new(Spelt("int int32_t"), "unsigned", Width, 0.15),
    PortRewrite::new(
        Spelt("long_long int64_t unsigned unsigned_int uint32_t"),
        "unsigned long long",
        Width,
        0.35,
    ),
    PortRewrite::new(Spelt("char"), "unsigned char", Width, 0.15),
];
