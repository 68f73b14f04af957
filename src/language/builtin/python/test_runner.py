"""Runs the tests in the working folder with pytest or unittest, and reports on each as it starts and ends."""

import sys

# Its own folder holds the program, where a file may be named as one of these modules is.
if not getattr(sys.flags, "safe_path", sys.flags.isolated):
    del sys.path[0]

import importlib.util
import os
import traceback
import unittest
import zlib

# Importing `typing` would take a tenth of a short run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, Generator, Iterator, List, Optional, Set

FOLDER = os.getcwd()
LONGEST_NAME = 150


class Report:
    """What is asked for on standard input, and the records that answer it."""

    def __init__(self) -> None:
        lines: List[str] = sys.stdin.read().split("\n")
        self.key, self.framework = lines[:2]
        rows = [line.split("\t") for line in lines]
        self.stems = {os.path.abspath(row[2]): row[1] for row in rows if row[0] == "file"}
        self.wanted: Set[str] = {row[1] for row in rows if row[0] == "test"}
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.channel, self.process, self.streams = os.dup(1), os.getpid(), (sys.stdout, sys.stderr)
        self.current = ""

    def wants(self, name: str) -> bool:
        return not self.wanted or name in self.wanted

    def write(self, *fields: str) -> None:
        if os.getpid() != self.process:
            os._exit(0)
        for stream in self.streams:
            try:
                stream.flush()
            except (OSError, ValueError):
                pass
        line = "\t".join(field.replace("\t", " ").replace("\n", "\v")[:2000] for field in fields)
        os.write(self.channel, f"{self.key}\t{line}\n".encode(errors="replace"))

    def begin(self, kind: str, name: str) -> None:
        self.current = name
        self.write(kind, name)

    def fail(self, name: str, error: BaseException, outcome: "Optional[str]" = None) -> None:
        if outcome is None:
            outcome = "memory" if isinstance(error, MemoryError) else "error"
            outcome = "failed" if isinstance(error, AssertionError) else outcome
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{self.stems[it.filename]}:{it.lineno}" for it in frames if it.filename in self.stems]
        own = [it for it in frames if it.filename.startswith(FOLDER + os.sep) and it.filename not in self.stems]
        said = traceback.format_exception_only(type(error), error)
        trace = ["Traceback (most recent call last):\n", *traceback.format_list(own[-8:]), *said]
        try:
            text = str(error)
        except Exception:
            text = ""
        if outcome == "error" or not text:
            text = f"{type(error).__name__}: {text}" if text else type(error).__name__
        if outcome == "failed":
            trace = [text] if text.count("\n") > text.count("\n +  ") else []
        text = (
            text.replace("\n +  where", ", where").replace("\n +    where", ", where").replace("\n +  and  ", ", and")
        )
        shown = [it.replace(FOLDER + os.sep, "") for it in (text.strip().split("\n")[0], "".join(trace))]
        self.write(outcome, name, shown[0], places[-1] if places else "", shown[1])


def shortened(name: str) -> str:
    name = "".join(letter if letter.isprintable() else "?" for letter in name)
    return name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}~{zlib.crc32(name.encode()):08x}"


def run_pytest(report: Report) -> None:
    try:
        import pytest  # type: ignore[import-not-found, unused-ignore]
    except ImportError:
        report.write("missing")
        return
    report.write("ready", f"pytest {pytest.__version__}", pytest.__file__)

    def name_of(node: "Any") -> str:  # noqa: ANN401
        stem = report.stems.get(str(getattr(node, "path", None) or node.fspath))
        inner = [it.name for it in node.listchain() if "::" in it.nodeid and it.name != "()"]
        return shortened("/".join([stem, *inner])) if stem else ""

    class Plugin:
        has_ended = has_passed = False

        @pytest.hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator, unused-ignore]
        def pytest_load_initial_conftests(self) -> "Generator[None, Any, None]":
            # No sooner, or pytest would look for plugins among the program's files.
            sys.path.insert(0, FOLDER)
            raised = (yield).excinfo
            if raised and type(raised[1]).__name__ == "ConftestImportFailure":
                for stem in report.stems.values():
                    report.begin("setup", stem)
                    report.fail(stem, raised[1].__cause__ or raised[1].__context__ or raised[1], "error")
                report.write("done")
                os._exit(0)

        def pytest_sessionstart(self) -> None:
            sys.stdout = report.streams[0]

        def pytest_collectstart(self, collector: "pytest.Collector") -> None:
            if name_of(collector):
                report.begin("setup", name_of(collector))

        def pytest_exception_interact(self, node: "pytest.Item", call: "pytest.CallInfo[None]") -> None:
            if call.when == "collect" and call.excinfo:
                error = call.excinfo.value
                is_wrapped = isinstance(error, pytest.Collector.CollectError)
                report.fail(name_of(node), is_wrapped and (error.__cause__ or error.__context__) or error, "error")

        @pytest.hookimpl(trylast=True)  # type: ignore[untyped-decorator, unused-ignore]
        def pytest_collection_modifyitems(self, items: "List[pytest.Item]") -> None:
            items[:] = [item for item in items if report.wants(name_of(item))]

        @pytest.hookimpl(tryfirst=True)  # type: ignore[untyped-decorator, unused-ignore]
        def pytest_runtest_protocol(self, item: "pytest.Item") -> None:
            self.has_ended = self.has_passed = False
            report.begin("start", name_of(item))

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # type: ignore[untyped-decorator, unused-ignore]
        def pytest_runtest_makereport(self, call: "pytest.CallInfo[None]") -> "Generator[None, Any, None]":
            result = (yield).get_result()
            error = call.excinfo and call.excinfo.value
            if result.passed:
                self.has_passed |= call.when == "call"
                if call.when == "teardown" and self.has_passed and not self.has_ended:
                    report.write("passed", report.current)
            elif not self.has_ended:
                self.has_ended = True
                if result.skipped:
                    report.write("skipped", report.current, str(error or ""))
                elif error:
                    report.fail(report.current, error, "failed" if isinstance(error, pytest.fail.Exception) else None)
                else:
                    report.write("failed", report.current, str(result.longrepr))

        def pytest_keyboard_interrupt(self, excinfo: "pytest.ExceptionInfo[BaseException]") -> None:
            report.fail(report.current, excinfo.value, "error")
            os._exit(0)

        def pytest_internalerror(self, excinfo: "pytest.ExceptionInfo[BaseException]") -> None:
            self.pytest_keyboard_interrupt(excinfo)

    settings = [
        it for it in ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg") if os.path.isfile(it)
    ]
    flags = [
        "-s",
        "-q",
        "--tb=native",
        "--maxfail=0",
        "--continue-on-collection-errors",
        "-pno:cacheprovider",
        "-pno:faulthandler",
    ]
    places = ["-c", [*settings, os.devnull][0], f"--rootdir={FOLDER}", f"--confcutdir={FOLDER}"]
    # pytest's own report goes to the stream that it finds as it starts.
    sys.stdout = open(os.devnull, "w")
    status = pytest.main([*flags, *places, *report.stems], [Plugin()])
    if status == pytest.ExitCode.USAGE_ERROR:
        sys.exit(status)


def run_unittest(report: Report) -> None:
    report.write("ready", "unittest")
    sys.path.insert(0, FOLDER)
    names: Dict[int, str] = {}

    class Result(unittest.TestResult):
        has_ended = has_passed = False

        def startTest(self, test: unittest.TestCase) -> None:
            self.has_ended = self.has_passed = False
            report.begin("start", names[id(test)])

        def stopTest(self, test: unittest.TestCase) -> None:
            if self.has_passed and not self.has_ended:
                report.write("passed", report.current)

        def addSuccess(self, test: unittest.TestCase) -> None:
            self.has_passed = True

        def ends(self, test: unittest.TestCase) -> str:
            """The name of what has ended. A fixture of a class or a module has only a description."""
            self.has_ended = True
            if isinstance(test, unittest.TestCase) or str(test).startswith("setUpClass"):
                return report.current
            return report.current.split("/")[0] if str(test).startswith("setUpModule") else str(test)

        def addError(self, test: unittest.TestCase, err: "Any") -> None:  # noqa: ANN401
            report.fail(self.ends(test), err[1])

        addFailure = addError

        def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: "Any") -> None:  # noqa: ANN401
            if err and not self.has_ended:
                self.addError(test, err)

        def addSkip(self, test: unittest.TestCase, reason: str) -> None:
            report.write("skipped", self.ends(test), reason)

        def addExpectedFailure(self, test: unittest.TestCase, err: object) -> None:
            self.addSkip(test, "it is expected to fail")

        def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
            report.write("failed", self.ends(test), "it is expected to fail, and passed")

    class ClassSuite(unittest.TestSuite):
        scope = ""

        def run(self, result: unittest.TestResult, debug: bool = False) -> unittest.TestResult:
            report.begin("setup", self.scope)
            return super().run(result, debug)

    def flattened(test: object) -> "Iterator[Any]":
        if isinstance(test, unittest.TestSuite):
            for inner in test:
                yield from flattened(inner)
        else:
            yield test

    suites: List[ClassSuite] = []
    for path, stem in report.stems.items():
        report.begin("setup", stem)
        try:
            sys.path.insert(0, os.path.dirname(path))
            spec = importlib.util.spec_from_file_location(stem, path)
            assert spec and spec.loader
            sys.modules[stem] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[stem])
            tests = list(flattened(unittest.defaultTestLoader.loadTestsFromModule(sys.modules[stem])))
        except BaseException as error:
            report.fail(stem, error, "error")
            continue
        for test in tests:
            inner = test.id()[len(stem) + 1 :] if test.id().startswith(f"{stem}.") else test.id()
            name = names[id(test)] = shortened(f"{stem}/{inner.replace('.', '/')}")
            if report.wants(name):
                if not suites or suites[-1].scope != name.rpartition("/")[0]:
                    suites.append(ClassSuite())
                    suites[-1].scope = name.rpartition("/")[0]
                suites[-1].addTest(test)
    unittest.TestSuite(suites).run(Result())


def main() -> None:
    report = Report()
    try:
        (run_pytest if report.framework == "pytest" else run_unittest)(report)
        report.write("done")
    except KeyboardInterrupt as error:
        report.fail(report.current, error)
    # A thread that a test has left running would keep the process alive.
    os._exit(0)


main()
