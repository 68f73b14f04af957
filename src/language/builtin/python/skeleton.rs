//! How `new` writes Python.

use crate::language::skeleton::Skeleton;

pub const SKELETON: Skeleton = Skeleton {
    sections: include_str!("skeleton.py.txt"),
    reserved: "False None True and as assert async await break class continue def del elif else except finally for from \
               global if import in is lambda nonlocal not or pass raise return try while with yield \
               float int len list max min print random range str sys",
    has_big_integers: true,
    comment: "# $1",
    statement: "$1",
    open: "$1:",
    close: None,
    nothing: "pass",
    types: ["int", "float", "str"],
    list_type: "list[$1]",
    list: "[$1]",
    declare: "$1 = $2",
    declare_list: "$1: $2 = []",
    append: "$1.append($2)",
    append_list: "$1.append([])",
    last: "$1[-1]",
    length: "len($1)",
    repeat: "for $1 in range($2)",
    count_up: "for $1 in range($2, $3 + 1)",
    while_loop: "while $1",
    branches: ["if $1", "elif $1", "else"],
    choose: "($2 if $1 else $3)",
    divide: "//",
    power: "($1) ** ($2)",
    extreme: "$1($2, $3)",
};
