#!/usr/bin/env python3
"""Measures `run` on ten times the usual number of cases, solutions and bytes."""

import shutil
from collections.abc import Callable
from pathlib import Path

from workshop import board_cases, bulk_case, peak_mib, scratch, seconds, write


def cases(folder: Path, count: int) -> None:
    board_cases(folder, count)
    (folder / "solutions").mkdir()
    for name in "abcd":
        shutil.copy(shutil.which("solve") or "", folder / "solutions" / name)


def solutions(folder: Path, count: int) -> None:
    board_cases(folder, 20)
    for number in range(count):
        write(folder / f"solutions/rejected/{number}.c", f'#include <stdio.h>\nint main() {{ puts("-{number}"); }}')


def main() -> None:
    kinds: list[tuple[str, int, Callable[[Path, int], None]]] = [
        ("cases", 500, cases),
        ("solutions", 50, solutions),
        ("megabytes", 90, bulk_case),
    ]
    with scratch() as root:
        for name, usual, make in kinds:
            for count in (usual, 10 * usual):
                folder = root / f"{name}-{count}"
                make(folder, count)
                taken = min(seconds("blockhouse run", folder) for _ in range(4))
                print(
                    f"{count:5} {name:10}{taken:7.2f} s{peak_mib(['blockhouse', 'run'], folder):7.1f} MiB", flush=True
                )
                shutil.rmtree(folder)


if __name__ == "__main__":
    main()
