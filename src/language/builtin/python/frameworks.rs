//! pytest and unittest.

use crate::language::framework::Framework;
use crate::language::scan::mentions;
use crate::sys::for_this_system;

pub const FRAMEWORKS: &[Framework] = &[
    PYTEST,
    Framework {
        name: "unittest",
        install: for_this_system(
            "it is a part of Python; install that whole, as with `apt install python3`",
            "it is a part of Python; install that whole",
            "it is a part of Python; install that whole",
        ),
        is_needed_by: |_| true,
        probe: &["-c", "import unittest"],
        ..PYTEST
    },
];

const PYTEST: Framework = Framework {
    name: "pytest",
    install: for_this_system(
        "install it with `python3 -m pip install pytest`, or `apt install python3-pytest`",
        "install it with `python3 -m pip install pytest`",
        "install it with `python -m pip install pytest`",
    ),
    is_needed_by: needs_pytest,
    runner: &[("blockhouse_runner.py", include_str!("test_runner.py"))],
    settings: &["conftest.py", "pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"],
    address: |name, _| name.to_string_lossy().into_owned(),
    libraries: |_| Some(Vec::new()),
    // All that it would check is the runner. A syntax error shows when the tests import its file.
    link: |compile, _, _| compile.clear(),
    probe: &["-c", "import importlib.util as it; assert it.find_spec('pytest')"],
};

/// Unless all its tests are unittest's, which would pass over any other in silence.
fn needs_pytest(code: &str) -> bool {
    let is_plain_test = |line: &str| {
        line.starts_with("def test")
            || line.starts_with("async def test")
            || line.starts_with("class Test")
                && (!line.contains('(') || line.contains("()") || line.contains("(object)"))
    };
    !code.contains("TestCase") || mentions(code, "pytest") || code.lines().any(is_plain_test)
}
