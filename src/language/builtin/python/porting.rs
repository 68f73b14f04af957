//! What a port to Python may need, to compute what its original does.

use crate::edits::EditKind::*;
use crate::edits::PortRewrite;
use crate::edits::PortShape::*;

pub const REWRITES: &[PortRewrite] = &[
    PortRewrite::new(Operation("//"), "(-(-$a // $b) if $a * $b < 0 else $a // $b)", Quotient, 1.5),
    PortRewrite::new(Operation(">>"), "(-(-$a >> $b) if $a < 0 else $a >> $b)", Quotient, 0.3),
    PortRewrite::new(Operation("%"), "(-(-$a % $b) if $a * $b < 0 else $a % $b)", Remainder, 1.5),
    PortRewrite::new(CallOf("fmod"), "($a % $b)", Remainder, 1.5),
    PortRewrite::new(ResultOf("+ - * ** << ^"), "($a & 0xFFFFFFFF)", Mask, 1.2),
    PortRewrite::new(ResultOf("+ - * ** << ^"), "($a & ((1 << 64) - 1))", Mask, 1.2),
    PortRewrite::new(ResultOf("+ - * <<"), "(($a + 2**31) % 2**32 - 2**31)", Mask, 0.6),
    PortRewrite::new(ResultOf("+ - * <<"), "(($a + 2**63) % 2**64 - 2**63)", Mask, 0.6),
    PortRewrite::new(ResultOf("+ - * <<"), "($a & 0xFFFF)", Mask, 0.2),
    PortRewrite::new(ResultOf("+ - * <<"), "($a & 0xFF)", Mask, 0.2),
    PortRewrite::new(Operation(">>"), "(($a & 0xFFFFFFFF) >> $b)", Mask, 0.3),
    PortRewrite::new(Operation(">>"), "(($a & ((1 << 64) - 1)) >> $b)", Mask, 0.3),
    PortRewrite::new(Spelt("0xFFFFFFFF 0xffffffff"), "0xFFFFFFFFFFFFFFFF", Mask, 0.6),
    PortRewrite::new(
        Spelt("0xFFFFFFFFFFFFFFFF 0xffffffffffffffff 0x7FFFFFFF 0x7fffffff"),
        "0xFFFFFFFF",
        Mask,
        0.6,
    ),
];
