"""Runs a program with the edit that the environment names, or reports the lines that it reaches."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any


def blockhouse_load(hexadecimal: str) -> None:
    import os
    import sys

    seen: "set[int]" = set()

    def trace(frame: "FrameType", event: str, _: object) -> "Any":
        if frame.f_code.co_filename != "<edited>":
            return None
        if event == "line" and frame.f_lineno not in seen:
            seen.add(frame.f_lineno)
            os.write(1, b"\x01%d\x02" % frame.f_lineno)
        return trace

    source = bytes.fromhex(hexadecimal)
    start, end, text = os.environ["BLOCKHOUSE_EDIT"].split(" ")
    if start == "-1":
        import threading

        threading.settrace(trace)
        sys.settrace(trace)
    else:
        source = source[: int(start)] + bytes.fromhex(text) + source[int(end) :]
    try:
        code = compile(source.decode(), "<edited>", "exec")
    except SyntaxError:
        sys.exit(int("ILL_TYPED"))
    exec(code, globals())


blockhouse_load("SOURCE")
