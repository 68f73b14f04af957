//! Every command's terminal report and JSON on a pass, a finding and an error, kept whole in `snapshots/`.
//!
//! After a change to a message, `INSTA_UPDATE=always cargo test snapshots` rewrites them, and `git diff` shows it.

use crate::folder::Folder;

/// What differs between runs or machines, and what stands for it.
const VARYING: [(&str, &str); 11] = [
    (r"warning: .* there is no sandbox on this system\n", ""),
    (r#"(?:\b[A-Za-z]:)?[/\\][^\s"']*blockhouse-test-\w+"#, "[FOLDER]"),
    (r"\b[0-9a-f]{12,}\b", "[HASH]"),
    (r#"("\w*(?:_ms|_bytes|_kib|seconds)": )[\d.e+-]+"#, "$1[MEASURED]"),
    (r" +[\d.]+ (?:µs|ms|s)\b", " [TIME]"),
    (r" +[\d.]+ [KM]iB\b", " [MEMORY]"),
    (r"\([\d.]+ (?:µs|ms|s)\b", "([TIME]"),
    (r" +[\d.]+×", " [RATIO]"),
    (r" +time +original +memory +original", " time original memory original"),
    (r#"("total": \d+,\s+"tried": )\d+"#, "$1[MEASURED]"),
    (r" +time +memory", " time memory"),
];

/// The sum of a list. `a.py` is right, and `b.py` leaves out the last of three or more numbers.
fn problem() -> Folder {
    let folder = Folder::new();
    let program = |last: &str| format!("n = int(input())\na = list(map(int, input().split()))\n{last}\n");
    folder.file("brute.py", program("print(sum(a))")).file("a.py", program("print(sum(sorted(a)))"));
    folder.file("b.py", program("print(sum(a[:2]))"));
    folder.file("cases/1.in", "2\n1 2\n").file("cases/1.ans", "3\n");
    folder.file("input.spec", "n: 1..3\nlist(n, 1..2)\n");
    folder
}

/// Runs each command for its report and for its JSON.
#[track_caller]
fn check(name: &str, setup: impl Fn(&Folder), commands: &[&str]) {
    let mut text = String::new();
    for flags in ["", " --json"] {
        let folder = problem();
        setup(&folder);
        for command in commands {
            let printed = folder.run(&format!("{command} -j 1{flags}"));
            text += &format!("$ blockhouse {command}{flags}\n");
            text += &match flags {
                "" => format!("{printed}\n"),
                _ => format!("exit status {}\n{:#}\n\n", printed.status, printed.json()),
            };
        }
    }
    insta::with_settings!({ filters => VARYING, omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, text);
    });
}

fn failing_case(folder: &Folder) {
    folder.file("cases/2.in", "3\n2 1 2\n").file("cases/2.ans", "5\n");
}

#[test]
fn run() {
    check("run", failing_case, &["run a.py", "run b.py", "run c.py"]);
}

#[test]
fn config_error() {
    let setup = |folder: &Folder| _ = folder.file("blockhouse.toml", "[limits]\ntme = \"1s\"\n");
    check("config_error", setup, &["run"]);
}

#[test]
fn try_once() {
    let setup = |folder: &Folder| _ = folder.script("fails", "echo oops >&2; exit 3");
    check("try", setup, &["try a.py cases/1.in", "try fails cases/1.in", "try a.py absent.txt"]);
}

#[test]
fn stress() {
    let commands =
        ["stress a.py --seed 1 --for 1h", "stress b.py --seed 1 --for 1h", "stress a.py --spec absent"];
    check("stress", |_| {}, &commands);
}

#[test]
fn shrink() {
    let commands = ["shrink b.py cases/1.in", "shrink b.py cases/2.in", "shrink b.py absent.txt"];
    check("shrink", failing_case, &commands);
}

#[test]
fn compare() {
    let commands = [
        "compare brute.py a.py --seed 1 --for 1h",
        "compare brute.py b.py --seed 1 --for 1h",
        "compare c.py a.py",
    ];
    check("compare", |_| {}, &commands);
}

#[test]
fn hack() {
    let setup = |folder: &Folder| {
        folder.file("input.spec", "7..7\n").script("loop", "while :; do :; done").script("echo", "cat");
        folder.file("cases/1.in", "7\n").file("cases/1.ans", "7\n");
    };
    let commands = ["hack echo --seed 1 --count 5", "hack loop --seed 1 -t 100ms", "hack echo --spec absent"];
    check("hack", setup, &commands);
}

#[test]
fn explain() {
    let commands = ["explain a.py --seed 1", "explain b.py --seed 1 --for 10min", "explain c.py"];
    check("explain", |_| {}, &commands);
}

#[test]
fn cases_list() {
    let setup = |folder: &Folder| _ = folder.file("unpaired/1.ans", "3\n");
    check("cases_list", setup, &["cases list", "cases list --cases unpaired", "cases list --cases absent"]);
}

#[test]
fn cases_add() {
    let setup = |folder: &Folder| _ = folder.file("new.txt", "1\n2\n").file("bad.txt", "1\n9\n");
    let commands = ["cases add --input new.txt", "cases add --input bad.txt", "cases add --input absent.txt"];
    check("cases_add", setup, &commands);
}

#[test]
fn cases_validate() {
    let setup = |folder: &Folder| {
        folder.file("narrow.spec", "n: 1..3\nlist(n, 1..1)\n").file("broken.spec", "n: 1..\n");
    };
    let commands =
        ["cases validate", "cases validate --spec narrow.spec", "cases validate --spec broken.spec"];
    check("cases_validate", setup, &commands);
}

#[test]
fn cases_generate() {
    let commands = ["cases generate --count 3 --seed 1", "cases generate --spec absent"];
    check("cases_generate", |_| {}, &commands);
}

#[test]
fn cases_infer() {
    let setup = |folder: &Folder| {
        let statement = |rule: &str| {
            format!(
                "## Input\nThe first line contains an integer $n$ ($1 \\le n \\le 50$). The second line contains \
                 $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 9$).{rule}\n\n## Output\nPrint the sum.\n"
            )
        };
        folder.file("../whole.md", statement(""));
        folder.file("../partly.md", statement(" It is guaranteed that the numbers look pleasant together."));
    };
    let commands = [
        "cases infer",
        "cases infer --statement ../whole.md",
        "cases infer --statement ../partly.md",
        "cases infer --statement absent.md",
    ];
    check("cases_infer", setup, &commands);
}

#[test]
fn cases_audit() {
    let setup = |folder: &Folder| {
        folder.file("brute.py", "print(int(input()) > 2)\n").file("input.spec", "1..4\n");
        folder.file("cases/1.in", "1\n").file("cases/1.ans", "False\n");
    };
    let audit = "cases audit --seed 1 --for 10min";
    check("cases_audit", setup, &[&format!("{audit} --save"), audit, "cases audit --spec absent"]);
}

#[test]
fn grade() {
    let setup = |folder: &Folder| {
        failing_case(folder);
        let [right, wrong] = ["a.py", "b.py"].map(|name| folder.read(name));
        folder.file("../class/s1.py", &right).file("../class/s2.py", wrong);
        folder.file("../odd/s1.py", right).file("../odd/s2.rar", "Rar!\x1a\x07\x00");
    };
    let commands =
        ["grade ../class --out ../out", "grade ../odd --out ../other", "grade ../absent --out ../none"];
    check("grade", setup, &commands);
}

#[test]
fn init() {
    check("init", |_| {}, &["init fresh", "init a.py"]);
}
