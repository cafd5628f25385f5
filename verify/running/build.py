"""Turn a source file, an executable or a shell command into a Program that is ready to run.

A source file is built by following its language's Recipe (see recipe.py). Builds are cached.
"""

import os
import re
import tempfile
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from verify.errors import CannotRun, DoesNotCompile, MissingTool
from verify.running import cache, included, names, tools
from verify.running.languages import LANGUAGES, is_c_family, language_of, python
from verify.running.model import DefaultLimits, Instrument, Limits, Program
from verify.running.recipe import BuildOptions, Recipe
from verify.running.sandbox import Sandbox, search_folders
from verify.running.sources import write_files
from verify.running.threads import Progress, Threads

# The kind of build error that `side_by_side` returns instead of raising, or () for none.
Excused = type[CannotRun] | tuple[()]
_DEFAULT_OPTIONS = BuildOptions()
_MAX_ERROR_LINES = 30
_WARNINGS_FILE = ".warnings"  # Keeps the compiler's warnings in a cached build, one on each line.
# A compiler's warning, with the notes and the lines of source that follow it.
_WARNING = re.compile(r"(?m)^\S.*:\d+: warning: .*\n(?: .*\n|\S.*:\d+: note: .*\n)*")
# The environment variables that give compilers more folders to search for headers and libraries.
_SEARCH_PATHS = "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"
# Compiler messages (in English) which show that the machine failed, and not the source.
_MACHINE_FAILED = re.compile(
    r"No space left on device|Disk quota exceeded|File size limit exceeded|File too large|SIGXFSZ"
    r"|Read-only file system|Too many open files|Cannot allocate memory|virtual memory exhausted"
    r"|out of memory|Killed signal terminated program|Resource temporarily unavailable"
    r"|Error occurred during initialization of VM|insufficient memory for the Java Runtime"
    r"|failed to reserve page summary memory|Failed to reserve virtual memory"
)


def from_command(command: str, limits: Limits) -> Program:
    argv = ["/bin/sh", "-c", command]
    return Program(command, argv, limits, os.getcwd(), via_shell=True, start_cost=2)


def from_file(path: Path, limits: Limits, options: BuildOptions = _DEFAULT_OPTIONS) -> Program:
    """Build a source file, or wrap an executable as it is. Raise CannotRun if that fails."""
    path.open("rb").close()  # Report a missing file or a folder before any other error.
    language = language_of(path)
    if language is None:
        if not os.access(path, os.X_OK):
            known = " ".join(LANGUAGES)
            raise CannotRun(f"{path} is neither executable nor a source file ({known}): try --cmd")
        view = options.sandbox.view([path]) if options.sandbox else None
        argv = [os.path.abspath(path)]
        return Program(str(path), argv, limits, file_io=options.file_io, view=view)
    recipe = language(path, limits, options)
    if options.included and (merged := included.merge(path, language, recipe, options.included)):
        program = _with_included_files(path, merged, limits, options)
    else:
        program = _from_recipe(path, recipe, options)

    def rebuild(instrument: Instrument) -> Program:
        return from_file(path, limits, replace(options, instrument=instrument))

    def for_pypy() -> Program:
        return from_file(path, limits, replace(options, python=python.PYPY))

    if language is python.recipe and not python.is_pypy(program.argv[0]):
        return replace(program, for_pypy=for_pypy)
    return replace(program, rebuild=rebuild) if is_c_family(path) else program


def _with_included_files(
    path: Path, merged: included.Merged, limits: Limits, options: BuildOptions
) -> Program:
    """Build a solution together with the files that its problem package adds: see included.py."""

    def with_original_paths(text: str) -> str:
        text = text.replace(str(merged.solution), str(path))
        return text.replace(f"{merged.root}/", "the package's ")

    sandbox = options.sandbox and options.sandbox.within(merged.root)
    options = replace(options, included=None, companions=merged.others, sandbox=sandbox)
    try:
        program = from_file(merged.main, limits, options)
    except CannotRun as error:
        raise type(error)(with_original_paths(str(error))) from None
    view = program.view
    return replace(
        program,
        name=str(path),
        links=merged.links | program.links,
        sources={name: with_original_paths(file) for name, file in program.sources.items()},
        warnings=tuple(map(with_original_paths, program.warnings)),
        view=view and view._replace(readable=(*view.readable, str(merged.root))),
    )


def _from_recipe(path: Path, recipe: Recipe, options: BuildOptions) -> Program:
    compiler = os.stat(recipe.stages[0][0][0])
    compiler_version = compiler.st_size, compiler.st_mtime_ns
    key = repr((recipe.sources, recipe.extras, recipe.stages, *compiler_version))
    # A sandboxed build must not reuse an ordinary one, which may have #included an answer file.
    key += "confined" if (sandbox := options.sandbox) else ""
    main, helpers = recipe.sources.main, recipe.sources.helpers
    files = {name: os.path.normpath(path.parent / name) for name in helpers}
    files[recipe.file_name] = str(path)
    folder = cache.entry(key, lambda root: _build(recipe, root, files, sandbox))
    saved = folder / _WARNINGS_FILE
    warnings = saved.read_text("utf-8") if saved.exists() else ""
    program = replace(
        recipe.program(folder / recipe.sources.home),
        view=sandbox.view([folder, *_needed_to_run(recipe)]) if sandbox else None,
        file_io=options.file_io,
        constants=constants([main, *helpers.values()]),
        sources=files,
        warnings=tuple(names.restored(warnings, files).splitlines()),
    )
    return replace(program, fork_server_argv=None) if options.file_io else program


def main_file(folder: Path, scratch: Path, suffixes: Container[str] = ()) -> Path:
    """Return the main source file in `folder`. Files with `suffixes` also count as sources.

    For several C or C++ files, write one file under `scratch` that #includes them all.
    """
    files = sorted(f for f in folder.iterdir() if language_of(f) or f.suffix in suffixes)
    if len(files) > 1 and all(map(is_c_family, files)):
        combined = Path(tempfile.mkdtemp(dir=scratch), f"all{files[0].suffix}")
        names = (os.path.relpath(file.resolve(), combined.parent.resolve()) for file in files)
        combined.write_text("".join(f'#include "{name}"\n' for name in names), "utf-8")
        return combined
    mains = [file for file in files if file.stem.lower() in ("main", "__main__")] or files
    if len(mains) != 1:
        raise CannotRun(f"{folder} must hold exactly one main file in a language that fxx runs")
    return mains[0]


def side_by_side(
    paths: Mapping[str, Path],
    limits: DefaultLimits,
    progress: Progress,
    excused: Excused = MissingTool,
    options: Callable[[str], BuildOptions] = lambda _: _DEFAULT_OPTIONS,
) -> tuple[list[Program], dict[str, str]]:
    """Build in parallel. Return the programs, and the messages of `excused` errors by name."""
    programs, not_built = [], {}
    with Threads() as threads:
        builds = {
            name: threads.submit(from_file, path, limits.of(path), options(name))
            for name, path in paths.items()
        }
        for index, (name, built) in enumerate(builds.items()):
            progress("compiling", index / len(builds))
            try:
                programs.append(replace(built.result(), name=name))
            except excused as error:
                not_built[name] = str(error)
    return programs, not_built


def _needed_to_run(recipe: Recipe) -> list[str]:
    return [*recipe.installation(), *search_folders(os.environ, "LD_LIBRARY_PATH")]


def _build(
    recipe: Recipe, root: Path, files: Mapping[str, str], sandbox: Sandbox | None
) -> Iterable[Path]:
    """Build in the empty folder `root`. Return the files outside it that the build read."""
    home = root / recipe.sources.home
    texts = {**recipe.sources.helpers, **recipe.extras, recipe.file_name: recipe.sources.main}
    write_files(home, {file: text.encode() for file, text in texts.items()})
    searched = {name: os.environ[name] for name in _SEARCH_PATHS if name in os.environ}
    environment, shortcut = {**searched, **recipe.environment, "LANGUAGE": "C"}, recipe.shortcut()
    environment |= recipe.prepare(home)
    readable = [*recipe.tools_read, *search_folders(environment | shortcut, *_SEARCH_PATHS)]
    with tools.runner(sandbox, root, readable + _needed_to_run(recipe) if sandbox else ()) as run:
        stages = [[(command, environment) for command in stage] for stage in recipe.stages]
        if shortcut:
            stages[0].insert(0, (recipe.stages[0][0], environment | shortcut))
        warnings: list[str] = []
        for stage in stages:
            failures: list[str] = []
            for command, variables in stage:
                if failures and not recipe.may_cure(command, failures):
                    continue
                succeeded, output = run(command, home, variables)
                if succeeded:
                    warnings += recipe.warnings(output)
                    break
                failures.append(output)
            else:
                raise _build_error(failures, recipe, files)
        if warnings:
            (root / _WARNINGS_FILE).write_text("\n".join(dict.fromkeys(warnings)), "utf-8")
        return recipe.finish(home, run)


def _build_error(failures: list[str], recipe: Recipe, files: Mapping[str, str]) -> CannotRun:
    """Return the error for a stage in which every command failed, given each command's output."""
    name = files[recipe.file_name]
    if cause := _MACHINE_FAILED.search("".join(failures)):
        return CannotRun(f"{name} could not be built on this machine: {cause[0]}")
    # Show the attempt with the fewest errors, which likely used the author's language standard.
    # Avoid an attempt that failed only because the compiler does not know its -std flag.
    output = min(failures, key=lambda text: ("-std=gnu" in text[:99], text.count("error")))
    # Leave out the warnings, which could push the first error past the lines that are shown.
    lines = names.restored(_WARNING.sub("", output), files).splitlines()[:_MAX_ERROR_LINES]
    message = [f"{name} does not compile:", *lines, recipe.advice(output)]
    return DoesNotCompile("\n".join(message).rstrip())


_MAX_DIGITS = 19
_NUMBER = re.compile(
    r"(?<![\w.])(?:0[xX](?P<hex>[\da-fA-F]{1,16})(?![\da-fA-F])"
    r"|(?P<base>\d{1,9})[a-zA-Z]{0,3} ?(?P<sign><<|\*\*|[eE]\+?) ?(?P<power>\d\d?)\b"
    r"|(?P<plain>\d[\d_']*))"
)


def constants(texts: Iterable[str]) -> tuple[int, ...]:
    """Return the distinct integer constants in the source texts, in order of appearance.

    >>> constants(["a1[1e6 + 5] = 0x1F + (1LL << 4) - 10**3 * 46_341L + 5;"])
    (1000000, 5, 31, 16, 1000, 46341)
    """
    return tuple(dict.fromkeys(value for text in texts for value in _integers_in(text)))


def _integers_in(text: str) -> Iterator[int]:
    for number in _NUMBER.finditer(text):
        if number["hex"]:
            yield int(number["hex"], 16)
        elif number["base"]:
            base, power = int(number["base"]), int(number["power"])
            yield {"<<": base << power, "**": base**power}.get(number["sign"], base * 10**power)
        elif len(digits := re.sub("[_']", "", number["plain"])) <= _MAX_DIGITS:
            yield int(digits)
