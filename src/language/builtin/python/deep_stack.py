"""Runs the script that its first argument names as the interpreter would, but with a large stack.

One that sets the stack of its own threads stays on the main thread, and gets as much as Windows gives.
"""

import _thread
import os
import sys

LARGEST = 255 << 20


def main() -> None:
    del sys.argv[0]
    path, ended = sys.argv[0], _thread.allocate_lock()
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    with open(path, "rb") as file:
        source = file.read()
    code, stack_size = compile(source, path, "exec"), _thread.stack_size
    for name in {"_thread", "threading"} & sys.modules.keys():
        vars(sys.modules[name]).update(stack_size=lambda size=0: stack_size(min(size, LARGEST)))
    module = type(sys)("__main__")
    vars(module).update(__file__=path, __builtins__=sys.modules["builtins"])
    sys.modules["__main__"] = module
    raised = []

    def run() -> None:
        try:
            stack_size(0)
            exec(code, vars(module))
        except BaseException as error:
            raised.append(error)
        ended.release()

    ended.acquire()
    try:
        if b"stack_size" in source:
            run()
        else:
            stack_size(LARGEST)
            _thread.start_new_thread(run, ())
    except (RuntimeError, ValueError):
        run()
    ended.acquire()
    for error in raised:
        if isinstance(error, SystemExit):
            raise error
        frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


main()
