"""Build the programs in a jury's package, and record which were used and which were unusable."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from verify.custom.builds import Builds
from verify.custom.helpers import Helper
from verify.errors import CannotRun
from verify.formats.settings import INCLUDE, Programs, Settings
from verify.running.languages import is_c_family, language_of
from verify.running.model import Instrument, Program
from verify.running.pool import Pool
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox, require_available

INPUT_VALIDATOR, REFERENCE = "input validator", "reference"


class JuryPrograms:
    def __init__(
        self, programs: Programs, settings: Settings, builds: Builds, sandbox: Sandbox | None
    ) -> None:
        if sandbox and programs.files:
            require_available("the package's programs")
        self.programs, self._settings = programs, settings
        self._builds, self._sandbox = builds, sandbox
        self._used: dict[str, str] = {}
        self._unusable: dict[str, str] = {}

    @property
    def checker_role(self) -> str:
        return "output validator" if self.programs.is_kattis else "checker"

    @property
    def building(self) -> BuildOptions:
        """The build options that the package sets for every solution."""
        included = self.path(INCLUDE) if self.programs.has_includes else None
        return BuildOptions(self._settings.file_io, python=self._settings.python, included=included)

    @cached_property
    def _folder(self) -> Path:
        self.programs.unpack(folder := self._builds.new_folder())
        return folder

    def path(self, name: str) -> Path:
        return self._folder / name

    def build(self, name: str, instrument: Instrument = Instrument.NONE) -> Future[Program]:
        if obstacle := self.programs.obstacles.get(name):
            (failed := Future[Program]()).set_exception(CannotRun(obstacle))
            return failed
        options = BuildOptions()
        if submission := self.programs.submissions.get(name):
            options = replace(self.building, python=submission.python or self._settings.python)
        sandbox = self._sandbox and self._sandbox.within(self._folder)
        return self._builds.of(self.path(name), instrument, replace(options, sandbox=sandbox))

    def accepted(self, solution: Path | None) -> Iterator[str]:
        """Yield the accepted solutions, likely fastest first, except any copy of `solution`."""
        names, main = self.programs.accepted, self.programs.main
        for name in sorted(names, key=lambda name: (not is_c_family(Path(name)), name != main)):
            path = self.path(name)
            if path.is_dir() or (language_of(path) and _words(path) != _words(solution)):
                yield name

    def helper(self, role: str, name: str, pool: Pool) -> Helper | None:
        """Build the named program and return it. If that fails, record why and return None."""
        built = self.build(name)
        try:
            built.result()
        except (CannotRun, OSError) as error:
            lines = str(error).splitlines()
            cause = next((line for line in lines if "rror" in line), lines[0])
            hints = "Get testlib", "It looks like"
            advice = [line for line in lines[1:] if line.startswith(hints)]
            self.give_up(role, name, " ".join([f"it cannot be built: {cause.strip()}.", *advice]))
            return None
        self._used[name] = role
        return Helper(role, built, pool, name)

    def short_message(self, error: Exception | str) -> str:
        """Return the first line of a message, with its paths made relative to the package."""
        return str(error).replace(f"{self._folder}/", "").splitlines()[0].rstrip(".:")

    def give_up(self, role: str, name: str, cause: str) -> None:
        self._used.pop(name, None)
        cause = self.short_message(cause)
        self._unusable[name] = f"The package's {role} {name} was not used: {cause}."

    def is_given_up(self, name: str) -> bool:
        return name in self._unusable

    def cause(self, name: str) -> str:
        return self._unusable[name]

    def notes(self) -> list[str]:
        used = ", ".join(f"{name} as the {role}" for name, role in self._used.items())
        how = "in the sandbox" if self._sandbox else "with your rights"
        ran = [f"fxx ran these of the package's programs {how}: {used}."] if used else []
        return [*self._unusable.values(), *ran]


def _words(source: Path | None) -> list[bytes]:
    return source.read_bytes().split() if source and source.is_file() else []
