//! What only Windows does to files, folders and pasted commands.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;

use crate::folder::{BINARY, Folder, Printed};
use crate::grade::zip;

const RIGHT: &str = "print(sum(map(int, input().split())))";

fn class() -> Folder {
    let folder = Folder::new();
    folder.file("cases/1.in", "2 3\n").file("cases/1.ans", "5\n").file("class/ann.py", RIGHT);
    folder
}

#[test]
fn a_suggested_command_is_quoted_for_powershell() {
    let table = [
        ("题.py", "题.py"),
        ("my a,b;(1)@.py", "\"my a,b;(1)@.py\""),
        ("it's.py", "\"it's.py\""),
        ("$it's‘.py", "'$it''s‘‘.py'"),
        ("“a”.py", "'“a”.py'"),
        ("-a.py", "./-a.py"),
    ];
    let folder = Folder::sum();
    for (at, (name, _)) in table.iter().enumerate() {
        folder.file(name, format!("print(1{at})"));
    }
    let printed = folder.run("run -v").exits(1);
    table.iter().fold(printed, |printed, (_, quoted)| printed.says(&format!(" {quoted}\n")));
}

#[test]
fn a_folder_that_windows_powershell_completed_is_found_and_nul_takes_a_report() {
    let folder = Folder::new();
    folder.file("my cases/1.in", "2 3\n").file("my cases/1.ans", "5\n").file("a.py", RIGHT);
    folder.run(r#"run a.py --cases '.\my cases"' --junit NUL"#).exits(0);
}

#[test]
fn files_are_read_and_written_under_a_long_path_with_spaces_and_chinese() {
    let (folder, deep) = (Folder::sum(), "很长 的名字 of a folder/".repeat(16));
    folder.file("a.py", RIGHT).run(&format!("init '{deep}'")).exits(0);
    let root = folder.root.display();
    folder.run(&format!("-C '{deep}' cases add --input '{root}/1.in' --answer '{root}/1.ans'")).exits(0);
    for _ in ["new", "replaced"] {
        folder.run(&format!("run a.py --cases '{deep}cases' --junit '{deep}out.xml'")).exits(0);
    }
    assert!(folder.read(&format!("{deep}out.xml")).contains("<testsuite"));
}

#[test]
fn a_package_is_unpacked_unless_a_name_would_lose_a_file_or_leave_the_folder() {
    let folder = Folder::new();
    let outside = folder.outer.path().join("outside.txt");
    let run = |extra: &str| {
        let entries = [("1.in", "2 3\n"), ("1.ans", "5\n"), ("a.py", RIGHT), (extra, "6\n")];
        folder.file("p.zip", zip(&entries)).run("-C p.zip run")
    };
    run("notes.md").exits(0);
    run("1.ANS").exits(2).says("`1.ans` and `1.ANS` are one file");
    run("nul.txt").exits(2).says("`nul.txt` has a name that Windows keeps for a device");
    run("1.ans.").exits(2).says("ends in a dot");
    run(outside.to_str().unwrap()).exits(2).says("does not allow");
    assert!(!outside.exists());
}

#[test]
fn a_gradebook_that_excel_has_open_is_left_whole_and_named() {
    const SHARES_READING: u32 = 1;
    let folder = class();
    folder.run("grade class --out out").exits(0);
    let before = folder.read("out/grades.csv");
    let excel =
        File::options().write(true).share_mode(SHARES_READING).open(folder.path("out/grades.csv")).unwrap();
    let printed = folder.file("class/bob.py", RIGHT).run("grade class --out out").exits(2);
    printed.says("out/grades.csv").says("close the program that has it open");
    assert_eq!(folder.read("out/grades.csv"), before);
    drop(excel);
    folder.run("grade class --out out").exits(0);
    assert!(folder.read("out/grades.csv").contains("bob,1,1,AC"));
}

#[test]
fn grade_refuses_slurm_and_to_run_without_leave() {
    let folder = class();
    Printed::of(&mut folder.command_of(BINARY, "grade class")).exits(2).says("pass --no-sandbox");
    folder.run("grade class --out out --on slurm").exits(2).says("Slurm does not run on this system");
    assert!(!folder.path("out").exists());
}

#[test]
fn the_cache_is_in_local_app_data_and_an_entry_that_is_used_stays_young() {
    let folder = Folder::new();
    let local = folder.outer.path().join("local");
    folder.file("p.zip", zip(&[("1.in", "2 3\n"), ("1.ans", "5\n")]));
    let used = || {
        let mut command = folder.command("-C p.zip cases list");
        Printed::of(command.env_remove("BLOCKHOUSE_CACHE").env("LOCALAPPDATA", &local)).exits(0);
        let mut entries = local.join("blockhouse/blockhouse-1/packages").read_dir().unwrap();
        entries.next().unwrap().unwrap().path().metadata().unwrap().modified().unwrap()
    };
    assert!(used() < used());
}

#[test]
fn json_is_in_ascii() {
    let folder = Folder::new();
    let printed = folder.file("题😀.in", "2 3\n").file("题😀.ans", "5\n").run("cases list --json").exits(0);
    assert!(printed.stdout.is_ascii(), "{printed}");
    assert_eq!(printed.json()["cases"][0]["name"], "题😀");
}
