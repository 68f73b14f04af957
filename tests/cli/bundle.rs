//! `bundle`: one file, which works with none of the files that it was made of.

use crate::folder::{Folder, Printed};

const MAIN: &str = "int scanf(const char *, ...), printf(const char *, ...);\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";

#[test]
fn a_case_with_no_answer_holds_back_only_a_bundle_that_fails_there() {
    let folder = Folder::new();
    folder.file("cases/1.in", "2 3\n").file("cases/1.ans", "5\n").file("cases/2.in", "1 1\n");
    folder.file("a.c", format!("#define add(a, b) a + b\n{MAIN}"));
    let printed = folder.run("bundle a.c").exits(2).says("2.in has no answer file").says("within the limits");
    assert!(printed.stdout.contains("int main"));
    folder.script("solutions/reference", "read a b; [ $a = 2 ] && echo 5");
    assert!(folder.run("bundle a.c").exits(2).says("the reference gave none").stdout.contains("int main"));
    folder.file("a.c", format!("#define add(a, b) a == 1 ? (__builtin_trap(), 0) : 5\n{MAIN}"));
    assert_eq!(folder.run("bundle a.c").exits(1).says("held back").stdout, "");
}

#[test]
fn text_in_an_unmarked_encoding_may_be_in_a_comment_but_not_in_the_code() {
    let folder = Folder::sum();
    let saved = |start: &[u8]| [start, b"\n#define add(a, b) a + b\n", MAIN.as_bytes()].concat();
    folder.file("a.c", saved(b"int a; // \xca\xc7")).run("bundle a.c").exits(0);
    let printed = folder.file("a.c", saved(b"char *yes = \"\xca\xc7\";")).run("bundle a.c").exits(2);
    assert_eq!(printed.says("a.c is not UTF-8").says("save it as UTF-8").stdout, "");
    folder.file("a.c", saved("char *yes = \"是\";".as_bytes())).run("bundle a.c").exits(0).says("是");
    folder
        .file("1.ans", "是\n")
        .file("a.c", b"int puts(const char *); int main(void) { puts(\"\xca\xc7.\"); }");
    folder.run("run a.c").exits(1).says("whether the source is saved as UTF-8");
}

#[test]
fn headers_go_in_once_and_only_where_a_judge_would_read_them() {
    let folder = Folder::sum();
    let source = "\u{feff}#include <cstdio>\r\n#ifdef LOCAL\r\n#include \"debug.h\"\r\n#else\r\n#include \"lib/one.h\"\r\n#endif\r\n\
        /*\n#include \"debug.h\"\n*/\nconst char* raw = R\"x(\n#include \"debug.h\"\n)x\"; int big = 1'000; // \"\n\
        #ifdef _MSC_VER\n#include \"lib/two.h\"\n#endif\n  #  include \"lib/two.h\" // again\n\
        #if __has_include(<atcoder/sum>)\n#include <atcoder/sum>\n#endif\n#include <far.h>\n\
        #define ITEM +1\nint twice = 0\n#include \"lib/item.inc\"\n#include \"lib/item.inc\"\n;\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", sum(a, b) + one + two + far - 5 + twice - 2); }";
    folder
        .file("A.cpp", source)
        .file("debug.h", "only for me")
        .file("lib/one.h", "#pragma once\n#include \"../lib/one.h\"\nconst int one = 1;")
        .file("lib/two.h", "#pragma once\n#include \"one.h\"\nconst int two = one + one;")
        .file("lib/item.inc", "ITEM")
        .file("ac-library/atcoder/sum", "#include \"atcoder/sum.hpp\"")
        .file(
            "ac-library/atcoder/sum.hpp",
            "// Sum\n#ifndef SUM\n#define SUM 1\nint sum(int a, int b) { return a + b; }\n#endif",
        )
        .file("../far/far.h", "#include <atcoder/sum>\nconst int far = 2;")
        .user_config("languages.cpp.flags = ['-I../far', '-DLOCAL']");
    let bundle = folder.run("bundle A").exits(0).says("built alone, it passes 1 case").stdout;
    let counts =
        ["#include <cstdio>", "#include \"debug.h\"", "only for me", "int one", "int sum", "#pragma"];
    assert_eq!(counts.map(|text| bundle.matches(text).count()), [1, 3, 0, 1, 1, 0], "{bundle}");
    assert!(bundle.starts_with("#include <cstdio>\n") && bundle.ends_with("}\n"));
}

#[test]
fn a_bundle_that_fails_alone_is_held_back() {
    let folder = Folder::sum();
    folder
        .file("../far/add.h", "#define add(a, b) (a + b)")
        .file("a.c", format!("#define NAME <add.h>\n#include NAME\n{MAIN}"));
    let with_path = |arguments| Printed::of(folder.command(arguments).env("CPATH", folder.path("../far")));
    with_path("run a.c").exits(0);
    assert_eq!(with_path("bundle a.c").exits(1).says("add.h").says("held back").stdout, "");
    folder.file("a.c", format!("#include <add.h>\n{MAIN}"));
    with_path("bundle a.c").exits(0);
    folder.file("1.ans", "6\n");
    let object = with_path("bundle a.c --json --out one.c").exits(1).json();
    assert_eq!((&object["verdict"], object["bundle"].is_null()), (&"WA".into(), true));
    assert!(!folder.path("one.c").exists());
    folder
        .file("a.c", "#include \"a.c\"")
        .run("bundle a.c")
        .exits(2)
        .says("at a.c the bundle is over 100 files deep");
}

#[test]
fn with_no_cases_a_bundle_is_given_unproven_and_replaces_only_itself() {
    let folder = Folder::new();
    folder.file("a.c", format!("#include \"add.h\"\n{MAIN}")).file("add.h", "#define add(a, b) (a + b)");
    assert!(
        folder
            .run("bundle a.c")
            .exits(2)
            .says("not known to be right: no cases")
            .stdout
            .starts_with("#define add")
    );
    folder.file("1.in", "2 3\n").file("1.ans", "5\n");
    for _ in 0..2 {
        assert_eq!(folder.run("bundle a.c --out ../one.c").exits(0).stdout, "");
    }
    folder.file("../one.c", format!("// mine\n{}", folder.read("../one.c")));
    for taken in ["../one.c", "a.c"] {
        let before = folder.read(taken);
        let printed = folder.run(&format!("bundle a.c --out {taken}")).exits(2).says("is there already");
        assert_eq!(printed.to_string().contains("remove it"), taken != "a.c");
        assert_eq!(folder.read(taken), before);
    }
    // Beside the sources, it is judged only by name.
    folder.file("a/blockhouse.toml", "").file("a1.in", "2 3\n").file("a1.ans", "5\n");
    for name in ["a_submit.c", "a_submit.c", "sub.c"] {
        folder.run(&format!("bundle a --out {name}")).exits(0);
    }
    folder
        .run("run")
        .exits(0)
        .says("skipped sub.c: it is a bundle")
        .says("skipped a_submit.c: it is a bundle")
        .never_says("took a_submit.c");
    folder.run("run a_submit.c --json").exits(0).gives("a_submit.c", "AC");
}

#[test]
fn rust_modules_and_library_crates_become_one_file() {
    let folder = Folder::new();
    let main = "use my_lib::{plus, read};\nmod parts;\n#[cfg(LOCAL)] mod absent;\n#[path = \"../../odd name.rs\"] mod odd;\n\
        // mod nothing;\nfn main() { let [a, b] = read(); println!(\"{}\", plus!(a, b) + parts::inner::deep::zero() + odd::ZERO); }";
    folder
        .file("Cargo.toml", "[package]\nname = 'my-lib'\nedition = '2021'\n[dependencies]\nfar = { path = '../far' }")
        .file("src/bin/a/main.rs", main)
        .file("src/bin/a/parts.rs", "pub mod inner { pub mod deep; }")
        .file("src/bin/a/parts/inner/deep/mod.rs", "pub fn zero() -> i32 { ::my_lib::plus!(1, -1) }")
        .file("src/odd name.rs", "include!(\"zero.in\");")
        .file("src/zero.in", "pub const ZERO: i32 = include_str!(\"zero.txt\").len() as i32 - 2;")
        .file("src/zero.txt", "\"\\")
        .file("src/lib.rs", "//! Mine.\nmod input;\npub use crate::input::read;\npub fn add(a: i32, b: i32) -> i32 { far::same(a) + b }\n\
            #[cfg(test)]\nmod tests { use rand; }")
        .file("src/input.rs", "/// Adds.\n#[macro_export]\nmacro_rules! plus { ($a:expr, $b:expr) => { $crate::add($a, $b) }; }\n\
            pub fn read() -> [i32; 2] { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
            let mut all = text.split_whitespace().flat_map(str::parse); [0; 2].map(|_| plus!(0, all.next().unwrap())) }")
        .file("../far/Cargo.toml", "[package]\nname = 'far'\nedition = '2021'")
        .file("../far/src/lib.rs", "pub(crate) const ONE: i32 = 1; pub fn same(a: i32) -> i32 { a * crate::ONE }")
        .file("a1.in", "2 3\n")
        .file("a1.out", "5\n");
    folder.run("bundle a").exits(0).says("9 files").says("passes 1 case").never_says("rand");
}

#[test]
#[ignore = "needs Python"]
fn python_modules_and_packages_keep_their_own_names() {
    let folder = Folder::sum();
    let main = "\"\"\"Adds.\"\"\"\nfrom __future__ import annotations\nimport os, sys\n\
        sys.path.append(os.path.join(os.path.dirname(__file__), '..', 'far'))\n\
        from pack.adding import add\nimport loose.reading, listed, distant\nNAME = 'main'\n\
        print(add(*loose.reading.read()) + listed.ZERO + distant.ZERO)";
    folder
        .file("a.py", main)
        .file("pack/__init__.py", "")
        .file(
            "pack/adding.py",
            "from . import names\nfrom .names import NAME\ndef add(a, b):\n    return a + b + len(NAME) - 5",
        )
        .file("pack/names.py", "NAME = \"'''\\n\" + '''\\\\'''\nif __name__ == '__main__':\n    print('no')")
        .file("pack/unused.py", "unused")
        .file("loose/reading.py", "def read():\n    return map(int, input().split())")
        .file("../far/distant.py", "ZERO = 0")
        .file("../listed/listed.py", "ZERO = 0");
    let bundle = || Printed::of(folder.command("bundle a.py").env("PYTHONPATH", folder.path("../listed")));
    bundle().exits(0).says("7 files").never_says("unused");
    // Neither a variable nor a whole path leads to a module that was missed.
    let hidden = "__import__('lis' + 'ted')\nprint(5)";
    let starts = [
        String::new(),
        #[cfg(target_os = "linux")]
        format!("import sys\nsys.path.append({:?})\n", folder.path("../listed")),
    ];
    for start in starts {
        folder.file("a.py", start + hidden);
        assert_eq!(bundle().stdout, "");
    }
}
