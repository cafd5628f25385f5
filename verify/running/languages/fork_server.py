"""Copied beside a Python solution, to fork it for each input of a pack: see running/fork_server.py.

Its arguments are the solution's file and the modules to import once for all the forks.
"""

import atexit
import gc
import os
import sys
from types import CodeType, ModuleType


def _as_main(code: CodeType) -> None:
    """Run it and end as Python would, but without the slow teardown of every module."""
    sys.modules["__main__"] = module = ModuleType("__main__")
    module.__file__ = code.co_filename
    if numpy_random := sys.modules.get("numpy.random"):  # Python's own `random` does this itself.
        numpy_random.seed()
    try:
        exec(code, vars(module))
    except SystemExit as stop:
        if stop.code:
            raise
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    vars(module).clear()  # This flushes the files that it opened itself.
    os._exit(0)


def _run_pack(path: str, modules: "list[str]") -> None:
    sys.argv = [path]
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    for name in modules:
        try:  # noqa: SIM105  # To import contextlib would slow every fork.
            __import__(name)
        except ImportError:
            pass
    getattr(gc, "freeze", int)()  # PyPy lacks it.
    with open(os.dup(0), "rb") as pack:
        in_memory = getattr(os, "memfd_create", None)
        os.dup2(in_memory("input") if in_memory else os.open("input", os.O_RDWR | os.O_CREAT), 0)
        for size in iter(pack.readline, b""):
            os.ftruncate(0, os.pwrite(0, pack.read(int(size)), 0))
            os.lseek(0, 0, os.SEEK_SET)
            if not (child := os.fork()):
                _as_main(code)
            _, status, used = os.wait4(child, 0)
            if status:
                return
            os.write(
                1, b"\0fxx %d %d 0\n" % ((used.ru_utime + used.ru_stime) * 1e6, used.ru_maxrss)
            )


if __name__ == "__main__":
    _run_pack(sys.argv[1], sys.argv[2:])
