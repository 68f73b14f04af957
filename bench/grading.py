#!/usr/bin/env python3
"""Measures how `grade` scales with the class, and what the sandbox adds to a tiny run.

Usage: bench/grading.py
"""

import resource
import statistics
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

from workshop import peak_mib, scratch

ROUNDS = 5
SUM_IN_C = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of Blockhouse and everything that it starts."""
    peak_mib: float
    """Of Blockhouse itself."""


def make_problem(folder: Path, cases: int, programs: dict[str, str]) -> Path:
    (folder / "cases").mkdir(parents=True)
    (folder / "blockhouse.toml").write_text('[languages.sh]\nextensions = ["sh"]\nrun = "sh {source}"\n')
    for case in range(cases):
        (folder / f"cases/{case}.in").write_text(f"{case} {case}\n")
        (folder / f"cases/{case}.ans").write_text(f"{2 * case}\n")
    with zipfile.ZipFile(folder / "class.zip", "w") as download:
        for name, text in programs.items():
            download.writestr(name, text)
    return folder


def make_class(folder: Path, students: int) -> Path:
    """Shell scripts cost next to nothing, so what is measured is Blockhouse. Half are wrong."""
    errors = [number % 301 if number % 2 else 0 for number in range(students)]
    programs = {f"s{n}_{1000 + n}_{9000 + n}_a.sh": f"read a b; echo $((a + b + {e}))" for n, e in enumerate(errors)}
    return make_problem(folder, 5, programs)


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def grade(problem: Path, flags: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        started, cpu_before = time.monotonic(), cpu_of_children()
        peak = peak_mib(["blockhouse", "grade", "class.zip", "--out", out, *flags], problem)
        cost = Cost(time.monotonic() - started, cpu_of_children() - cpu_before, peak)
        if ",AC," not in Path(out, "grades.csv").read_text():
            sys.exit(f"nobody in {problem} was accepted")
        return cost


def compare(runs: dict[str, tuple[Path, list[str]]]) -> None:
    """Runs two things in turn, and prints the median cost of each and the ratios."""
    rounds = [[grade(problem, flags) for problem, flags in runs.values()] for _ in range(ROUNDS)]
    first, second = (Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True))
    for name, cost in zip(runs, (first, second), strict=True):
        print(f"{name:28}{cost.wall:7.2f} s{cost.cpu:7.2f} s{cost.peak_mib:7.1f} MiB")
    print(f"{'ratio':28}" + " ".join(f"{after / before:7.2f}x" for before, after in zip(first, second, strict=True)))


def main() -> None:
    with scratch() as folder:
        print(f"{'':28}{'wall':>9}{'CPU':>9}{'peak':>11}")
        sizes = (200, 2000)
        compare({f"{size} students": (make_class(folder / str(size), size), []) for size in sizes})
        tiny = make_problem(folder / "tiny", 4000, {"student.c": SUM_IN_C})
        compare({"4000 tiny runs, no sandbox": (tiny, ["--no-sandbox"]), "in the sandbox": (tiny, [])})


if __name__ == "__main__":
    main()
