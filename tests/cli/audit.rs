//! `blockhouse cases audit`.

use crate::folder::Folder;

/// Long enough that a loaded machine does not cut it short.
const AUDIT: &str = "cases audit --for 10min --seed 1";

#[test]
fn the_cases_of_fire_net_miss_no_edit() {
    let printed = Folder::fire_net().run(&format!("{AUDIT} --json")).exits(0);
    let (audit, count) = (printed.json(), |key: &str| printed.json()["mutants"][key].as_u64().unwrap());
    assert!(count("caught") > 100 && count("missed") == 0 && audit["untried"] == 0, "{printed}");
    assert_eq!(count("total"), count("caught") + count("undecided"));
}

#[test]
fn the_sample_of_fire_net_alone_misses_some() {
    let folder = Folder::new();
    for file in ["solutions/reference.rs", "cases/sample.in", "cases/sample.ans"] {
        folder.copy(file, file);
    }
    folder.file("cases/input.spec", "cases until \"0\" {\n  n: 1..3\n  grid(n, n, \".X\")\n}\n");
    let missed = folder.run(&format!("{AUDIT} --json")).exits(1).json()["missed"][0].clone();
    assert_eq!(missed["file"], "solutions/reference.rs");
    assert!(
        missed["before"] != missed["after"] && missed["input"].as_str().unwrap().ends_with("\n0\n"),
        "{missed}"
    );
}

#[test]
fn saved_cases_catch_all_that_was_missed_and_a_twin_case_is_redundant() {
    let folder = Folder::new();
    let larger = "#include <stdio.h>\nint main(void) {\n    int a, b;\n    scanf(\"%d %d\", &a, &b);\n    \
                  printf(\"%d\\n\", a > b ? a : b);\n}\n";
    folder.file("reference.c", larger).file("input.spec", "0..9, 0..9\n");
    folder.file("1.in", "2 3\n").file("1.ans", "3\n").file("2.in", "2 3\n").file("2.ans", "3\n");
    folder
        .run(&format!("{AUDIT} -v"))
        .exits(1)
        .says("a == b ? a : b")
        .says("2 of 2 cases catch nothing")
        .says("--save");
    let saved = folder.run(&format!("{AUDIT} --save --json")).exits(1).json()["saved"].clone();
    assert!((1..=2).contains(&saved.as_array().unwrap().len()), "{saved}");
    let audit = folder.run(&format!("{AUDIT} --json")).exits(0).json();
    assert_eq!(audit["redundant"], serde_json::json!(["1", "2"]));
    assert!(audit["undecided"].to_string().contains("a >= b"), "{audit}");
}

#[test]
fn an_audit_needs_a_reference_that_can_be_edited() {
    let folder = Folder::sum();
    folder.run(AUDIT).exits(2).says("no reference");
    folder.script("right", "echo 5").file("blockhouse.toml", "reference = \"right\"\n");
    folder.run(AUDIT).exits(2).says("cannot be edited");
}
