"""Tell a program that failed from one that never got to run."""

import re

from verify.running.model import CannotRun, DoesNotCompile, Program, Run

# What a shell exits with when it cannot execute or cannot find a command.
_SHELL_COULD_NOT_START = (126, 127)
# In the words of the JVM, Python, the dynamic loader and AddressSanitizer.
_RUNTIME_FAILED = re.compile(
    rb"Error occurred during initialization of|Could not create the Java Virtual Machine"
    rb"|Could not find or load main class|while loading main class|Main method not found"
    rb"|insufficient memory for the Java Runtime|UnsupportedClassVersionError"
    rb"|Fatal Python error: (init_|Failed to import)|: can't open file "
    rb"|error while loading shared libraries|version `\w+_[\d.]+' not found"
    rb"|ReserveShadowMemoryRange failed|Shadow memory range interleaves|ASan runtime does not come"
)
_PYTHON_2 = re.compile(rb"NameError: name '(raw_input|xrange|unichr|basestring|long)' is not")


def require_started(program: Program, run: Run) -> None:
    if run.exit_code == 0:
        return
    if old := _PYTHON_2.search(run.stderr):
        words = f"{program.name} uses {old[1].decode()} of Python 2, and fxx runs Python 3"
        raise DoesNotCompile(words)
    said = run.stdout[:2000] + run.stderr[-2000:]
    in_shell = program.via_shell and run.exit_code in _SHELL_COULD_NOT_START
    if not run.read_input and (in_shell or _RUNTIME_FAILED.search(said)):
        words = said.decode(errors="replace").strip()
        raise CannotRun(f"{program.name} could not be started: {words}")
