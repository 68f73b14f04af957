//! JUnit 4 and 5, and where their jars are.

use crate::sys::{LIST_SEPARATOR, for_this_system};
use std::path::{Path, PathBuf};

use crate::files::{extension, file_name, stem};
use crate::language::framework::Framework;
use crate::language::scan::after_word;
use crate::language::template;

const REPORT: (&str, &str) = ("BlockhouseReport.java", include_str!("BlockhouseReport.java"));

pub const FRAMEWORKS: &[Framework] = &[
    JUNIT5,
    Framework {
        name: "junit4",
        install: for_this_system(
            "install it with `apt install junit4`, or `supply` the jars of junit and hamcrest-core under [submission]",
            SUPPLY_4,
            SUPPLY_4,
        ),
        is_needed_by: |_| true,
        runner: &[("BlockhouseJUnit4.java", include_str!("BlockhouseJUnit4.java")), REPORT],
        libraries: |supplied| jars(supplied, &["junit-4", "junit4", "junit.jar"], &["junit4", "hamcrest"]),
        ..JUNIT5
    },
];

const JUNIT5: Framework = Framework {
    name: "junit5",
    install: for_this_system(
        "install it with `apt install junit5`, or `supply` junit-platform-console-standalone's jar under [submission]",
        SUPPLY_5,
        SUPPLY_5,
    ),
    is_needed_by: |code| code.contains("org.junit.jupiter"),
    runner: &[("BlockhouseJUnit5.java", include_str!("BlockhouseJUnit5.java")), REPORT],
    settings: &["junit-platform.properties", "META-INF"],
    address: class_name,
    libraries: |supplied| jars(supplied, &["junit-platform-launcher"], JUPITER),
    link,
    probe: &[],
};

const SYSTEM_JARS: &str = "/usr/share/java";

/// What to do on a system that has no such folder.
const SUPPLY_4: &str = "`supply` the jars of junit and hamcrest-core under [submission]";
const SUPPLY_5: &str = "`supply` junit-platform-console-standalone's jar under [submission]";
const JUPITER: &[&str] = &[
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-jupiter-params",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
    "apiguardian-api",
    "univocity-parsers",
];
/// It holds both versions.
const STANDALONE: &str = "junit-platform-console-standalone";

/// The `supplied` jars, and the `system`'s unless the name of one of those starts with one of `own`.
fn jars(supplied: &[&Path], own: &[&str], system: &[&str]) -> Option<Vec<PathBuf>> {
    let mut jars: Vec<PathBuf> =
        supplied.iter().filter(|it| extension(it) == "jar").map(Into::into).collect();
    if !jars.iter().any(|jar| own.iter().chain([&STANDALONE]).any(|it| file_name(jar).starts_with(it))) {
        for name in system {
            jars.push(
                std::path::absolute(format!("{SYSTEM_JARS}/{name}.jar")).ok().filter(|it| it.is_file())?,
            );
        }
    }
    Some(jars)
}

/// The jars come first, so that no class of a program takes the place of one of theirs, and its folder
/// last, for resources. `assert` is on, as it is under Maven and Gradle.
fn link(compile: &mut Vec<String>, run: &mut String, jars: &[PathBuf]) {
    let jars = jars.iter().map(|jar| Path::new("{folder}").join(jar).to_string_lossy().into_owned());
    let path = jars.collect::<Vec<_>>().join(LIST_SEPARATOR);
    let linked = |command: &str, flag: Option<&str>| {
        let mut words = template::words(command);
        match words.iter().position(|word| word == "-cp" || word == "-classpath") {
            Some(at) if at + 1 < words.len() => {
                words[at + 1] = [&path, &words[at + 1], "{folder}"].join(LIST_SEPARATOR)
            }
            _ => drop(words.splice(1..1, ["-cp".into(), path.clone()])),
        }
        words.splice(1..1, flag.map(Into::into));
        template::join(&words)
    };
    // The compiler is given every file, so a second try would find no more.
    *compile = compile.iter().take(1).map(|command| linked(command, None)).collect();
    *run = linked(run, Some("-ea"));
}

fn class_name(file: &Path, code: &str) -> String {
    let head = code.split('{').next().unwrap_or_default();
    let package = after_word(head, "package").find_map(|rest| rest.split_once(';'));
    package.map_or(String::new(), |(name, _)| format!("{}.", name.trim())) + &stem(file)
}
