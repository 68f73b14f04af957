#!/usr/bin/env python3
"""Judges a million runs in one command, and checks every verdict and that nothing leaks.

Usage: bench/soak.py [CASES]   (default: 10000, for each of 100 solutions)
"""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from workshop import scratch, shell, write

SOLUTIONS = 100

# By its input it is right, wrong, crashes, leaves a file or a child behind, floods or takes memory.
SOLVER = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    if (n % 10 == 2) abort();
    if (n % 100 == 3) fopen("left", "w");
    if (n % 1000 == 4 && !fork()) return setsid(), sleep(5);
    if (n % 1000 == 5) printf("%200000d", n);
    if (n % 1000 == 6) for (volatile char *at = malloc(12 << 20), *end = at + (12 << 20); at < end; at += 4096) *at = 1;
    printf("%d\n", n + (n % 10 == 1));
}
"""


def verdict(case: int) -> str:
    return {1: "WA", 2: "RE"}.get(case % 10) or {5: "OLE", 6: "MLE"}.get(case % 1000, "AC")


def working_in(folder: Path) -> list[Path]:
    """The processes, Blockhouse's launchers among them, whose working folder is below `folder`."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append(process)
    return found


def descriptors(folder: Path) -> int:
    total = 0
    for process in working_in(folder):
        with contextlib.suppress(OSError):
            total += len(os.listdir(process / "fd"))
    return total


def main() -> None:
    cases = int(sys.argv[1]) if len(sys.argv) > 1 else 10000
    with scratch() as folder:
        write(folder / "solver.c", SOLVER)
        shell("mkdir tmp solutions; gcc -O2 -static solver.c -o solver", folder)
        for number in range(SOLUTIONS):
            os.link(folder / "solver", folder / f"solutions/{number}")
        for case in range(cases):
            write(folder / f"cases/{case}.in", f"{case}\n")
            write(folder / f"cases/{case}.ans", f"{case}\n")
        command = ["blockhouse", "run", "--json", "-m", "10MiB", "--output-limit", "100KiB"]
        began, counts = time.monotonic(), []
        with (folder / "result.json").open("w") as result:
            child = subprocess.Popen(command, cwd=folder, stdout=result, env={**os.environ, "TMPDIR": f"{folder}/tmp"})
            while child.poll() is None:
                counts.append(descriptors(folder))
                time.sleep(0.5)
        runs = [run for it in json.loads((folder / "result.json").read_text())["solutions"] for run in it["cases"]]
        quarter = len(counts) // 4 + 1
        faults = {
            "missing runs": SOLUTIONS * cases - len(runs),
            "wrong verdicts": sum(run["verdict"] != verdict(int(run["name"])) for run in runs),
            "processes left": len(working_in(folder)),
            "temporary files left": len(os.listdir(folder / "tmp")),
        }
        early, late = max(counts[:quarter]), max(counts[-quarter:])
        print(f"{len(runs):,} runs in {time.monotonic() - began:.0f} s: {faults}")
        print(f"most open descriptors, all processes together: {early} in the first quarter, {late} in the last")
        sys.exit(1 if any(faults.values()) or late > 2 * early else 0)


if __name__ == "__main__":
    main()
