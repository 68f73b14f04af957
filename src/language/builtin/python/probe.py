"""Runs a program with the edit that the environment names, or makes each run of a sweep in turn.

It holds the text of each file of the program, and runs that when the file is imported.
It imports only inside functions, since the program shares its globals.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    from _typeshed import TraceFunction

    Module = Callable[[dict[str, object]], None]

# Where the cases are calls, caller.py has put itself here.
blockhouse_caller = globals().get("blockhouse_caller")


def blockhouse_trace() -> None:
    """Marks in the output each line that is reached."""
    import os
    import sys
    import threading

    seen = {0}

    def trace(frame: "FrameType", event: str, _: object) -> "TraceFunction | None":
        if frame.f_code.co_filename != "<edited>":
            return None
        if event == "line" and frame.f_lineno not in seen:
            seen.add(frame.f_lineno)
            os.write(getattr(sys, "blockhouse_output", 1), b"\x01%d\x02" % frame.f_lineno)
        return trace

    threading.settrace(trace)
    sys.settrace(trace)


blockhouse_compiled: "dict[tuple[int, str], Module | None]" = {}


def blockhouse_edited(source: bytes, choice: str) -> "list[str]":
    start, end, text = choice.split(" ")
    if start != "-1":
        source = source[: int(start)] + bytes.fromhex(text) + source[int(end) :]
    return source.decode().split("\n\0\n")


def blockhouse_compile(texts: "list[str]", index: int) -> "Module | None":
    """Lines are counted through all the files."""
    import builtins

    key = index, texts[index]
    if key not in blockhouse_compiled:
        blank = "".join("\n" * (text.count("\n") + 2) for text in texts[:index])
        try:
            if blockhouse_caller:
                blockhouse_compiled[key] = blockhouse_caller.prepare(blank + texts[index], "<edited>")
            else:
                code = builtins.compile(blank + texts[index], "<edited>", "exec")
                blockhouse_compiled[key] = lambda names: builtins.exec(code, names)
        except SyntaxError:
            blockhouse_compiled[key] = None
    return blockhouse_compiled[key]


def blockhouse_run(texts: "list[str]", choice: str) -> None:
    import builtins

    def execute(index: int, names: "dict[str, object]") -> None:
        run = blockhouse_compile(texts, index)
        if run is None:
            raise SystemExit(builtins.int("ILL_TYPED"))
        run(names)

    vars(builtins)["blockhouse_execute"] = execute
    if choice.startswith("-1 "):
        blockhouse_trace()
    if blockhouse_caller:
        blockhouse_caller.call(lambda names: execute(0, names))
    else:
        execute(0, globals())


def blockhouse_run_and_exit(texts: "list[str]", choice: str) -> None:
    """Ends without the interpreter's own clean-up, which takes longer than most runs."""
    import atexit
    import os
    import sys
    import threading

    status = 1
    try:
        try:
            blockhouse_run(texts, choice)
        except SystemExit as stop:
            if stop.code:
                raise
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        status = 0
    finally:
        os._exit(status)


def blockhouse_preload(source: bytes) -> None:
    """Imports once what every run would. The program's own modules cannot run yet, and so are left out."""
    import contextlib

    for line in [b"import atexit, threading", *source.splitlines()]:
        if line.startswith((b"import ", b"from ")):
            with contextlib.suppress(Exception):
                exec(line, {})


def blockhouse_sweep(source: bytes, least_ms: str, given: str, *runs: str) -> None:
    """Forks for each run and writes its frame."""
    import os
    import resource
    import signal

    blockhouse_preload(source)
    most, patience, inputs = int("MOST_OUTPUT"), 1.0, given.split(",")
    compiled, texts = "", [""]
    stdin, stdout = (os.open(".", os.O_TMPFILE | os.O_RDWR) for _ in range(2))
    os.write(1, b"\x01\x02")
    for index, run in enumerate(runs):
        number, choice = run.split(":")
        if choice != compiled:
            compiled, texts = choice, blockhouse_edited(source, choice)
            for place in range(len(texts)):
                blockhouse_compile(texts, place)
        for file, content in (stdin, bytes.fromhex(inputs[int(number)])), (stdout, b""):
            os.ftruncate(file, os.pwrite(file, content, 0))
            os.lseek(file, 0, os.SEEK_SET)
        if os.fork() == 0:
            os.dup2(stdin, 0)
            os.dup2(stdout, 1)
            resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
            signal.setitimer(signal.ITIMER_PROF, patience * (10 if choice.startswith("-1 ") else 1))
            blockhouse_run_and_exit(texts, choice)
        _, status, usage = os.wait3(0)
        is_slow = os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF
        output = os.pread(stdout, most, 0)
        end = b"finished" if status == 0 else b"slow" if is_slow else b"crashed"
        frame = b"%s %d\n%s" % (end, len(output), output)
        while frame:
            frame = frame[os.write(1, frame) :]
        if index == 0:
            patience = int(least_ms) / 1000 + (0 if is_slow else 3 * (usage.ru_utime + usage.ru_stime))
    os._exit(0)


def blockhouse_load(hexadecimal: str) -> None:
    import os

    source, choice = bytes.fromhex(hexadecimal), os.environ["BLOCKHOUSE_EDIT"]
    if ";" in choice:
        blockhouse_sweep(source, *choice.split(";"))
    blockhouse_run(blockhouse_edited(source, choice), choice)


blockhouse_load("SOURCE")
