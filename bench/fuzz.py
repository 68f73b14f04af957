#!/usr/bin/env python3
"""Feeds mangled files and names to the real binary, and keeps each that makes it panic or hang.

Usage: bench/fuzz.py [--seconds N] [--seed N] [TARGET...]

Point $BLOCKHOUSE at a debug build to catch overflows too. Findings go to target/fuzz.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from workshop import REPOSITORY, scratch, write

PATIENCE = 30
MEMORY_KIB = 4 << 20

WORDS = [
    *"0 -1 1e18 1e38 1e999 99999999999999999999 170141183460469231731687303715884105727 0.5 nan inf".split(),
    *"^ % / * .. : , - ( ) { } [ ] \" ' < > & # \\ _ . é … 😀 %02d %s %999999999d &a *a !! ../ /".split(),
    *["\n", "\r\n", "\t", " ", "\ufeff", "\u202e", "(" * 300, "[" * 300, "<a>" * 300, "9" * 400],
]

CONFIG = """[limits]\ntime = "1s"\ntotal-time = 3\nmemory = "10000KiB"\n[check]\nmode = "lines"\ntolerance = 1e-6
[files]\ninput = "a.in"\n[groups.a]\ncases = ["*", "{1,2}"]\npoints = 30\nscoring = "each"
[groups.b]\ncases = "1"\nrequires = "a"\n[languages.x]\nextensions = ["x"]\nrun = "cat {source}"\n"""

ICPC = {
    "problem.yaml": "problem_format_version: 2025-09\nname: A\ntype: [scoring]\nconstants: {n: 5}\n"
    "limits: {time_limit: 1, memory: 64, time_multipliers: {ac_to_time_limit: 2.0}}\n",
    "data/secret/g/test_group.yaml": "max_score: 100\nscore_aggregation: sum\nrequire_pass: [sample]\n"
    "output_validator_args: [float_tolerance, '1e-6']\n",
    "data/secret/g/1.yaml": "args: [a]\n",
    "submissions/submissions.yaml": "accepted/{a,b}*:\n  permitted: [AC]\n"
    "  score: [1, 100]\n  secret/g: {required: [AC]}\n",
}

LEGACY = {
    "problem.yaml": "name: A\ntype: scoring\nvalidation: default\nvalidator_flags: float_tolerance 1e-6\n",
    "data/secret/testdata.yaml": "on_reject: continue\nrange: 0 100\naccept_score: 5\ngrader_flags: min first_error\n",
    "domjudge-problem.ini": "timelimit = '2.5'\n",
    ".timelimit": "2.5\n",
}

POLYGON = """<problem short-name="a"><judging input-file="" output-file=""><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual" group="1" points="5.0" sample="true"/></tests><groups><group name="1" points="5"
points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group></groups></testset></judging>
<assets><checker name="std::rcmp4.cpp" type="testlib"/><solutions><solution tag="main">
<source path="a.c" type="c.gcc"/></solution></solutions></assets></problem>"""

CASES = "1.in 1.ans in/a.txt out/a.txt input/input0.txt output/output0.txt I.1 O.1 a.in.1a a.out.1a 01 01.a".split()
SUBMISSIONS = [
    "adalovelace_LATE_12_345_sum-1.txt",
    "Ada L_12_assignsubmission_file/a.txt",
    "Ada L_12_assignsubmission_file_a.txt",
    "sum-submissions/sum-ada/a.txt",
    "anon_12_34_a.zip",
]
ROSTER = 'Class of 2026\nStudent;ID;SIS User ID;Section\n"Lovelace, Ada";12;;A\nPoints Possible;;;\n'


def mangle(dice: random.Random, text: str) -> str:
    pieces = re.findall(r"\w+|\W", text) or [""]
    for _ in range(dice.choice([1, 1, 2, 3, 6])):
        start, other = dice.randrange(len(pieces)), dice.randrange(len(pieces))
        changes = [[dice.choice(WORDS)], [dice.choice(WORDS)], [""], pieces[other : other + dice.randint(1, 8)]]
        pieces[start : start + dice.choice([0, 1, 1, 4])] = dice.choice(changes)
    return "".join(pieces)


def lay_out(dice: random.Random, folder: Path, texts: dict[str, str], others: list[str]) -> None:
    victim = dice.choice(list(texts))
    for name, text in {**dict.fromkeys(others, "1\n"), **texts}.items():
        write(folder / name, mangle(dice, text) if name == victim else text)


def spec(dice: random.Random, folder: Path) -> str:
    page = (REPOSITORY / "docs/input-spec.md").read_text()
    examples = [block.partition("\n")[2] for block in page.split("```")[1::2]]
    lay_out(dice, folder, {"input.spec": dice.choice([it for it in examples if ".." in it])}, ["1.in"])
    write(folder / "1.in", mangle(dice, "3\n3 2\n1 2 3\n1 2\n2 3\n0\n"))
    for name in ("program", "other"):
        shutil.copy("/bin/true", folder / name)
    return dice.choice(["cases validate", "stress program --against other --count 30 --for 1s"])


def samples(dice: random.Random, folder: Path) -> str:
    examples = ["2\n3 2\n1 2 3\n1 2\n2 3\n2 1\n5 5\n1 2\n", "2 3\n.#.\nS.E\n", "2\nadd 1.50\ndel ab\n0\n"]
    lay_out(dice, folder, {"1.in": dice.choice(examples)}, [])
    return "cases infer"


def comparison(dice: random.Random, folder: Path) -> str:
    text = "Case 1: YES\n0.333333 -0.0 1e-7 1000000007\n\n"
    write(folder / "1.in", mangle(dice, text))
    write(folder / "1.ans", mangle(dice, text))
    shutil.copy("/bin/cat", folder / "cat")
    checkers = [f"--checker {name}" for name in ("ncmp", "rcmp6", "casewcmp", "nyesno", "lcmp", "uncmp")]
    return "run cat " + dice.choice(["", "--mode lines", "--mode exact", "--tolerance 1e-6 --ignore-case", *checkers])


def package(dice: random.Random, folder: Path) -> str:
    cases = [f"data/{name}.{kind}" for name in ("sample/1", "secret/g/1") for kind in ("in", "ans")]
    kinds = [
        (ICPC, [*cases, "submissions/accepted/a.c"]),
        (LEGACY, [*cases, "submissions/accepted/a.c"]),
        ({"problem.xml": POLYGON}, ["tests/01", "tests/01.a", "a.c"]),
        ({"blockhouse.toml": CONFIG}, ["1.in", "1.ans"]),
    ]
    lay_out(dice, folder, *dice.choice(kinds))
    return "cases list"


def archive(dice: random.Random, path: Path, names: list[str]) -> None:
    with zipfile.ZipFile(path, "w") as out:
        for name in {mangle(dice, name) if dice.random() < 0.4 else name for name in dice.choices(names, k=5)} - {""}:
            out.writestr(name, "1\n")
    if dice.random() < 0.3:
        data = bytearray(path.read_bytes())
        data[dice.randrange(len(data))] = dice.choice([0, 1, 127, 255])
        path.write_bytes(data)


def case_names(dice: random.Random, folder: Path) -> str:
    archive(dice, folder / "cases.zip", CASES)
    return "cases list --cases cases.zip"


def submission_names(dice: random.Random, folder: Path) -> str:
    lay_out(dice, folder, {"roster.csv": ROSTER}, ["1.in", "1.ans"])
    archive(dice, folder / "class.zip", SUBMISSIONS)
    return "grade class.zip --out out" + dice.choice(["", " --roster roster.csv"])


TARGETS: dict[str, Callable[[random.Random, Path], str]] = {
    target.__name__: target for target in (spec, samples, comparison, package, case_names, submission_names)
}


def fault(command: str, folder: Path) -> str | None:
    script = f"ulimit -v {MEMORY_KIB}; exec blockhouse -j1 {command}"
    try:
        done = subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, timeout=PATIENCE, check=False)
    except subprocess.TimeoutExpired:
        return "hangs"
    return None if done.returncode in (0, 1, 2) else f"exits with {done.returncode}: {done.stderr[-300:]!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    arguments = parser.parse_args()
    findings = 0
    with scratch() as root:
        folder = root / "problem"
        for name in arguments.targets or TARGETS:
            end, tried = time.monotonic() + arguments.seconds, 0
            while time.monotonic() < end:
                folder.mkdir()
                label = f"{name}-{arguments.seed}-{tried}"
                command = TARGETS[name](random.Random(label), folder)
                if found := fault(command, folder):
                    shutil.copytree(folder, REPOSITORY / "target/fuzz" / label, dirs_exist_ok=True)
                    print(f"{label}: `blockhouse {command}` {found}", flush=True)
                    findings += 1
                shutil.rmtree(folder)
                tried += 1
            print(f"{name}: {tried:,} inputs", flush=True)
    sys.exit(1 if findings else 0)


if __name__ == "__main__":
    main()
