//! Paths as users type them, and names as we show and store them, which are the same on every system.

use crate::folder::{Folder, Printed, SHELL};

const RIGHT: &str = "read a b; echo $((a + b))";

fn problem() -> Folder {
    let folder = Folder::new();
    folder.file("blockhouse.toml", SHELL).file("cases/big/1.in", "2 3\n").file("cases/big/1.ans", "5\n");
    folder.file("solutions/accepted/a.sh", RIGHT).file("solutions/accepted/b.sh", RIGHT);
    folder.file("solutions/wrong_answer/c.sh", "echo 6");
    folder
}

fn judged(printed: Printed) -> Vec<String> {
    let all = printed.json()["solutions"].as_array().cloned().unwrap_or_else(|| panic!("{printed}"));
    all.iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn names_have_slashes_however_they_were_typed() {
    let folder = problem();
    let case = if cfg!(windows) { r"'.\cases\big\1.in'" } else { "./cases/big/1.in" };
    let printed =
        folder.run(&format!(r"run '.\solutions\accepted\a.sh' --case {case} --json --junit out.xml"));
    let printed = printed.exits(0).never_says(r"\\");
    assert_eq!(printed.solution("solutions/accepted/a.sh")["cases"][0]["name"], "big/1");
    assert!(!folder.read("out.xml").contains('\\'));
}

#[test]
fn a_wildcard_or_a_tilde_that_the_shell_left_is_expanded() {
    let folder = problem();
    let accepted = ["solutions/accepted/a.sh", "solutions/accepted/b.sh"];
    assert_eq!(judged(folder.run("-C ../problem run 'solutions/a*/?.SH' --case 'b*' --json")), accepted);
    let mut from_home = folder.command("-C '~/problem' run '~/problem/solutions/*/b*' --json");
    from_home.envs(["HOME", "USERPROFILE"].map(|name| (name, folder.outer.path())));
    assert_eq!(judged(Printed::of(&mut from_home)), accepted[1..]);
    folder.run("run '*.cpp'").exits(2).says("there is no *.cpp");
}

#[test]
#[cfg(not(target_os = "linux"))]
fn another_letter_case_names_the_same_solution() {
    let folder = problem();
    let whole = folder.path("solutions/accepted/a.sh").to_str().unwrap().to_uppercase();
    let printed =
        folder.run(&format!("run Solutions/ACCEPTED/A.Sh '{whole}' solutions/accepted/a.sh --json"));
    assert_eq!(judged(printed), ["solutions/accepted/a.sh"]);
}
