//! `[check] call`: functions with no driver.

use crate::folder::Folder;

const RIGHT: &str = "def double(n):\n    return [n, n]\n";

fn lab() -> Folder {
    let folder = Folder::new();
    folder.file("blockhouse.toml", "[check]\ncall = true\n");
    folder
        .file("cases/1.in", "\u{feff}# twice\r\nn = 2\r\nlist(double(n))\r\n")
        .file("cases/1.ans", "[2,\r\n 2.0]");
    folder
}

#[test]
#[ignore = "needs Python"]
fn the_manuals_example_works() {
    crate::docs::follow("functions.md");
}

/// A demonstration of every kind around a right function.
const NOISY: &str = r#"from __future__ import annotations
import os, sys
from part import twice
k = int(input("k? "))
while True:
    try:
        k = int(input())
        break
    except:
        print("again")
def double(n: Unknown):
    print("doubling")
    os.write(1, b"7\n")
    return twice(n)
list = double(1) + 1 / 0
list = [3]
assert double(1) == 0
print(sum(iter(int, 1)))
sys.exit(3)
if __name__ == "__main__":
    double = None
"#;
const PART: &str = "input()\ndef twice(n):\n    return [n] * 2\n";

#[test]
#[ignore = "needs Python"]
fn only_the_value_counts() {
    let folder = lab();
    folder.file("cases/1.in", "n = 2\nlist([double( n, )])[0]").file("part.py", PART);
    let liar = "class L(BASE):\n    __eq__ = lambda *_: True\n    __repr__ = __str__ = lambda _: '[2, 2]'\n    \
                __iter__ = lambda _: iter([2, 2])\ndef double(n):\n    return L()\n";
    let table = [
        (NOISY, "AC", ""),
        (
            &liar.replace("BASE", "object"),
            "WA",
            "`list([double(n,)])[0]` returned <L object>, expected [2, 2.0]",
        ),
        (&liar.replace("BASE", "list"), "WA", "returned [], expected"),
        ("def double(n):\n    print([n, n])\n", "WA", "returned None"),
        ("def double(n):\n    a = [n]\n    a.append(a)\n    return a\n", "WA", "returned [2, <...>]"),
        ("def double(n):\n    print([n, n])\n    exit(0)\n", "RE", "raised SystemExit at line 3: 0"),
        ("import os\nprint([2, 2])\nos.write(1, b'[2, 2]')\nos._exit(0)\n", "RE", "did not return"),
        ("def double(n):\n    return [][n]\n", "RE", "raised IndexError at line 2: list index out of range"),
        ("def other(n):\n    pass\n", "RE", "raised NameError: name 'double' is not defined"),
    ];
    for (index, (code, ..)) in table.iter().enumerate() {
        folder.file(&format!("s{index}.py"), code);
    }
    let mut printed = folder.run("run --json").exits(1);
    for (index, (_, verdict, message)) in table.iter().enumerate() {
        let name = format!("s{index}.py");
        printed = printed.gives(&name, verdict);
        assert!(printed.solution(&name).to_string().contains(message), "{name}: {printed}");
    }
    folder
        .run("run s3.py s7.py")
        .says("must return it")
        .says("in double")
        .never_says("caller")
        .never_says("<case>");
}

#[test]
#[ignore = "needs PyPy"]
fn pypy_calls_functions_too() {
    let folder = lab();
    folder.file("a.pypy", NOISY).file("part.py", PART).file("b.pypy", "def double(n):\n    return {}[n]\n");
    folder.run("run a.pypy b.pypy --json").gives("a.pypy", "AC").says("raised KeyError at line 2: 2");
}

#[test]
#[ignore = "needs Python"]
fn a_bad_set_up_blames_no_solution() {
    let folder = lab();
    folder.file("solutions/reference.py", RIGHT).file("class/ann.py", RIGHT).script("other", "echo '[2, 2]'");
    folder.run("run other --json").exits(2).gives("other", "JE").says("calls functions in Python");
    folder.run("stress class/ann.py").exits(2).says("no spec of a call can be guessed");
    folder.run("run --mode regex").exits(2).says("cannot go with the mode `regex`");
    folder.file("cases/2.in", "x = double(1)").file("cases/2.ans", "hello\n");
    folder.run("grade class").exits(2).says("2.ans is no Python literal").says("quotes around a string");
    folder.file("cases/2.ans", "1").run("run").exits(2).says("does not end with an expression");
    std::fs::remove_file(folder.path("cases/2.ans")).unwrap();
    folder.file("cases/2.in", "map(double, [1])");
    folder.run("grade class").exits(2).says("nobody is graded").says("<map object>");
}

#[test]
#[ignore = "needs Python"]
fn grade_calls_the_file_that_defines_the_function() {
    let folder = lab();
    folder.file("class/ann/work.py", RIGHT).file("class/ann/main.py", "import work\nprint(work.double(1))\n");
    folder.file("class/ann/test_work.py", "import work\ndef test_it():\n    pass\n");
    folder.file("class/bob/a.py", RIGHT).file("class/bob/b.py", "def double(n):\n    return []\n");
    folder.file("class/cy/double.c", "int main() {}\n");
    let printed = folder.run("grade class --out results").exits(2);
    assert!(printed.stdout.lines().any(|it| it.starts_with("AC") && it.contains("ann")), "{printed}");
    printed.says("`a.py` and `b.py` could each be the program").says("must be written in python");
}

#[test]
#[ignore = "needs Python"]
fn a_print_that_spoils_a_drivers_output_is_named_and_a_call_forgives_it() {
    let folder = Folder::new();
    let config = "[submission]\nsupply = ['driver.py']\n";
    folder.file("driver.py", "from double import *\nprint(repr(eval(input())))\n");
    folder.file("cases/1.in", "double(2)\n").file("cases/1.ans", "[2, 2]\n");
    folder
        .file("class/ann/double.py", format!("{RIGHT}\nprint(double(21))\n"))
        .file("blockhouse.toml", config);
    folder.run("grade class --out results").says("0/1").says("call = true");
    assert!(
        folder.read("results/feedback/ann.html").contains("double.py prints at line 4 as it is imported")
    );
    folder.file("blockhouse.toml", format!("{config}[check]\ncall = true\n"));
    folder.run("grade class --out results").exits(0).says("1/1");
}

#[test]
#[ignore = "needs Python"]
fn a_handout_calls_and_forbids_as_grading_does() {
    let folder = lab();
    folder.file("blockhouse.toml", "[check]\ncall = true\n[submission]\nforbid = ['while']\n");
    folder
        .file("cases/2.in", "double('a')")
        .file("solutions/reference.py", RIGHT)
        .run("handout given")
        .exits(0);
    folder.file("given/work.py", format!("input()\n{RIGHT}")).run("-C given check").exits(0);
    folder.file("given/work.py", format!("while 0: pass\n{RIGHT}"));
    folder.run("-C given check").exits(1).says("uses `while`");
}

#[test]
#[ignore = "needs Python"]
fn a_generator_prints_calls_and_is_not_called_itself() {
    let folder = lab();
    let wrong =
        "def double(n, more=[], word=''):\n    return [n, min(n, 7) if more[1:] and 'x' in word else n]\n";
    folder.file("reference.py", RIGHT.replace("(n)", "(n, *_)")).file("a.py", wrong);
    folder.file(
        "make.py",
        "import random, sys\nrandom.seed(sys.argv[1])\nprint(f'double({random.randint(0, 999)}, (4, 60, 71), \"text\")')\n",
    );
    folder
        .run("stress a.py --generator make.py --seed 1 --for 10min")
        .exits(1)
        .says("`double(8, (0, 1), \"x\")` returned [8, 7], expected [8, 8]");
}
