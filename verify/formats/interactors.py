"""Adapt an interactor to an ICPC package, where it must accept with 42 and reject with 43."""

from pathlib import Path

from verify.formats.checkers import LOAD

_CALLS_INTERACT = """
import os
import random


def write(data):
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        pass


with open(sys.argv[1], "rb") as file:
    text = file.read().decode(errors="surrogateescape")
random.seed(text)
try:
    verdict, _ = talk(problem.interact, text, Talker(lambda: os.read(0, 65536), write))
except (AssertionError, WrongOutput) as error:
    with open(os.path.join(sys.argv[3], "judgemessage.txt"), "wb") as file:
        file.write(str(error).encode(errors="replace"))
    verdict = False
os._exit(42 if ({none_accepts} if verdict is None else verdict) else 43)
"""
# This C code includes no header and renames the libc functions that it calls, so no name clashes.
_FORKS = """/* Added by fxx: this passes Kattis's arguments on in testlib's order, and turns
   testlib's exit codes into 42 and 43. Any other end counts as a failure of the interactor. */
int fxx_fork(void) __asm__("fork");
int fxx_wait(int, int *, int) __asm__("waitpid");
void fxx_exit(int) __asm__("_exit");
__attribute__((constructor(101))) static void fxx_adapt(int argc, char **argv) {
    int status, child = fxx_fork();
    if (!child && argc > 3) argv[3] = argv[2], argv[2] = (char *)"/dev/null";
    if (!child) return;
    if (child < 0 || fxx_wait(child, &status, 0) < 0) fxx_exit(1);
    if (status == 256 || status == 512 || status == 1024 || status == 2048) fxx_exit(43);
    fxx_exit(status ? 1 : 42);
}
"""


def of_problem_file(source: str, none_accepts: bool) -> str:
    """Return an interactor that calls the `interact` function in a user's Python problem file."""
    talking = Path(__file__).with_name("talking.py").read_text(encoding="utf-8")
    calls = _CALLS_INTERACT.format(none_accepts=none_accepts)
    return f"{talking}\n\n{LOAD.format(source=source)}{calls}"


def of_testlib(source: str) -> str:
    return _FORKS + source
