"""Lay tests out as files: flat, or as an ICPC problem package. Pure: writes nothing."""

import io
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify import zoo
from verify.running.model import Verdict

_PACKAGE = Path(__file__).parent / "package"
# The format has no folder for MLE: its judges cap memory, and the program then crashes.
_SUBMISSION_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
# By default problemtools needs JDK 21 for Java, and PyPy for Python, which cannot start in 64 MB.
_SUBMISSION_SUFFIXES = (".c", ".cpp")


@dataclass(frozen=True)
class Layout:
    # From a test's number, counted from 1, to the name of its input without `.in`.
    stem: Callable[[int], str]
    answer_suffix: str
    # Matches the names of tests that this layout writes, for any number of tests.
    numbered: re.Pattern[str]
    # The files that do not depend on the tests.
    fixed: Callable[[], dict[str, bytes]]

    def files(self, tests: Sequence[tuple[str, str]]) -> dict[str, bytes]:
        """All files by name, given each test's input and answers."""
        files = self.fixed()
        for number, (text, answers) in enumerate(tests, 1):
            files[f"{self.stem(number)}.in"] = text.encode()
            files[self.stem(number) + self.answer_suffix] = answers.encode()
        return files


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same bytes everywhere: no clock, no host system, and no compressor, as those differ."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            info.create_system = 3  # Unix, for the mode below.
            info.external_attr = 0o100644 << 16
            archive.writestr(info, data)
    return buffer.getvalue()


def _package_files() -> dict[str, bytes]:
    paths = {path.relative_to(_PACKAGE).as_posix(): path for path in _PACKAGE.rglob("[!.]*.*")}
    for specimen in zoo.right() + zoo.wrong():
        if specimen.path.suffix in _SUBMISSION_SUFFIXES:
            folder = _SUBMISSION_FOLDERS[specimen.verdict]
            paths[f"submissions/{folder}/{specimen.path.name}"] = specimen.path
    return {name: paths[name].read_bytes() for name in sorted(paths)}


LAYOUTS = {
    "flat": Layout(str, ".out", re.compile(r"[1-9][0-9]*\.(in|out)"), dict),
    "icpc": Layout(
        lambda number: f"data/{'sample' if number == 1 else 'secret'}/{number:03}",
        ".ans",
        re.compile(r"data/secret/[0-9]{3}\.(in|ans)"),
        _package_files,
    ),
}
