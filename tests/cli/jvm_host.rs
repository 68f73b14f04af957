//! Runs that share a JVM behave as those that have their own.

use std::collections::HashSet;

use crate::folder::Folder;

/// Each prints twice its input, in a way that a shared JVM could get wrong. Some also crash or print more on 70.
const BODIES: [(&str, &str); 9] = [
    (
        "AC",
        "Scanner in = new Scanner(System.in); System.out.println(++runs * 2 * in.nextInt()); in.close(); System.out.close();",
    ),
    (
        "AC",
        "Scanner in = new Scanner(new FileInputStream(FileDescriptor.in)); \
         try (PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out))) { out.print(2 * in.nextInt()); }",
    ),
    (
        "AC",
        "new Thread(null, () -> System.out.println(deep(20000) + 2 * read()), \"deep\", 1 << 26).start();",
    ),
    (
        "AC",
        "try { System.out.println(2 * read()); System.exit(0); } finally { System.out.println(\"after the end\"); }",
    ),
    (
        "AC",
        "String one = String.format(\"%.1f\", 1.0); Locale.setDefault(Locale.GERMANY); System.out.println(one.indexOf('.') * 2 * read());",
    ),
    (
        "AC",
        "int n = read(); Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(2 * n)));",
    ),
    (
        "WA",
        "PrintWriter out = new PrintWriter(System.out); int n = read(); out.println(2 * n); if (n != 70) out.flush();",
    ),
    ("RE", "int n = read(); System.out.println(2 * n); System.exit(n == 70 ? 3 : 0);"),
    ("RE", "int n = read(); System.out.println(2 * n + (new int[70])[n]);"),
];

#[test]
#[ignore = "needs a JDK"]
fn programs_that_share_a_jvm_get_their_own_verdicts() {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..70\n").script("brute", "read n; echo $((2 * n))");
    let log = folder.shared("processes");
    // A program that is refused costs a JVM for each run, so it gets few.
    let (refused, shared): (Vec<_>, Vec<_>) =
        BODIES.iter().enumerate().partition(|it| it.1.1.contains("Hook"));
    for (index, (_, body)) in BODIES.iter().enumerate() {
        let source = format!(
            "import java.io.*; import java.util.*;\n\
             public class Main {{ static int runs;\n\
             static int read() {{ return new Scanner(System.in).nextInt(); }}\n\
             static int deep(int n) {{ return n == 0 ? 0 : deep(n - 1); }}\n\
             public static void main(String[] args) throws Exception {{\n\
             try (PrintWriter log = new PrintWriter(new FileWriter({log:?}, true))) {{ log.println(ProcessHandle.current().pid()); }}\n\
             {body} }} }}"
        );
        folder.file(&format!("p{index}.java"), source);
    }
    let names: String = shared.iter().map(|(index, _)| format!(" p{index}.java")).collect();
    let printed = folder
        .run(&format!("stress {names} --against brute {} --no-shrink -j1 --json", folder.counting()))
        .never_says("afresh");
    for (index, (verdict, _)) in shared {
        let solution = printed.solution(&format!("p{index}.java"));
        assert_eq!(solution["verdict"], *verdict, "{solution}");
        assert!(*verdict == "AC" || solution["counterexample"]["input"] == "70\n", "{solution}");
    }
    let processes = std::fs::read_to_string(&log).unwrap();
    assert!(
        processes.lines().collect::<HashSet<_>>().len() < processes.lines().count() / 4,
        "few runs shared a JVM"
    );
    folder.file("input.spec", "n: 1..1e9\n");
    let command = format!("stress p{}.java --against brute --count 9 -j1", refused[0].0);
    folder.run(&command).exits(0).never_says("afresh");
}

#[test]
#[ignore = "needs Kotlin"]
fn kotlin_shares_a_jvm_and_its_library_but_no_state_or_unread_input() {
    let folder = Folder::new();
    let log = folder.shared("runs");
    // In one JVM, two loadings of the library give `Unit` different hashes.
    let source = format!(
        "var runs = 0\nfun main() {{\n\
         val shared = Thread.currentThread().contextClassLoader.toString().contains(\"Host\")\n\
         if (shared) java.io.File({log:?}).appendText(\"${{System.identityHashCode(Unit)}}\\n\")\n\
         println(++runs * readLine()!!.split(\" \").map {{ it.toInt() }}.sum())\n}}\n"
    );
    folder.file("a.kt", source).file("input.spec", "1..1e6, 1..1e6\n1..9, 1..9\n");
    folder.script("brute", "read a b; echo $((a + b))");
    folder.run("stress a.kt --against brute --count 60 --seed 1 -j1").exits(0).never_says("afresh");
    let runs = std::fs::read_to_string(&log).unwrap();
    assert!(runs.lines().count() > 40 && runs.lines().collect::<HashSet<_>>().len() < 5, "{runs}");
}
