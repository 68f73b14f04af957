//! Java, and what Kotlin shares with it.

mod class_file;
mod edits;
mod frameworks;
mod names;
mod porting;
mod seeds;
mod tracer;

use std::collections::BTreeSet;
use std::path::Path;

pub use self::class_file::main_class;
use self::names::{TYPE_KEYWORDS, file_name, is_name};

use crate::exec::{Host, Runner};
use crate::language::added_code::Seeds;
use crate::language::crash::{Crash, Fault, last_starting, marked};
use crate::language::definition::Language;
use crate::language::first_error::FirstError;
use crate::language::scan::{Import, Lookup, after_word, declares_main, first_word};
use crate::language::traits::{Compiler, Linkage, Profiles, Runtime, Syntax, Tool, Traits};
use crate::sys::for_this_system;

pub const JVM: &str = "java -Xss{stack}m -Xms{heap}m -Xmx{heap}m -Xmn{young}m -XX:+UseSerialGC -XX:-UsePerfData \
                       -XX:+DisplayVMOutputToStderr -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true";
const JAVAC: &str = "javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -encoding UTF-8 \
                     -proc:none -nowarn -d {build}";
const HOST: Host = Host {
    program_flags: &["-cp", "-jar"],
    flags: &["--add-opens=java.base/java.io=ALL-UNNAMED", "--add-opens=java.base/java.lang=ALL-UNNAMED"],
    file_name: "BlockhouseHost.java",
    source: include_str!("BlockhouseHost.java"),
};

pub fn language() -> Language {
    let compile = ["{build}", "{folder}"].map(|path| format!("{JAVAC} -sourcepath {path} {{source}}"));
    Language::new("java", "java", &compile, &format!("{JVM} -cp {{build}} {{class}}"), TRAITS)
        .with_extra_memory(128)
}

pub const TRAITS: Traits = Traits {
    editor_servers: &["jdtls"],
    install: for_this_system(
        "install a JDK, as with `apt install default-jdk`",
        "install a JDK, as with `brew install --cask temurin`",
        "install a JDK, as with `winget install Microsoft.OpenJDK.21`",
    ),
    sample: "public class Main { public static void main(String[] args) {\n\
             java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }\n",
    variant_of: None,
    tools: &[
        Tool {
            ask: &["-XshowSettings:properties", "-version"],
            answer: ("java.home = ", "bin/java"),
            ..Tool::named("java")
        },
        Tool { beside: Some("java"), ..Tool::wrapped("javac") },
    ],
    syntax: Syntax {
        family: "java",
        headers: &[],
        slash_comments: true,
        starts: |_, code| declares_main(code, "void"),
        imports,
        linkage: Linkage::Classes,
        usual_entries: &["Main.java"],
        opens_files: &["FileWriter"],
        package_files: &[],
        test_libraries: &["junit", "testng"],
    },
    edits: Some(&edits::EDITS),
    frameworks: frameworks::FRAMEWORKS,
    skeleton: None,
    bundler: None,
    compiler: Compiler {
        fails_every_dialect,
        locale_flags: &["-J-Duser.language=en", "-J-Dfile.encoding=UTF-8", "-J-Dstderr.encoding=UTF-8"],
        copy_name: Some(file_name),
        name_in_messages: Some(".java"),
        error_marks: &["error: "],
        noise: &["OpenJDK 64-Bit Server VM warning"],
        ..Traits::NONE.compiler
    },
    runtime: Runtime {
        runner: Runner::InProcess(&HOST),
        inherits: &["JAVA_HOME"],
        locale_flags: &[
            "-Duser.language=en",
            "-Duser.country=",
            "-Dstdout.encoding=UTF-8",
            "-Dstderr.encoding=UTF-8",
        ],
        temporary_flag: Some("-Djava.io.tmpdir="),
        network_error: Some("java.net."),
        end_of_input: &[
            "NoSuchElementException\n\tat java.base/java.util.Scanner",
            "No line found",
            "EOF has already been reached",
        ],
        seeds: Seeds { environment: &[], agent: Some(seeds::AGENT) },
        flush: Some("flush() on the writer"),
        crash,
        faults: &[
            ("java.lang.OutOfMemoryError", Fault::OutOfMemory),
            ("java.lang.StackOverflowError", Fault::StackOverflow),
            ("integer overflow", Fault::IntegerOverflow),
            ("OutOfBounds", Fault::OutOfBounds),
        ],
        library: &["java.base/"],
        ..Traits::NONE.runtime
    },
    profiles: Profiles {
        debug_run_flags: "-ea -DLOCAL=true",
        listing_flags: "-Xmaxerrs 10000",
        start_ms: 150,
        ..Traits::NONE.profiles
    },
};

/// Any name that the file does not declare may be a class: of its own folder, or of a package that it imports.
fn imports(_: &Path, code: &str) -> Vec<Import> {
    let declared: BTreeSet<&str> =
        TYPE_KEYWORDS.iter().flat_map(|keyword| after_word(code, keyword)).map(first_word).collect();
    let imported =
        after_word(code, "import").filter_map(|rest| rest.split([';', '\n']).next()?.strip_suffix('*'));
    let packages: BTreeSet<&str> = imported.filter(|name| !name.starts_with("java")).chain([""]).collect();
    let dotted: BTreeSet<&str> = code.split(|next| !is_name(next) && next != '.').collect();
    let prefixes = dotted.iter().flat_map(|name| name.match_indices('.').take(16).map(|(at, _)| &name[..at]));
    let names: BTreeSet<&str> = prefixes.chain(dotted.iter().copied()).collect();
    let classes =
        names.into_iter().filter(|name| name.starts_with(char::is_alphabetic) && !declared.contains(name));
    let import = |class: &str| {
        let files = packages.iter().map(|package| format!("{package}{class}").replace('.', "/") + ".java");
        Import::new(Lookup::Anywhere, files)
    };
    classes.map(import).collect()
}

/// The second command only looks for more classes near the source, which cannot mend its syntax or a missing variable.
fn fails_every_dialect(error: &FirstError) -> bool {
    let symbol = error.log.lines().find_map(|line| line.trim().strip_prefix("symbol:"));
    let name = symbol.and_then(|symbol| symbol.split_whitespace().nth(1)).unwrap_or_default();
    let is_no_class = name.starts_with(char::is_lowercase) && !error.code.contains(&format!("{name}."));
    error.says(&[" expected", "illegal start of", "reached end of file", "not a statement", "unclosed "])
        || error.says(&[
            "incompatible types: possible lossy",
            "is already defined",
            "might not have been init",
        ])
        || error.says(&["cannot find symbol"])
            && is_no_class
            && !error.code.contains("import static")
            && !error.code.contains("extends")
}

fn crash(stderr: &str) -> Option<Crash> {
    if let Some((_, rest)) = last_starting(stderr, "Error: Could not find or load") {
        return Some(Crash::new(&format!("could not find or load{rest}"), ""));
    }
    let (report, rest) = marked(stderr, "Exception in thread \"")?;
    Some(Crash::new(rest.split_once("\" ").map_or("", |(_, it)| it).trim_start_matches("java.lang."), report))
}
