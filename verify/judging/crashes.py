"""Find, in what a crashing program printed, the line of the user's source and the cause."""

import re

from verify.running.model import Program, Run

_SANITIZER = re.compile(
    r"(?<=runtime error: ).*|Assertion .* failed|(?<=AddressSanitizer: )[\w-]+(?= on | \(|:)"
)
_PLAIN_WORDS = {"FPE": "division by zero", "SEGV": "access to an invalid address", "ABRT": ""}


def line_of(run: Run, program: Program) -> str | None:
    """The innermost line that is the user's, such as `mine.cpp:8`."""
    if not program.sources:
        return None
    name = "|".join(map(re.escape, program.sources))
    stderr = run.stderr.decode(errors="replace")
    # Python's stack ends with the innermost frame, and the others begin with it.
    frames = re.findall(rf'[/"]({name})", line (\d+)', stderr)[::-1]
    frames += re.findall(rf"(?<![\w.-])({name}):([1-9]\d*)", stderr)
    return f"{program.sources[frames[0][0]]}:{frames[0][1]}" if frames else None


def finding(run: Run) -> str | None:
    """What a sanitizer or a library's assertion objected to."""
    found = _SANITIZER.search(run.stderr.decode(errors="replace"))
    return (found and _PLAIN_WORDS.get(found[0], found[0][:150])) or None
