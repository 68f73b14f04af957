"""Loads the file that BLOCKHOUSE_CALLED names, evaluates standard input in it, and prints the value as a literal.

The value is all that reaches standard output: what the file prints goes to standard error.
The answer is never here, so there is nothing for the file to find or to fool.
"""

import _ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, ModuleType
    from typing import Any

    Names = dict[str, Any]

CASE = "<case>"
# judge/call.rs knows these too.
BAD_CASE = 96
MOST_DEPTH = 200
# The flags by which `from __future__` holds for later statements, in each version's numbering.
FUTURE = 0x1000000 if sys.version_info >= (3, 8) else 0x100000  # noqa: UP036
# So many reads of an empty input are a loop that asks again.
MOST_READS = 20


class Stop(BaseException):
    """Ends a statement that waits for input."""


def is_demonstration(statement: "Any") -> bool:
    callee = getattr(statement.value, "func", None) if isinstance(statement, _ast.Expr) else None
    return isinstance(statement, _ast.Assert) or getattr(callee, "id", "") == "print"


def prepare(source: "str | bytes", file: str) -> "Callable[[Names], None]":
    """What runs each statement of a file in turn. One that fails costs only itself."""
    tree: Any = compile(source, file, "exec", _ast.PyCF_ONLY_AST)
    parts, flags = [], 0
    for statement in [it for it in tree.body if not is_demonstration(it)]:
        tree.body = [statement]
        code = compile(tree, file, "exec", flags)
        flags |= code.co_flags & FUTURE
        parts.append((statement.lineno, code))

    def run(names: "Names") -> None:
        tracer = sys.gettrace()
        for line, code in parts:
            try:
                exec(code, names)
            except KeyboardInterrupt:
                raise
            except (Stop, EOFError, SystemExit):
                sys.settrace(tracer)
            except BaseException as error:
                tell(f"{os.path.basename(file)}, line {line}, was passed over: {describe(error)}\n")

    return run


def describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:
        return type(error).__name__


def tell(text: str) -> None:
    """Writes after all that the file has printed, whatever it has done to the streams."""
    try:
        sys.stdout.flush()
    except Exception:
        pass
    os.write(2, text.encode(errors="replace"))


def guard_input() -> None:
    """Has `input` end a loop that catches every exception and asks again, by raising one in its handler too."""
    read, failures = builtins.input, [0]

    def interrupt(_frame: "FrameType", event: str, _argument: object) -> "Any":
        if event == "line":
            raise Stop("it keeps asking for input")
        return interrupt

    def input(prompt: object = "") -> str:
        try:
            return read(prompt)
        except (EOFError, ValueError):  # `exit` closes the input.
            failures[0] += 1
            frame: FrameType | None = sys._getframe(1)
            if failures[0] > MOST_READS:
                sys.settrace(lambda *_: None)
                while frame and frame.f_code.co_filename != __file__:
                    frame.f_trace, frame = interrupt, frame.f_back
            raise

    vars(builtins)["input"] = input


def guard_imports(folder: str) -> None:
    """Has the modules in `folder` loaded as the file itself is."""
    machinery: Any = sys.modules["_frozen_importlib_external"]

    def exec_module(loader: "Any", module: "ModuleType") -> None:
        prepare(loader.get_data(loader.path), loader.path)(vars(module))

    loader = type("Loader", (machinery.SourceFileLoader,), {"exec_module": exec_module})
    others = machinery._get_supported_file_loaders()
    sys.path_importer_cache[folder] = machinery.FileFinder(folder, (loader, [".py"]), *others)


def plain(value: "Any") -> object:
    """A number of the standard library's or of NumPy's as a built-in one."""
    kind = type(value)
    for module, name in ("fractions", "Fraction"), ("decimal", "Decimal"):
        if kind is getattr(sys.modules.get(module), name, None):
            near = float(value)
            return int(value) if near.is_integer() and int(value) == value else near
    return value.item() if issubclass(kind, getattr(sys.modules.get("numpy"), "generic", ())) else value


def literal(value: "Any", around: "tuple[int, ...]" = ()) -> str:
    """Goes by what the built-in type holds, and calls no method of a subclass. What has no literal is in `<>`."""
    value = plain(value)
    kind = type(value)
    if value is None or kind is bool:
        return repr(value)
    if issubclass(kind, bytearray):
        return repr(bytes(bytearray.__iter__(value)))
    base: Any
    for base in int, float, complex, str, bytes:
        if issubclass(kind, base):
            return str(base.__repr__(value))
    if id(value) in around or len(around) >= MOST_DEPTH:
        return "<...>"
    around += (id(value),)
    if issubclass(kind, dict):
        pairs = [f"{literal(key, around)}: {literal(item, around)}" for key, item in dict.items(value)]
        return "{" + ", ".join(pairs) + "}"
    for base in list, tuple, set, frozenset:
        if issubclass(kind, base):
            items = [literal(item, around) for item in base.__iter__(value)]
            if base is list:
                return f"[{', '.join(items)}]"
            if base is tuple:
                return f"({', '.join(items)}{',' * (len(items) == 1)})"
            # The same set must always read the same.
            return "{" + ", ".join(sorted(items, key=lambda it: (len(it), it))) + "}" if items else "set()"
    return f"<{kind.__name__} object>"


def read_case() -> "Callable[[Names], object]":
    try:
        tree: Any = compile(sys.stdin.buffer.read().lstrip(b" \t"), CASE, "exec", _ast.PyCF_ONLY_AST)
        if not tree.body or not isinstance(tree.body[-1], _ast.Expr):
            raise SyntaxError("it does not end with an expression")
        if is_demonstration(tree.body[-1]):
            raise SyntaxError("the value of `print(…)` is always None; leave out the `print`")
        last = compile(_ast.Expression(tree.body.pop().value), CASE, "eval")
        first = compile(tree, CASE, "exec")
    except (SyntaxError, ValueError) as error:
        tell(f"{error}\n".replace(f"{CASE}, ", ""))
        sys.exit(BAD_CASE)

    def evaluate(names: "Names") -> object:
        # A variable of the file's that is called `sum` or `list` is not what the case means by that.
        hidden = {name: it for name, it in vars(builtins).items() if callable(it) and not callable(names.get(name, it))}
        before = dict(names)
        exec(first, names)
        return eval(last, names, {name: it for name, it in hidden.items() if names.get(name) is before[name]})

    return evaluate


def report(error: BaseException) -> None:
    """Prints the traceback with none of our frames."""
    kept, entry = [], error.__traceback__
    while entry:
        file = entry.tb_frame.f_code.co_filename
        if file not in (__file__, CASE) and not file.startswith("<frozen importlib"):
            kept.append(entry)
        entry = entry.tb_next
    for outer in reversed(kept):
        entry = type(outer)(entry, outer.tb_frame, outer.tb_lasti, outer.tb_lineno)
    tell("\n" if kept else "\nTraceback (most recent call last):\n")
    error.__cause__ = None
    sys.stderr = sys.__stderr__
    sys.__excepthook__(type(error), error.with_traceback(entry), entry)


def call(load: "Callable[[Names], None]") -> None:
    """`load` runs the file."""
    evaluate = read_case()
    sys.stdout.flush()
    output = vars(sys)["blockhouse_output"] = os.dup(1)
    os.dup2(2, 1)
    guard_input()
    guard_imports(sys.path[0])
    name = os.path.splitext(os.path.basename(sys.argv[0]))[0].strip("_") or "main"
    module = type(sys)(name if name not in sys.modules else f"{name}_")
    module.__file__ = sys.argv[0]
    sys.modules[module.__name__] = module
    load(vars(module))
    try:
        value = evaluate(vars(module))
        getattr(sys, "set_int_max_str_digits", abs)(0)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 5 * MOST_DEPTH))
        text = f"{literal(value)}\n".encode(errors="backslashreplace")
    except BaseException as error:
        report(error)
        sys.exit(1)
    tell("")
    while text:
        text = text[os.write(output, text) :]


def main() -> None:
    path = sys.argv[0] = os.environ.pop("BLOCKHOUSE_CALLED")
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    with open(path, "rb") as file:
        source = file.read()
    if "BLOCKHOUSE_EDIT" in os.environ:
        # It is probe.py, which makes an edit and then calls back.
        exec(compile(source, path, "exec"), {"blockhouse_caller": sys.modules[__name__]})
    else:
        call(prepare(source, path))


if __name__ == "__main__":
    main()
