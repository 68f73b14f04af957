//! The built-in languages. `docs/languages.md` gives the reasons for these flags.

use super::{Language, Traits};
use crate::units::Bytes;

const JVM: &str = "java -Xss{stack}m -Xms{heap}m -Xmx{heap}m -Xmn{young}m -XX:+UseSerialGC -XX:-UsePerfData \
                   -XX:+DisplayVMOutputToStderr -Dfile.encoding=UTF-8";
const JAVAC: &str = "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -encoding UTF-8 \
                     -proc:none -nowarn -d {build}";
const PARSE_PYTHON: &str =
    r#"-I -S -W ignore -c "p=__import__('sys').argv[1];compile(open(p,'rb').read(),p,'exec')" {source}"#;

/// `extra_mib` is what the runtime holds before the program has done anything, with room to spare.
fn row(
    name: &str,
    extensions: &str,
    compile: &[String],
    run: &str,
    extra_mib: u64,
    traits: Traits,
) -> Language {
    Language {
        name: name.into(),
        extensions: extensions.split(' ').map(Into::into).collect(),
        compile: compile.to_vec(),
        run: run.into(),
        time_factor: 1.0,
        extra_memory: Bytes::mib(extra_mib),
        custom: false,
        traits,
    }
}

pub fn rows() -> Vec<Language> {
    let native = Traits { static_flags: "-static", any_encoding: true, ..Traits::default() };
    let c = Traits {
        install: "install gcc, as with `apt install gcc`",
        proof: "#include <stdio.h>\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b); }\n",
        ..native
    };
    let cpp = Traits {
        out_of_memory: &["instance of 'std::bad_alloc'"],
        install: "install g++, as with `apt install g++`",
        proof: "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n",
        ..native
    };
    let rust = Traits {
        static_flags: "-C target-feature=+crt-static -C relocation-model=static",
        out_of_memory: &["memory allocation of "],
        stack_overflow: &["has overflowed its stack"],
        install: "install Rust with rustup",
        proof: "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                println!(\"{}\", text.split_whitespace().flat_map(str::parse::<i32>).sum::<i32>()); }\n",
        ..Traits::default()
    };
    let python = Traits {
        environment: &["PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1"],
        out_of_memory: &["\nMemoryError", "_ArrayMemoryError"],
        stack_overflow: &["\nRecursionError"],
        install: "install Python 3, as with `apt install python3`",
        proof: "print(sum(map(int, input().split())))\n",
        ..Traits::default()
    };
    let pypy = Traits {
        // Left alone, PyPy sizes its nursery by the processor's cache, and memory varies by machine.
        environment: &["PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1", "PYPY_GC_NURSERY=4MB"],
        install: "install PyPy, as with `apt install pypy3`",
        ..python
    };
    let java = Traits {
        copies: true,
        out_of_memory: &["java.lang.OutOfMemoryError"],
        stack_overflow: &["java.lang.StackOverflowError"],
        install: "install a JDK, as with `apt install default-jdk`",
        proof: "public class Main { public static void main(String[] args) {\n\
                java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }\n",
        ..Traits::default()
    };
    let kotlin = Traits {
        install: "install Kotlin, as with `apt install kotlin` or `sdk install kotlin`",
        proof: "fun main() { println(readLine()!!.split(\" \").map { it.toInt() }.sum()) }\n",
        ..java
    };
    let go = Traits {
        copies: true,
        environment: &["GOMEMLIMIT={memory}MiB"],
        out_of_memory: &["fatal error: runtime: out of memory", "fatal error: out of memory"],
        stack_overflow: &["fatal error: stack overflow"],
        install: "install Go, as with `apt install golang-go`",
        proof: "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n",
        ..Traits::default()
    };
    let javascript = Traits {
        // Node.js queues what a full pipe will not take. That queue would count as the program's
        // memory, and be lost at `process.exit`, by the chance of how fast we read.
        prelude: Some((
            "blocking.cjs",
            "[process.stdout, process.stderr].forEach(it => it._handle && it._handle.setBlocking(true));",
        )),
        out_of_memory: &["JavaScript heap out of memory", "Array buffer allocation failed"],
        stack_overflow: &["Maximum call stack size exceeded"],
        install: "install Node.js, as with `apt install nodejs`",
        proof: "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\nconsole.log(a + b);\n",
        ..Traits::default()
    };
    let gcc = |tool: &str, dialect: &str| {
        format!("{tool} -std={dialect} -O2 -DONLINE_JUDGE {{source}} -o {{binary}} -lm")
    };
    let rustc = |edition: &str| {
        format!(
            "rustc --edition {edition} -O -C strip=debuginfo -A warnings --crate-name solution \
             --emit link,dep-info=inputs.d {{source}} -o {{binary}}"
        )
    };
    let javac =
        ["-sourcepath {build}", "-sourcepath {folder}"].map(|path| format!("{JAVAC} {path} {{source}}"));
    let kotlinc = ["kotlinc -nowarn -include-runtime {source} -d {binary}.jar".into()];
    let node = "node --stack-size={stack-kib} --max-old-space-size={heap} -r {build}/blocking.cjs {source}";
    vec![
        row("c", "c", &[gcc("gcc", "gnu17"), gcc("gcc", "gnu2x")], "{binary}", 0, c),
        row(
            "cpp",
            "cpp cc cxx c++ C",
            &["gnu++20", "gnu++17", "gnu++11"].map(|it| gcc("g++", it)),
            "{binary}",
            0,
            cpp,
        ),
        row("rust", "rs", &["2021", "2024"].map(rustc), "{binary}", 0, rust),
        row("python", "py py3", &[format!("python3 {PARSE_PYTHON}")], "python3 {source}", 16, python),
        row("pypy", "pypy", &[format!("pypy3 {PARSE_PYTHON}")], "pypy3 {source}", 80, pypy),
        row("java", "java", &javac, &format!("{JVM} -cp {{build}} {{class}}"), 128, java),
        row("kotlin", "kt", &kotlinc, &format!("{JVM} -jar {{binary}}.jar"), 128, kotlin),
        row("go", "go", &["go build -buildvcs=false -o {binary} {source}".into()], "{binary}", 4, go),
        row("javascript", "js mjs cjs", &["node --check {source}".into()], node, 80, javascript),
    ]
}
