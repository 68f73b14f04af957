//! `blockhouse cases infer`, and searches on a guessed spec. `src/spec/infer` tests the guesses themselves.

use crate::folder::Folder;

/// Two samples of "print the largest of n numbers", and nothing that describes them.
fn largest() -> Folder {
    let folder = Folder::new();
    folder
        .file("1.in", "4\r\n3 -5 8 3\r\n")
        .file("1.out", "8\n")
        .file("2.in", "2\n-1 6")
        .file("2.out", "6\n");
    folder
}

#[test]
fn two_samples_and_a_brute_force_are_enough_for_a_counterexample() {
    let folder = largest();
    folder.script("brute", "read n; read line; echo $line | tr ' ' '\\n' | sort -n | tail -1");
    folder.script("a", "read n; read line; echo 0 $line | tr ' ' '\\n' | sort -n | tail -1");
    let search = "stress a --against brute --count 500";
    folder.run(search).exits(1).says("list(n, -5..8)").says("the spec is a guess");
    let found = folder.run(&format!("{search} --json")).exits(1).solution("a")["counterexample"].clone();
    assert_eq!((&found["input"], &found["checked"]), (&"2\n-1 -1\n".into(), &false.into()));
}

#[test]
fn a_guess_is_saved_once_and_reads_the_samples() {
    let folder = largest();
    let spec = folder.run("cases infer --json").exits(0).json()["spec"].as_str().unwrap().to_owned();
    assert!(
        spec.starts_with("# A guess from 2 samples") && spec.ends_with("n: 2..4\nlist(n, -5..8)\n"),
        "{spec}"
    );
    folder.run("cases infer --save").exits(0);
    assert_eq!(folder.read("input.spec"), spec);
    folder.run("cases validate").exits(0);
    folder.file("input.spec", "mine").run("cases infer --save").exits(2).says("exists already");
    assert_eq!(folder.read("input.spec"), "mine");
}

#[test]
fn what_cannot_be_guessed_from_is_named() {
    Folder::new().run("cases infer").exits(2).says("no cases");
    Folder::new()
        .file("1.in", "3\n…\n")
        .file("1.out", "1\n")
        .run("cases infer")
        .exits(2)
        .says("1.in")
        .says("…");
    let folder = Folder::new();
    folder
        .file("1.in", "1\n\n\nx y\n\n2 2 2\nq\n")
        .file("1.out", "1\n")
        .file("2.in", "a b c d\n")
        .file("2.out", "1\n");
    folder.run("cases infer").exits(2).says("only a start to edit");
}
