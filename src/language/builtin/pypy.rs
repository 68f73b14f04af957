//! Python, run by PyPy.

use super::python;
use crate::language::definition::Language;
use crate::language::traits::{Runtime, Tool, Traits};
use crate::sys::for_this_system;

pub fn language() -> Language {
    let compile = [format!("pypy3 {}", python::PARSE)];
    Language::new("pypy", "pypy", &compile, "pypy3 {source}", TRAITS).with_extra_memory(80)
}

const TRAITS: Traits = Traits {
    install: for_this_system(
        "install PyPy, as with `apt install pypy3`",
        "install PyPy, as with `brew install pypy3`",
        "install PyPy from pypy.org, and put its folder on the PATH",
    ),
    variant_of: Some(("python", "pypy")),
    tools: &[Tool { name: "pypy", ..python::TRAITS.tools[0] }],
    runtime: Runtime {
        // Left alone, PyPy sizes its nursery by the processor's cache, and memory varies by machine.
        environment: &["PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1", "PYPY_GC_NURSERY=4MB"],
        ..python::TRAITS.runtime
    },
    ..python::TRAITS
};
