"""Makes `python3 SCRIPT` a fork server, by the protocol in exec/unix/client/fork_server.rs.

Python imports this as `sitecustomize`, just before it would run the script. Only
forked children finish that import, so the interpreter itself then runs the script,
reports its errors and shuts down, with no frame of ours on the stack.
"""

import os
import sys

# Imported ahead if the script imports them. None has state that a fork would spoil.
# fmt: off
COMMON = {
    "array", "bisect", "collections", "copy", "dataclasses", "decimal", "fractions", "functools",
    "heapq", "itertools", "math", "operator", "random", "re", "string", "threading", "typing",
}
# A statement made only of these, as `input = sys.stdin.readline`, cannot see what has been imported.
BLIND = {
    "Assign", "Expr", "Call", "Constant", "BinOp", "Add", "Sub", "Mult", "Pow", "LShift", "Load",
    "sys", "stdin", "stdout", "buffer", "read", "readline", "write", "setrecursionlimit",
}
# fmt: on
LIBRARY = os.path.join(os.path.dirname(__file__), "persistent.so")
SIGKILL = 9
HEADER = 5
ONLY_AST = 0x400
# Freeing more objects than this takes time that the script must be charged for.
MOST_OBJECTS = 5000


def uninstall() -> "ImportError | None":
    """Undoes what got this file imported, and imports the module that it hid, if any."""
    folder, _, rest = os.environ["PYTHONPATH"].partition(os.pathsep)
    if rest:
        os.environ["PYTHONPATH"] = rest
    else:
        del os.environ["PYTHONPATH"]
    sys.path_importer_cache.pop(sys.path.pop(sys.path.index(folder)), None)
    del sys.modules["sitecustomize"]
    try:
        __import__("sitecustomize")
    except ImportError as error:
        return error.with_traceback(None)
    return None


def names_in(node: object) -> "set[str]":
    """The names that a statement reads, and the kinds of its parts."""
    if isinstance(node, list):
        return set().union(*map(names_in, node))
    fields = getattr(node, "_fields", None)
    if fields is None or type(getattr(node, "ctx", None)).__name__ == "Store" and "id" in fields:
        return set()
    own = getattr(node, "id", getattr(node, "attr", type(node).__name__))
    return {own} | names_in([getattr(node, field, None) for field in fields])


def imports(source: bytes) -> "list[str]":
    """The script's first imports, up to a statement that could notice that the rest were made early."""
    names: list[str] = []
    for statement in getattr(compile(source, "", "exec", ONLY_AST), "body", []):
        kind = type(statement).__name__
        if kind == "Import":
            modules = [alias.name for alias in statement.names]
        elif kind == "ImportFrom" and not statement.level:
            modules = [statement.module]
        elif names_in(statement) <= BLIND:
            continue
        else:
            break
        for module in modules:
            if module.partition(".")[0] in COMMON:
                names.append(module)
            elif module not in sys.modules and module not in sys.builtin_module_names:
                return names
    return names


def preload(names: "list[str]") -> None:
    """Gives up on serving if a file of the user's would have been imported in a module's place."""
    folders = [os.path.dirname(os.path.realpath(sys.argv[0]))]
    folders += os.environ.get("PYTHONPATH", "").split(os.pathsep)
    own = {name.partition(".")[0] for it in folders if os.path.isdir(it) for name in os.listdir(it)}
    before = set(sys.modules)
    if not own & COMMON:
        for name in names:
            __import__(name)
    if own & (set(sys.modules) - before):
        os._exit(1)


def serve(startup: float) -> None:
    """Returns only in a child. Each is charged for the time and the pages that a fork saves it."""
    with open("/proc/self/statm", "rb") as statm:
        mapped = int(statm.read().split()[2]) * resource.getpagesize()
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, os.dup(2))
    connection.send(os.getppid().to_bytes(8, "little"))
    loaded = len(sys.modules)
    while True:
        request, control, _, _ = connection.recvmsg(1 << 17, 64)
        if not request:
            os._exit(0)
        streams = list(memoryview(control[0][2]).cast("i"))
        began = time.monotonic()
        child = os.fork()
        if child == 0:
            connection.close()
            while len(sys.modules) > loaded:
                sys.modules.popitem()  # `wait4` imports modules of its own.
            return apply(request, streams)
        for stream in streams:
            os.close(stream)
        _, status, used = os.wait4(child, 0)
        try:
            os.killpg(child, SIGKILL)
        except OSError:
            pass
        cpu, wall = startup + used.ru_utime + used.ru_stime, time.monotonic() - began
        reply = (0, 0, status, int(cpu * 1e6), int(wall * 1e6), mapped + used.ru_maxrss * 1024)
        connection.send(b"".join(number.to_bytes(8, "little") for number in reply))


def apply(request: bytes, streams: "list[int]") -> None:
    """Takes on the streams, limits, folder and arguments that a plain run would have had."""
    os.setpgid(0, 0)
    for target, stream in enumerate(streams):
        os.dup2(stream, target)
        os.close(stream)
    seconds, _, size, _, words = memoryview(request)[: 8 * HEADER].cast("Q")
    for kind, value in ((resource.RLIMIT_CPU, seconds), (resource.RLIMIT_FSIZE, size)):
        hard = resource.getrlimit(kind)[1]
        limit = value if hard < 0 else min(value, hard)
        resource.setrlimit(kind, (limit, limit))
    strings = request[8 * HEADER :].split(b"\0")
    os.chdir(strings[0])
    for word in strings[3 : 1 + words]:
        sys.argv.append(os.fsdecode(word))
        getattr(sys, "orig_argv", []).append(sys.argv[-1])
    if stat.S_ISSOCK(os.fstat(2).st_mode):
        persist()


def persist() -> None:
    """Returns once for each run, with all memory as it was the first time: see exec/unix/linux/persistent.c."""
    if sys.implementation.name != "cpython":
        os._exit(1)
    random = sys.modules.get("random")
    try:
        _imp.create_dynamic(sys.modules["_frozen_importlib"].ModuleSpec("persistent", None, origin=LIBRARY))
    except SystemError:
        if random:
            random.seed()
    except ImportError:
        os._exit(1)


def state() -> "list[object]":
    return [len(sys.modules), sys.stdout, sys.stderr, atexit._ncallbacks()]


def exit_early(before: "list[object]") -> None:
    """Skips freeing the interpreter, which costs more than all the rest, if no script could tell.

    That is so when the script ran to its end, and left nothing that acts when it is freed.
    """
    made = gc.get_objects()
    gc.unfreeze()
    main = vars(sys.modules["__main__"])
    # Python removes these two names after the script, unless that ended by `SystemExit`.
    finished = "__file__" not in main and "__cached__" not in main
    started = type(main.get("__loader__")).__name__ == "SourceFileLoader"
    if not (started and finished) or hasattr(sys, "last_value"):
        return
    if state() != before or len(made) > MOST_OBJECTS:
        return
    for kind in set(map(type, made)):
        if hasattr(kind, "__del__"):
            return
    if any(it.__callback__ for it in made if type(it) is _weakref.ref and not isinstance(it(), type)):
        return
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, ValueError):
        return
    atexit.unregister(exit_early)
    atexit._run_exitfuncs()
    os._exit(0)


def start() -> None:
    with open(sys.argv[0], "rb") as script:
        source = script.read()
    names = imports(source)
    began = time.process_time()
    preload(names)
    startup = STARTUP + time.process_time() - began
    # A script that names one of these could see the shortcut, or defeat its checks.
    inspects = any(word in source for word in (b"atexit", b"gc.", b"from gc", b"gc as", b"ctypes"))
    if sys.implementation.name == "cpython" and not inspects:
        before: list[object] = []
        atexit.register(exit_early, before)
        before += state()
        gc.freeze()
    serve(startup)


# Before 3.8 the arguments are set after this import.
if not getattr(sys, "argv", [""])[0]:
    os._exit(1)
MISSING = uninstall()
LOADED = set(sys.modules)

import time

STARTUP = time.process_time()

import _imp
import _socket
import _weakref
import atexit
import gc
import resource
import stat

for extra in set(sys.modules) - LOADED:
    del sys.modules[extra]
try:
    start()
except Exception:  # noqa: BLE001
    os._exit(1)  # Plain runs take over, and show the cause if it is the script's.
if MISSING:
    raise MISSING
