//! The modules that a Python file asks for.

use std::path::{Path, PathBuf};

use crate::language::scan::{Import, Lookup, after_word, first_word, literal};

/// Modules that an interpreter may hold already, and then takes in place of a file with the same name.
const PRELOADED: &str = "abc array atexit binascii builtins cmath codecs encodings errno fcntl gc io itertools \
                         marshal math os posix select site stat sys time unicodedata zlib";

pub fn imports(_: &Path, code: &str) -> Vec<Import> {
    let code = code.replace("\\\n", " ");
    let added = code.lines().filter(|line| line.contains("sys.path"));
    let added: Vec<&str> = added.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)).collect();
    let (mut imports, mut long_string, mut rest) = (Vec::new(), None, code.as_str());
    for line in code.split_inclusive('\n') {
        // With the path changed, there is no telling which file a name leads to.
        let is_certain = long_string.is_none() && added.is_empty();
        let mut start = 0;
        for statement in line.split([';', ':']) {
            let is_first = start == 0 && !statement.starts_with([' ', '\t']);
            for module in modules(statement.trim(), &rest[start..]) {
                imports.extend(files(&module, is_certain && is_first, &added));
            }
            start += statement.len() + 1;
        }
        for quotes in ["\"\"\"", "'''"] {
            if line.matches(quotes).count() % 2 == 1 && long_string.is_none_or(|open| open == quotes) {
                long_string = long_string.xor(Some(quotes));
            }
        }
        rest = &rest[line.len()..];
    }
    let dynamic = ["import_module", "__import__"].into_iter().flat_map(|call| after_word(&code, call));
    imports
        .extend(dynamic.filter_map(|rest| literal(rest, &['('])).flat_map(|name| files(name, false, &added)));
    imports
}

/// The dotted names that `statement` imports. `onward` is the code from its start, for a list in brackets.
fn modules(statement: &str, onward: &str) -> Vec<String> {
    let names = |list: &str| -> Vec<String> {
        let items = list.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(','));
        items.filter_map(|item| item.split_whitespace().next()).map(Into::into).collect()
    };
    if let Some(list) = statement.strip_prefix("import ") {
        return names(list);
    }
    let Some((package, list)) = statement.strip_prefix("from ").and_then(|rest| rest.split_once(" import"))
    else {
        return Vec::new();
    };
    let in_brackets = onward.split(['(', ')']).nth(1).filter(|_| list.trim_start().starts_with('('));
    let package = package.trim();
    let dot = if package.ends_with('.') { "" } else { "." };
    names(in_brackets.unwrap_or(list)).iter().map(|name| format!("{package}{dot}{name}")).collect()
}

/// The file of `module`, and of each package on the way to it. `added` are more folders to search.
fn files(module: &str, is_certain: bool, added: &[&str]) -> Vec<Import> {
    let name = module.trim_start_matches('.');
    let dots = module.len() - name.len();
    let lookup = match dots {
        _ if !is_certain => Lookup::Anywhere,
        0 if PRELOADED.split(' ').any(|it| it == first_word(name)) => Lookup::Anywhere,
        0 => Lookup::AtEntry,
        _ => Lookup::Beside,
    };
    let mut path = PathBuf::from("../".repeat(dots.saturating_sub(1)));
    let import = |part: &str| {
        path.push(part);
        let own = [path.join("__init__.py"), path.with_extension("py")];
        let folders = [""].iter().chain(added).map(Path::new);
        Import::new(lookup, folders.flat_map(|folder| own.iter().map(|file| folder.join(file))))
    };
    name.split('.').take(32).map(import).collect()
}
