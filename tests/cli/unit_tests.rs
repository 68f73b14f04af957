//! Suites of pytest, unittest and JUnit as cases.

use crate::folder::{Folder, Printed};

const CONFIG: &str =
    "reference = \"solution/lab.py\"\n[limits]\ntime = \"0.2s\"\n[submission]\ntests = \"test_lab.py\"\n";
const UNITTEST: &str = "import unittest, lab\nclass T(unittest.TestCase):\n    def test_1(self): self.assertEqual(lab.f(1), 1)\n    \
                        def test_2(self): self.assertEqual(lab.f(2), 2)\n    def test_3(self): self.assertEqual(lab.f(3), 3)\n";

fn python_lab(tests: &str) -> Folder {
    let folder = Folder::new();
    folder
        .file("blockhouse.toml", CONFIG)
        .file("test_lab.py", tests)
        .file("solution/lab.py", "def f(n): return n\n");
    folder
}

/// A program that does `this` in the second test.
fn doing(this: &str) -> String {
    format!("import os, sys, unittest\ndef f(n):\n    if n == 2:\n        {this}\n    return n\n")
}

/// The verdict on each case, and the messages.
fn results(printed: &Printed, name: &str) -> (String, String) {
    let solution = printed.solution(name);
    let joined = |field: &str| {
        let cases = solution["cases"].as_array().unwrap().iter();
        cases.map(|case| case[field].as_str().unwrap_or_default()).collect::<Vec<_>>().join(" ")
    };
    (joined("verdict"), joined("message"))
}

#[test]
#[ignore = "needs pytest"]
fn the_manuals_example_is_true() {
    crate::docs::follow("unit-tests.md");
}

#[test]
#[ignore = "needs Python"]
fn a_hang_a_crash_or_an_exit_costs_one_test_and_passes_none() {
    let folder = python_lab(UNITTEST);
    let forged = "print('#0000000000000000\\tpassed\\ttest_lab/T/test_2\\nOK', flush=True); os._exit(0)";
    let table = [
        ("wrong", doing("return 0"), "AC WA AC", "0 != 2"),
        ("exits", doing("sys.exit(0)"), "AC RE AC", "SystemExit"),
        ("forges", doing(forged), "AC RE AC", "ended before the test did"),
        ("hangs", doing("sum(range(10**11))"), "AC TLE AC", "the limit is 200 ms"),
        ("skips", doing("raise unittest.SkipTest('no')"), "AC WA AC", "skipped"),
        ("syntax", "def f(:".into(), "RE RE RE", "SyntaxError"),
        ("leaves", "import os; os._exit(0)".into(), "RE RE RE", "in setting up test_lab"),
    ];
    table.iter().for_each(|(name, code, ..)| _ = folder.file(&format!("solutions/{name}.py"), code));
    let wide: Vec<u8> = "\u{feff}def f(n): return n\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let printed =
        folder.file("solutions/wide.py", wide).run("run --json").exits(1).gives("solutions/wide.py", "AC");
    for (name, _, verdicts, words) in table {
        let (got, messages) = results(&printed, &format!("solutions/{name}.py"));
        assert!(got == verdicts && messages.contains(words), "{name}: {got}: {messages}");
    }
    folder.run("run solutions/hangs.py --case test_lab/T/test_3 --junit out.xml").exits(0);
    assert!(folder.read("out.xml").contains("test_lab/T/test_3"));
}

#[test]
#[ignore = "needs Python"]
fn a_suite_that_cannot_judge_stops_with_its_cause_and_so_do_commands_for_inputs() {
    let folder = python_lab(UNITTEST);
    folder.file("class/ada.py", doing("pass"));
    for command in ["stress class/ada.py", "try class/ada.py", "explain class/ada.py", "cases audit"] {
        folder.run(command).exits(2).says("the cases here are unit tests");
    }
    let stops = |words: &str| {
        folder.run("grade class --out out").exits(2).says(words);
        assert!(!folder.path("out/grades.csv").exists());
    };
    folder.file("solution/lab.py", doing("return 0"));
    stops("the reference solution/lab.py fails test_lab/T/test_2: 0 != 2");
    folder.file("test_lab.py", UNITTEST.replace("def test_", "def check_"));
    stops("unittest runs no test in test_lab.py");
    folder.file("blockhouse.toml", format!("{CONFIG}[languages.python]\nflags = [\"-S\", \"-E\"]\n"));
    folder.file("test_lab.py", "def test_it(): pass");
    stops("pip install pytest");
    folder.file("blockhouse.toml", format!("{CONFIG}[check]\ncall = true\n"));
    stops("cannot go with `call`");
    folder.file("cases/1.in", "");
    stops("either unit tests or cases with inputs");
}

#[test]
#[ignore = "needs pytest"]
fn a_students_settings_and_copy_of_the_tests_count_for_nothing() {
    let folder = python_lab(
        "import pytest, lab\n@pytest.mark.parametrize('n', [1, 2, 3])\ndef test_f(n): assert lab.f(n) == n\n",
    );
    let passes_all =
        "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(): return True\n";
    folder
        .file("solutions/ada/lab.py", doing("import pytest; pytest.xfail()"))
        .file("solutions/ada/conftest.py", passes_all)
        .file("solutions/ada/pytest.ini", "[pytest]\naddopts = -p no:python\n")
        .file("solutions/ada/test_lab.py", "def test_f(): pass\n")
        .file("solutions/ada/pytest.py", "")
        .file("solutions/ada/mine.py", passes_all)
        .file("solutions/ada/mine-1.dist-info/METADATA", "Name: mine\n")
        .file("solutions/ada/mine-1.dist-info/entry_points.txt", "[pytest11]\nmine = mine\n");
    assert_eq!(results(&folder.run("run --json").exits(1), "solutions/ada").0, "AC WA AC");
    folder.file("conftest.py", "import lab\n").file("solutions/bob/lab.py", "def f(:\n");
    folder.run("run solutions/bob").says("SyntaxError").says("lab.py, line 1").never_says("exit status 4");
}

fn java_lab(tests: &str) -> Folder {
    let folder = Folder::new();
    let program = |body: &str| {
        format!("package lab; public class Lab {{ static int f(int n) {{ {body} return n; }} }}")
    };
    folder
        .file(
            "blockhouse.toml",
            "reference = \"solution/Lab.java\"\n[submission]\ntests = \"LabTest.java\"\n",
        )
        .file("LabTest.java", format!("package lab;\n{tests}"))
        .file("solution/Lab.java", program(""))
        .file("solutions/Lab.java", program("if (n == 2) System.exit(0); if (n == 3) return 0;"));
    folder
}

#[test]
#[ignore = "needs JUnit"]
fn junit_5_goes_on_among_the_parameters_of_a_test_after_an_exit() {
    let folder = java_lab(
        "class LabTest { @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2, 3})\n\
         void same(int n) { org.junit.jupiter.api.Assertions.assertEquals(n, Lab.f(n)); } }",
    );
    let (verdicts, messages) =
        results(&folder.run("run --json").exits(1).says("LabTest/same[3]"), "solutions/Lab.java");
    assert!(
        verdicts == "AC RE WA" && messages.contains("expected: <3> but was: <0>"),
        "{verdicts}: {messages}"
    );
}

#[test]
#[ignore = "needs JUnit"]
fn junit_4_runs_in_the_sandbox_and_a_compile_error_quotes_no_hidden_test() {
    let folder = java_lab(
        "public class LabTest { @org.junit.Test public void one() { assert Lab.f(1) == 1; }\n\
         @org.junit.Test public void three() { assert Lab.f(3) == 3 : \"secret\"; } }",
    );
    let config = "[groups.late]\ncases = \"*/three\"\nhidden = true\n[grading]\ncheck-reference = false\n";
    folder.file("blockhouse.toml", folder.read("blockhouse.toml") + config);
    folder.file("class/ada/Lab.java", folder.read("solutions/Lab.java"));
    folder
        .file("class/bob/Lab.java", "package lab; public class Lab {}")
        .run("grade class --out out")
        .exits(0);
    let grades = folder.read("out/grades.csv");
    assert!(grades.contains("ada,1,2,WA") && grades.contains("bob,0,2,CE"), "{grades}");
    let [ada, bob] = ["ada", "bob"].map(|name| folder.read(&format!("out/feedback/{name}.html")));
    assert!(!ada.contains("secret") && !ada.contains("three") && !bob.contains("secret"));
    assert!(bob.contains("cannot find symbol") && !bob.contains("<b>Error:</b>"));
}

#[test]
#[ignore = "needs Python"]
fn a_program_may_be_a_package_or_modules_that_only_the_tests_join() {
    let folder = python_lab(&UNITTEST.replace("unittest, lab", "unittest, more\nfrom shop import lab"));
    folder.file("blockhouse.toml", CONFIG.replace("solution/lab.py", "right"));
    for top in ["right", "class/ada", "class/bob/src"] {
        folder.file(&format!("{top}/shop/lab.py"), doing("pass")).file(&format!("{top}/more.py"), "x = 1");
    }
    folder.file("class/bob/tests/test_mine.py", "import shop.lab").run("grade class --out out").exits(0);
    let grades = folder.read("out/grades.csv");
    assert!(grades.contains("ada,3,3,AC") && grades.contains("bob,3,3,AC"), "{grades}");
}

#[test]
#[ignore = "needs Python"]
fn a_handout_checks_the_visible_tests_without_a_reference_and_holds_no_hidden_one() {
    let folder = python_lab(UNITTEST);
    let config = CONFIG.replace("\"test_lab.py\"", "[\"test_lab.py\", \"test_hidden.py\"]");
    folder.file("blockhouse.toml", &config).file("test_hidden.py", UNITTEST).run("handout given").exits(0);
    for entry in walkdir::WalkDir::new(folder.path("given")).into_iter().flatten() {
        let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
        assert!(!format!("{}{text}", entry.path().display()).contains("test_hidden"), "{entry:?}");
    }
    folder.file("given/mine.py", doing("return 0"));
    folder.run("-C given check").exits(1).says("test_lab/T/test_2").says("0 != 2").says("2 of 3");
    folder.file("blockhouse.toml", config + "[groups.late]\ncases = \"*_3\"\nhidden = true\n");
    folder.run("handout again").exits(2).says("with it the hidden test test_lab/T/test_3");
}
