//! How `new` writes C++.

use crate::language::skeleton::Skeleton;

pub const CPP: Skeleton = Skeleton {
    sections: include_str!("skeleton.cpp.txt"),
    reserved: "and asm auto bool break case catch char class compl concept const continue default delete do double else \
               enum explicit export extern false float for friend goto if inline int long mutable namespace new not \
               operator or private protected public register requires return short signed sizeof static struct switch \
               template this throw true try typedef union unsigned using virtual void volatile while xor \
               EOF NULL argc argv errno linux ll max min powl stdin stdout string unix vector",
    has_big_integers: false,
    comment: "// $1",
    statement: "$1;",
    open: "$1 {",
    close: Some("}"),
    nothing: ";",
    types: ["ll", "double", "string"],
    list_type: "vector<$1>",
    list: "{$1}",
    declare: "$3 $1 = $2",
    declare_list: "$2 $1",
    append: "$1.push_back($2)",
    append_list: "$1.emplace_back()",
    last: "$1.back()",
    length: "ll($1.size())",
    repeat: "for (ll $1 = 0; $1 < $2; $1++)",
    count_up: "for (ll $1 = $2; $1 <= $3; $1++)",
    while_loop: "while ($1)",
    branches: ["if ($1)", "else if ($1)", "else"],
    choose: "($1 ? $2 : $3)",
    divide: "/",
    power: "ll(powl($1, $2))",
    extreme: "$1<ll>($2, $3)",
};
