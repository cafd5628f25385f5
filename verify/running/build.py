"""Turn a source file, an executable or a command into a Program. Builds are cached by content."""

import hashlib
import io
import os
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from verify.running.languages import BINARY, RECIPES, SANITIZER_ENVIRONMENT, Recipe
from verify.running.model import MIB, CannotRun, Limits, Program

_MAX_SOURCE = MIB
_COMPILE_SECONDS = 120
_ERROR_LINES = 30


def from_command(command: str, limits: Limits) -> Program:
    argv = ["/bin/sh", "-c", command]
    return Program(command, argv, limits, os.getcwd(), via_shell=True, start_cost=2)


def from_file(path: Path, limits: Limits, sanitize: bool = False) -> Program:
    """The program in the file. Only C and C++ can be sanitized; see `Program.sanitized`."""
    with path.open("rb") as file:
        data = file.read(_MAX_SOURCE + 1)
    language = RECIPES.get(path.suffix) or RECIPES.get(path.suffix.lower())
    if language is None:
        if not os.access(path, os.X_OK):
            known = " ".join(RECIPES)
            raise CannotRun(f"{path} is neither executable nor a source file ({known}): try --cmd")
        return Program(str(path), [str(path.absolute())], limits)
    if len(data) > _MAX_SOURCE:
        raise CannotRun(f"{path} is over the limit of {_MAX_SOURCE // MIB} MiB for source")
    if b"\0" in data:
        raise CannotRun(f"{path} is UTF-16 or not text: save it as UTF-8")
    # Bytes that are not UTF-8, such as GBK, stand in comments, where their value does not matter.
    source = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()
    recipe = language(source, sanitize)
    folder = _built(recipe, str(path))
    return Program(
        str(path),
        recipe.command(folder, limits),
        limits,
        environment=SANITIZER_ENVIRONMENT if recipe.sanitized else {},
        sanitized=recipe.sanitized,
        start_cost=recipe.start_cost,
        calls_freopen="freopen" in recipe.source and _links_freopen(folder / BINARY),
    )


def _links_freopen(binary: Path) -> bool:
    # A call that the preprocessor dropped leaves no symbol.
    return binary.exists() and b"freopen" in binary.read_bytes()


def _built(recipe: Recipe, name: str) -> Path:
    compiler = os.stat(recipe.attempts[0][0])
    key = repr((recipe.source, recipe.attempts, compiler.st_size, compiler.st_mtime_ns))
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "fxx"
    folder = cache / hashlib.sha256(key.encode()).hexdigest()[:24]
    if folder.exists():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    # A build enters the cache whole or not at all.
    with tempfile.TemporaryDirectory(prefix="building-", dir=cache) as scratch:
        work = Path(scratch, "work")
        work.mkdir()
        (work / recipe.file_name).write_bytes(recipe.source.encode())
        complaints = []
        for command in recipe.attempts:
            if (words := _compile(command, work)) is None:
                break
            complaints.append(words)
        else:
            # The plain attempt's: not those of static linking or of an old standard.
            lines = complaints[-2:][0].replace(recipe.file_name, name).splitlines()
            raise CannotRun("\n".join([f"{name} does not compile:", *lines[:_ERROR_LINES]]))
        try:
            work.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise another fxx built it meanwhile.
                raise
    return folder


def _compile(command: list[str], folder: Path) -> str | None:
    """The compiler's words if it fails."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder.parent)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as compiler:
        try:
            words = compiler.communicate(timeout=_COMPILE_SECONDS)[0]
        except subprocess.TimeoutExpired:
            raise CannotRun(f"{command[0]} did not finish in {_COMPILE_SECONDS} s") from None
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(compiler.pid, signal.SIGKILL)
    return words.decode(errors="replace") if compiler.returncode else None
