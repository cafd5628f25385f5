"""Give one run of a program its verdict, and write the notes that explain it to the user.

A note is a sentence such as "It used 120 MB; the limit is 100 MB." Nothing here does any I/O.
"""

import re
import signal
from collections.abc import Hashable
from enum import Enum

from verify.errors import CannotRun, DoesNotCompile
from verify.running import transcripts
from verify.running.model import MIB, Limits, Program, Run

_OUT_OF_MEMORY = re.compile(
    rb"MemoryError|std::bad_alloc|memory allocation of \d+ bytes failed"
    rb"|runtime: out of memory|JavaScript heap out of memory|Array buffer allocation failed"
)
_STACK_OVERFLOW = re.compile(rb"stack-overflow|overflowed its stack")
_MAX_ERROR_LENGTH = 200
_RECURSION_ERROR = re.compile(
    rb"RecursionError|StackOverflowError|Maximum call stack|goroutine stack exceeds"
)
# The class of an uncaught exception, as Python, Java, Node.js and libstdc++ print it, or a panic.
_EXCEPTION = re.compile(
    rb"(?m)^(?:Exception in thread \".*?\" )?"
    rb"([\w.]*(?:Error|Exception)|panic(?=: )|fatal error(?=: ))\b|an instance of '(.*)'"
)


class Verdict(str, Enum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    RE = "RE"
    OLE = "OLE"
    # The run kept to its limits, but there was no answer or checker to judge its output by.
    UNDECIDED = "UNDECIDED"

    @property
    def is_failure(self) -> bool:
        return self not in (Verdict.AC, Verdict.UNDECIDED)


def verdict_of(run: Run, limits: Limits, output_is_right: bool) -> Verdict:
    """Return the first verdict that applies, in the order OLE, MLE, TLE, RE, WA, AC."""
    # A program stopped at a limit also dies by a signal, so limits come before crashes.
    if run.dialogue.is_flooded if run.dialogue else len(run.stdout) > limits.output_bytes:
        return Verdict.OLE
    if run.peak_bytes > limits.memory_bytes or ran_out_of_memory(run):
        return Verdict.MLE
    if run.cpu_seconds > limits.cpu_seconds or run.stopped:
        return Verdict.TLE
    if run.exit_code:
        return Verdict.RE
    return Verdict.AC if output_is_right else Verdict.WA


def ran_out_of_memory(run: Run) -> bool:
    """Return whether an allocation failed. A JVM can fail before it reaches the limit."""
    return run.exit_code != 0 and bool(_OUT_OF_MEMORY.search(run.stderr))


def symptoms(verdict: Verdict, run: Run, program: Program) -> list[str]:
    """Return notes on how the run broke a limit or crashed. Other verdicts get no notes."""
    limits = program.limits
    it_used = "It was stopped after using" if run.stopped else "It used"
    match verdict:
        case Verdict.OLE if run.dialogue:
            return ["It kept printing, far beyond what the interactor read."]
        case Verdict.TLE if run.dialogue and run.dialogue.is_stuck:
            advice = (
                "Is a flush missing? After each line, use endl, fflush(stdout), flush=True or "
                "flush(). If you do, check whether it reads more than the interactor prints."
            )
            if transcripts.ends_within_a_query(run.dialogue.transcript):
                advice = "Its last line has no line end, so the interactor is waiting for the rest."
            return ["Both sides are waiting to read, so the dialogue can never go on.", advice]
        case Verdict.OLE:
            return [f"It printed over {limits.output_bytes / MIB:.0f} MB: debug text, or a loop?"]
        case Verdict.MLE if run.peak_bytes <= limits.memory_bytes:
            return [f"An allocation failed; the limit is {limits.memory_bytes / MIB:.0f} MB."]
        case Verdict.MLE:
            used, limit = run.peak_bytes / MIB, limits.memory_bytes / MIB
            return [f"{it_used} {used:.0f} MB; the limit is {limit:.0f} MB."]
        case Verdict.TLE:
            used, limit = run.cpu_seconds * 1000, limits.cpu_seconds * 1000
            if used > limit:
                return [f"{it_used} {used:.0f} ms of CPU time; the limit is {limit:.0f} ms."]
            return [
                f"It was still running after {limits.own_seconds:.1f} s, with only {used:.0f} ms "
                "of CPU time used: it sleeps or waits."
            ]
        case Verdict.RE:
            return [_exit_note(run, program), *crash_note(run, program), *stack_note(run, program)]
    return []


def crash_note(run: Run, program: Program) -> list[str]:
    line = crash_line(run, program)
    if program.sanitized and (cause := sanitizer_finding(run)):
        return [f"A build with sanitizers stops{f' at {line}' if line else ''}: {cause}."]
    return [f"It crashes at {line}."] if line else []


def shows_its_error(run: Run, verdict: Verdict) -> bool:
    """Return whether stderr is likely to explain the failure: the run crashed or had no output."""
    return verdict is Verdict.RE or (verdict is Verdict.WA and not run.stdout.strip())


def error_note(run: Run, verdict: Verdict) -> list[str]:
    """Return a note that quotes the last exception on stderr, or else the last line of stderr."""
    lines = run.stderr.strip().splitlines() if shows_its_error(run, verdict) else []
    if not lines or sanitizer_finding(run):
        return []
    line = next(filter(_EXCEPTION.search, reversed(lines)), lines[-1])
    return [f"Its error: {line.strip()[:_MAX_ERROR_LENGTH].decode(errors='replace')}"]


def overflowed_its_stack(run: Run) -> bool:
    return bool(_STACK_OVERFLOW.search(run.stderr) or _RECURSION_ERROR.search(run.stderr))


def crash_identity(run: Run, program: Program) -> Hashable:
    """Return a key that is equal for two crashes of the same kind at the same source line."""
    if overflowed_its_stack(run):  # Ignore the line: any line of the recursion may overflow.
        return "stack overflow"
    if program.sanitized:  # Use only the line: one bad index can cause different errors.
        return crash_line(run, program)
    return run.exit_code, crash_line(run, program), *_EXCEPTION.findall(run.stderr)[-1:]


def stack_note(run: Run, program: Program) -> list[str]:
    """Return a warning if this machine's low stack limit may have caused the crash."""
    overflowed = _signal(run, program) == signal.SIGSEGV or bool(_STACK_OVERFLOW.search(run.stderr))
    if not (run.stack_cap and run.stack_cap < program.limits.memory_bytes and overflowed):
        return []
    return [
        f"This machine caps the stack at {run.stack_cap / MIB:.3g} MB (ulimit -s), where a judge "
        f"may allow {program.limits.megabytes} MB. If it recurses deeply, raise the cap and retry."
    ]


def _exit_note(run: Run, program: Program) -> str:
    if (number := _signal(run, program)) in set(signal.Signals):
        return f"It was killed by {signal.Signals(number).name} ({signal.strsignal(number)})."
    return f"It exited with code {run.exit_code}."


def _signal(run: Run, program: Program) -> int:
    # A shell reports its child's death by signal n as 128 + n.
    return run.exit_code - 128 if program.via_shell and run.exit_code > 128 else -run.exit_code


_SANITIZER = re.compile(
    r"(?<=runtime error: )(?<!panic: runtime error: ).*"  # Go's panics use the same words.
    r"|Assertion .* failed|(?<=AddressSanitizer: )[\w-]+(?= on | \(|:)"
)
_PLAIN_WORDS = {"FPE": "division by zero", "SEGV": "access to an invalid address", "ABRT": ""}


def crash_line(run: Run, program: Program) -> str | None:
    """Return the innermost location in the user's code that stderr names, such as `mine.cpp:8`."""
    if not program.sources:
        return None
    name = "|".join(map(re.escape, program.sources.values()))
    stderr = run.stderr.decode(errors="replace")
    # Python prints the innermost frame last, and the other languages print it first.
    frames = re.findall(rf'"({name})", line (\d+)', stderr)[::-1]
    frames += re.findall(rf"(?<![\w./-])({name}):([1-9]\d*)", stderr)
    return ":".join(frames[0]) if frames else None


def sanitizer_finding(run: Run) -> str | None:
    """Return the first error that a sanitizer or a failed assertion reported, if any."""
    error = _SANITIZER.search(run.stderr.decode(errors="replace"))
    return (error and _PLAIN_WORDS.get(error[0], error[0][:150])) or None


# A shell's exit codes when it cannot execute or cannot find a command.
_SHELL_COULD_NOT_START = (126, 127)
# What the JVM, Python, Go, the dynamic loader and AddressSanitizer print when they cannot start.
_RUNTIME_FAILED = re.compile(
    rb"Error occurred during initialization of|Could not create the Java Virtual Machine"
    rb"|Could not find or load main class|while loading main class|Main method not found"
    rb"|insufficient memory for the Java Runtime|UnsupportedClassVersionError"
    rb"|Fatal Python error: (init_|Failed to import)|: can't open file "
    rb"|failed to reserve page summary memory|allocating heap arena map|-byte block \(0 in use\)"
    rb"|error while loading shared libraries|version `\w+_[\d.]+' not found"
    rb"|ReserveShadowMemoryRange failed|Shadow memory range interleaves|ASan runtime does not come"
)
# Uses of Python 2's builtins. `long` could be a variable, so it counts only where it is called.
_PYTHON_2 = re.compile(
    rb"NameError: name '(raw_input|xrange|unichr|basestring)' is not"
    rb"|(?:\blong\(|\bmap\(long\b).*\n(?:[ ~^]*\n)?NameError: name '(long)' is not"
)
_NO_MODULE = re.compile(rb"\nModuleNotFoundError: No module named '(.*?)'")
_NO_NODE_PACKAGE = re.compile(rb"\nError[^:\n]*: Cannot find (?:module|package) '([^./].*?)'")
# Some judges run JavaScript in V8's own shell, where `readline` and `print` are built in.
_V8_SHELL = re.compile(rb"\b(readline|print)\(.*\n[ \t]*\^+\n\nReferenceError: \1 is not defined")


def require_started(program: Program, run: Run) -> None:
    """Raise if the program could not start, is written for another runtime, or lacks a library."""
    if run.exit_code == 0:
        return
    if missing := _PYTHON_2.search(run.stderr):
        builtin = (missing[1] or missing[2]).decode()
        raise DoesNotCompile(f"{program.name} uses {builtin} of Python 2, and fxx runs Python 3")
    if missing := _V8_SHELL.search(run.stderr):
        builtin = missing[1].decode()
        raise DoesNotCompile(f"{program.name} uses {builtin} of V8's shell, and fxx runs Node.js")
    if package := _NO_NODE_PACKAGE.search(run.stderr):
        name = package[1].decode(errors="replace")
        raise CannotRun(f"{program.name} imports {name}, which node cannot find here")
    output = run.stdout[:2000] + run.stderr[-2000:]
    shell_failed = program.via_shell and run.exit_code in _SHELL_COULD_NOT_START
    if not run.read_input and (shell_failed or _RUNTIME_FAILED.search(output)):
        cause = output.decode(errors="replace").strip()
        raise CannotRun(f"{program.name} could not be started: {cause}")
    if module := _NO_MODULE.search(run.stderr):  # Not RE, since the judge may have the module.
        name = module[1].decode(errors="replace")
        python = "python3" if program.via_shell else program.argv[0].rpartition("/")[2]
        advice = ": try --python python3" if "pypy" in python else ""
        raise CannotRun(f"{program.name} imports {name}, which {python} cannot find here{advice}")
