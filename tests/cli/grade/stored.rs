//! What makes a stored result stale, and what must never cost one.

use std::io::Write;

use crate::folder::Folder;
use crate::system::with_slashes;

const SH: &str = "[languages.sh]\nextensions = [\"sh\"]\nrun = \"sh {source}\"\n";

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in files {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_edit_to_a_header_of_the_checker_or_of_a_driver_regrades() {
    let folder = Folder::sum();
    let config = "[check]\nchecker = \"tools/check.c\"\n[languages.c]\ncompile = \"gcc {source} tools/driver.c -o {binary}\"\n";
    folder
        .file("blockhouse.toml", config)
        .file("class/ann.c", "#include <stdio.h>\nint main(void) { puts(\"5\"); }");
    folder.file("tools/driver.c", "#include \"lib/unused.h\"\n").file("tools/lib/unused.h", "");
    folder.file("tools/check.c", "#include <stdio.h>\n#include \"lib/outer.h\"\nint main(int n, char **a) { return getc(fopen(a[2], \"r\")) != WANTED; }");
    folder
        .file("tools/lib/outer.h", "#include \"inner.h\"\n")
        .file("tools/lib/inner.h", "#define WANTED '6'\n");
    let grade = || folder.run("grade class --out out --no-sandbox --json").exits(0);
    grade().gives("ann.c", "WA");
    assert_eq!(grade().json()["judged"], 0);
    folder.file("tools/lib/inner.h", "#define WANTED '5'\n");
    grade().gives("ann.c", "AC");
    folder.file("tools/lib/unused.h", "int extra;\n");
    assert_eq!(grade().json()["judged"], 1);
}

#[test]
fn verdicts_outlive_a_download_that_cannot_be_read() {
    let folder = Folder::sum();
    let good = zip(&[("ann/a.sh", "echo 5 # marker"), ("bob/a.sh", "echo 6")]);
    let mut bad = good.clone();
    bad[good.windows(6).position(|it| it == b"marker").unwrap()] = b'M';
    folder.file("blockhouse.toml", SH).file("../good.zip", good).file("../bad.zip", bad);
    folder.run("grade ../good.zip --out ../out").exits(0);
    let stored = folder.read("../out/results/ann.json");
    folder.run("grade ../bad.zip --out ../out --json").exits(2).gives("ann", "JE");
    assert_eq!(folder.read("../out/results/ann.json"), stored);
    assert_eq!(folder.run("grade ../good.zip --out ../out --json").exits(0).json()["judged"], 0);
}

#[test]
fn results_for_a_zipped_problem_are_never_in_the_cache() {
    let folder = Folder::new();
    let files = [
        ("blockhouse.toml", SH),
        ("cases/1.in", "2 3\n"),
        ("cases/1.ans", "5\n"),
        ("solutions/a.sh", "echo 5"),
    ];
    folder.file("sum.zip", zip(&files)).file("class/ann.sh", "echo 5");
    folder.run("-C sum.zip grade class --out results").exits(0);
    assert!(folder.read("results/grades.csv").contains("ann"));
    folder.run("-C sum.zip run --junit report.xml").exits(0);
    assert!(folder.read("report.xml").contains("a.sh"));
    for command in ["cases infer", "cases audit"] {
        folder
            .run(&format!("-C sum.zip {command} --save"))
            .exits(2)
            .says("nothing can be saved into sum.zip");
    }
    let copies = walkdir::WalkDir::new(&folder.cache).into_iter().map(|entry| entry.unwrap().into_path());
    let answer = copies.into_iter().find(|path| path.ends_with("cases/1.ans")).unwrap();
    let inside = answer.with_file_name("out");
    folder
        .run(&format!("-C sum.zip grade class --out {}", with_slashes(inside).display()))
        .exits(2)
        .says("cache");
    std::fs::write(&answer, "6\n").unwrap();
    folder.run("-C sum.zip run").exits(0);
    std::fs::remove_file(answer).unwrap();
    folder.run("-C sum.zip run").exits(0);
}
