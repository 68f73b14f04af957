//! A process that makes many runs leaves nothing of one for the next, and hands to a fork what it cannot undo.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use crate::folder::Folder;

/// Only a persistent process has this file. The programs that must stay persistent are right on their last input, 70,
/// only where they find it. That run is not one that is cross-checked.
const MARK: &str = "/proc/self/fd/63";

fn c_program(last: &str, rest: &str) -> String {
    let headers =
        ["fenv", "signal", "stdio", "stdlib", "unistd"].map(|name| format!("#include <{name}.h>\n"));
    let next = format!("int next() {{ int n; return scanf(\"%d\", &n) && n < 70 ? n : {last}; }}\n");
    headers.concat() + &next + rest
}

/// Each prints twice its input, unless something is left from an earlier run.
#[rustfmt::skip]
const CLEAN: [(&str, &str); 8] = [
    ("globals.c", "int runs, set = 2; char big[200 << 20]; __thread int own;\n\
        int main() { int n = next(); printf(\"%d\\n\", n * set++ + runs++ + own++ + big[(n - 1) << 20]); big[n << 20] = 1; }"),
    ("heap.c", "int main() { int n = next(), left = 0;\n\
        for (int size = 5000; size < 2000000; size *= 3) {\n\
          volatile char *room = malloc(size + 99 * n);\n\
          for (int at = size / 2; at < size; at += 500) left += room[at], room[at] = 1; }\n\
        printf(\"%d\\n\", 2 * n + left); }"),
    ("stack.c", "__attribute__((noinline)) int look() { volatile char room[900000]; int left = 0;\n\
        for (int at = 0; at < 880000; at += 4000) left += room[at], room[at] = 1;\n\
        return left; }\n\
        int main() { int left = look(); printf(\"%d\\n\", 2 * next() + left); }"),
    ("rounding.c", "int main() { int left = fegetround() != FE_TONEAREST || signal(SIGINT, SIG_IGN) != SIG_DFL || rand() != 1804289383;\n\
        fesetround(FE_UPWARD); printf(\"%d\\n\", 2 * next() + left); }"),
    ("buffers.c", "int main() { int n = next(); printf(\"%d\\n\", 2 * n); fflush(stdout); ungetc('1', stdin);\n\
        printf(\"never flushed\"); close(0); close(1); _exit(0); }"),
    ("long.c", "int main() { int n = next(); fprintf(stderr, \"%50000d\", n); write(1, \" \", 1); printf(\"%99000d\\n\", 2 * n); }"),
    ("streams.cpp", "#include <iostream>\n#include <map>\nstd::map<int, int> cache;\n\
        int main() { std::ios::sync_with_stdio(false); int n = next();\n\
        try { throw cache.emplace(0, 2 * n).first->second; } catch (int it) { std::cout << it << std::hex << std::endl; } }"),
    ("once.c", "int main() { int n = next(); if (n == 30) usleep(1); printf(\"%d\\n\", 2 * n); }"),
];

fn doubling() -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..70\n").script("brute", "read n; echo $((2 * n))");
    folder
}

fn assert_clean_and_persistent(folder: &Folder, names: &str) {
    folder
        .run(&format!("stress {names} --against brute {} -j1", folder.counting()))
        .exits(0)
        .never_says("afresh");
}

#[test]
fn native_runs_share_a_process_and_no_state() {
    let folder = doubling();
    for (name, source) in CLEAN {
        folder.file(name, c_program(&format!("70 + access({MARK:?}, F_OK)"), source));
    }
    let rust = format!(
        "static FIRST: std::sync::OnceLock<i32> = std::sync::OnceLock::new();\nfn main() {{\n\
         let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n\
         assert!(n < 70 || std::path::Path::new({MARK:?}).exists());\n\
         println!(\"{{}}\", FIRST.get_or_init(|| 2 * n)); }}"
    );
    folder.file("cache.rs", rust);
    // A launcher keeps only so many servers.
    for names in [CLEAN.map(|program| program.0).as_slice(), &["cache.rs"]].concat().chunks(3) {
        assert_clean_and_persistent(&folder, &names.join(" "));
    }
}

#[test]
fn a_persistent_process_hides_no_failure_and_no_broken_limit() {
    #[rustfmt::skip]
    let programs = [
        ("crash.c", "RE", "*(volatile int *)0 = 1;"),
        ("freed.c", "RE", "volatile char *room = malloc(1 << 20); free((void *)room); room[5000] = 1;"),
        ("status.c", "RE", "return 3;"),
        ("loop.c", "TLE", "for (volatile int on = 1; on;);"),
        ("sleep.c", "TLE", "sleep(20);"),
        ("hog.c", "MLE", "volatile char *room = malloc(99 << 20); for (int at = 0; at < 99 << 20; at += 4096) room[at] = 1;"),
        ("flood.c", "OLE", "for (int line = 0; line < 99; line++) printf(\"%99999d\", 1);"),
        // The table is right only if an earlier run has filled it.
        ("table.c", "WA", "printf(\"%d\\n\", twice[n]); return 0;"),
    ];
    let folder = doubling();
    folder.file("blockhouse.toml", "[limits]\ntime = '200ms'\nmemory = '64MiB'\noutput = '1MiB'\n");
    for (name, _, fault) in programs {
        let main = format!(
            "int twice[99];\nint main() {{ int n = next(); if (n == 70) {{ {fault} }}\n\
             twice[n + 1] = 2 * n + 2; printf(\"%d\\n\", 2 * n); }}"
        );
        folder.file(name, c_program("70", &main));
    }
    for some in programs.chunks(4) {
        let names = Vec::from_iter(some.iter().map(|program| program.0)).join(" ");
        let printed = folder
            .run(&format!("stress {names} --against brute {} --no-shrink -j1 --json", folder.counting()));
        for (name, verdict, _) in some {
            let solution = printed.solution(name);
            assert_eq!(solution["verdict"], *verdict, "{solution}");
            assert_eq!(solution["counterexample"]["input"], "70\n", "{solution}");
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn python_runs_share_a_process_and_no_state() {
    let script = format!(
        "import builtins, collections, os, sys\nimport own\n\
         n = int(open(0).readline())\n\
         assert n < 70 or os.path.exists({MARK:?})\n\
         assert not (own.seen or hasattr(builtins, 'mark') or hasattr(collections, 'mark'))\n\
         assert sys.getrecursionlimit() != 999\n\
         own.seen.append(n)\nbuiltins.mark = collections.mark = n\nsys.setrecursionlimit(999)\n\
         os.write(1, b' ')\nprint(2 * n)\nif n % 2: exit()\n"
    );
    assert_clean_and_persistent(doubling().file("own.py", "seen = []\n").file("a.py", script), "a.py");
}
