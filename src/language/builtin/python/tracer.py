def _blockhouse_tracer() -> "tuple[object, object]":
    """Makes the functions that report. It takes nothing from the globals, which are the program's."""
    import sys
    from builtins import abs, float, getattr, int, len, ord, str, type  # noqa: UP029
    from os import write

    # caller.py moves standard output.
    output = getattr(sys, "blockhouse_output", 1)
    times = [0] * int("POINTS")
    classes, nearest = times[:], times[:]
    lefts: dict[int, int] = {}
    most = 1 << 126

    def reach(point: int) -> None:
        count = times[point] = times[point] + 1
        if not count & (count - 1):
            write(output, b"\x01%d\x02" % point)

    def side(point: int, which: int, value: object) -> object:
        if type(value) is int:
            number = value
        elif type(value) is float and -most < value < most:
            number = int(value)
        elif type(value) is str and len(value) == 1:
            number = ord(value)
        else:
            return value
        if which == 0:
            lefts[point] = number
            return value
        left, right = (number, 0) if which == 2 else (lefts.pop(point, most), number)
        apart = abs(left - right)
        kind = 4 << (left - right) + 2 if apart < 2 else 1 + (left < right)
        if (not classes[point] & kind or apart < nearest[point] >> 1) and abs(left) + abs(right) < most:
            if not classes[point] or apart < nearest[point]:
                nearest[point] = apart
            classes[point] |= kind
            write(output, b"\x01%d %d %d\x02" % (point, left, right))
        return value

    return reach, side


_blockhouse_reach, _blockhouse_side = _blockhouse_tracer()
