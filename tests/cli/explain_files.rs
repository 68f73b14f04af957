//! `blockhouse explain` on programs of several files, and on ports.

use serde_json::Value;

use crate::folder::{Folder, Printed};

/// Halves a number, rounding toward zero.
fn halves() -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "-4..4\n").script("original", "read x; echo $((x / 2))");
    folder
}

fn explain(folder: &Folder, program: &str) -> Printed {
    folder.run(&format!("explain {program} --against original --seed 1 --for 10min --json")).exits(1)
}

#[track_caller]
fn assert_first(printed: &Printed, kind: &str, file: &str, line: u64) -> Value {
    let first = printed.json()["solutions"][0]["findings"][0].clone();
    assert!(first["kind"] == kind && first["file"] == file && first["line"] == line, "{printed}");
    first
}

#[test]
#[ignore = "needs Python"]
fn compare_leads_to_the_line_of_a_module_that_rounds_the_other_way() {
    let (folder, idle) = (halves(), "def idle(x):\n    return x // 3\n".repeat(120));
    let module = format!("{idle}def half(x):\n    \"\"\"Toward zero.\"\"\"\n    return x // 2\n");
    folder.file("port.py", "from calc import half\nprint(half(int(input())))\n");
    folder.file("calc/__init__.py", "from .whole import half\n").file("calc/whole.py", &module);
    let compared = folder.run("compare original port.py --spec input.spec --seed 1").exits(1).to_string();
    let next = compared.lines().find_map(|line| line.trim().strip_prefix("next: blockhouse ")).unwrap();
    assert!(
        next.starts_with("explain port.py --against original") && next.ends_with("--spec input.spec"),
        "{next}"
    );
    let printed = folder.run(&format!("{next} --for 10min --json")).exits(1);
    let repair = assert_first(&printed, "repair", "calc/whole.py", 243);
    assert!(repair["message"].as_str().unwrap().contains("rounded the wrong way"), "{printed}");
    assert_eq!(repair["changes"][0]["file"], "calc/whole.py");
    // The functions that are never called would have thousands.
    assert!(printed.json()["solutions"][0]["edits"]["total"].as_u64() < Some(300), "{printed}");
    assert_eq!(folder.read("calc/whole.py"), module);
}

const MAIN_C: &str = "#include <stdio.h>\n#include <half.h>\nint main(void) {\n    int x;\n    \
                      if (scanf(\"%d\", &x) == 1) printf(\"%d\\n\", half(x));\n}\n";

#[test]
fn a_header_in_an_include_folder_is_mended_and_one_with_an_absolute_path_is_named() {
    let folder = halves();
    folder.file("blockhouse.toml", "[languages.c]\nflags = [\"-Ilib\"]\n").file("far/fixed.h", "");
    folder.file("lib/half.h", "#pragma once\nstatic int half(int x) {\n    return x >> 1;\n}\n");
    folder.file("port.c", format!("#include {:?}\n{MAIN_C}", folder.path("far/fixed.h")));
    let printed = explain(&folder, "port.c");
    assert_first(&printed, "repair", "lib/half.h", 3);
    assert_eq!(printed.json()["solutions"][0]["unexamined"], serde_json::json!(["far/fixed.h"]));
}

#[test]
#[ignore = "needs Python"]
fn a_crash_in_a_module_is_placed_there_and_not_in_its_namesake() {
    let folder = halves();
    folder
        .file("port.py", "import a.calc, b.calc\nprint(b.calc.half(int(input())))\n")
        .file("a/calc.py", "\n\n");
    folder.file("b/calc.py", "def half(x):\n    raise NotImplementedError\n");
    assert_first(&explain(&folder, "port.py"), "sanitizer", "b/calc.py", 2);
}

#[test]
fn a_crate_that_a_cargo_package_depends_on_by_path_is_mended() {
    let folder = halves();
    let manifest =
        |name: &str| format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    folder.file("port/Cargo.toml", manifest("port") + "[dependencies]\ncalc = { path = \"../calc\" }\n");
    let main = "fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
                println!(\"{}\", calc::whole::half(text.trim().parse().unwrap()));\n}\n";
    folder.file("port/src/main.rs", main).file("calc/Cargo.toml", manifest("calc"));
    folder.file("calc/src/lib.rs", "pub mod whole;\n");
    folder.file("calc/src/whole.rs", "pub fn half(x: i64) -> i64 {\n    x.div_euclid(2)\n}\n");
    assert_first(&explain(&folder, "port"), "repair", "calc/src/whole.rs", 2);
    assert!(!folder.path("port/Cargo.lock").exists() && !folder.path("port/target").exists());
}
