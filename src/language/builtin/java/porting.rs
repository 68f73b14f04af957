//! What a port to Java may need, to compute what its original does.

use crate::edits::EditKind::*;
use crate::edits::PortRewrite;
use crate::edits::PortShape::*;

pub const REWRITES: &[PortRewrite] = &[
    PortRewrite::new(Operation("/"), "Math.floorDiv($a, $b)", Quotient, 1.5),
    PortRewrite::new(CallOf("floorDiv"), "($a / $b)", Quotient, 1.5),
    PortRewrite::new(Operation("%"), "Math.floorMod($a, $b)", Remainder, 1.5),
    PortRewrite::new(CallOf("floorMod"), "($a % $b)", Remainder, 1.5),
    PortRewrite::new(Operation("/"), "Long.divideUnsigned($a, $b)", Mask, 0.3),
    PortRewrite::new(Operation("%"), "Long.remainderUnsigned($a, $b)", Mask, 0.3),
    PortRewrite::new(Operation(">>"), "($a >>> $b)", Mask, 1.2),
    PortRewrite::new(Operation(">>>"), "($a >> $b)", Mask, 0.6),
    PortRewrite::new(ResultOf("+ - * << ^"), "($a & 0xFFFFFFFFL)", Mask, 0.6),
    PortRewrite::new(Spelt("0xFFFFFFFF 0xffffffff"), "0xFFFFFFFFL", Mask, 1.2),
    PortRewrite::new(TypeOfFactor("int"), "long", Width, 1.1),
    PortRewrite::new(CastTo("short int float"), "$a", Width, 1.2),
];
