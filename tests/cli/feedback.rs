//! What a search learns from the programs: their constants, their comparisons, their lines and their cost.

use serde_json::{Value, json};

use crate::folder::Folder;

/// Each prints its first number, but for one pair that no constant gives away. One line is never reached.
const PROGRAMS: [(&str, &str, usize); 5] = [
    (
        "a.c",
        "#include <stdio.h>\nstruct { unsigned low : 3; } bits;\nint main(void) {\n  long long a, b, *p = &a;\n  \
         scanf(\"%lld %lld\", &a, &b);\n  if (p == NULL || p == 0 || bits.low > 2) return 1;\n  \
         if (a * 3 == 370370367) if (b - a == 55555) a = 0;\n  printf(\"%lld\\n\", a);\n}\n",
        6,
    ),
    (
        "a.cpp",
        "#include <cstdio>\n#define rep(i, n) for (int i = 0; i < (n); i++)\n\
         struct Pair { long long a, b; bool operator<(Pair other) { return a < other.a; } };\n\
         template <class T> constexpr T larger(T x, T y) { return x < y ? y : x; }\nint main() {\n  Pair it;\n  \
         rep(i, larger(0, 1)) scanf(\"%lld %lld\", &it.a, &it.b);\n  if (it < it) return 1;\n  \
         if (it.a * 3 == 370370367 && it.b - it.a == 55555) it.a = 0;\n  printf(\"%lld\\n\", it.a);\n}\n",
        8,
    ),
    (
        "a.rs",
        "mod rule {\n    pub fn holds(a: i64, b: i64) -> bool { a * 3 == 370370367 && b - a == 55555 }\n}\n\
         fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
         let it: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();\n    \
         if text == \"\" { return; }\n    println!(\"{}\", if rule::holds(it[0], it[1]) { 0 } else { it[0] });\n}\n",
        7,
    ),
    (
        "a.py",
        "\"\"\"Echoes.\"\"\"\nfrom __future__ import annotations\na, b = map(int, input().split())\nabs = len = None\n\
         if a < 0 <= b: raise ValueError\nif a * 3 == 370370367 and b - a == 55555:\n    a = 0\nprint(a)\n",
        5,
    ),
    (
        "Main.java",
        "public class Main {\n  public static void main(String[] words) {\n    \
         java.util.Scanner in = new java.util.Scanner(System.in);\n    long a = in.nextLong(); Long b = in.nextLong();\n    \
         if (b == null || words.length > 0) return;\n    if (a * 3 == 370370367 && b - a == 55555) a = 0;\n    \
         System.out.println(a);\n  }\n}\n",
        5,
    ),
];

fn echo() -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "a: 0..1e9, b: 0..1e9\n").file(
        "brute.c",
        "#include <stdio.h>\nint main(void) {\n  int a;\n  scanf(\"%d\", &a);\n  printf(\"%d\\n\", a);\n}\n",
    );
    folder
}

fn unreached(coverage: &Value) -> Vec<String> {
    let place = |it: &Value| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]);
    coverage["unreached"].as_array().unwrap().iter().map(place).collect()
}

fn finds_the_pair((name, code, dead_line): (&str, &str, usize)) {
    let folder = echo();
    let command = format!("stress {name} --seed 1 --count 2000 --coverage --no-shrink --json");
    let found = folder.file(name, code).run(&command).exits(1).solution(name);
    assert_eq!(found["counterexample"]["input"], "123456789 123512344\n", "{name}");
    assert_eq!(unreached(&found["coverage"]), [format!("{name}:{dead_line}")]);
}

#[test]
fn compared_values_lead_to_a_rare_branch_in_compiled_programs() {
    PROGRAMS[..3].iter().copied().for_each(finds_the_pair);
}

#[test]
#[ignore = "needs Python and a JDK"]
fn compared_values_lead_to_a_rare_branch_in_python_and_java() {
    PROGRAMS[3..].iter().copied().for_each(finds_the_pair);
}

#[test]
fn a_guided_search_repeats_with_any_number_of_jobs() {
    let folder = echo();
    folder.file("a.c", PROGRAMS[0].1);
    let result = |jobs| {
        let found = folder
            .run(&format!("stress a.c --seed 7 --count 3000 -j {jobs} --json"))
            .exits(1)
            .solution("a.c");
        (found["tried"].as_u64().unwrap(), found["counterexample"]["input"].clone())
    };
    let first = result(1);
    assert!(first.0 > 200, "{first:?}");
    assert_eq!([result(2), result(5)], [first.clone(), first]);
}

#[test]
fn a_branch_that_only_the_original_has_is_found_by_its_constant_with_no_build() {
    let folder = echo();
    let original = folder.read("brute.c").replace("  printf", "  if (a == 24 * 60 * 60) a = 0;\n  printf");
    let command = "compare old.c brute.c --seed 1 --count 300 --json";
    let port = folder.file("old.c", original).run(command).exits(1).solution("brute.c");
    assert_eq!(port["counterexample"]["input"], "86400 0\n");
}

#[test]
fn a_clean_search_says_which_lines_it_reached_in_each_file() {
    let folder = echo();
    folder.file(
        "sign.h",
        "static int sign(int a) {\n  if (a < 0) {\n    a = -a;\n    return -1;\n  }\n  return 1;\n}\n",
    );
    let port = format!("#include \"sign.h\"\n{}", folder.read("brute.c").replace(", a);", ", a * sign(a));"));
    let command = "compare brute.c port.c --seed 1 --count";
    let printed = folder.file("port.c", port).run(&format!("{command} 500")).exits(0);
    printed.says("traced tests reached sign.h:3-4").says("all traced lines of brute.c were reached");
    folder.run(&format!("{command} 20")).exits(0).never_says("reached");
    let printed = folder.run(&format!("{command} 20 --coverage")).exits(0);
    printed.says("no input reached 2 of the 5 traced lines of port.c:\n       sign.h:3-4");
    let port = folder.run(&format!("{command} 20 --coverage --json")).exits(0).solution("port.c");
    assert_eq!(unreached(&port["coverage"]), ["sign.h:3", "sign.h:4"]);
    assert_eq!(
        port["original"]["coverage"],
        json!({"lines": 2, "reached": 2, "unreached": [], "complete": true})
    );
}

#[test]
fn a_line_that_only_the_first_inputs_reached_counts_as_reached() {
    let folder = echo();
    let code = folder.read("brute.c").replace("  printf", "  if (a == 0) return puts(\"0\") < 0;\n  printf");
    folder.file("input.spec", "0..1e9\n").file("a.c", code);
    folder.run("stress a.c --seed 1 --count 500").exits(0).says("all traced lines of a.c were reached");
}

#[test]
fn a_stored_case_counts_toward_coverage_and_a_script_has_none() {
    let folder = echo();
    let code = folder.read("brute.c").replace("  printf", "  if (a < 0) return puts(\"-1\") < 0;\n  printf");
    folder.file("a.c", code).file("cases/1.in", "-1 0\n").file("cases/1.ans", "-1\n");
    folder.run("stress a.c --count 5 --coverage").exits(0).says("all traced lines of a.c were reached");
    let printed = folder.script("echo", "read a b; echo $a").run("stress echo --count 5 --coverage --json");
    let script = printed.exits(0).says("echo cannot be traced").solution("echo");
    assert_eq!(script.get("coverage"), Some(&Value::Null));
}

fn unreached_in(name: &str, code: &str) -> Vec<String> {
    let folder = echo();
    let printed = folder.file(name, code).run(&format!("stress {name} --count 5 --coverage --json"));
    unreached(&printed.exits(0).solution(name)["coverage"])
}

#[test]
fn coverage_has_declarations_and_constexpr_functions_and_no_code_that_is_left_out() {
    let code = "#ifndef GUARD\n#define GUARD\n#include <cstdio>\nconstexpr int same(int a) {\n  if (a < 0) return -1;\n  \
                return a;\n}\n#endif\nint main() {\n#ifdef LOCAL\n  puts(\"debug\");\n#endif\n  int a;\n  \
                scanf(\"%d\", &a);\n  if (a < 0) {\n    int unused = puts(\"never\");\n  }\n  if (a < 0) throw 1;\n  \
                printf(\"%d\\n\", same(a));\n}\n";
    assert_eq!(unreached_in("a.cpp", code), ["a.cpp:5", "a.cpp:16", "a.cpp:18"]);
}

#[test]
#[ignore = "needs a JDK"]
fn coverage_has_the_arrows_of_a_switch_and_constructors() {
    let code = "public class Main {\n  Main() { System.out.println(); }\n  public static void main(String[] words) {\n    \
                int a = new java.util.Scanner(System.in).nextInt();\n    switch (a) {\n      \
                case -1 -> System.out.println();\n      case -2 -> throw new Error();\n      default -> a += 0;\n    }\n    \
                System.out.println(switch (a) {\n      case -3 -> 0;\n      default -> a;\n    });\n  }\n}\n";
    assert_eq!(unreached_in("Main.java", code), [2, 6, 7, 11].map(|line| format!("Main.java:{line}")));
}

#[test]
fn max_lowers_a_bound_and_the_claim_says_so() {
    let folder = echo();
    folder.file("a.c", folder.read("brute.c").replace(", a);", ", a % 100);"));
    let printed = folder.run("stress a.c --max a=9 --max B=1e0 --exhaustive").exits(0);
    printed.says("right on all 20 valid tests with a ≤ 9 and B ≤ 1");
    let printed = folder.run("stress a.c --max a=10^2 --max b=0 --json").exits(1);
    assert_eq!(printed.json()["max"], json!({"a": 100, "b": 0}));
    assert_eq!(printed.solution("a.c")["counterexample"]["input"], "100 0\n");
    let printed = folder.run("stress a.c --max a=9 --max b=2e9 --count 5").exits(0);
    printed.says("`b` is at most 1,000,000,000 already").says("tests with a ≤ 9, up");
    let errors = [
        ("c=1", "input.spec has no range called `c`"),
        ("a=-1", "input.spec has no input with `a` at most -1"),
        ("a=many", "the value must be a whole number"),
        ("a", "give a name and a value"),
    ];
    for (maximum, message) in errors {
        folder.run(&format!("stress a.c --max {maximum}")).exits(2).says(message);
    }
}

#[test]
fn a_number_that_makes_the_reference_slow_stays_small_while_the_others_grow() {
    let folder = Folder::new();
    let read = "#include <stdio.h>\nint main(void) {\n  long long h, x;\n  scanf(\"%lld %lld\", &h, &x);\n";
    folder.file("input.spec", "h: 1..1e18, x: 1..1e18\n");
    folder.file(
        "brute.c",
        format!("{read}  for (volatile long long k = 0; k < h * 50.0; k++);\n  puts(\"0\");\n}}\n"),
    );
    folder.file("a.c", format!("{read}  printf(\"%d\\n\", h >> 9 && x >> 50);\n}}\n"));
    let found = folder.run("stress a.c --seed 1 --for 60s --no-shrink --json").exits(1).solution("a.c");
    let input = found["counterexample"]["input"].as_str().unwrap();
    assert!(input.split(' ').next().unwrap().parse::<u64>().unwrap() < 1 << 32, "{input}");
}
