//! `blockhouse hack`. The programs count their own steps or stop on a shape, so no test depends on speed.

use serde_json::json;

use crate::folder::Folder;

#[test]
fn the_largest_valid_input_breaks_the_limit_and_is_kept() {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..5000\nlist(n, 1..1e9)\n");
    folder.script("a", "read n; while [ $n = 5000 ]; do :; done");
    let object = folder.run("hack a -t 200ms --for 1h --json").exits(1).gives("a", "TLE").json();
    assert_eq!(json!([object["spec_source"], object["slowest"]["verdict"]]), json!(["spec", "TLE"]));
    assert!(object["slowest"]["cpu_ms"].as_f64().unwrap() >= 200.0);
    let input = std::fs::read_to_string(object["slowest"]["path"].as_str().unwrap()).unwrap();
    assert_eq!(input.split_whitespace().count(), 5001);
    folder.run("hack a -t 200ms --for 1h --save").exits(1).says("slowest run: ").says("saved: cases/hack-");
    folder.run("cases validate").exits(0);
}

#[test]
fn a_solution_that_keeps_the_limits_gets_its_slowest_run() {
    let folder = Folder::new();
    folder.file("input.spec", "1..9\n").script("a", "cat");
    folder.run("hack a --count 20").exits(0).says("of an assumed 2").says("no limit was broken");
    let solution = folder.run("hack a --exhaustive --json").exits(0).solution("a");
    assert_eq!(json!([solution["tried"], solution["exhausted"]]), json!([9, true]));
    std::fs::remove_file(folder.path("input.spec")).unwrap();
    folder.run("hack a").exits(2).says("there is no spec and no generator");
}

#[test]
fn the_json_names_the_problem_in_a_folder_of_many() {
    let folder = Folder::new();
    for name in ["A", "B"] {
        folder.file(&format!("{name}.py"), "print(input())\n").file(&format!("{name}.spec"), "1..9\n");
        folder.file(&format!("{name}1.in"), "1\n").file(&format!("{name}1.out"), "1\n");
    }
    assert_eq!(folder.run("hack B --count 2 --json").exits(0).solution("B.py")["problem"], "B");
}

#[test]
fn the_extreme_shapes_come_first() {
    let degrees = "NR > 1 { d[$1]++; d[$2]++ } END { for (v in d) if (d[v] > most) most = d[v];";
    let table = [
        ("n: 2..300\ntree(n)", format!("{degrees} exit most == 299 }}")),
        ("n: 2..300\ntree(n)", format!("{degrees} exit most == 2 && NR == 300 }}")),
        (
            "n: 1..300\npermutation(n)",
            "NR == 2 { for (i = 1; i <= 300; i++) if ($i != 301 - i) exit 0; exit 1 }".into(),
        ),
        (
            "n: 1..300\nrepeat n { l: 1..n, l..n }",
            "$0 == \"1 300\" { wide++ } END { exit wide == 300 }".into(),
        ),
        (
            "cases 1..500 { n: 1..1000 \n list(n, 0..1) }\nrequire sum(n) <= 1000",
            "NR == 1 { exit $1 == 500 }".into(),
        ),
        ("1..1e9", "{ exit $1 == 999999937 }".into()),
    ];
    for (spec, program) in table {
        let folder = Folder::new();
        folder.file("input.spec", spec).script("a", &format!("awk '{program}'"));
        folder.run("hack a --count 17 --json").exits(1).gives("a", "RE");
    }
}

#[test]
fn keys_collide_in_the_standard_table_of_cpp() {
    let folder = Folder::new();
    let source = r#"#include <cstdio>
        #include <unordered_set>
        int main() {
            std::unordered_set<int> seen;
            int key = 0;
            if (scanf("%*d") != 0) return 0;
            while (scanf("%d", &key) == 1) seen.insert(key);
            return seen.bucket_size(seen.bucket(key)) > 1000;
        }"#;
    folder.file("input.spec", "n: 1..5000\nlist(n, 1..1e9)\n").file("a.cpp", source);
    folder.run("hack a.cpp --count 16 -j 1").exits(1).says("collide in C++");
}

#[test]
#[ignore = "needs Python"]
fn keys_collide_in_the_standard_tables_of_python() {
    for (table, shape) in [("dict.fromkeys", "Python's dict"), ("set", "Python's set")] {
        let folder = Folder::new();
        folder.file("input.spec", "n: 1..4e5\nlist(n, 1..1e9)\n");
        folder.file("a.py", format!("input()\nprint(len({table}(map(int, input().split()))))\n"));
        folder.run("hack a.py -t 1500ms --count 16 -j 1").exits(1).says(shape);
    }
}

#[test]
fn climbing_finds_what_no_first_shape_has() {
    let folder = Folder::new();
    // Memory grows towards k = 600, and is far from that at either end of the range.
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            int k = 0;
            if (scanf("%d", &k) != 1) return 0;
            long size = (610L - abs(k - 600)) * 40000;
            volatile char *block = malloc(size);
            for (long at = 0; at < size; at += 4096) block[at] = 1;
        }"#;
    folder.file("input.spec", "0..1000\n").file("a.c", source);
    // What any program holds differs among systems.
    let least =
        folder.file("../zero", "0").run("try a.c ../zero --json").json()["memory_kib"].as_u64().unwrap();
    folder
        .run(&format!("hack a.c --memory -m {}KiB --count 400 --seed 1 -j 1", least + 20_800))
        .exits(1)
        .says("MLE")
        .says("away from");
}
