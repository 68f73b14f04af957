"""Runs the script that its first argument names as the interpreter would, but on a thread with a large stack."""

import _thread
import os
import sys


def main() -> None:
    del sys.argv[0]
    path, ended = sys.argv[0], _thread.allocate_lock()
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    module = type(sys)("__main__")
    vars(module).update(__file__=path, __builtins__=sys.modules["builtins"])
    sys.modules["__main__"] = module
    raised = []

    def run() -> None:
        try:
            _thread.stack_size(0)
            exec(code, vars(module))
        except BaseException as error:
            raised.append(error)
        ended.release()

    ended.acquire()
    try:
        _thread.stack_size(255 << 20)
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
