//! The same file gets the same grade, on every run and after a change of compiler.

use std::collections::BTreeSet;

use serde_json::Value;

use super::GRADE;
#[cfg(unix)]
use super::grades;
use crate::folder::Folder;

/// What the program of each of `students` printed on the one case, which it fails.
fn outputs(folder: &Folder, students: &[&str]) -> BTreeSet<String> {
    let output = |student: &&str| {
        let result: Value =
            serde_json::from_str(&folder.read(&format!("out/results/{student}.json"))).unwrap();
        assert_eq!(result["verdict"], "WA", "{result}");
        result["cases"][0]["evidence"]["output"].as_str().unwrap().to_owned()
    };
    students.iter().map(output).collect()
}

#[test]
fn copies_are_judged_once_also_when_one_comes_later_and_show_no_other_students_name() {
    let folder = Folder::sum();
    let program = "echo $$; echo \"$0\" >&2";
    folder.file("blockhouse.toml", super::CONFIG).file("class/ada.sh", program).file("class/bob.sh", program);
    folder.run(GRADE).exits(0);
    folder.file("class/cy.sh", program).file("class/di.sh", format!("{program} ")).run(GRADE).exits(0);
    assert_eq!(outputs(&folder, &["ada", "bob", "cy"]).len(), 1);
    assert_eq!(outputs(&folder, &["ada", "di"]).len(), 2);
    let result = folder.read("out/results/cy.json");
    assert!(
        result.contains("\"stderr\": \"cy.sh") && !result.contains("ada.sh") && !result.contains("bob.sh"),
        "{result}"
    );
}

#[test]
#[cfg(unix)]
fn a_change_of_compiler_judges_its_students_again() {
    let folder = Folder::sum();
    let program = "#ifdef OLD\n#error\n#endif\nint main(void) { __builtin_puts(\"5\"); }";
    folder.file("blockhouse.toml", super::CONFIG).file("class/al.c", program).file("class/bo.sh", "echo 5");
    folder.script("../bin/gcc", "PATH=${PATH#*:} exec gcc -DOLD \"$@\"").run_with_tools(GRADE).exits(0);
    assert_eq!(grades(&folder), ["al,0,1,CE", "bo,1,1,AC"]);
    folder.run(GRADE).exits(0).says("al: 0 → 1").says("(1 judged now");
    folder.run(GRADE).exits(0).says("(0 judged now");
}

#[test]
#[cfg(target_os = "linux")]
fn addresses_and_unset_variables_are_fixed_at_no_cost_to_a_large_array() {
    let folder = Folder::sum();
    let succeeds = |program, arguments| {
        crate::folder::Printed::of(&mut folder.command_of(program, arguments)).status == 0
    };
    let address = "int main(void) { int a; __builtin_printf(\"%p\", (void *)&a); }";
    let unset = "__attribute__((noinline)) int f(int set) { volatile int a[9]; if (set) a[4] = 7; return a[4]; }\n\
                 int main(void) { f(1); __builtin_printf(\"%d\", 5 + f(0)); }";
    let large = "int main(void) { char a[100 << 20]; __builtin_sprintf(a, \"%d\", 5); __builtin_puts(a); }";
    folder.file("blockhouse.toml", "[limits]\nmemory = \"32MiB\"\nstack = \"256MiB\"\n");
    folder.file("class/a.c", address).file("class/b.c", format!("{address} "));
    folder.file("class/large.c", large).file("class/unset.c", unset).run(GRADE).exits(0);
    assert_eq!(grades(&folder)[2], "large,1,1,AC");
    // A container may forbid the one, and an old compiler lacks the other.
    assert_eq!(outputs(&folder, &["a", "b"]).len() == 1, succeeds("setarch", "-R true"));
    let can_zero = succeeds("gcc", "-ftrivial-auto-var-init=zero -fsyntax-only class/a.c");
    assert_eq!(grades(&folder)[3] == "unset,1,1,AC", can_zero);
}

#[test]
#[ignore = "needs Python and Java"]
fn sets_have_one_order_in_grade_and_a_fresh_one_in_run() {
    let folder = Folder::sum();
    let python = "print(*set('abcdefghijklmnopqrstuvwxyz'), sep='')";
    let java = "import java.util.*; class A { public static void main(String[] x) {\n\
                System.out.println(Set.of(\"abcdefghijklmnopqrstuvwxyz\".split(\"\")) + \" \" + Map.of(1, 2, 3, 4, 5, 6)); } }";
    for (student, more) in [("a", ""), ("b", " "), ("c", "  ")] {
        folder.file(&format!("class/{student}p.py"), format!("{python}{more}"));
        folder.file(&format!("class/{student}j.java"), format!("{java}{more}"));
    }
    folder.run(GRADE).exits(0);
    assert_eq!(outputs(&folder, &["ap", "bp", "cp"]).len(), 1);
    assert_eq!(outputs(&folder, &["aj", "bj", "cj"]).len(), 1);
    folder.file("1.ans", outputs(&folder, &["ap"]).first().unwrap()).run("run class/ap.py").exits(1);
}
