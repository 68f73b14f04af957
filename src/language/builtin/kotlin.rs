//! Kotlin.

use super::{go, java};
use crate::language::definition::Language;
use crate::language::scan::declares_main;
use crate::language::traits::{Compiler, Linkage, Profiles, Syntax, Traits};
use crate::sys::for_this_system;

pub fn language() -> Language {
    let compile =
        ["kotlinc -J-XX:TieredStopAtLevel=1 -nowarn -include-runtime {source} -d {binary}.jar".into()];
    Language::new("kotlin", "kt", &compile, &format!("{} -jar {{binary}}.jar", java::JVM), TRAITS)
        .with_extra_memory(128)
}

const TRAITS: Traits = Traits {
    editor_servers: &["kotlin-language-server"],
    install: for_this_system(
        "install Kotlin, as with `apt install kotlin` or `sdk install kotlin`",
        "install Kotlin, as with `brew install kotlin`",
        "install Kotlin's command-line compiler, and put its `bin` folder on the PATH",
    ),
    sample: "fun main() { println(readLine()!!.split(\" \").map { it.toInt() }.sum()) }\n",
    syntax: Syntax {
        family: "kotlin",
        slash_comments: true,
        starts: |_, code| declares_main(code, "fun"),
        linkage: Linkage::Package,
        usual_entries: &["Main.kt"],
        opens_files: java::TRAITS.syntax.opens_files,
        ..Traits::NONE.syntax
    },
    // Its scripts split a name at its spaces.
    compiler: Compiler {
        copy_name: Some(go::plain_name),
        name_in_messages: None,
        locale_flags: &[],
        ..java::TRAITS.compiler
    },
    runtime: java::TRAITS.runtime,
    profiles: Profiles { debug_run_flags: java::TRAITS.profiles.debug_run_flags, ..Traits::NONE.profiles },
    ..Traits::NONE
};
