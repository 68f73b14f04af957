//! Cargo packages with a program for each problem, and the problems of Library Checker.

use std::time::{Duration, SystemTime};

use crate::folder::Folder;

fn suite(input: &str, answer: &str, rule: &str) -> String {
    format!(
        "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch: {rule}\n\ncases:\n  - name: sample1\n    in: |\n      {input}\n    \
         out: |\n      {answer}\n\nextend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n"
    )
}

/// Its programs read through the package's library, which depends on a crate beside it.
fn package() -> Folder {
    let folder = Folder::new();
    let manifest = "[package]\nname = 'round'\nedition = '2021'\n[dependencies]\nscan = { path = 'scan' }\n\
                    [[bin]]\nname = 'round-a'\npath = 'src/bin/a.rs'\n";
    folder.file("Cargo.toml", manifest).file("src/lib.rs", "pub use scan::pair;");
    folder.file("scan/Cargo.toml", "[package]\nname = 'scan'\nedition = '2021'\n").file(
        "scan/src/lib.rs",
        "pub fn pair() -> Vec<f64> { std::io::read_to_string(std::io::stdin()).unwrap()\
         .split_whitespace().flat_map(str::parse).collect() }",
    );
    folder.file("src/bin/a.rs", program('+')).file("src/bin/b.rs", program('/'));
    folder
}

fn program(operator: char) -> String {
    format!("fn main() {{ let it = round::pair(); println!(\"{{}}\", it[0] {operator} it[1]); }}")
}

#[test]
fn cargo_competes_programs_are_built_by_cargo_and_judged_by_their_own_files() {
    let folder = package();
    let float = "\n  Float:\n    relative_error: ~\n    absolute_error: 0.01";
    folder.file("testcases/a.yml", suite("7 3", "10", "Lines"));
    folder.file("testcases/b.yml", suite("7 3", "2.33", float).replace("./a", "./b"));
    folder.file("testcases/a/in/big.txt", "50 50\n").file("testcases/a/out/big.txt", "100\n");
    folder.file("src/bin/c.rs", "fn main( {");
    let printed = folder.run("run --json").exits(2).never_says("warning");
    let printed = printed.gives("a.rs", "AC").gives("b.rs", "AC").gives("c.rs", "SKIP");
    assert_eq!(printed.solution("a.rs")["cases"].as_array().unwrap().len(), 2);
    folder.run("run a -v").exits(0).says("limits: 2.5 s").says("unchanged since it was built");
    let place = "src/bin/a.rs:1:13".replace('/', std::path::MAIN_SEPARATOR_STR);
    folder.file("src/bin/a.rs", "fn main() { oops }").run("run a").exits(1).says(&place);
    assert!(!folder.path("target").exists() && !folder.path("Cargo.lock").exists());
}

#[test]
fn a_source_that_an_older_file_replaces_is_built_again() {
    let folder = package();
    folder.file("1.in", "7 3\n").file("1.out", "10\n");
    assert!(folder.command_of("cargo", "generate-lockfile --offline -q").status().unwrap().success());
    folder.run("run src/bin/a.rs").exits(0);
    let replaced =
        std::fs::File::open(folder.file("src/bin/a.rs", program('-')).path("src/bin/a.rs")).unwrap();
    replaced.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    folder.run("run a --json").exits(1).gives("a.rs", "WA");
}

#[test]
fn a_damaged_test_suite_is_named() {
    let folder = Folder::new();
    folder.file("a.c", "int main() {}").file("testcases/a.yml", suite("7 3", "10", "Line"));
    folder.run("run").exits(2).says("testcases/a.yml:4:8").says("did you mean `Lines`?");
}

const INFO: &str = "title = 'Double'\ntimelimit = 1.5\n\
    [[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'top.c'\nnumber = 2\n\
    [[solutions]]\nname = 'small.c'\nexpect = 'WA'\n[[solutions]]\nname = 'twice.cpp'\nfunction = true\n\
    [params]\nN_MAX = 1_000\n";

#[test]
fn a_library_checker_problem_runs_as_it_lies() {
    let folder = Folder::new();
    let main = |head: &str, body: &str| {
        format!("#include \"testlib.h\"\n{head}\nint main(int c, char **v) {{ long long n, m; {body} }}\n")
    };
    let read = "scanf(\"%lld\", &n);";
    let print = |value: &str| format!("printf(\"%lld\\n\", {value});");
    let check = "return fscanf(fopen(v[2], \"r\"), \"%lld\", &n) + fscanf(fopen(v[3], \"r\"), \"%lld\", &m) != 2 || n != m;";
    folder.file("common/testlib.h", "#include <stdio.h>\n#include <stdlib.h>\n");
    let files = [
        ("info.toml", INFO.to_owned()),
        ("gen/example_00.in", "2\n".into()),
        ("gen/top.c", main("#include \"../params.h\"", &print("N_MAX - atoi(v[1])"))),
        ("verifier.cpp", main("#include \"params.h\"", &format!("{read} return n > N_MAX;"))),
        ("checker.cpp", main("", check)),
        ("sol/correct.cpp", main("", &format!("{read} {}", print("n * 2")))),
        ("sol/small.c", main("", &format!("{read} {}", print("n * 2 % 1999")))),
        ("sol/twice.cpp", "long long solve(long long n) { return n + n; }".into()),
        ("grader/grader.cpp", main("long long solve(long long);", &format!("{read} {}", print("solve(n)")))),
    ];
    for (name, text) in files {
        folder.file(&format!("math/double/{name}"), text);
    }
    let run = |arguments: &str| folder.run(&format!("-C math/double {arguments}"));
    let printed = run("run --json").exits(0).gives("correct.cpp", "AC").gives("twice.cpp", "AC");
    assert!(printed.solution("small.c")["message"].as_str().unwrap().starts_with("top_00: "), "{printed}");
    run("cases validate").exits(0).says("3 cases valid");
    folder.file("math/double/info.toml", INFO.replace("1_000", "10"));
    run("run small").exits(1).says("expected WA, but no case gave it").says("limits: 1.5 s");
    assert!(!folder.path("math/double/params.h").exists());
    folder.file("math/double/params.h", "#define N_MAX (long long)1000\n");
    run("run").exits(2).says("params.h does not agree with [params]");
}
