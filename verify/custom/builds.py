"""Build a problem's programs (files, folders or .ctd grammars) in the background, once each."""

import shutil
import site
import sys
import tempfile
from concurrent.futures import Future
from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.custom import helpers
from verify.errors import DoesNotCompile
from verify.running import build, tools
from verify.running.languages import python
from verify.running.model import Instrument, Program
from verify.running.recipe import BuildOptions
from verify.running.sandbox import Sandbox
from verify.running.threads import Threads

GRAMMAR = ".ctd"
_PLAIN = BuildOptions()


class Builds:
    def __init__(self, threads: Threads, scratch: Path) -> None:
        self._threads, self._scratch = threads, scratch
        self._started = cache(lambda *args: threads.submit(self._built, *args))

    def of(
        self, path: Path, instrument: Instrument = Instrument.NONE, options: BuildOptions = _PLAIN
    ) -> Future[Program]:
        return self._started(path, replace(options, instrument=instrument))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def main_file(self, path: Path) -> Path:
        return build.main_file(path, self._scratch, [GRAMMAR]) if path.is_dir() else path

    def _built(self, path: Path, options: BuildOptions) -> Program:
        source = self.main_file(path)
        if source.suffix == GRAMMAR:
            source = self._as_python(source, options.sandbox)
        program = build.from_file(source, helpers.LIMITS, options)
        return replace(program, name=str(path))

    def _as_python(self, grammar: Path, sandbox: Sandbox | None) -> Path:
        target = (folder := self.new_folder()) / "grammar.py"
        copy = shutil.copyfile(grammar, folder / f"grammar{GRAMMAR}")
        convert = [sys.executable, "-m", "checktestdata", "--convert", str(target), str(copy)]
        readable = python.files_of(sys.executable) if sandbox else ()
        with tools.runner(sandbox, folder, readable) as run:
            is_done, output = run(convert, folder, {"PYTHONUSERBASE": site.getuserbase()})
        if not is_done:
            raise DoesNotCompile(f"{grammar} does not compile: {output.strip()[:300]}")
        return target
