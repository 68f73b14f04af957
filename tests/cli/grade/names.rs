//! Names in a download that some systems cannot have.

use super::{RIGHT, SUBTRACTS, grades, problem, zip};

#[test]
fn no_name_stops_the_class_or_changes_a_grade_and_the_folder_opens_anywhere() {
    let folder = problem("");
    let c = "#include <stdio.h>\n#include \"add.h\"\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", ADD); }";
    let download = [
        ("con/sum.sh", RIGHT),
        ("device/aux.sh", RIGHT),
        ("drive/a:sum.sh", SUBTRACTS),
        ("extras/sum.sh", RIGHT),
        ("extras/why?.png", "PNG"),
        ("extras/NOTES.md", "One."),
        ("extras/notes.md", "Two."),
        ("twins/sum.c", c),
        ("twins/Add.h", "#define ADD a - b"),
        ("twins/add.h", "#define ADD a + b"),
        (r"up\..\..\sum.sh", RIGHT),
    ];
    folder.file("class.zip", zip(&download)).run("grade class.zip --out out").exits(2);
    let twins = if cfg!(target_os = "linux") { "twins,3,3,AC" } else { "twins,,3,JE" };
    assert_eq!(
        grades(&folder),
        ["con,3,3,AC", "device,3,3,AC", "drive,1,3,WA", "extras,3,3,AC", twins, "up,,3,"]
    );
    let table = folder.read("out/grades.csv");
    assert_eq!(table.contains("`Add.h` and `add.h` are one file"), !cfg!(target_os = "linux"), "{table}");
    for (student, note) in [("device", "_aux.sh"), ("drive", "a_sum.sh"), ("extras", "was left out")] {
        let page = folder.read(&format!("out/feedback/{student}.html"));
        assert_eq!(page.contains(note), cfg!(windows), "{note} in {page}");
    }
    let written = walkdir::WalkDir::new(folder.path("out")).into_iter().map(|it| it.unwrap().into_path());
    let written = Vec::from_iter(written.map(|path| path.to_str().unwrap().to_lowercase()));
    assert_eq!(written.iter().filter(|path| path.ends_with("add.h")).count(), 2, "{written:?}");
    for (at, path) in written.iter().enumerate() {
        let name = path.rsplit(['/', '\\']).next().unwrap();
        let is_device = ["con", "aux"].contains(&name.split('.').next().unwrap());
        assert!(!is_device && !name.contains([':', '?']) && !written[..at].contains(path), "{path}");
    }
}
