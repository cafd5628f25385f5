"""An ICPC package's own programs. It keeps account of those that were used, or could not be."""

from collections.abc import Iterator
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path

from verify.custom.builds import Builds
from verify.custom.helpers import Helper
from verify.errors import CannotRun, Refused
from verify.formats import icpc
from verify.formats.layout import Programs
from verify.formats.read import StoredTest, TestSet
from verify.running.languages import is_c_family, language_of
from verify.running.model import Instrument, Program
from verify.running.pool import Pool
from verify.running.sandbox import Sandbox, require_available

INPUT_VALIDATOR, OUTPUT_VALIDATOR, REFERENCE = "input validator", "output validator", "reference"


class Package:
    def __init__(
        self, found: TestSet, programs: Programs, builds: Builds, sandbox: Sandbox | None
    ) -> None:
        if programs.is_interactive:
            raise Refused("the package is of an interactive problem, which fxx cannot run")
        if sandbox and programs.files:
            require_available("the package's programs")
        self.programs, self._builds, self._sandbox = programs, builds, sandbox
        tests = found.shortest_first()
        # On these its programs are tried before they are trusted.
        self.samples: list[StoredTest] = [
            each for each in tests if icpc.is_sample(each.input.name)
        ] or tests[:1]
        self._used: dict[str, str] = {}
        self._unusable: dict[str, str] = {}

    @cached_property
    def _folder(self) -> Path:
        self.programs.unpack(folder := self._builds.new_folder())
        return folder

    def path(self, name: str) -> Path:
        return self._folder / name

    def build(self, name: str, instrument: Instrument = Instrument.NONE) -> Future[Program]:
        sandbox = self._sandbox and self._sandbox.within(self._folder)
        return self._builds.of(self.path(name), instrument, sandbox)

    def accepted(self, solution: Path | None) -> Iterator[str]:
        """The likely fastest first, and not a copy of the solution, which would always agree."""
        for name in sorted(self.programs.accepted, key=lambda each: not is_c_family(Path(each))):
            path = self.path(name)
            if path.is_dir() or (language_of(path) and _words(path) != _words(solution)):
                yield name

    def helper(self, role: str, name: str, pool: Pool) -> Helper | None:
        """None if it cannot be built."""
        built = self.build(name)
        try:
            built.result()
        except (CannotRun, OSError) as error:
            lines = str(error).splitlines()
            cause = next((line for line in lines if "rror" in line), lines[0])
            advice = [
                line for line in lines[1:] if line.startswith(("Get testlib", "It looks like"))
            ]
            self.give_up(role, name, " ".join([f"it cannot be built: {cause.strip()}.", *advice]))
            return None
        self._used[name] = role
        return Helper(role, built, pool, name)

    def give_up(self, role: str, name: str, cause: str) -> None:
        self._used.pop(name, None)
        cause = cause.replace(f"{self._folder}/", "").splitlines()[0].rstrip(".")
        self._unusable[name] = f"The package's {role} {name} was not used: {cause}."

    def cause(self, name: str) -> str:
        return self._unusable[name]

    def notes(self) -> list[str]:
        used = ", ".join(f"{name} as the {role}" for name, role in self._used.items())
        how = "in its sandbox" if self._sandbox else "with your rights"
        ran = [f"From the package, and {how}, fxx ran {used}."] if used else []
        return [*self._unusable.values(), *ran]


def _words(source: Path | None) -> list[bytes]:
    return source.read_bytes().split() if source and source.is_file() else []
