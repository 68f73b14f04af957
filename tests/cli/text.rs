//! Files as users save them, in each encoding, and specs that ask for too much.

use crate::folder::Folder;

type Encode = fn(&str) -> Vec<u8>;

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

const UNICODE: [Encode; 4] = [
    |text| text.into(),
    |text| format!("\u{feff}{text}").into(),
    |text| utf16(text, u16::to_le_bytes),
    |text| utf16(text, u16::to_be_bytes),
];
const WINDOWS_1252: Encode = |text| encoding_rs::WINDOWS_1252.encode(text).0.into();

#[test]
fn a_case_reads_the_same_in_any_marked_encoding() {
    let folder = Folder::new();
    folder.script("solutions/copy", "cat");
    for (number, encode) in UNICODE.iter().enumerate() {
        folder.file(&format!("{number}.in"), encode("é 世\r\n")).file(&format!("{number}.ans"), "é 世\n");
    }
    let solution = folder.run("run --json --mode exact").exits(0).solution("copy");
    assert_eq!(solution["cases"].as_array().unwrap().len(), UNICODE.len());
}

#[test]
fn a_case_in_an_unmarked_encoding_keeps_its_bytes() {
    let folder = Folder::new();
    folder
        .script("solutions/dump", "od -An -tx1")
        .file("1.in", b"caf\xe9\r\n")
        .file("1.ans", "63 61 66 e9 0a");
    folder.run("run --json").exits(0).gives("dump", "AC");
}

#[test]
fn a_config_and_a_roster_read_the_same_in_any_encoding() {
    let config =
        "[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'\n[files]\noutput = 'résultat.txt'\n";
    for encode in UNICODE.into_iter().chain([WINDOWS_1252]) {
        let folder = Folder::new();
        folder.file("cases/1.in", "2 3\n").file("cases/1.ans", "5\n").file("blockhouse.toml", encode(config));
        folder.file("roster.csv", encode("Name\r\nZoë Müller\r\nSøren Ibáñez\r\n"));
        folder.file("class/zoemuller.sh", "echo 5 > résultat.txt");
        folder.run("grade class --roster roster.csv --out out").exits(0);
        let grades = folder.read("out/grades.csv");
        let row = |name| grades.lines().find(|row| row.contains(name)).unwrap_or_else(|| panic!("{grades}"));
        assert!(row("Zoë Müller").contains(",1,1,AC"), "{grades}");
        assert!(row("Søren Ibáñez").contains(",0,1,"), "{grades}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_spec_that_loops_without_writing_is_refused_in_little_memory() {
    use crate::folder::{BINARY, Printed};
    let folder = Folder::new();
    folder.file("cases/1.in", "1\n").file("cases/1.ans", "1\n");
    folder.file("input.spec", "repeat 1e18 { repeat 0 { 1 } }\n1\n");
    folder.script("limited", "ulimit -v 1200000; exec \"$@\"");
    let printed = Printed::of(folder.command_of("sh", "limited").args([BINARY, "cases", "validate", "-j1"]));
    printed.exits(2).says("this repeats too often while writing nothing").says("input.spec:1:");
}
