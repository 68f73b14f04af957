//! Compilers and runtimes that are newer than CI's. `scripts/test-toolchains` installs them, and runs this.

#[expect(dead_code, reason = "these few tests need only a part of it")]
#[path = "cli/folder.rs"]
mod folder;

use folder::{BINARY, Folder, Printed};

/// A problem whose tools are those that the script has installed as `name`.
fn using(name: &str) -> Folder {
    let (folder, all) =
        (Folder::sum(), std::env::var("BLOCKHOUSE_TOOLCHAINS").expect("run scripts/test-toolchains"));
    let bin = std::path::Path::new(&all).join(name).join("bin");
    if name == "clang" {
        // As on a Mac.
        folder.script("../bin/gcc", &format!("exec {:?} \"$@\"", bin.join("clang")));
        folder.script("../bin/g++", &format!("exec {:?} -stdlib=libc++ \"$@\"", bin.join("clang++")));
        std::os::unix::fs::symlink(bin.join("lldb"), folder.path("../bin/lldb")).unwrap();
    } else {
        std::os::unix::fs::symlink(bin, folder.path("../bin")).unwrap();
    }
    folder
}

const OLD_C: &str = "#include <stdio.h>\n#include <stdlib.h>\nint order(int *a, int *b) { return *a - *b; }\n\
                     main() { int a[2]; long place = a; char *first = a; scanf(\"%d %d\", a, a + 1);\n\
                     qsort(a, 2, sizeof *a, order); printf(\"%d\\n\", sum(a[0], a[1])); }\n\
                     sum(a, b) { if (a < 0) return; return a + b; }";
const OLD_CPP: &str = "#include <iostream>\nint main() { register uint64_t sum = 0; long a, b; std::cin >> a >> b;\n\
                       int both[] = {a, b}; sum = both[0] + both[1]; std::cout << sum; }";

#[test]
fn what_gcc_12_builds_later_compilers_build_unless_the_config_is_strict() {
    for name in ["gcc", "clang"] {
        let folder = using(name);
        folder.file("old.c", OLD_C).file("old.cpp", OLD_CPP).file("bad.c", "main() { return x; }");
        let printed = folder.run_with_tools("run old.c old.cpp bad.c --json");
        printed.gives("old.c", "AC").gives("old.cpp", "AC").gives("bad.c", "CE").says("undeclared");
        folder.file("blockhouse.toml", "languages.c.flags = ['-Werror']");
        folder.run_with_tools("run old.c --json").gives("old.c", "CE");
    }
    let folder = using("gcc");
    folder.file("class/ada.c", OLD_C).file("class/bob.cpp", OLD_CPP).file("class/cy.c", "int main() { x; }");
    folder
        .run_with_tools("grade class --json")
        .exits(0)
        .gives("ada.c", "AC")
        .gives("bob.cpp", "AC")
        .gives("cy.c", "CE");
}

#[test]
fn a_debug_build_checks_containers_with_either_library() {
    for (name, cause) in
        [("gcc", "a.cpp:4: attempt to subscript"), ("clang", "a.cpp:4: out-of-bounds access")]
    {
        let folder = using(name);
        folder.file("a.cpp", "#include <array>\nint main(int n, char **) {\n  std::array<int, 1> rows[2] = {};\n  return rows[0][n];\n}");
        folder.run_with_tools("try a.cpp 1 --debug").exits(1).says(cause);
    }
}

#[test]
fn clang_builds_edits_together_and_lldb_stands_in_for_gdb() {
    let folder = using("clang");
    folder.file("input.spec", "1..9, 1..9\n").script("brute", "read a b; echo $((a + b))");
    folder.file("a.cpp", "#include <cstdio>\nint main() {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  printf(\"%d\\n\", a - b);\n}");
    let explain = "explain a.cpp --against brute --for 10min";
    // The script that is `g++` leads to a folder which the sandbox does not know of.
    folder.run_with_tools(explain).says("an edited program failed").says("the sandbox hides");
    let all = std::env::var("BLOCKHOUSE_TOOLCHAINS").unwrap();
    folder.file("blockhouse.toml", format!("languages.cpp.read = ['{all}/clang']"));
    folder.run_with_tools(explain).exits(1).says("should be `+`");
    folder.file(
        "b.c",
        "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); return a * 10 + b; }",
    );
    let mut command = folder.command("try b.c 1 --gdb");
    Printed::of(command.env("PATH", folder.path("../bin"))).says("lldb stops it").says("status = 23");
}

#[test]
fn a_traceback_in_colour_gives_its_line_and_its_verdict() {
    let folder = using("python");
    folder.file("a.py", "row = []\nprint(row[0])").file("b.py", "row = [0] * 10**15").file("empty", "");
    for (name, said) in [("a.py", "a.py:2: IndexError"), ("b.py", "ran out of memory")] {
        let mut script = folder.command_of("script", "-qe /dev/null -c");
        let path = format!("{}:/usr/bin:/bin", folder.path("../bin").display());
        Printed::of(script.arg(format!("{BINARY} try {name} empty --debug")).env("PATH", path))
            .says("\x1b[35m")
            .says(said);
    }
}

#[test]
fn python_forks_for_a_search_and_starts_its_workers_through_a_socket() {
    let folder = using("python");
    folder.file("a.py", "import multiprocessing as m\nif __name__ == '__main__':\n with m.Pool(1) as p: print(*p.map(abs, [-5]))");
    folder.run_with_tools("run a.py -t 20s").exits(0).never_says("sandbox");
    folder.file("class/ada.py", folder.read("a.py"));
    let graded = folder.run_with_tools("grade class -t 20s --json");
    // An older kernel cannot keep a program to its own sockets, and so gives it none.
    let has_sockets = !Printed::of(folder.command("doctor").env("PATH", "")).stdout.contains("local sockets");
    graded.gives("ada.py", if has_sockets { "AC" } else { "JE" });
    folder.file("input.spec", "1..99, 1..99\n").script("brute", "read a b; echo $((a + b))");
    folder.file("b.py", "print(sum(map(int, input().split())))");
    folder.run_with_tools("stress b.py --against brute --count 50").exits(0).never_says("afresh");
}

#[test]
fn a_java_file_with_no_class_shares_a_jvm_and_is_explained() {
    let folder = using("jdk");
    let log = folder.shared("log");
    let source = |first: &str, sign: char| {
        format!(
            "record Pair(int a, int b) {{}}\nvoid main() throws Exception {{\n  {first}\n  String[] w = IO.readln().split(\" \");\n  \
             Pair p = new Pair(Integer.parseInt(w[0]), Integer.parseInt(w[1]));\n  IO.println(p.a() {sign} p.b());\n}}\n"
        )
    };
    let logging = format!(
        "try (var log = new FileWriter({log:?}, true)) {{ log.write(ProcessHandle.current().pid() + \"\\n\"); }}"
    );
    folder.file("input.spec", "1..999, 1..999\n").script("brute", "read a b; echo $((a + b))");
    folder.file("a.java", source(&logging, '+')).file("b.java", source("", '-'));
    folder
        .run_with_tools("stress a.java --against brute --count 60 -j1 -t 20s")
        .exits(0)
        .never_says("afresh");
    let processes = folder.read(&log);
    assert!(processes.lines().collect::<std::collections::HashSet<_>>().len() < 30, "{processes}");
    let printed = folder.run_with_tools("explain b.java --against brute -t 20s -v --for 10min").exits(1);
    printed.says("should be `+`").never_says("together: Unknown").never_says("its own");
}
