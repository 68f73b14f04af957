//! A C, C++ or Rust program that is forked from a server behaves as one that is started afresh.

use crate::folder::Folder;

/// Each prints twice its input, in a way that a fork could get wrong. Some also go wrong on 70.
#[rustfmt::skip]
const PROGRAMS: [(&str, &str, &str); 9] = [
    ("names.c", "AC", "int wait, link, kill, dup3, recvmsg, runs;\nint main() { printf(\"%d\\n\", ++runs * 2 * next()); }"),
    ("early.c", "AC", "int n;\n__attribute__((constructor(101))) void first() { n = next(); }\nint main() { printf(\"%d\\n\", 2 * n); }"),
    ("deep.c", "AC", "int deep(int n) { volatile char room[99]; return n ? deep(n - 1) + (room[0] = 0) : 0; }\n\
                      int main() { printf(\"%d\\n\", deep(200000) + 2 * next()); }"),
    ("variable.c", "AC", "int main() { printf(\"%d\\n\", getenv(\"BLOCKHOUSE_FORK_SERVER\") ? 0 : 2 * next()); }"),
    ("aborts.c", "RE", "int main() { int n = next(); printf(\"%d\\n\", 2 * n); fflush(stdout); if (n == 70) abort(); }"),
    ("status.c", "RE", "int main() { int n = next(); printf(\"%d\\n\", 2 * n); return n == 70; }"),
    ("unflushed.c", "WA", "int main() { int n = next(); printf(\"%d\\n\", 2 * n); if (n == 70) _Exit(0); }"),
    ("streams.cpp", "AC", "#include <iostream>\nstruct Late { int n = next(); ~Late() { std::cout << 2 * n; } } late;\n\
                           int main() { std::ios::sync_with_stdio(false); }"),
    ("threads.cpp", "AC", "#include <thread>\nint main() { std::thread([] { printf(\"%d\\n\", 2 * next()); }).join(); }"),
];

#[test]
fn programs_forked_from_a_server_get_their_own_verdicts() {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..70\n").script("brute", "read n; echo $((2 * n))");
    let log = |name: &str| folder.shared(name);
    for (name, _, source) in PROGRAMS {
        // A forked run keeps the environment that its server was started with, as the kernel shows it.
        let head = format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
             static int next() {{ static char all[65536]; int n;\n\
             FILE *own = fopen(\"/proc/self/environ\", \"r\"), *log = fopen({:?}, \"a\");\n\
             for (size_t at = 0, end = fread(all, 1, 65535, own); at < end; at += strlen(all + at) + 1)\n\
             if (strstr(all + at, \"FORK_SERVER\")) fputc('f', log);\n\
             fclose(log); return scanf(\"%d\", &n) ? n : 0; }}\n",
            log(name)
        );
        folder.file(name, head + source);
    }
    let rust = format!(
        "use std::io::Write;\nfn main() {{\n\
         let forked = std::fs::read_to_string(\"/proc/self/environ\").unwrap().matches(\"FORK_SERVER\").count();\n\
         let mut log = std::fs::File::options().create(true).append(true).open({:?}).unwrap();\n\
         write!(log, \"{{}}\", \"f\".repeat(forked)).unwrap();\n\
         let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n\
         assert!(n != 70);\nprint!(\"{{}}\", 2 * n); }}",
        log("panics.rs")
    );
    folder.file("panics.rs", rust);
    let all = [&PROGRAMS[..], &[("panics.rs", "RE", "")]].concat();
    let names: Vec<&str> = all.iter().map(|program| program.0).collect();
    let command =
        format!("stress {} --against brute {} --no-shrink -j1 --json", names.join(" "), folder.counting());
    let printed = folder.run(&command).never_says("afresh");
    for (name, verdict, _) in all {
        let solution = printed.solution(name);
        assert_eq!(solution["verdict"], verdict, "{solution}");
        assert!(verdict == "AC" || solution["counterexample"]["input"] == "70\n", "{solution}");
        let forked = std::fs::read(log(name)).unwrap().len();
        // A program with threads is linked dynamically, and has no server.
        assert!(
            if name == "threads.cpp" { forked == 0 } else { forked >= 30 },
            "{name} was forked {forked} times"
        );
    }
}
