//! Compilers and interpreters on Windows: finding them, stacks, code pages, and paths that they cannot take.

use std::path::{Path, PathBuf};

use crate::folder::{Folder, Printed};

const PRINTS_VALUE: &str =
    "#include <stdio.h>\n#include \"value.h\"\nint main(void) { printf(\"%d\\n\", VALUE); }\n";
const PYTHON_SUM: &str = "print(sum(map(int, input().split())))\n";

/// Where the `PATH` has this file.
fn installed(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file()).unwrap()
}

/// With only these folders on the `PATH`.
fn run_with(folder: &Folder, tools: &[&Path], arguments: &str) -> Printed {
    Printed::of(folder.command(arguments).env("PATH", std::env::join_paths(tools).unwrap()))
}

#[test]
#[ignore = "needs Python"]
fn python_is_found_behind_the_launcher_and_never_as_the_stores_stub() {
    let folder = Folder::sum();
    let [store, launcher] = ["../WindowsApps", "../launcher"].map(|name| folder.path(name));
    let python = installed("python.exe");
    folder.file("a.py", PYTHON_SUM).file("../WindowsApps/python3.bat", "@exit 9009");
    folder.file("../WindowsApps/python.bat", "@exit 9009");
    folder.file("../launcher/py.bat", format!("@if %1==-3 \"{}\" %2 %3", python.display()));
    run_with(&folder, &[&store], "run").says("`python3` was not found").says("winget");
    run_with(&folder, &[&store, &launcher], "run -v").exits(0).says("python.exe");
    run_with(&folder, &[&store, python.parent().unwrap()], "run").exits(0);
}

#[test]
#[ignore = "needs Python"]
fn scripts_start_by_their_first_line_or_their_extension() {
    let folder = Folder::sum();
    folder.file("solutions/python", format!("#!/usr/bin/env python3\r\n{PYTHON_SUM}"));
    folder.file("solutions/batch.cmd", "@echo 5").file("solutions/other", "#!/usr/bin/no-such-tool\n");
    let printed = folder.run("run --json").gives("python", "AC").gives("batch.cmd", "AC");
    printed.gives("other", "SKIP").says("`no-such-tool` was not found");
}

#[test]
fn a_compiler_is_named_with_backslashes_and_its_program_finds_its_dlls_and_has_a_stack() {
    let folder = Folder::sum();
    let compiler = PathBuf::from_iter(installed("g++.exe").with_extension("").components());
    let config =
        format!("languages.cpp.compile = '{} -Iinc\\deep {{source}} -o {{binary}}'", compiler.display());
    folder.file("blockhouse.toml", config).file("inc/deep/value.h", "#define VALUE 5\n");
    let code = "#include <iostream>\n#include <value.h>\n\
                int down(int n) { volatile char room[1000] = {}; return n ? down(n - 1) + room[0] : VALUE; }\n\
                int main() { std::cout << down(100000) << '\\n'; }";
    run_with(folder.file("a.cpp", code), &[], "run").exits(0);
}

#[test]
fn c_has_the_standard_formats_and_its_program_needs_nothing_else() {
    let folder = Folder::sum();
    let code = "#include <stdio.h>\n\
                int main(void) { long double a; long long b; scanf(\"%Lf %lld\", &a, &b); printf(\"%.0Lf\\n\", a + b); }";
    folder.file("a.c", code).run("run").exits(0);
    let mut built = walkdir::WalkDir::new(&folder.cache).into_iter().flatten();
    let program = built.find(|file| file.file_name() == "solution.exe").unwrap();
    std::fs::copy(program.path(), folder.path("built.exe")).unwrap();
    run_with(&folder, &[], "run built.exe").exits(0);
}

#[test]
#[ignore = "needs Python, Java and Rust"]
fn every_language_has_utf_8_and_a_deep_stack() {
    let folder = Folder::new();
    folder.file("1.in", "é中\n").file("1.ans", "2 中é 1.5\n").file("blockhouse.toml", "limits.time = '20s'");
    let python = "import functools, sys\nsys.setrecursionlimit(10**6)\n\
                  down = lambda n: n and down(n - 1)\n\
                  if sys.version_info[:2] not in [(3, 12), (3, 13)]: down = functools.cache(down)\n\
                  if __name__ == '__main__': print(len(input()) + down(50000), '中é', 1.5)\n";
    let java = "public class B { static int down(int n) { return n == 0 ? 0 : down(n - 1); }\n\
                public static void main(String[] a) { int n = new java.util.Scanner(System.in).next().length();\n\
                System.out.printf(\"%d 中é %.1f%n\", n + down(1000000), 1.5); } }";
    let rust = "fn down(n: u32) -> usize { let room = std::hint::black_box([0u8; 1000]);\n\
                if n == 0 { 0 } else { down(n - 1) + std::hint::black_box(room)[0] as usize } }\n\
                fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                println!(\"{} 中é 1.5\", text.trim().chars().count() + down(20000)); }";
    folder.file("solutions/a.py", python).file("solutions/B.java", java).file("solutions/c.rs", rust);
    folder.run("run --json").gives("a.py", "AC").gives("B.java", "AC").gives("c.rs", "AC");
}

#[test]
#[ignore = "needs Python"]
fn python_on_a_deep_stack_ends_as_it_otherwise_would() {
    let folder = Folder::sum();
    let start = "import sys\nsys.setrecursionlimit(9999)\n";
    let table = [
        ("exits.py", "import part; print(part.FIVE); exit()", "AC", ""),
        ("status.py", "print(5); sys.exit(4)", "RE", "exit status 4"),
        ("raises.py", "print([][0])", "RE", "IndexError"),
        ("endless.py", "f = lambda: f()\nf()", "RE", "RecursionError"),
        ("signals.py", "import signal; signal.signal(signal.SIGINT, print); print(5)", "AC", ""),
    ];
    folder.file("solutions/part.py", "FIVE = 5\n");
    for (name, code, ..) in table {
        folder.file(&format!("solutions/{name}"), format!("{start}{code}\n"));
    }
    let printed = folder.run("run --json").never_says("deep_stack").never_says("could be granted");
    for (name, _, verdict, words) in table {
        let solution = printed.solution(name);
        assert!(solution["verdict"] == verdict && solution.to_string().contains(words), "{solution}");
    }
}

#[test]
fn commands_for_the_console_print_nothing_and_others_still_run() {
    let folder = Folder::sum();
    let code = "#include <stdlib.h>\nint main(void) { system(\"chcp 65001\"); system(\"echo 5\"); return system(\"PAUSE\"); }";
    folder.file("a.c", code).file("b.cpp", code).run("run").exits(0).says("2 accepted");
    folder.run("run a.c -v").exits(0).says("unchanged since it was built");
}

#[test]
fn microsofts_format_for_long_long_is_no_suspect() {
    let folder = Folder::sum();
    let code = "#include <stdio.h>\nint main(void) {\nlong long a, b; scanf(\"%I64d %I64d\", &a, &b);\nprintf(\"%I64d\\n\", a - b);\n}";
    folder.file("a.c", code).run("explain a.c").exits(1).says("a + b").never_says("format");
}

#[test]
#[ignore = "needs Python and Java"]
fn a_stack_or_a_class_name_that_windows_refuses_is_no_raw_error() {
    let folder = Folder::sum();
    let code =
        "import threading\nthreading.stack_size(1 << 29)\nthreading.Thread(target=print, args=[5]).start()";
    folder.file("a.py", code).run("run a.py").exits(0);
    folder.file("b.java", "public class Con { public static void main(String[] a) {} }");
    folder.run("run b.java").exits(2).says("Con.java").says("rename it");
}

/// A problem below `name`, and a cache and a temporary folder too unless it is long.
fn below(name: &str) -> (Folder, impl Fn(&Folder, &str) -> Printed) {
    let folder = Folder::new();
    let place = folder.path(name);
    for (file, text) in [("p/1.in", "2 3\n"), ("p/1.ans", "5\n"), ("temp/empty", "")] {
        folder.file(&format!("{name}/{file}"), text);
    }
    let run = move |folder: &Folder, arguments: &str| {
        let mut command = folder.command(&format!("-C '{}/p' {arguments}", place.display()));
        // Windows takes no longer a path for a temporary folder, and Wine starts no program that has one.
        if place.as_os_str().len() < 200 {
            let (temporary, cache) = (place.join("temp"), place.join("cache"));
            command.envs([("TMP", &temporary), ("TEMP", &temporary), ("BLOCKHOUSE_CACHE", &cache)]);
        }
        Printed::of(&mut command)
    };
    (folder, run)
}

#[test]
#[ignore = "needs Python and Java"]
fn programs_are_built_and_run_whatever_their_paths() {
    for name in ["a b".into(), "张 三".into(), ["a folder with a long name"; 11].join("/")] {
        let (folder, run) = below(&name);
        let file = |file: &str, text: &str| folder.file(&format!("{name}/p/{file}"), text);
        file("solutions/题 一.c", PRINTS_VALUE);
        file("solutions/value.h", "#include \"../far/near.h\"\n");
        file("far/near.h", "#include <deep.h>\n");
        file("库/deep.h", "#define VALUE 5\n");
        file("blockhouse.toml", "languages.c.flags = ['-I库']\nlimits.time = '20s'");
        file("solutions/题 二.py", PYTHON_SUM);
        file(
            "solutions/题 三.java",
            "class A { public static void main(String[] a) { System.out.println(5); } }",
        );
        run(&folder, "run").exits(0).says("3 accepted");
        run(&folder, "run -v 'solutions/题 一.c'").exits(0).says("unchanged since it was built");
        file("库/deep.h", "#define VALUE 6\n");
        run(&folder, "run 'solutions/题 一.c'").exits(1).says("expected 5, got 6");
        file("solutions/题 一.c", "int main(void) {\n return missing;\n}\n");
        run(&folder, "run 'solutions/题 一.c'").exits(1).says(" solutions/题 一.c:2:").never_says("plain");
    }
}

#[test]
fn a_debug_build_names_the_line_without_a_sanitizers_library() {
    let folder = Folder::sum();
    let table = [
        ("溢出.c", "a = a * 2000000000;", "溢出.c:5: signed integer overflow"),
        ("index.cpp", "int c[2] = {}; a = c[a + 1];", "index.cpp:5: index out of bounds"),
        ("asserts.c", "assert(a > 2);", "asserts.c:5: Assertion `a > 2' failed"),
    ];
    for (name, line, words) in table {
        let code = format!(
            "#include <assert.h>\n#include <stdio.h>\nint main(void) {{\nint a; scanf(\"%d\", &a);\n{line}\nprintf(\"%d\", a); }}"
        );
        folder.file(name, code).run(&format!("try {name} 1 --debug")).says(words).says("no AddressSanitizer");
    }
}

#[test]
fn the_precompiled_header_is_used_in_the_newest_dialect_that_the_compiler_has() {
    let (folder, run) = below("张 三");
    // With this flag a compiler lists the headers that it opens, and marks a precompiled one.
    folder.file("张 三/p/blockhouse.toml", "languages.cpp.flags = ['-H']");
    let build = |name: &str, value: &str| {
        let code = format!("#include <bits/stdc++.h>\nint main() {{ std::cout << {value}; }}");
        run(folder.file(&format!("张 三/p/{name}.cpp"), code), &format!("run {name}.cpp"))
    };
    build("a", "5").exits(0);
    build("b", "5").exits(0).says("precompiling");
    build("c", "5").exits(0).never_says("precompiling").never_says("only without");
    build("d", "missing").exits(1).says("! ").says("stdc++.h.gch");
}

#[test]
#[ignore = "needs Rust"]
fn a_cargo_package_finds_its_neighbours_without_links() {
    let folder = Folder::sum();
    let manifest = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    folder
        .file("solutions/a/Cargo.toml", manifest("a") + "[dependencies]\nvalue = { path = '../../value' }\n");
    folder.file("solutions/a/src/main.rs", "fn main() { println!(\"{}\", value::VALUE); }");
    folder.file("value/Cargo.toml", manifest("value")).file("value/src/lib.rs", "pub const VALUE: u8 = 5;");
    folder.run("run solutions/a").exits(0);
    folder.file("value/src/lib.rs", "pub const VALUE: u8 = 6;").run("run solutions/a").exits(1).says("got 6");
}

#[test]
fn the_example_needs_only_a_cpp_compiler() {
    let (folder, compiler) = (Folder::new(), installed("g++.exe"));
    let run = |arguments| run_with(&folder, &[compiler.parent().unwrap()], arguments);
    run("init --example").exits(0).says("`rustc` was not found");
    run("run").exits(0).says("all as expected");
    run("stress solutions/wrong_answer/upward_scan.cpp --seed 1").exits(1).says("expected 1, got 2");
}
