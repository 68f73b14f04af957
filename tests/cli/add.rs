//! `cases add` loses nothing that was typed, and leaves no part of a file.

use std::io::Write;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::folder::{Folder, Printed};
use crate::system::interrupt;

fn start(folder: &Folder, arguments: &str) -> Child {
    let mut command = folder.command(&format!("cases add {arguments}"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Printed {
    child.wait_with_output().unwrap().into()
}

#[cfg(unix)]
fn names(folder: &Folder) -> String {
    let entries = folder.root.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn the_input_is_saved_before_the_reference_is_asked() {
    let folder = Folder::sum();
    folder.script("slow", "sleep 20").file("blockhouse.toml", "reference = 'slow'");
    let mut child = start(&folder, "");
    child.stdin.take().unwrap().write_all(b"7 5\n").unwrap();
    while !folder.path("2.in").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    interrupt(&child);
    finish(child).exits(130).says("wrote 2.in, with no answer");
    assert_eq!(folder.read("2.in"), "7 5\n");
}

#[test]
fn two_at_once_get_two_names() {
    for (flags, expected) in [("", ["2.in", "3.in"]), ("--name big", ["big.in", "big-2.in"])] {
        let folder = Folder::sum();
        let mut slow = start(&folder, flags);
        // More than a pipe holds, so that it has begun to read once this is written.
        let long = "1 2\n".repeat(100_000);
        slow.stdin.as_mut().unwrap().write_all(long.as_bytes()).unwrap();
        folder.run(&format!("cases add --input 1.ans {flags}")).exits(0);
        finish(slow).exits(0).says(expected[1]);
        assert!(expected.map(|name| folder.read(name)) == ["5\n".to_owned(), long]);
    }
}

#[test]
#[cfg(unix)]
fn a_file_size_limit_is_an_error_that_leaves_nothing_and_still_ends_a_solution() {
    use crate::folder::BINARY;
    let folder = Folder::sum();
    folder.file("long", "1 2\n".repeat(5000)).script("s", "kill -s XFSZ $$; echo 5");
    let before = names(&folder);
    for files in ["--input long --answer 1.ans", "--input 1.ans --answer long"] {
        let script = format!("-c 'ulimit -f 4; exec \"$0\" cases add {files}' {BINARY}");
        Printed::of(&mut folder.command_of("sh", &script)).exits(2).says("cannot write").says("too large");
        assert_eq!(names(&folder), before);
    }
    folder.run("run s --json").gives("s", "OLE");

    folder.script("right", "echo 5").file("a.c", "int main() {}");
    let script = format!("-c 'ulimit -f 8; exec \"$0\" run right s a.c --json' {BINARY}");
    Printed::of(&mut folder.command_of("sh", &script))
        .gives("right", "AC")
        .gives("s", "JE")
        .gives("a.c", "JE");
}
