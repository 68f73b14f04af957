//! `run --problems`: a library's oj-verify files, on a clone of Library Checker.

use crate::docs::follow;
use crate::folder::Folder;

const URL: &str = "https://judge.yosupo.jp/problem";

fn files_in(folder: &Folder) -> usize {
    walkdir::WalkDir::new(&folder.root).into_iter().count()
}

#[test]
#[ignore = "needs python3"]
fn the_page_on_libraries_is_true() {
    follow("libraries.md");
}

#[test]
fn each_source_is_judged_on_the_problem_that_it_names() {
    let folder = Folder::new();
    let twice = |factor: &str| {
        format!(
            "int main() {{ int n; __builtin_scanf(\"%d\", &n); __builtin_printf(\"%d\\n\", {factor} * n); }}"
        )
    };
    for name in ["twice", "broken"] {
        let file = |path: &str, text: &str| folder.file(&format!("clone/sample/{name}/{path}"), text);
        file("info.toml", "checker = 'check'\n[[tests]]\nname = 'random'\nnumber = 2\n");
        file("sol/correct.cpp", &twice("2"));
        file("verifier.cpp", "");
        folder.script(&format!("clone/sample/{name}/check"), "cmp -s $2 $3");
    }
    folder
        .script("clone/sample/twice/gen/random", "echo $(($1 + 1))")
        .script("clone/sample/broken/gen/random", "exit 1");
    folder.file("clone/common/testlib.h", "").file("lib/factor.hpp", "#define FACTOR 2\n");
    let test = |url: &str, more: &str| {
        format!("#define PROBLEM \"{url}\"\n{more}\n#include \"lib/factor.hpp\"\n{}", twice("FACTOR"))
    };
    folder.file("test/ours/a.test.cpp", test(&format!("{URL}/twice"), "").replace('\n', "\r\n"));
    folder.file("test/ours/off.test.cpp", test(&format!("{URL}/twice"), "#define IGNORE"));
    folder.file("test/aoj.test.cpp", test("https://onlinejudge.u-aizu.ac.jp/problems/DSL_1_A", ""));
    folder.file("test/newer.test.cpp", test(&format!("{URL}/thrice"), ""));
    folder.file("test/unmade.test.cpp", test(&format!("{URL}/broken"), ""));
    folder.file("Cargo.toml", "[package]\nname = 'lib'\nversion = '0.1.0'\nedition = '2021'\n");
    let main = "fn main() { let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap(); println!(\"{}\", lib::FACTOR * n) }";
    folder.file("src/lib.rs", "pub const FACTOR: i32 = 3;");
    folder.file("examples/b.rs", format!("// competitive-verifier: PROBLEM {URL}/twice\n{main}"));
    let before = files_in(&folder);
    let printed = folder.run("run --problems clone --json").exits(2).says("off.test.cpp: marked IGNORE");
    let verdicts = [
        ("/a.test.cpp", "AC"),
        ("b.rs", "WA"),
        ("aoj.test.cpp", "SKIP"),
        ("newer.test.cpp", "SKIP"),
        ("unmade.test.cpp", "JE"),
    ];
    verdicts
        .into_iter()
        .fold(printed, |printed, (name, verdict)| printed.gives(name, verdict))
        .says("clone has no problem thrice");
    assert_eq!(files_in(&folder), before);
    folder.file("src/lib.rs", "pub const FACTOR: i32 = 2;");
    folder.run("run --problems clone test/ours examples").exits(0).says("2 accepted");
    folder.run("run --problems clone src/lib.rs").exits(2).says("src/lib.rs has no PROBLEM comment");
    folder.run("run --problems lib").exits(2).says("lib holds no problem");
}
