"""Runs a program with the edit that the environment names, or with each of several in turn.

It imports only inside functions, since the program shares its globals.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from _typeshed import TraceFunction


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
            os.write(1, b"\x01%d\x02" % frame.f_lineno)
        return trace

    threading.settrace(trace)
    sys.settrace(trace)


def blockhouse_sweep(given: str, *choices: str) -> str:
    """Forks for each choice and writes its frame. Returns only in the child, with its choice."""
    import os
    import resource
    import signal

    most, patience = int("MOST_OUTPUT"), 0.5
    os.write(1, b"\x01\x02")
    for index, choice in enumerate(choices):
        stdin, stdout = (os.open(".", os.O_TMPFILE | os.O_RDWR) for _ in range(2))
        os.pwrite(stdin, bytes.fromhex(given), 0)
        if os.fork() == 0:
            os.dup2(stdin, 0)
            os.dup2(stdout, 1)
            resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
            signal.setitimer(signal.ITIMER_PROF, patience)
            return choice
        _, status, usage = os.wait3(0)
        is_slow = os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF
        output = os.pread(stdout, most, 0)
        frame = b"%d\n%s" % (len(output), output) if status == 0 else b"slow\n" if is_slow else b"crashed\n"
        while frame:
            frame = frame[os.write(1, frame) :]
        os.close(stdin)
        os.close(stdout)
        if index == 0:
            patience = 0.04 + (0 if is_slow else 3 * (usage.ru_utime + usage.ru_stime))
    os._exit(0)


def blockhouse_load(hexadecimal: str) -> None:
    import os
    import sys

    source, choice = bytes.fromhex(hexadecimal), os.environ["BLOCKHOUSE_EDIT"]
    if ";" in choice:
        choice = blockhouse_sweep(*choice.split(";"))
    start, end, text = choice.split(" ")
    if start == "-1":
        blockhouse_trace()
    else:
        source = source[: int(start)] + bytes.fromhex(text) + source[int(end) :]
    try:
        code = compile(source.decode(), "<edited>", "exec")
    except SyntaxError:
        sys.exit(int("ILL_TYPED"))
    exec(code, globals())


blockhouse_load("SOURCE")
