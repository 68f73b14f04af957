//! The user's config, additive flags, headers that lie near the source, and how soon a compile error comes.

use crate::folder::{Folder, Printed};

const PRINTS_VALUE: &str = "int printf(const char *, ...);\nint main(void) { printf(\"%d\\n\", VALUE); }\n";

/// How many times `run -v` started a compiler.
fn compiles(printed: &Printed, tool: &str) -> usize {
    let names = [format!("/{tool} "), format!("{tool}.exe")];
    printed.stderr.lines().filter(|line| names.iter().any(|name| line.contains(name))).count()
}

#[test]
fn the_problems_flags_follow_the_users_and_each_change_rebuilds() {
    let folder = Folder::sum();
    folder.file("a.c", PRINTS_VALUE).user_config("languages.c.flags = ['-DVALUE=5']");
    folder.run("run -v").exits(0).says("-O2").says("-static");
    folder.user_config("languages.c.flags = '-w -DVALUE=6'").run("run").exits(1).says("got 6");
    folder.file("blockhouse.toml", "languages.c.flags = ['-UVALUE', '-DVALUE=7']").run("run").says("got 7");
    folder
        .file("blockhouse.toml", "languages.c.compile = 'gcc {source} -o {binary}'")
        .run("run")
        .says("undeclared");
}

#[test]
fn debug_flags_count_only_under_debug_and_a_sanitizer_may_be_a_flag() {
    let folder = Folder::sum();
    folder.user_config(
        "[languages.c]\nflags = ['-DVALUE=5', '-fsanitize=address']\ndebug-flags = ['-DVALUE=6']",
    );
    folder.file("a.c", PRINTS_VALUE).run("run --debug").exits(1).says("got 6");
    folder.run("run").never_says("compile error");
}

#[test]
fn a_path_in_a_flag_starts_from_the_home_or_the_problem_and_its_headers_are_watched() {
    let folder = Folder::sum();
    folder.file("a.c", format!("#include <mine.h>\n#include <ours.h>\n{PRINTS_VALUE}"));
    folder.file("../home/lib/mine.h", "#define VALUE (2 + OURS)").file("include/ours.h", "#define OURS 3");
    folder
        .user_config("languages.c.flags = ['-I~/lib']")
        .file("blockhouse.toml", "languages.c.flags = ['-I', 'include']");
    let run = || {
        Printed::of(
            folder
                .command("run")
                .envs(["HOME", "USERPROFILE"].map(|name| (name, folder.outer.path().join("home")))),
        )
    };
    run().exits(0);
    folder.file("../home/lib/mine.h", "#define VALUE (3 + OURS)");
    run().exits(1).says("got 6");
}

#[test]
fn flags_keep_the_precompiled_header() {
    let folder = Folder::sum();
    folder.file("system/bits/stdc++.h", "extern \"C\" int puts(const char *);\n").file("lib/x.h", "");
    let build = |name: &str| {
        folder
            .file("a.cpp", format!("#include <bits/stdc++.h>\nint {name};\nint main() {{ puts(\"5\"); }}\n"));
        Printed::of(folder.command("run a.cpp -v").env("CPLUS_INCLUDE_PATH", folder.path("system")))
    };
    folder.user_config("languages.cpp.flags = ['-std=c++17']");
    build("first").exits(0);
    build("second").exits(0).says("precompiling");
    folder.user_config("languages.cpp.flags = ['-std=c++17', '-Ilib', '-Wall', '-lm']");
    build("third").exits(0).never_says("precompiling").says(" -I ").says("-static");
    assert_eq!(compiles(&build("= 1").exits(1), "g++"), 1);
}

#[test]
fn a_slip_in_the_users_config_is_pointed_at() {
    let folder = Folder::sum();
    let table = [
        ("[languages.cpp]\nflag = []", "did you mean `flags`?"),
        ("[limits]\ntime = 1", "for a problem's blockhouse.toml"),
        ("[languages.cpp]\nflags = ['–O2']", "long dash"),
        ("[languages.cpp]\ncompile = \"sh -c 'g++ {source}'\"\nflags = ['-g']", "write them in it"),
    ];
    for (config, expected) in table {
        folder.user_config(config).run("cases list").exits(2).says("blockhouse/config.toml").says(expected);
    }
}

#[test]
fn a_grade_ignores_the_users_config_and_depends_on_the_problems_flags() {
    let folder = Folder::sum();
    folder.file("class/ada/a.c", PRINTS_VALUE).file("blockhouse.toml", "languages.c.flags = ['-DVALUE=5']");
    let grade = || folder.run("grade class --out results --no-sandbox --json").exits(0);
    folder.user_config("languages.c.flags = ['-Dprintf=broken(']");
    grade().gives("a.c", "AC");
    folder.user_config("not even TOML");
    assert_eq!(grade().json()["judged"], 0);
    folder.file("blockhouse.toml", "languages.c.flags = ['-DVALUE=6']");
    grade().gives("a.c", "WA");
}

#[test]
fn the_atcoder_library_is_found_beside_the_source_or_above_it() {
    for (library, source) in [("atcoder", "a.c"), ("ac-library/atcoder", "a.c"), ("atcoder", "solutions/a.c")]
    {
        let folder = Folder::sum();
        folder.file(source, format!("#include <atcoder/all>\n{PRINTS_VALUE}"));
        folder.run(&format!("run {source}")).exits(1).says("put its `atcoder` folder beside the source");
        folder
            .file(&format!("{library}/all"), "#include <atcoder/dsu>")
            .file(&format!("{library}/dsu"), "#define VALUE 5");
        folder.run(&format!("run {source}")).exits(0);
    }
}

#[test]
fn a_missing_header_says_what_to_do() {
    let folder = Folder::sum();
    for (header, advice) in [
        #[cfg(unix)]
        ("conio.h", "only on Windows"),
        ("iostream", ".cpp in place of .c"),
        ("dbg.h", "-IFOLDER"),
    ] {
        let printed = folder.file("a.c", format!("#include <{header}>\nint main() {{}}")).run("run -v");
        assert_eq!(compiles(&printed.exits(1).says(advice), "gcc"), 1);
    }
}

#[test]
fn an_ordinary_slip_takes_one_run_of_the_compiler() {
    let folder = Folder::sum();
    let slips =
        ["return total;", "int a = 1 return a;", "int a; a[0] = 1;", "f(1, 2);", "struct {} s; s.x;", "{"];
    for slip in slips {
        folder.file("a.cpp", format!("void f(int);\nint main() {{ {slip} }}"));
        assert_eq!(compiles(&folder.run("run a.cpp -v").exits(1), "g++"), 1, "{slip}");
    }
    assert_eq!(compiles(&folder.file("a.cpp", "int half;").run("run a.cpp -v").exits(1), "g++"), 1);
    assert_eq!(compiles(&folder.file("b.rs", "fn main() { total }").run("run b.rs -v").exits(1), "rustc"), 1);
}

#[test]
fn what_only_another_dialect_takes_still_compiles() {
    let folder = Folder::sum();
    let older = [
        "int concept, requires;",
        "#include <iterator>\nusing namespace std; int data; int f() { return data; }",
        "#include <numeric>\nusing namespace std; int gcd; int f() { return gcd; }",
        "struct P { P() = default; int x, y; }; P p{1, 2};",
        "struct P { P() = default; int x, y; }; P f() { return {1, 2}; }",
        "template <class T> struct N { N<T>(T x) {} N<T>(int, int) {} };",
        "const char *text = u8\"x\";",
        "#include <atomic>\nstruct link { int to; }; link edges[2];",
        "#include <vector>\nint *erase(std::vector<int> &, long) { return 0; }\nint *f(std::vector<int> v) { return erase(v, 1); }",
        "void f() throw(int) {}",
        "char line[9]; void f() { gets(line); }",
        "#if __cplusplus < 202000\nint old;\n#endif\nint f() { return old; }",
    ];
    for (index, code) in older.iter().enumerate() {
        folder.file(
            &format!("s{index}.cpp"),
            format!("#include <stdio.h>\n{code}\nint main() {{ puts(\"5\"); }}"),
        );
    }
    folder.file("chain.rs", "fn main() { if let Some(n) = Some(5) && n > 0 { println!(\"{n}\") } }");
    folder.run("run").exits(0).says("13 accepted");
}

#[test]
fn doctor_says_what_the_cache_holds_and_how_to_clear_it() {
    let folder = Folder::sum();
    folder.user_config("languages.c.flags = ['-DVALUE=5']").file("a.c", PRINTS_VALUE).run("run").exits(0);
    let doctor = || Printed::of(folder.command("doctor").env("PATH", "/nonexistent")).exits(0);
    let printed = doctor().says("of at most 2 GiB: builds ").says("config/blockhouse/config.toml");
    let (shell, remove) = if cfg!(windows) { ("powershell", "Remove-Item ") } else { ("sh", "rm ") };
    let clear = printed.stdout.split('`').find(|piece| piece.starts_with(remove)).unwrap();
    assert!(clear.contains(folder.cache.to_str().unwrap()), "{clear}");
    Printed::of(folder.command_of(shell, "-c").arg(clear)).exits(0);
    doctor().never_says("builds");
}
