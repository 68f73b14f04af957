//! JavaScript, run by Node.js.

use std::path::Path;

use crate::language::crash::{Crash, Fault, last_starting, names_exception};
use crate::language::definition::Language;
use crate::language::scan::{Import, Lookup, after_word, first_word, literal, mentions};
use crate::language::traits::{Compiler, Linkage, Runtime, Syntax, Tool, Traits};
use crate::sys::for_this_system;

pub fn language() -> Language {
    let run = "node --stack-size={stack-kib} --max-old-space-size={heap} -r {build}/streams.cjs {source}";
    Language::new("javascript", "js mjs cjs", &["node --check {source}".into()], run, TRAITS)
        .with_extra_memory(80)
}

/// Node.js queues what a full pipe will not take. That queue would count as the program's memory, and be lost at
/// `process.exit`, by the chance of how fast we read. And most contest programs read `/dev/stdin`, which Windows lacks.
const STREAMS: &str = "\
    [process.stdout, process.stderr].forEach(it => it._handle && it._handle.setBlocking(true));
    if (process.platform === 'win32') {
        const fs = require('fs'), read = fs.readFileSync;
        fs.readFileSync = (path, ...rest) => read(path === '/dev/stdin' ? 0 : path, ...rest);
        require('module').syncBuiltinESMExports();
    }";

const TRAITS: Traits = Traits {
    editor_servers: &["typescript-language-server"],
    install: for_this_system(
        "install Node.js, as with `apt install nodejs`",
        "install Node.js, as with `brew install node`",
        "install Node.js, as with `winget install OpenJS.NodeJS.LTS`",
    ),
    sample: "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\nconsole.log(a + b);\n",
    tools: &[Tool {
        ask: &["-p", "process.execPath"],
        list_search_path: &["-p", "require('module').globalPaths.join('\\n')"],
        ..Tool::named("node")
    }],
    syntax: Syntax {
        family: "javascript",
        slash_comments: true,
        starts: |_, code| {
            !code.contains("exports") && !mentions(code, "export") || code.contains("require.main")
        },
        imports,
        linkage: Linkage::Scripts,
        usual_entries: &["main.js"],
        test_libraries: &["node:test", "jest", "mocha", "vitest"],
        opens_files: &["createWriteStream("],
        ..Traits::NONE.syntax
    },
    compiler: Compiler {
        settings: &["package.json"],
        recheck_as,
        error_marks: &["Error: "],
        ..Traits::NONE.compiler
    },
    runtime: Runtime {
        prelude: Some(("streams.cjs", STREAMS)),
        inherits: &["NODE_PATH"],
        module_path: Some("NODE_PATH"),
        user_folders: &[(".node_modules", "NODE_PATH"), (".node_libraries", "NODE_PATH")],
        crash,
        faults: &[
            ("JavaScript heap out of memory", Fault::OutOfMemory),
            ("Array buffer allocation failed", Fault::OutOfMemory),
            ("Maximum call stack size exceeded", Fault::StackOverflow),
        ],
        library: &["node:internal"],
        ..Traits::NONE.runtime
    },
    ..Traits::NONE
};

fn imports(_: &Path, code: &str) -> Vec<Import> {
    let (mut imports, mut depth, mut in_template) = (Vec::new(), 0, false);
    for line in code.lines() {
        for word in ["import", "from", "require"] {
            for rest in after_word(line, word) {
                let Some(name) = literal(rest, &['(']).filter(|name| name.starts_with('.')) else { continue };
                let before = line[..line.len() - rest.len()].trim_end().trim_end_matches(word);
                let is_certain = match word {
                    "require" => depth == 0 && is_declaration(before),
                    _ => {
                        !rest.starts_with('(')
                            && ["import", "export", ""].contains(&first_word(line))
                            && !before.contains(['"', '\'', '`'])
                    }
                };
                let lookup = if is_certain && !in_template { Lookup::Beside } else { Lookup::Anywhere };
                imports.push(Import::new(
                    lookup,
                    ["", ".js", ".json", "/index.js"].map(|end| format!("{name}{end}")),
                ));
            }
        }
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        in_template ^= line.matches('`').count() % 2 == 1;
    }
    imports
}

/// `node --check` passes any file that only its `import` or `export` shows to be a module.
fn recheck_as(code: &str) -> Option<&'static str> {
    let outside_templates = code.split('`').step_by(2).flat_map(str::lines);
    let mut statements =
        outside_templates.filter_map(|line| line.strip_prefix("import ").or(line.strip_prefix("export ")));
    statements.any(|rest| !rest.trim_start().starts_with(['(', ':'])).then_some("mjs")
}

/// Whether `start` is like `const name = `, so that what follows is under no condition.
fn is_declaration(start: &str) -> bool {
    ["const", "let", "var"].contains(&first_word(start))
        && start.split_once('=').is_some_and(|(_, value)| value.trim().is_empty())
}

fn crash(stderr: &str) -> Option<Crash> {
    last_starting(stderr, "Node.js v").or_else(|| last_starting(stderr, "    at Module."))?;
    let cause = stderr.lines().rfind(|line| names_exception(line)).unwrap_or_default();
    Some(Crash::new(cause, &stderr[stderr.rfind(cause)?..]))
}
