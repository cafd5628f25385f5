"""Build input validators for an ICPC package, where exit code 42 means that an input is legal."""

from collections.abc import Sequence

from verify.formats.checkers import LOAD

# A validator that starts with one of these prefixes is a stub from fxx, and checks none of the
# input's rules. The second prefix comes from an older version of fxx.
STUB_PREFIXES = b"// No validator was given to fxx", b"// Accepts only the inputs that fxx drew"
PLACEHOLDER = f"""{STUB_PREFIXES[0].decode()}, so this accepts anything. Replace it.
int main() {{ return 42; }}
"""
_CALLS_VALIDATE = """
FLAGS = {flags!r}
every = [bounds for _, bounds in problem.SUBTASKS] if FLAGS else [{{}}]
named = [bounds for bounds, flags in zip(every, FLAGS) if flags == sys.argv[1:]]
text = sys.stdin.buffer.read().decode(errors="surrogateescape")
for bounds in named or every:
    try:
        verdict = problem.validate(text, **bounds)
    except Exception as error:
        print(repr(error), file=sys.stderr)
    else:
        if {none_accepts} if verdict is None else verdict:
            sys.exit(42)
sys.exit(43)
"""
_RUNS_PYTHON = """import sys

try:
    exec({source!r}, dict(__name__="__main__", __file__=__file__))
except SystemExit as stop:
    if stop.code:
        raise
sys.exit(42)
"""
# This C code includes no header and renames the libc functions that it calls, so no name clashes.
# It goes before the validator's source, so that the validator's macros cannot affect it.
_FORKS = """/* Added by fxx: exit code 0 becomes 42, and any other 43. */
int fxx_fork(void) __asm__("fork");
int fxx_wait(int, int *, int) __asm__("waitpid");
void fxx_exit(int) __asm__("_exit");
__attribute__((constructor(101))) static void fxx_adapt(void) {
    int status, child = fxx_fork();
    if (child) fxx_exit(child > 0 && fxx_wait(child, &status, 0) > 0 && !status ? 42 : 43);
}
"""


def of_problem_file(source: str, flags: Sequence[Sequence[str]], none_accepts: bool) -> str:
    """Return a validator that calls the `validate` function in a user's Python problem file.

    `flags` holds the validator's arguments for each subtask. If the validator gets any other
    arguments, it accepts an input that is legal in at least one subtask.
    """
    calls = _CALLS_VALIDATE.format(flags=[*map(list, flags)], none_accepts=none_accepts)
    return LOAD.format(source=source) + calls


def adapted(source: str, is_python: bool) -> str:
    """Wrap a C, C++ or Python validator that accepts with exit code 0, so that it exits with 42."""
    return _RUNS_PYTHON.format(source=source) if is_python else _FORKS + source
