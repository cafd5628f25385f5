"""Judge one run of a program, and say why. Pure: starts no process and reads no file."""

import re
import signal
from collections.abc import Sequence

from verify.running.model import MIB, Limits, Program, Run, Verdict

_OUT_OF_MEMORY = re.compile(rb"MemoryError|std::bad_alloc|memory allocation of \d+ bytes failed")
_SANITIZER_FINDING = re.compile(r"SUMMARY: AddressSanitizer.*|\S*: runtime error: .*|Assertion .*")
_INTEGER = re.compile(rb"-?[0-9]+")


def verdict_of(run: Run, expected: Sequence[bytes], limits: Limits) -> Verdict:
    """The first rule that the run breaks."""
    # A program stopped at a limit also dies by a signal, so limits come before crashes.
    if len(run.stdout) > limits.output_bytes:
        return Verdict.OLE
    if run.peak_bytes > limits.memory_bytes or ran_out_of_memory(run):
        return Verdict.MLE
    if run.cpu_seconds > limits.cpu_seconds or run.stopped:
        return Verdict.TLE
    if run.exit_code:
        return Verdict.RE
    return Verdict.AC if run.stdout.split() == list(expected) else Verdict.WA


def ran_out_of_memory(run: Run) -> bool:
    """Whether an allocation was refused, as the JVM does before its resident memory is over."""
    return run.exit_code != 0 and bool(_OUT_OF_MEMORY.search(run.stderr))


def causes(verdict: Verdict, run: Run, expected: Sequence[bytes], program: Program) -> list[str]:
    """What went wrong, and the likely reason where it is plain."""
    if verdict is Verdict.AC:
        return []
    notes = _symptoms(verdict, run, expected, program)
    if program.calls_freopen and not (run.read_input and run.stdout):
        notes.append("It calls freopen: remove the call, or guard it with #ifndef ONLINE_JUDGE.")
    return notes


def _symptoms(verdict: Verdict, run: Run, expected: Sequence[bytes], program: Program) -> list[str]:
    limits = program.limits
    at_least = "It was stopped after using" if run.stopped else "It used"
    match verdict:
        case Verdict.OLE:
            return [f"It printed over {limits.output_bytes / MIB:.0f} MB: debug text, or a loop?"]
        case Verdict.MLE if run.peak_bytes <= limits.memory_bytes:
            return [f"An allocation failed; the limit is {limits.memory_bytes / MIB:.0f} MB."]
        case Verdict.MLE:
            used, limit = run.peak_bytes / MIB, limits.memory_bytes / MIB
            return [f"{at_least} {used:.0f} MB; the limit is {limit:.0f} MB."]
        case Verdict.TLE:
            used, limit = run.cpu_seconds * 1000, limits.cpu_seconds * 1000
            if used > limit:
                return [f"{at_least} {used:.0f} ms of CPU time; the limit is {limit:.0f} ms."]
            return [
                f"It was still running after {limits.wall_seconds:.1f} s, with only {used:.0f} ms "
                "of CPU time used: it sleeps or waits."
            ]
        case Verdict.RE:
            stderr = run.stderr.decode(errors="replace")
            findings = _SANITIZER_FINDING.findall(stderr) if program.sanitized else []
            return [_death(run.exit_code, program.via_shell), *findings[:1]]
    return _output_faults(run.stdout.split(), expected)


def _death(exit_code: int, via_shell: bool) -> str:
    # A shell reports its child's death by signal n as 128 + n.
    number = exit_code - 128 if via_shell and exit_code > 128 else -exit_code
    if number in set(signal.Signals):
        return f"It was killed by {signal.Signals(number).name} ({signal.strsignal(number)})."
    return f"It exited with code {exit_code}."


def _output_faults(tokens: list[bytes], expected: Sequence[bytes]) -> list[str]:
    if not tokens:
        return ["It printed no output."]
    count = f"{len(tokens)} tokens where {len(expected)} should be"
    if len(tokens) > len(expected):
        return [f"It printed {count}: debug text on stdout?"]
    if len(tokens) < len(expected):
        return [f"It printed only {count}."]
    if not all(map(_INTEGER.fullmatch, tokens)):
        return ["It printed something other than integers."]
    return []
