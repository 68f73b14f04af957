#!/usr/bin/env python3
"""Times the same work through Blockhouse, oj, BAPCtools, a shell loop and the floor, in turn.

Usage: bench/peers.py [--plot FILE.svg] [WORK...]

The peers are installed by name into $PEERS, or else into a temporary folder.
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from plot import plot
from workshop import (
    ADDERS,
    BACKTRACK,
    JOBS,
    REPOSITORY,
    board_cases,
    bulk_case,
    peak_mib,
    scratch,
    seconds,
    shell,
    write,
)

ROUNDS = 5
SLOW = 3.0
"""What takes longer than this many seconds is timed once."""

GENERATOR = r"""#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
    srand(getpid());
    int n = rand() % 4 + 1;
    printf("%d\n", n);
    for (int cell = 1; cell <= n * n; cell++) printf("%c%s", "..X"[rand() % 3], cell % n ? "" : "\n");
    puts("0");
}
"""

HEADER = "#include <bits/stdc++.h>\n" + (REPOSITORY / "src/toolchain/compile/precompiled_header.h").read_text()
LINKING = "-static -fuse-ld=gold" if shutil.which("ld.gold") else "-static"
"""The floor of an edit is the compiler alone, with the precompiled header and the linking that Blockhouse has."""

Timer = Callable[[], float]


@dataclass
class Work:
    title: str
    timers: dict[str, Timer]
    within: dict[str, float] = field(default_factory=dict)
    """Blockhouse may take this many times as long as that contender."""
    faster: dict[str, float] = field(default_factory=dict)
    """Blockhouse must be this many times faster than that contender, or than the "best peer"."""
    plus: dict[str, float] = field(default_factory=dict)
    """Blockhouse may take this many seconds longer than that contender."""
    running: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    """Ends what was started for it."""


def timed(command: str, folder: Path, scale: float = 1) -> Timer:
    return lambda: seconds(command, folder) * scale


def floor(arguments: str, folder: Path) -> Timer:
    return lambda: float(shell(f"floor {arguments}", folder))


def loop(programs: str) -> str:
    return f'for p in {programs}; do for i in cases/*.in; do $p < $i | cmp - "${{i%.in}}.ans"; done; done'


def for_peers(folder: Path) -> dict[str, str]:
    """Lays the problem out as oj and BAPCtools want it, and gives the start of their commands."""
    about = f"problem_format_version: 2025-09\nname: Bench\nuuid: {uuid.uuid4()}\n"
    write(folder / "package/problem.yaml", about + "limits:\n  time_limit: 30\n  output: 2048\n")
    shutil.copytree(folder / "cases", folder / "package/data/secret", copy_function=os.link)
    shutil.copytree(folder / "solutions", folder / "package/submissions/accepted", copy_function=os.link)
    (folder / "test").mkdir()
    for case in (folder / "cases").iterdir():
        os.link(case, folder / "test" / case.name.replace(".ans", ".out"))
    # BAPCtools exits with 1 on any warning, so its verdicts are read instead.
    bt = f"(cd package; bt run -G -S -B -j {JOBS} > ../bt.log 2>&1 || true); grep -q ' AC ' bt.log"
    return {"oj": f"oj test -j {JOBS} -c", "bt": bt}


def judge(folder: Path) -> Work:
    board_cases(folder, 500)
    for name in "abcd":
        write(folder / f"solutions/{name}.cpp", f"{BACKTRACK}// {name}\n")
        shell(f"g++ -O2 solutions/{name}.cpp -o {name}; g++ -O2 -static solutions/{name}.cpp -o static-{name}", folder)
    peers = for_peers(folder)
    timers = {
        "Blockhouse": timed("blockhouse run", folder),
        "oj": timed(f"for p in a b c d; do {peers['oj']} ./$p; done", folder),
        "BAPCtools": timed(peers["bt"], folder),
        "shell": timed(loop("./a ./b ./c ./d"), folder),
        "floor": floor(f"{JOBS} 1 ./static-? -- cases/*.in", folder),
    }
    return Work("Judge 4 solutions on 500 cases", timers, {"floor": 1.1}, {"oj": 10})


def two_solutions(folder: Path) -> None:
    write(folder / "solutions/reference.cpp", BACKTRACK)
    write(folder / "solutions/a.cpp", BACKTRACK + "// a\n")
    write(folder / "cases/input.spec", (REPOSITORY / "cases/input.spec").read_text())


def stress_peers(folder: Path, boards: int, scale: float) -> dict[str, Timer]:
    """They work in a hidden folder, or Blockhouse would take oj's tests for stored cases and run them too."""
    folder = folder / ".peers"
    write(folder / "gen.c", GENERATOR)
    shell("g++ -O2 ../solutions/a.cpp -o a; cp a b; gcc -O2 gen.c -o generate", folder)
    oj = f"oj generate-input -j {JOBS} ./generate {boards}; oj generate-output -j {JOBS} -c ./b"
    loop = f"for _ in $(seq {boards}); do ./generate > in; ./a < in > out; ./b < in > ans; cmp out ans; done"
    return {
        "oj": timed(f"rm -rf test; {oj}; oj test -j {JOBS} -c ./a", folder, scale),
        "shell": timed(loop, folder, scale),
    }


def unbroken(command: str, tests: str, folder: Path) -> Timer:
    """The floor of a search: each of its two programs is started once, side by side, and is given all the tests."""
    write(folder / ".peers/all", tests)
    return timed(f"{command} < all > one & {command} < all > other; wait $!", folder / ".peers")


def solving(folder: Path, count: int) -> Timer:
    """Of `count` boards, spread evenly over all that there are."""
    cells = ((n, "".join(it)) for n in range(1, 5) for it in itertools.product(".X", repeat=n * n))
    boards = [f"{n}\n" + "".join(f"{it[at : at + n]}\n" for at in range(0, n * n, n)) for n, it in cells]
    return unbroken("solve", "".join(boards[nth * len(boards) // count] for nth in range(count)) + "0\n", folder)


def stress(folder: Path) -> Work:
    two_solutions(folder)
    ours = timed("blockhouse stress solutions/a.cpp --no-pack --count 1000", folder)
    timers = {"Blockhouse": ours, **stress_peers(folder, 1000, 1), "floor": solving(folder, 1000)}
    return Work("Stress 1,000 boards, each alone", timers, faster={"best peer": 30})


def sweep(folder: Path) -> Work:
    """The peers cannot enumerate, so their time is that for 500 random boards, scaled up."""
    two_solutions(folder)
    ours = timed("blockhouse stress solutions/a.cpp --exhaustive --count 66066", folder)
    timers = {"Blockhouse": ours, **stress_peers(folder, 500, 66066 / 500), "floor": solving(folder, 66066)}
    return Work("Sweep all 66,066 boards, packed", timers, faster={"best peer": 1700})


def proof(folder: Path) -> Work:
    """The same boards, until each has also run as an input of its own."""
    two_solutions(folder)
    ours = timed("blockhouse stress solutions/a.cpp --exhaustive", folder)
    timers = {"Blockhouse": ours, **stress_peers(folder, 500, 66066 / 500)}
    return Work("Prove on all 66,066 boards, each alone", timers)


def edit(folder: Path) -> Work:
    board_cases(folder, 3)
    write(folder / "solutions/a.cpp", (REPOSITORY / "solutions/accepted/rooks.cpp").read_text())
    write(folder / "ready/all.h", HEADER)
    peers = for_peers(folder)
    change, build = "echo // $RANDOM >> solutions/a.cpp;", "g++ -std=gnu++20 -O2 solutions/a.cpp -o a"
    shell("mkdir ready/bits; g++ -std=gnu++20 -O2 ready/all.h -o ready/bits/stdc++.h.gch", folder)
    shell(f"blockhouse run; {change} blockhouse run", folder)
    timers = {
        "Blockhouse": timed(f"{change} blockhouse run", folder),
        "oj": timed(f"{change} {build}; {peers['oj']} ./a", folder),
        "BAPCtools": timed(f"{change} {peers['bt']}", folder),
        "shell": timed(f"{change} {build}; {loop('./a')}", folder),
        "floor": timed(f"{change} {build} {LINKING} -I ready", folder),
    }
    return Work("Edit, then judge 3 cases", timers, faster={"shell": 4})


def contest(folder: Path) -> tuple[str, str]:
    """Three problems and a user config with flags. Gives Blockhouse's command there, and the compiler's."""
    for stem in "ABC":
        board_cases(folder, 3)
        (folder / "cases").rename(folder / stem)
        write(folder / f"{stem}.cpp", (REPOSITORY / "solutions/accepted/rooks.cpp").read_text())
    flags = f"-std=c++20 -Wall -DMINE -I{folder}/.library"
    write(folder / ".config/blockhouse/config.toml", f"languages.cpp.flags = {json.dumps(flags.split())}\n")
    write(folder / ".ready/all.h", HEADER)
    compiler = f"g++ -O2 -DONLINE_JUDGE {flags}"
    shell(f"mkdir .library .ready/bits; {compiler} .ready/all.h -o .ready/bits/stdc++.h.gch", folder)
    ours = f"env XDG_CONFIG_HOME={folder}/.config blockhouse run A"
    shell(f"{ours}; echo >> A.cpp; {ours}", folder)
    return ours, f"{compiler} A.cpp -o .ready/a"


def watch(folder: Path) -> Work:
    ours, compiler = contest(folder)
    running = contextlib.ExitStack()
    command = f"{ours} --watch --json --quiet".split()
    watcher = running.enter_context(subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True))
    running.callback(watcher.send_signal, signal.SIGINT)

    def await_verdict() -> None:
        line = watcher.stdout.readline() if watcher.stdout else ""
        if not line or not json.loads(line)["ok"]:
            running.close()
            sys.exit(f"`run A --watch` did not accept A.cpp: {line}")

    def save() -> float:
        # A save comes at any point between two of the watcher's looks.
        time.sleep(random.uniform(0.2, 0.3))
        began = time.monotonic()
        with (folder / "A.cpp").open("a") as source:
            source.write(f"// {began}\n")
        await_verdict()
        return time.monotonic() - began

    await_verdict()
    timers = {"Blockhouse": save, "floor": timed(f"{compiler} {LINKING} -I .ready", folder)}
    return Work("Save to verdict under --watch, with user flags", timers, plus={"floor": 0.05}, running=running)


def lsp(folder: Path) -> Work:
    """From writing the file and telling the server, to the message with the verdict."""
    _, compiler = contest(folder)
    running = contextlib.ExitStack()
    command = f"env XDG_CONFIG_HOME={folder}/.config blockhouse lsp".split()
    server = running.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    to_server, from_server, source = server.stdin, server.stdout, folder / "A.cpp"
    assert to_server and from_server
    document = {"uri": source.as_uri(), "version": 0}

    def send(method: str, params: object, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        to_server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        to_server.flush()

    def shown() -> str:
        while header := from_server.readline():
            message = json.loads(from_server.read(int(header.split()[1]) + 2))
            if message.get("method") == "window/showMessage":
                return str(message["params"]["message"])
        return "the server has ended"

    def save() -> float:
        text = f"{source.read_text()}// {time.monotonic()}\n"
        send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        began = time.monotonic()
        source.write_text(text)
        send("textDocument/didSave", {"textDocument": document})
        verdict, taken = shown(), time.monotonic() - began
        if verdict != "A.cpp: accepted on 3 cases":
            running.close()
            sys.exit(f"`lsp` did not accept A.cpp: {verdict}")
        # What the server tidies up after a verdict must not slow the floor.
        time.sleep(0.2)
        return taken

    send("initialize", {"capabilities": {"window": {"workDoneProgress": True}}}, id=1)
    send("textDocument/didOpen", {"textDocument": {**document, "text": source.read_text()}})
    timers = {"Blockhouse": save, "floor": timed(f"{compiler} {LINKING} -I .ready", folder)}
    return Work("Save to verdict in an editor, with user flags", timers, plus={"floor": 0.05}, running=running)


def error(folder: Path) -> Work:
    """The shell runs the compiler as a contestant would; the floor gives it a precompiled header."""
    ours, compiler = contest(folder)
    shell("echo 'int slip() { return totl; }' >> A.cpp", folder)

    def failing(command: str) -> Timer:
        return timed(f'log=$({command} 2>&1) && exit 1; [[ $log == *"not declared"* ]]', folder)

    timers = {"Blockhouse": failing(ours), "shell": failing(compiler), "floor": failing(f"{compiler} -I .ready")}
    return Work("A compile error", timers, {"shell": 1})


def bulk(folder: Path) -> Work:
    bulk_case(folder, 90)
    peers = for_peers(folder)
    shell("blockhouse run", folder)
    print(f"Blockhouse's own peak on 90 MB: {peak_mib(['blockhouse', 'run'], folder):.1f} MiB (target: under 64)")
    timers = {
        "Blockhouse": timed("blockhouse run", folder),
        "oj": timed(f"{peers['oj']} ./counter", folder),
        "BAPCtools": timed(peers["bt"], folder),
        "floor": timed(loop("./counter"), folder),
    }
    return Work("One case with 90 MB of output", timers, {"floor": 1.3})


def adders(folder: Path, extension: str, language: str, run: str, target: float) -> Work:
    """The shell makes its inputs itself, and its time is that for 50 tests, scaled up."""
    write(folder / "input.spec", "1..1e9, 1..1e9\n")
    for name in ("a", "brute"):
        write(folder / f"{name}.{extension}", ADDERS[extension])
    loop = f"for _ in $(seq 50); do echo $RANDOM $RANDOM > in; {run} < in > out; {run} < in > ans; cmp out ans; done"
    ours = timed(f"blockhouse stress a.{extension} --against brute.{extension} --count 3000", folder)
    timers = {"Blockhouse": ours, "shell": timed(loop, folder, 3000 / 50)}
    return Work(f"Stress {language} on 3,000 sums", timers, faster={"shell": target})


def python(folder: Path) -> Work:
    work = adders(folder, "py", "Python", "python3 a.py", 50)
    write(folder / ".peers/all.py", f"for _ in range(3000): exec({ADDERS['py']!r})\n")
    work.timers["floor"] = unbroken("python3 all.py", "123456789 987654321\n" * 3000, folder)
    return work


def java(folder: Path) -> Work:
    write(folder / ".classes/Main.java", ADDERS["java"])
    shell("javac .classes/Main.java", folder)
    return adders(folder, "java", "Java", "java -cp .classes Main", 30)


def cached(folder: Path) -> Work:
    board_cases(folder, 3)
    write(folder / "solutions/a.cpp", BACKTRACK)
    timers = {
        "Blockhouse": timed("for _ in $(seq 50); do blockhouse run; done", folder, 1 / 50),
        "floor": floor("1 200 $(which solve) -- cases/*.in", folder),
    }
    return Work("Judge 1 solution on 3 cases, cached", timers, {"floor": 4})


WORKS = {
    work.__name__: work for work in (judge, stress, sweep, proof, edit, watch, lsp, error, bulk, python, java, cached)
}


def install_peers(folder: Path) -> None:
    peers = Path(os.environ.get("PEERS", folder / "peers"))
    if not (peers / "bin/bt").exists():
        subprocess.run([sys.executable, "-m", "venv", peers], check=True)
        subprocess.run(
            [peers / "bin/pip", "-q", "install", "online-judge-tools", "bapctools", "setuptools"], check=True
        )
    for tool in ("oj", "bt"):
        (folder / "bin" / tool).symlink_to(peers.resolve() / "bin" / tool)
    # With this, oj does not look for an update.
    seen = {"time": int(time.time()), "version": "0.0.0"}
    notes = {"online-judge-tools": seen, "online-judge-api-client": seen}
    write(folder / "cache/online-judge-tools/pypi.json", json.dumps(notes))


def measure(work: Work) -> dict[str, float]:
    """After one run to fill each cache, the median of rounds in which the contenders take turns."""
    rounds = {name: 1 if timer() > SLOW else ROUNDS for name, timer in work.timers.items()}
    times: dict[str, list[float]] = {name: [] for name in work.timers}
    for turn in range(ROUNDS):
        for name in (name for name in work.timers if turn < rounds[name]):
            times[name].append(work.timers[name]())
    return {name: statistics.median(taken) for name, taken in times.items()}


def report(work: Work, times: dict[str, float]) -> bool:
    print(work.title)
    for name, taken in times.items():
        print(f"  {name:14}{taken:10.4f} s")
    ours = times["Blockhouse"]
    best = min((times[name] for name in ("oj", "BAPCtools", "shell") if name in times), default=0)
    rivals = {**times, "best peer": best}
    targets = [(f"{ours / times[n]:.2f}x the {n}; at most {x}", ours <= x * times[n]) for n, x in work.within.items()]
    targets += [
        (f"{rivals[n] / ours:.1f}x faster than {n}; at least {x}", ours * x <= rivals[n])
        for n, x in work.faster.items()
    ]
    targets += [
        (f"{(ours - times[n]) * 1000:.0f} ms over the {n}; at most {x * 1000:.0f}", ours <= times[n] + x)
        for n, x in work.plus.items()
    ]
    for words, met in targets:
        print(f"  {'met   ' if met else 'MISSED'} {words}", flush=True)
    return all(met for _, met in targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("works", nargs="*", metavar="WORK", help=", ".join(WORKS))
    arguments = parser.parse_args()
    results, all_met = {}, True
    with scratch() as folder:
        names = arguments.works or list(WORKS)
        if set(names) - {"watch", "lsp", "error", "python", "java", "cached"}:
            install_peers(folder)
        for name in names:
            (folder / name).mkdir()
            work = WORKS[name](folder / name)
            with work.running:
                results[work.title] = measure(work)
            all_met &= report(work, results[work.title])
    if arguments.plot:
        arguments.plot.write_text(plot(results))
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
