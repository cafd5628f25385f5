"""The fork server for Python: run a solution on many inputs, in a new fork for each input.

fxx copies this script beside the solution. Its arguments are the modules to import once for all the
forks, joined by commas, and then the solution's file and arguments. running/fork_server.py
describes its input and output.
"""

import atexit
import gc
import os
import sys
from types import CodeType, ModuleType


def _run_as_main(code: CodeType) -> None:
    """Run the solution and exit as Python would, but skip the slow teardown of every module."""
    sys.modules["__main__"] = module = ModuleType("__main__")
    module.__file__ = code.co_filename
    if numpy_random := sys.modules.get("numpy.random"):  # Forking reseeds only Python's `random`.
        numpy_random.seed()
    try:
        exec(code, vars(module))
    except SystemExit as stop:
        if isinstance(stop.code, int) and stop.code:
            os._exit(stop.code & 255)
        if stop.code:
            raise
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    vars(module).clear()  # This flushes any files that the solution left open.
    os._exit(0)


def _serve(modules: str, path: str, *arguments: str) -> None:
    sys.argv = [path, *arguments]
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    for name in filter(None, modules.split(",")):
        try:  # noqa: SIM105  # Importing contextlib would slow every fork.
            __import__(name)
        except ImportError:
            pass
    getattr(gc, "freeze", int)()  # PyPy has no gc.freeze, and int() does nothing.
    with open(os.dup(0), "rb") as inputs:
        in_memory = getattr(os, "memfd_create", None)
        os.dup2(in_memory("input") if in_memory else os.open("input", os.O_RDWR | os.O_CREAT), 0)
        os.write(1, b"!")
        for size in iter(inputs.readline, b""):
            data = inputs.read(int(size))
            if os.environ["FXX_FORK_SERVER"] == "argument":
                sys.argv[-1], data = data.decode(), b""
            os.ftruncate(0, os.pwrite(0, data, 0))
            os.lseek(0, 0, os.SEEK_SET)
            if not (child := os.fork()):
                _run_as_main(code)
            _, status, usage = os.wait4(child, 0)
            if status and os.environ["FXX_FORK_SERVER"] != "codes":
                return
            exit_code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else 255
            microseconds = (usage.ru_utime + usage.ru_stime) * 1e6
            os.write(1, b"\0fxx %d %d %d\n" % (microseconds, usage.ru_maxrss, exit_code))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
