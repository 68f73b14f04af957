//! No verdict depends on a fast path.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::folder::Folder;

const DOUBLE: &str = "read n; echo $((2 * n))";

/// One number to an input, and too many of them for every run to be a plain one.
fn doubling() -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..70\n").script("brute.sh", DOUBLE);
    folder
}

/// Lines that leave a program right, or make it wrong, in ways that a shortcut might hide or invent.
const PYTHON_LINES: [&str; 12] = [
    "pass",
    "import sys; assert sys.stdin.mode == 'r'",
    "import builtins; builtins.runs = getattr(builtins, 'runs', 0) + 1; r += builtins.runs - 1",
    "import sys; r += 'heapq' in sys.modules; import heapq",
    "import atexit; atexit.register(lambda: n == K and print(0))",
    "r += n == K",
    "assert n != K",
    "f = lambda k: k and f(k - 1); f(990 if n == K else 5)",
    "f = lambda k: k and f(k - 1); f(1005 if n == K else 5)",
    "import os; n == K and os._exit(0)",
    "import sys; n == K and sys.exit('stop')",
    "import threading; threading.Timer(0.001, lambda: n == K and print(0)).start()",
];
const PYTHON_ENDINGS: [&str; 3] =
    ["print(r)", "o = open(1, 'w'); o.write(f'{r}\\n')", "import os; os.write(1, b'%d\\n' % r)"];

fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, max_shrink_iters: 0, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

#[test]
#[ignore = "needs Python"]
fn generated_programs_get_the_same_verdict_forked_and_started_afresh() {
    let folder = doubling();
    let lines = prop::collection::vec(prop::sample::select(&PYTHON_LINES[..]), 1..3);
    let programs = (lines, prop::sample::select(&PYTHON_ENDINGS[..]), 30..=70_u32);
    let verdicts = std::cell::RefCell::new(std::collections::BTreeSet::new());
    let check = |(lines, ending, k): (Vec<&str>, &str, u32)| {
        folder
            .file("a.py", format!("K = {k}\nn = int(input())\nr = 2 * n\n{}\n{ending}\n", lines.join("\n")));
        // Only n = K can differ from the others, so these cases stand for all.
        for (name, n) in [("k", k), ("other", 1)] {
            folder.file(&format!("../plain/{name}.in"), format!("{n}\n"));
            folder.file(&format!("../plain/{name}.ans"), format!("{}\n", 2 * n));
        }
        let plain = folder.run("run a.py --cases ../plain --json").solution("a.py");
        let fast = folder
            .run(&format!(
                "stress a.py --against brute.sh {} --no-shrink --hash-seed 1 --json",
                folder.counting()
            ))
            .solution("a.py");
        verdicts.borrow_mut().insert(plain["verdict"].to_string());
        prop_assert_eq!(fast["verdict"] == "AC", plain["verdict"] == "AC");
        let cases = plain["cases"].as_array().unwrap();
        prop_assert!(cases.iter().any(|case| case["verdict"] == fast["verdict"]), "{fast} against {plain}");
        Ok(())
    };
    runner(14).run(&programs, check).unwrap();
    assert_eq!(verdicts.borrow().len(), 3, "AC, WA and RE should all come up");
}

/// Forks of one interpreter share a parent that is Python, which no plain run has.
#[cfg(target_os = "linux")]
const FORK_AWARE: &str =
    "import os\nforked = b'python' in open(f'/proc/{os.getppid()}/cmdline', 'rb').read().split(b'\\0')[0]\n";

#[test]
#[ignore = "needs Python"]
#[cfg(target_os = "linux")]
fn a_failure_that_only_a_fork_has_is_not_shown() {
    let folder = doubling();
    folder.file("a.py", format!("{FORK_AWARE}n = int(input())\nprint(2 * n + (forked and n > 60))\n"));
    folder
        .run("stress a.py --against brute.sh --exhaustive -j1")
        .exits(0)
        .says("right on all 70")
        .says("when started afresh");
}

#[test]
#[ignore = "needs Python"]
#[cfg(target_os = "linux")]
fn a_pass_that_only_a_fork_has_is_caught_by_the_cross_check() {
    let folder = doubling();
    folder.file("a.py", format!("{FORK_AWARE}n = int(input())\nprint(2 * n + (not forked and n > 20))\n"));
    let printed = folder.run("stress a.py --against brute.sh --exhaustive --keep-going -j1 --json").exits(1);
    assert_eq!(printed.solution("a.py")["failed"], 50, "{printed}");
}

#[test]
#[ignore = "needs Python"]
#[cfg(target_os = "linux")]
fn an_answer_that_only_a_forked_reference_gives_accuses_nobody() {
    let folder = doubling();
    folder.file("slow.py", format!("{FORK_AWARE}n = int(input())\nprint(2 * n + (forked and n > 60))\n"));
    folder.run("stress brute.sh --against slow.py --exhaustive -j1").exits(0).says("right on all 70");
}

/// Many numbers to an input. `rule` may change `r`, the answer to test number `t`.
fn packed(rule: &str) -> Folder {
    let folder = Folder::new();
    let program = |rule: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n; for (int t = 1; scanf(\"%d\", &n) == 1; t++) \
             {{ int r = 2 * n; {rule}; printf(\"%d\\n\", r); }} }}"
        )
    };
    folder.file("input.spec", "cases until eof {\n  n: 1..5000\n}\n");
    folder.file("brute.c", program("")).file("a.c", program(rule));
    folder
}

#[test]
fn a_test_that_passes_only_in_a_pack_is_caught_alone() {
    // Wrong only on the first test of an input, and on none of those that begin a pack.
    let folder = packed("r += t == 1 && n > 40 && n % 8 != 0 && feof(stdin) + (scanf(\" \"), feof(stdin))");
    let printed = folder.run("stress a.c --exhaustive --seed 1 --json").exits(1).says("so it gets no packs");
    assert_eq!(printed.solution("a.c")["counterexample"]["input"], "41\n");
}

#[test]
fn the_smallest_failure_comes_first_and_one_that_needs_many_tests_second() {
    let folder = packed("r += n == 4500 || t > 500");
    let printed = folder.run("stress a.c --exhaustive --count 5000 --keep-going --seed 1 --json").exits(1);
    let solution = printed.solution("a.c");
    assert_eq!((&solution["failed"], &solution["counterexample"]["input"]), (&1.into(), &"4500\n".into()));
    assert_eq!(solution["second_counterexample"]["input"].as_str().unwrap().lines().count(), 501);
}

#[test]
fn generated_programs_fail_the_same_tests_packed_and_alone() {
    let folder = packed("");
    folder.file("input.spec", "cases until eof {\n  n: 1..120\n}\n");
    let template = folder.read("brute.c");
    let rules = (2..200_u32, 0..3_usize);
    let check = |(step, kind): (u32, usize)| {
        let fault = ["r++", "return 3", "continue"][kind];
        folder.file("a.c", template.replace("; ; ", &format!("; if (n % {step} == 0) {fault}; ")));
        for flag in ["", "--no-pack"] {
            let command = format!("stress a.c --exhaustive --keep-going --no-shrink --json {flag}");
            let solution = folder.run(&command).solution("a.c");
            let verdict = if step > 120 { "AC" } else { ["WA", "RE", "WA"][kind] };
            prop_assert_eq!(
                (&solution["verdict"], &solution["failed"]),
                (&verdict.into(), &(120 / step).into())
            );
        }
        Ok(())
    };
    runner(6).run(&rules, check).unwrap();
}

/// A way in which one run of a program can differ from another. `source` doubles each number, and adds 1 where
/// `PLANTED` holds and the run differs in that way.
struct Variation {
    file: &'static str,
    spec: &'static str,
    source: &'static str,
    /// On how many inputs the fault is planted. One that shows in half of all runs needs enough to be sure.
    inputs: u32,
}

const PACKS: &str = "cases until eof { 1..150 }\n";
const SINGLE: &str = "1..150\n";

#[rustfmt::skip]
const NATIVE: &[Variation] = &[
    // Being the first test of an input, and being the only one.
    Variation { file: "a.c", spec: PACKS, inputs: 1, source: "#include <stdio.h>\nint main(void) { \
        for (int n, t = 0; scanf(\"%d\", &n) == 1; t++) printf(\"%d\\n\", 2 * n + (PLANTED && t == 0)); }" },
    Variation { file: "a.c", spec: PACKS, inputs: 2, source: "#include <stdio.h>\nint main(void) { \
        for (int n, t = 0; scanf(\"%d \", &n) == 1; t++) printf(\"%d\\n\", 2 * n + (PLANTED && t == 0 && feof(stdin))); }" },
    // The addresses of the heap and the stack.
    Variation { file: "a.c", spec: PACKS, inputs: 30, source: "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { \
        srand((size_t)malloc(1) >> 12); int odd = rand() % 2; \
        for (int n; scanf(\"%d\", &n) == 1;) printf(\"%d\\n\", 2 * n + (PLANTED && odd)); }" },
    Variation { file: "a.c", spec: SINGLE, inputs: 30, source: "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { \
        int n; srand((size_t)&n >> 4); if (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", 2 * n + (PLANTED && rand() % 2)); }" },
    // The random bytes that the kernel gives a new process.
    #[cfg(target_os = "linux")]
    Variation { file: "a.c", spec: PACKS, inputs: 30, source: "#include <stdio.h>\n#include <sys/auxv.h>\nint main(void) { \
        for (int n; scanf(\"%d\", &n) == 1;) printf(\"%d\\n\", 2 * n + (PLANTED && ((char *)getauxval(AT_RANDOM))[3] & 1)); }" },
];

#[rustfmt::skip]
const INTERPRETED: &[Variation] = &[
    // The seed of string hashes, what has been imported, and the process that started it.
    Variation { file: "a.py", spec: SINGLE, inputs: 30, source: "n = int(input())\nprint(2 * n + (PLANTED and hash('a') % 2))" },
    Variation { file: "a.py", spec: SINGLE, inputs: 1, source: "import numbers\nn = int(input())\n\
        print(2 * n + (PLANTED and len(numbers.Rational.__subclasses__()) == 1))\nimport fractions" },
    #[cfg(target_os = "linux")]
    Variation { file: "a.py", spec: SINGLE, inputs: 1, source: "n = int(input())\n\
        print(2 * n + (PLANTED and b'/server' not in open('/proc/self/environ', 'rb').read()))" },
    // The order of an immutable set.
    Variation { file: "a.java", spec: SINGLE, inputs: 30, source: "public class a { public static void main(String[] none) { \
        int n = Integer.parseInt(new java.util.Scanner(System.in).next()); \
        System.out.println(2 * n + (PLANTED ? java.util.Set.of(0, 1).iterator().next() : 0)); } }" },
];

/// Wherever a fault is planted, the default search finds it there, as plain runs of those inputs do.
fn fast_paths_make_the_claim_of_plain_runs(
    variations: &[Variation],
    cases: u32,
    starts: std::ops::Range<u32>,
) {
    let folder = Folder::new();
    folder.script("brute", "while read n; do echo $((2 * n)); done");
    for Variation { file, spec, source, inputs } in variations {
        let check = |first: u32| {
            let planted = first..first + inputs;
            let condition = format!("((n >= {}) & (n < {}))", planted.start, planted.end);
            folder.file("input.spec", spec).file(file, source.replace("PLANTED", &condition));
            let _ = std::fs::remove_dir_all(folder.outer.path().join("plain"));
            for n in planted.clone() {
                folder.file(&format!("../plain/{n}.in"), format!("{n}\n"));
                folder.file(&format!("../plain/{n}.ans"), format!("{}\n", 2 * n));
            }
            let plain = folder.run(&format!("run {file} --cases ../plain --fail-fast --json")).solution(file);
            let command = format!("stress {file} --against brute --for 1h --no-shrink --seed {first} --json");
            let fast = folder.run(&command).solution(file);
            prop_assert_eq!(
                (&plain["verdict"], &fast["verdict"]),
                (&"WA".into(), &"WA".into()),
                "{}",
                source
            );
            let input = fast["counterexample"]["input"].as_str().unwrap();
            prop_assert!(input.lines().any(|n| planted.contains(&n.parse().unwrap())), "{input}");
            Ok(())
        };
        runner(cases).run(&starts, check).unwrap();
    }
}

#[test]
fn a_fault_of_native_code_on_a_few_inputs_outlives_no_fast_path() {
    fast_paths_make_the_claim_of_plain_runs(NATIVE, 2, 30..120);
}

#[test]
#[ignore = "needs Python and a JDK"]
fn a_fault_of_python_or_java_on_a_few_inputs_outlives_no_fast_path() {
    fast_paths_make_the_claim_of_plain_runs(INTERPRETED, 1, 30..50);
}
