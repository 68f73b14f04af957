#!/usr/bin/env python3
"""Measures how `grade` scales with the class, what the sandbox adds to a tiny run, and a lab against its floor."""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from workshop import JOBS, peak_mib, scratch, write

ROUNDS = 5
SUM_IN_C = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
EXERCISES, LAB_CASES = 5, 5
# The built-in command for C, as `blockhouse grade -v` shows it, without the flags that ask for warnings.
COMPILE = ["gcc", "-std=gnu17", "-O2", "-DONLINE_JUDGE", "-static", "-ftrivial-auto-var-init=zero"]
LAB_PROGRAM = """#include <stdio.h>

int main(void) {
    int count, total = 0, own = %d;
    if (scanf("%%d", &count) != 1) return own;
    for (int i = 0; i < count; i++) {
        int value;
        if (scanf("%%d", &value) == 1) total += value * %d;
    }
    printf("%%d\\n", total + %d);
    return 0;
}
"""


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
    """Shell scripts cost next to nothing, so what is measured is Blockhouse. Half are wrong, and no two alike."""
    errors = [number % 301 if number % 2 else 0 for number in range(students)]
    scripts = [f"read a b; echo $((a + b + {error})) # {number}" for number, error in enumerate(errors)]
    programs = {f"s{n}_{1000 + n}_{9000 + n}_a.sh": script for n, script in enumerate(scripts)}
    return make_problem(folder, 5, programs)


def make_lab(folder: Path, students: int) -> Path:
    """Each student has a program of their own for each exercise, and one in four is wrong."""
    write(folder / "blockhouse.toml", "".join(f"[exercises.ex{number}]\n" for number in range(1, EXERCISES + 1)))
    for number in range(1, EXERCISES + 1):
        write(folder / f"ex{number}/solutions/reference.c", LAB_PROGRAM % (0, number, 0))
        for case in range(LAB_CASES):
            write(folder / f"ex{number}/cases/{case}.in", f"2\n{case} 7\n")
            write(folder / f"ex{number}/cases/{case}.ans", f"{(case + 7) * number}\n")
        for student in range(students):
            is_wrong = student % 2 == 1 and (student // 2 + number) % 2 == 0
            write(folder / f"class/s{student}/ex{number}.c", LAB_PROGRAM % (student, number, is_wrong))
    with zipfile.ZipFile(folder / "class.zip", "w") as download:
        for source in folder.glob("class/*/*.c"):
            download.write(source, source.relative_to(folder / "class"))
    return folder


def compile_and_run(lab: Path) -> Cost:
    """The floor: each program is compiled and run on its cases, on all processors, with nothing checked or limited."""
    with tempfile.TemporaryDirectory() as out:

        def one(source: Path) -> None:
            binary = Path(out, f"{source.parent.name}-{source.stem}")
            subprocess.run([*COMPILE, source, "-o", binary, "-lm"], check=True)
            for case in (lab / source.stem).glob("cases/*.in"):
                with case.open() as stdin:
                    subprocess.run([binary], stdin=stdin, stdout=subprocess.DEVNULL, check=True)
            binary.unlink()

        started, cpu_before = time.monotonic(), cpu_of_children()
        with ThreadPoolExecutor(JOBS) as pool:
            list(pool.map(one, lab.glob("class/*/*.c")))
        return Cost(time.monotonic() - started, cpu_of_children() - cpu_before, 0)


def measure_lab(folder: Path, students: int, rounds: int) -> None:
    lab = make_lab(folder, students)
    floor, whole = medians([[compile_and_run(lab), grade(lab, [])] for _ in range(rounds)])
    print(f"{'compiling and running alone':28}{floor.wall:7.2f} s{floor.cpu:7.2f} s")
    show(f"{students} students x {EXERCISES} exercises", whole)
    print(f"{'ratio':28}{whole.wall / floor.wall:7.2f}x {whole.cpu / floor.cpu:7.2f}x")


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


def medians(rounds: list[list[Cost]]) -> list[Cost]:
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def show(name: str, cost: Cost) -> None:
    print(f"{name:28}{cost.wall:7.2f} s{cost.cpu:7.2f} s{cost.peak_mib:7.1f} MiB")


def compare(runs: dict[str, tuple[Path, list[str]]], rounds: int) -> None:
    """Runs two things in turn, and prints the median cost of each and the ratios."""
    first, second = medians([[grade(problem, flags) for problem, flags in runs.values()] for _ in range(rounds)])
    for name, cost in zip(runs, (first, second), strict=True):
        show(name, cost)
    print(f"{'ratio':28}" + " ".join(f"{after / before:7.2f}x" for before, after in zip(first, second, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["scale", "sandbox", "lab"])
    parser.add_argument("--students", type=int, default=300, help="in the lab (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args()
    with scratch() as folder:
        print(f"{'':28}{'wall':>9}{'CPU':>9}{'peak':>11}")
        if options.only in (None, "scale"):
            classes = {size: make_class(folder / str(size), size) for size in (200, 2000)}
            compare({f"{size} students": (problem, []) for size, problem in classes.items()}, options.rounds)
        if options.only in (None, "sandbox"):
            tiny = make_problem(folder / "tiny", 4000, {"student.c": SUM_IN_C})
            runs = {"4000 tiny runs, no sandbox": (tiny, ["--no-sandbox"]), "in the sandbox": (tiny, [])}
            compare(runs, options.rounds)
        if options.only in (None, "lab"):
            measure_lab(folder / "lab", options.students, options.rounds)


if __name__ == "__main__":
    main()
