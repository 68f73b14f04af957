"""A started Python that forks for each input, in place of starting anew.

It answers the launcher's messages (see message.rs) on stdin. The forked child
leaves `serve`, and runs the script as `__main__`.
"""

import sys

STARTED_WITH = set(sys.modules)

import _socket
import atexit
import gc
import io
import os
import resource
import time
from types import CodeType, ModuleType

# Imported ahead if the script names them. None has state that a fork would spoil.
# fmt: off
COMMON = {
    "array", "bisect", "collections", "copy", "dataclasses", "decimal", "fractions", "functools",
    "heapq", "itertools", "math", "operator", "random", "re", "string", "threading", "typing",
}
# fmt: on
SIGKILL = 9
HEADER = 5


def serve() -> "list[bytes]":
    """Returns only in a child, with the strings of its request."""
    link = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, os.dup(0))
    link.send(os.getppid().to_bytes(4, "little"))
    while True:
        request, control, _, _ = link.recvmsg(1 << 17, 64)
        if not request:
            os._exit(0)
        streams = list(memoryview(control[0][2]).cast("i"))
        began = time.monotonic()
        child = os.fork()
        if child == 0:
            link.close()
            return become(request, streams)
        for stream in streams:
            os.close(stream)
        _, status, used = os.wait4(child, 0)
        try:
            os.killpg(child, SIGKILL)
        except OSError:
            pass
        cpu, wall = used.ru_utime + used.ru_stime, time.monotonic() - began
        reply = (0, 0, status, int(cpu * 1e6), int(wall * 1e6), used.ru_maxrss * 1024)
        link.send(b"".join(number.to_bytes(8, "little") for number in reply))


def become(request: bytes, streams: "list[int]") -> "list[bytes]":
    """Takes on the streams, limits and folder that a cold start would have had."""
    os.setpgid(0, 0)
    for target, stream in enumerate(streams):
        os.dup2(stream, target)
        os.close(stream)
    seconds, _, size, _, words = (int.from_bytes(request[8 * at : 8 * at + 8], "little") for at in range(HEADER))
    for kind, value in ((resource.RLIMIT_CPU, seconds), (resource.RLIMIT_FSIZE, size)):
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (value if hard < 0 else min(value, hard), hard))
    strings = request[8 * HEADER :].split(b"\0")
    os.chdir(strings[0])
    return strings[2 : 1 + words]


def prepare(path: str) -> CodeType:
    """Compiles the script, and leaves the interpreter as `python3 SCRIPT` would find it."""
    for name in set(sys.modules) - STARTED_WITH:
        del sys.modules[name]
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    with io.FileIO(path) as script:
        code = compile(script.readall(), path, "exec", dont_inherit=True)
    own = {name.partition(".")[0] for name in os.listdir(sys.path[0])}
    if not own & COMMON:
        for name in COMMON.intersection(code.co_names):
            __import__(name)
    return code


def run() -> None:
    code = prepare(sys.argv[1])
    if hasattr(gc, "freeze"):
        gc.freeze()
    sys.argv = [os.fsdecode(word) for word in serve()]
    # The old stdin was made for a socket, and believes that it cannot seek.
    stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, closefd=False)), "utf-8", "surrogateescape", "\n")
    for name in ("stdin", "__stdin__"):
        setattr(sys, name, stdin)
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__=sys.argv[0], __builtins__=sys.modules["builtins"], __annotations__={}, __cached__=None)
    before = (len(sys.modules), sys.stdout, sys.stderr)
    try:
        exec(code, vars(main))
    except SystemExit as stop:
        if stop.code is not None and (type(stop.code) is not int or stop.code != 0):
            raise
    plain = before == (len(sys.modules), sys.stdout, sys.stderr) and "ctypes" not in code.co_names
    if plain and sys.implementation.name == "cpython":
        del main
        leave()


def leave() -> None:
    """Takes the steps of a shutdown that a script can notice, and skips freeing the interpreter.

    That would copy most of its pages, and cost more than all the rest. A script that fails, or
    has loaded a module or replaced a stream, gets the ordinary shutdown.
    """
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    del sys.modules["__main__"]
    gc.collect()
    flush()
    os._exit(0)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except ValueError:
            pass  # The script has closed it.


run()
