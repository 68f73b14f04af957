//! `prompts = "ignore"` and `exit`: what a program does besides printing its answer.

use crate::folder::{Folder, Printed};

const SH: &str = "[languages.sh]\nextensions = [\"sh\"]\nrun = \"sh {source}\"\n";

/// With the case `1`, and programs in shell, which need no compiling.
fn problem(input: &str, answer: &str, programs: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.file("blockhouse.toml", format!("{SH}[check]\nprompts = \"ignore\"\n"));
    folder.file("cases/1.in", input).file("cases/1.ans", answer);
    for (name, body) in programs {
        folder.file(&format!("solutions/{name}.sh"), body);
    }
    folder
}

/// Each program's name starts with the verdict that it must get.
#[track_caller]
fn verdicts_are_as_named(printed: Printed) -> Printed {
    let solutions = printed.json()["solutions"].as_array().unwrap().clone();
    assert!(!solutions.is_empty(), "{printed}");
    for solution in solutions {
        let name = solution["name"].as_str().unwrap().rsplit('/').next().unwrap();
        let wanted = name.split_once('_').map_or("AC".into(), |(verdict, _)| verdict.to_uppercase());
        assert_eq!(solution["verdict"], wanted, "for {name} in {printed}");
    }
    printed
}

#[test]
fn c_and_cpp_prompts_are_found_with_no_flush_in_the_sandbox_too() {
    let folder = problem("2 3\n", "Sum: 5\n", &[]);
    let c = |body: &str| {
        format!("#include <stdio.h>\nint main(void) {{ int a, b; {body} printf(\"Sum: %d\\n\", a + b); }}")
    };
    let cpp = "#include <iostream>\nint main() { std::ios::sync_with_stdio(false); int a, b;\n\
               std::cout << \"Deux nombres\"; std::cin >> a >> b; std::cout << \"Sum: \" << a + b << '\\n'; }";
    folder
        .file("class/label.c", c(r#"printf("Sum: "); scanf("%d", &a); printf("和"); scanf("%d", &b);"#))
        .file("class/stream.cpp", cpp)
        .file("class/named.sh", "printf '> '; read a b < /dev/stdin; echo Sum: $((a + b))")
        .file("class/rejects.c", c(r#"scanf("%d %d", &a, &b); puts("Input is too large");"#));
    let printed = folder.run("grade class --out out").exits(0);
    let table = folder.read("out/grades.csv");
    for row in ["label,1,1,AC", "stream,1,1,AC", "named,1,1,AC", "rejects,0,1,WA"] {
        assert!(table.contains(row), "{row} in {table}{printed}");
    }
}

#[test]
#[ignore = "needs Python, Java and Node.js"]
fn python_java_and_javascript_prompts_are_found() {
    let folder = problem("2\n3\n", "5\n", &[]);
    let java = "public class Main { public static void main(String[] args) {\n\
                java.util.Scanner in = new java.util.Scanner(System.in); System.out.print(\"Erste Zahl \");\n\
                int a = in.nextInt(); System.out.println(\"Zweite\"); System.out.println(a + in.nextInt()); } }";
    let javascript = "const lines = require('readline').createInterface({ input: process.stdin }); let a;\n\
                      process.stdout.write('a? ');\n\
                      lines.on('line', (line) => a ? console.log(a + +line) : (a = +line, console.log('b')));";
    let python = "import sys\nprint('debug', file=sys.stderr)\na = int(input('Первое число'))\n\
                  print('b', end='')\nprint(a + int(sys.stdin.readline()))\n";
    folder
        .file("solutions/Main.java", java)
        .file("solutions/ac_events.js", javascript)
        .file("solutions/ac_asks.py", python)
        .file("solutions/wa_label.py", "a = int(input('a: ')) + int(input('b: '))\nprint('Total:', a)\n")
        .script("solutions/ac_script", "exec python3 -c 'print(int(input(\"a\")) + int(input(\"b\")))'");
    verdicts_are_as_named(folder.run("run --json")).gives("ac_script", "AC");
}

#[test]
fn a_pause_is_no_wait_and_the_plain_run_decides_crashes() {
    let programs = [
        ("ac_slow", "printf 'n'; sleep 0.1; printf 'umber'; sleep 0.1; read n; echo $n"),
        ("ac_until_the_end", "while printf '> '; read n; do echo $n; done"),
        ("ac_pipe_only", "[ -t 1 ] && printf colour; printf 'n: '; read n; echo $n"),
        ("ac_changing", "printf 'n: '; read n; echo $n; [ -t 0 ] && echo typed; true"),
        ("wa_sleeps", "read n; echo 'Enter n:'; sleep 0.1; echo $n"),
        ("wa_banner", "echo Welcome; printf 'n: '; read n; echo $n"),
        ("re_plain", "printf 'n: '; read n; echo $n; [ -t 0 ]"),
    ];
    let folder = problem("7\n", "7\n", &programs);
    verdicts_are_as_named(folder.run("run --json"));
    folder.run("try solutions/ac_slow.sh 1").exits(0);
    folder
        .run("run solutions/wa_banner.sh")
        .exits(1)
        .says("expected 7, got Welcome")
        .says("`Welcome` counts");
}

#[test]
fn the_answers_prompts_come_from_the_reference_and_its_results_are_none() {
    let parity = |first: &str, second: &str, even: &str| {
        format!(
            "printf '{first}'; read n; printf '{second}'; while read x; do\n\
             if [ $((x % 2)) = 0 ]; then echo {even}; else echo odd; fi; done"
        )
    };
    let programs = [
        ("reference", parity("How many?", "Now give them\\n", "even")),
        ("ac_other", parity("Wie viele ", "", "even")),
        ("ac_silent", parity("", "", "even")),
        ("wa_all_odd", parity("How many?", "Now give them\\n", "odd")),
        ("wa_nothing", "cat >/dev/null".into()),
    ];
    let programs = programs.each_ref().map(|(name, body)| (*name, body.as_str()));
    let folder = problem("3\n1\n2\n3\n", "How many?Now give them\nodd\neven\nodd\n", &programs);
    verdicts_are_as_named(folder.run("run --json"));
    // An answer need not hold the reference's prompts, or space them as it does.
    verdicts_are_as_named(folder.file("cases/1.ans", "How many? odd\neven\nodd\n").run("run --json"));
    folder.file("input.spec", "n: 1..3\nrepeat n { 1..9 }\n");
    folder.run("stress solutions/ac_other.sh --count 30").exits(0);
    folder.run("stress solutions/wa_all_odd.sh --against solutions/ac_other.sh --no-shrink").exits(1);
}

#[test]
fn what_cannot_be_told_is_neither_a_pass_nor_a_failure() {
    let programs = [
        ("ac_spacing", "printf 'Side ? '; read n; echo Area: $((n * n))"),
        ("unknown_wording", "printf 'Length: '; read n; echo Area: $((n * n))"),
        ("wa_label", "printf 'Side?'; read n; echo Volume: $((n * n))"),
        ("wa_number", "printf 'Length: '; read n; echo Area: $((n + n))"),
    ];
    let folder = problem("3\n", "Side?Area: 9\n", &programs);
    verdicts_are_as_named(folder.run("run --json").exits(2))
        .says("right if `Side?` in the answer is a prompt");
    let unwatched = Printed::of(folder.command("run --json").env("BLOCKHOUSE_BACKEND", "portable"));
    unwatched.gives("ac_spacing.sh", "UNKNOWN").gives("wa_number.sh", "WA").says("could not be watched");
}

#[test]
fn long_lines_control_characters_and_many_lines_reach_the_program_whole() {
    let input = format!("{}\n\u{1}\u{3}\u{4}\u{15}\u{7f}\n{}end\n", "x".repeat(9000), "12\n".repeat(30_000));
    let folder = problem(&input, &format!("{}\n", input.len()), &[]);
    // Its second prompt comes only if it has read every byte.
    let c = format!(
        "#include <stdio.h>\nint main(void) {{ int n = 0; printf(\"Text \");\n\
         while (getchar() != EOF) if (++n == {}) printf(\"Last line \");\nprintf(\"%d\\n\", n); }}",
        input.len() - 4
    );
    folder.file("a.c", c).run("run a.c").exits(0);
}

#[test]
fn any_exit_status_may_be_allowed_but_a_crash_stays_one() {
    let folder = problem("7\n", "7\n", &[]);
    let programs = [
        ("three", "cat; exit 3"),
        ("asks", "printf 'n: '; cat; exit 2"),
        ("zero", "cat"),
        ("wrong", "echo 8; exit 3"),
        ("signal", "cat; kill -SEGV $$"),
        ("throws", "cat; printf 'Traceback (most recent call last):\\nEOFError: no input\\n' >&2; exit 1"),
    ];
    for (name, body) in programs {
        folder.file(&format!("class/{name}.sh"), body);
    }
    let grade = "grade class --out out";
    folder.run(grade).says("`[check] exit = \"any\"` would change 2 verdicts, in 2 of 6");
    let config = folder.read("blockhouse.toml");
    for (exit, verdicts) in [("\"any\"", "AC AC AC WA RE RE"), ("3", "AC RE RE WA RE RE")] {
        folder.file("blockhouse.toml", format!("{config}exit = {exit}\n")).run(grade);
        let table = folder.read("out/grades.csv");
        for ((name, _), verdict) in programs.iter().zip(verdicts.split(' ')) {
            let row = format!("{name},{},1,{verdict}", usize::from(verdict == "AC"));
            assert!(table.contains(&row), "{row} with exit = {exit} in {table}");
        }
    }
    folder.file("blockhouse.toml", format!("{config}exit = 256\n")).run(grade).exits(2).says("from 0 to 255");
}

#[test]
fn explain_blames_no_prompt() {
    let folder = problem("3\n", "n? 6\n", &[("reference", "printf 'n? '; read n; echo $((2 * n))")]);
    let source = "#include <stdio.h>\nint main(void) {\n    int n;\n    printf(\"Give a number \");\n    \
                  if (scanf(\"%d\", &n) == 1)\n        printf(\"%d\\n\", n + 2);\n}\n";
    folder.file("input.spec", "1..9\n").file("a.c", source);
    let printed = folder.run("explain a.c --for 10min --json").exits(1);
    let findings = printed.solution("a.c")["findings"].as_array().unwrap().clone();
    assert!(findings[0]["kind"] == "repair" && findings.iter().all(|it| it["line"] == 6), "{printed}");
}
