# Has the accident that its input names, and otherwise prints 5.
import atexit
import mmap
import os
import sys
import threading
import time


def spin(seconds):
    while time.process_time() < seconds:
        sum(range(1000))


def descend(depth):
    return descend(depth - 1) + 0 if depth else 0


kind = input()
if kind == "echo":
    sys.stdout.writelines(sys.stdin)
    sys.exit()
if kind in ("blanks", "unended", "silent"):
    print({"blanks": "5 \n\n", "unended": "5", "silent": ""}[kind], end="")
    sys.exit()
if kind == "late":
    # The answer comes from a thread and an exit handler, through a file that is never closed.
    out = open(1, "w", closefd=False)
    atexit.register(out.flush)
    threading.Timer(0.05, out.write, ["5\n"]).start()
    sys.exit()
if kind == "chatty":
    sys.stderr.writelines("%999d\n" % i for i in range(6000))
if kind == "deep":
    sys.setrecursionlimit(100000)
    descend(20000)
if kind == "untouched":
    table = mmap.mmap(-1, 400000000)
if kind == "child" and os.name == "nt":
    os.spawnl(os.P_NOWAIT, sys.executable, "python", "-c", "__import__('time').sleep(6)")
elif kind == "child" and os.fork() == 0:
    time.sleep(6)
    os._exit(0)
spin({"half": 0.5, "loop": 7, "slow": 1.3}.get(kind, 0))
if kind == "sleep":
    time.sleep(7)
if kind == "flood":
    sys.stdout.writelines("%999d\n" % i for i in range(200000))
if kind == "grow":
    blocks = [bytes([1 + i % 9]) * (1 << 20) for i in range(400)]
if kind == "recursion":
    descend(100000000)
if kind == "crash":
    int("2 3")
if kind == "prompt":
    print("Enter n: ", end="")
print(5)
if kind == "surplus":
    print(0)
sys.exit(kind == "status")
