#!/usr/bin/env python3
"""Measures what containment costs tiny runs, against `--no-sandbox`. An argument is the rounds."""

import statistics
import sys

from workshop import ADDERS, board_cases, scratch, seconds, shell, write

SEARCH = "--against brute.c --seed 1 --for 10min --count"
WORK = {
    "run, 2,000 cases of C++": ("boards", "run ../bin/solve"),
    "run, 3 cases of C++": ("few", "run ../bin/solve"),
    "stress, 10,000 sums in C": ("sums", f"stress a.c {SEARCH} 10000"),
    "stress, 1,000 sums in Python": ("sums", f"stress a.py {SEARCH} 1000"),
}
FLAGS = ["--no-sandbox", ""]


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 15
    with scratch() as root:
        board_cases(root / "boards", 2000)
        board_cases(root / "few", 3)
        for name in ("a.c", "brute.c", "a.py"):
            write(root / "sums" / name, ADDERS[name.partition(".")[2]])
        write(root / "sums/input.spec", "1..1e9, 1..1e9\n")
        for name, (folder, arguments) in WORK.items():
            shell(f"blockhouse {arguments}", root / folder)
            times: dict[str, list[float]] = {flag: [] for flag in FLAGS}
            # The machine's speed drifts, so the two take turns at going first, and each round gives a ratio.
            for index in range(rounds * (10 if folder == "few" else 1)):
                for flag in FLAGS[:: 1 if index % 2 else -1]:
                    times[flag].append(seconds(f"blockhouse {arguments} {flag}", root / folder))
            free, contained = times.values()
            ratio = statistics.median(after / before for before, after in zip(free, contained, strict=True))
            medians = "".join(f"{statistics.median(it) * 1000:9.1f} ms" for it in (free, contained))
            print(f"{name:30}{medians}{ratio - 1:+8.1%}", flush=True)


if __name__ == "__main__":
    main()
