//! What is said when a compiler or the system lacks something, and of how a program ended.

use crate::folder::Folder;

#[test]
#[cfg(unix)]
fn a_debug_build_keeps_the_checks_that_its_compiler_has() {
    let folder = Folder::sum();
    let lacking = |flag: &str| {
        let refusal = "echo '/usr/bin/ld: cannot find -lasan' >&2; exit 1";
        folder.script(
            "../bin/gcc",
            &format!("case \"$*\" in *{flag}*) {refusal};; esac\nPATH=${{PATH#*:}} exec gcc \"$@\""),
        );
    };
    folder.file(
        "a.c",
        "#include <stdio.h>\nint main() {\n  volatile int n = 2147483647;\n  n++;\n  puts(\"5\");\n}",
    );
    lacking("-fsanitize=address");
    // The second build is from the cache.
    for _ in 0..2 {
        folder
            .run_with_tools("try a.c 1 --debug")
            .exits(1)
            .says("a.c:4: signed")
            .says("has no AddressSanitizer");
    }
    lacking("-fsanitize=");
    folder.run_with_tools("try a.c 1 --debug").exits(0).says("has no sanitizers");
    folder.file("blockhouse.toml", "languages.c.flags = ['-fsanitize=address']");
    folder.run_with_tools("run a.c --json").gives("a.c", "SKIP").says("lacks the library");
}

#[test]
#[cfg(unix)]
fn a_stack_that_the_system_cuts_short_is_named() {
    let folder = Folder::sum();
    folder.file(
        "a.c",
        "int down(int n) { volatile int kept = n; return down(n + 1) + kept; }\nint main() { down(0); }",
    );
    let mut shell = folder.command_of("sh", "-c 'ulimit -Ss 8000; ulimit -Hs 16384; exec \"$0\" run a.c'");
    crate::folder::Printed::of(shell.arg(crate::folder::BINARY))
        .exits(1)
        .says("stack overflow; only 16.0 MiB of stack could be granted");
}

#[test]
fn a_debug_build_says_what_online_judge_hides_and_still_hides_it() {
    let folder = Folder::sum();
    let guarded = "#ifndef ONLINE_JUDGE\nfreopen(\"out\", \"w\", stdout);\nperror(\"here\");\n#endif";
    folder.file("a.c", format!("#include <stdio.h>\nint main() {{\n{guarded}\nputs(\"5\"); }}"));
    folder.run("try a.c 1 --debug").exits(0).says("ONLINE_JUDGE stays defined").says("hides `perror(");
    folder.run("try a.c 1").exits(0).never_says("ONLINE_JUDGE");
}

#[test]
#[ignore = "needs Python and a JDK"]
fn advice_after_a_right_output_fits_the_language_and_the_cause() {
    let folder = Folder::sum();
    let java = "class D { public static void main(String[] a) { java.util.Scanner in = new java.util.Scanner(System.in);\n\
                System.out.println(in.nextInt() + in.nextInt()); in.next(); } }";
    let table = [
        (
            "a.py",
            "input()\nprint(5)\ninput()",
            "it then asked for more input than there is; remove that last read",
        ),
        ("b.py", "print(5)\nquite()", "it then crashed"),
        ("c.py", "print(5)\nexit(3)", "it must end with exit status 0"),
        ("D.java", java, "it then asked for more input than there is; remove that last read"),
        ("e.c", "#include <stdio.h>\nint main() { return printf(\"5\\n\"); }", "main must return 0"),
    ];
    table.iter().for_each(|(name, code, _)| _ = folder.file(&format!("solutions/{name}"), code));
    let printed = folder.run("run --json -t 20s").exits(1);
    for (name, _, advice) in table {
        let message = printed.solution(name)["cases"][0]["message"].to_string();
        assert!(message.ends_with(&format!("; the output was right, but {advice}\"")), "{message}");
    }
}
