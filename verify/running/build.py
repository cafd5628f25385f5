"""Turn a source file, an executable or a command into a Program."""

import os
import re
import tempfile
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from verify.errors import CannotRun, DoesNotCompile, MissingTool
from verify.running import cache, included, tools
from verify.running.languages import LANGUAGES, is_c_family, language_of, python
from verify.running.model import DefaultLimits, Instrument, Limits, Program
from verify.running.recipe import BuildOptions, Recipe
from verify.running.sandbox import Sandbox, search_folders
from verify.running.threads import Progress, Threads

Excused = type[CannotRun] | tuple[()]
_PLAIN = BuildOptions()
_ERROR_LINES = 30
# Where the user may have told compilers to look.
_SEARCH_PATHS = "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"
# What compilers say, in English, when the source is not to blame.
_MACHINE_FAILED = re.compile(
    r"No space left on device|Disk quota exceeded|File size limit exceeded|File too large|SIGXFSZ"
    r"|Read-only file system|Too many open files|Cannot allocate memory|virtual memory exhausted"
    r"|out of memory|Killed signal terminated program|Resource temporarily unavailable"
    r"|Error occurred during initialization of VM|insufficient memory for the Java Runtime"
)


def from_command(command: str, limits: Limits) -> Program:
    argv = ["/bin/sh", "-c", command]
    return Program(command, argv, limits, os.getcwd(), via_shell=True, start_cost=2)


def from_file(path: Path, limits: Limits, options: BuildOptions = _PLAIN) -> Program:
    path.open("rb").close()  # A missing file or a folder is the first thing to report.
    language = language_of(path)
    if language is None:
        if not os.access(path, os.X_OK):
            known = " ".join(LANGUAGES)
            raise CannotRun(f"{path} is neither executable nor a source file ({known}): try --cmd")
        view = options.sandbox.view([path]) if options.sandbox else None
        return Program(
            str(path), [os.path.abspath(path)], limits, file_io=options.file_io, view=view
        )
    recipe = language(path, limits, options)
    if options.included and (whole := included.joined(path, language, recipe, options.included)):
        program = _with_included_files(path, whole, limits, options)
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
    path: Path, whole: included.Joined, limits: Limits, options: BuildOptions
) -> Program:
    def in_users_terms(text: str) -> str:
        text = text.replace(str(whole.solution), str(path))
        return text.replace(f"{whole.top}/", "the package's ")

    sandbox = options.sandbox and options.sandbox.within(whole.top)
    options = replace(options, included=None, companions=whole.others, sandbox=sandbox)
    try:
        program = from_file(whole.main, limits, options)
    except CannotRun as error:
        raise type(error)(in_users_terms(str(error))) from None
    view = program.view
    return replace(
        program,
        name=str(path),
        links=whole.links | program.links,
        sources={name: in_users_terms(file) for name, file in program.sources.items()},
        view=view and view._replace(readable=(*view.readable, str(whole.top))),
    )


def _from_recipe(path: Path, recipe: Recipe, options: BuildOptions) -> Program:
    compiler = os.stat(recipe.stages[0][0][0])
    key = repr(
        (recipe.sources, recipe.extras, recipe.stages, compiler.st_size, compiler.st_mtime_ns)
    )
    # A build that was not confined may have taken in an answer file.
    key += "confined" if (sandbox := options.sandbox) else ""
    folder = cache.entry(key, lambda root: _build(recipe, root, str(path), sandbox))
    main, helpers = recipe.sources.main, recipe.sources.helpers
    names = {Path(name).name: os.path.normpath(path.parent / name) for name in helpers}
    program = replace(
        recipe.program(folder / recipe.sources.home),
        view=sandbox.view([folder, *_needed_to_run(recipe)]) if sandbox else None,
        file_io=options.file_io,
        constants=constants([main, *helpers.values()]),
        sources=names | {recipe.file_name: str(path)},
    )
    return replace(program, fork_server_argv=None) if options.file_io else program


def main_file(folder: Path, scratch: Path, suffixes: Container[str] = ()) -> Path:
    """Of a program that is a folder. Several C or C++ files become one, in `scratch`."""
    files = sorted(e for e in folder.iterdir() if language_of(e) or e.suffix in suffixes)
    if len(files) > 1 and all(map(is_c_family, files)):
        whole = Path(tempfile.mkdtemp(dir=scratch), f"all{files[0].suffix}")
        names = (os.path.relpath(each.resolve(), whole.parent.resolve()) for each in files)
        whole.write_text("".join(f'#include "{name}"\n' for name in names), "utf-8")
        return whole
    mains = [each for each in files if each.stem.lower() in ("main", "__main__")] or files
    if len(mains) != 1:
        raise CannotRun(f"{folder} has no one main file in a language that fxx runs")
    return mains[0]


def side_by_side(
    paths: Mapping[str, Path],
    limits: DefaultLimits,
    progress: Progress,
    excused: Excused = MissingTool,
    options: Callable[[str], BuildOptions] = lambda _: _PLAIN,
) -> tuple[list[Program], dict[str, str]]:
    """Each program under its name, and for each that fails in the excused way, the cause."""
    programs, not_built = [], {}
    with Threads() as threads:
        builds = {
            n: threads.submit(from_file, p, limits.of(p), options(n)) for n, p in paths.items()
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


def _build(recipe: Recipe, root: Path, name: str, sandbox: Sandbox | None) -> Iterable[Path]:
    home = root / recipe.sources.home
    texts = {**recipe.sources.helpers, **recipe.extras, recipe.file_name: recipe.sources.main}
    for file, text in texts.items():
        path = Path(os.path.normpath(home / file))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    searched = {name: os.environ[name] for name in _SEARCH_PATHS if name in os.environ}
    environment, shortcut = {**searched, **recipe.environment, "LANGUAGE": "C"}, recipe.shortcut()
    readable = [*recipe.tools_read, *search_folders(environment | shortcut, *_SEARCH_PATHS)]
    with tools.runner(sandbox, root, readable + _needed_to_run(recipe) if sandbox else ()) as run:
        stages = recipe.stages
        if shortcut and run(stages[0][0], home, environment | shortcut)[0]:
            stages = stages[1:]
        _pass(stages, lambda command: run(command, home, environment), recipe, name)
        return recipe.finish(home, run)


def _pass(
    stages: list[list[list[str]]],
    run: Callable[[list[str]], tuple[bool, str]],
    recipe: Recipe,
    name: str,
) -> None:
    for stage in stages:
        complaints = []
        for command in stage:
            built, words = run(command)
            if built:
                break
            complaints.append(words)
        else:
            if lack := _MACHINE_FAILED.search("".join(complaints)):
                raise CannotRun(f"{name} could not be built on this machine: {lack[0]}")
            # The dialect with the fewest errors in the source is likely the author's.
            words = min(complaints, key=lambda each: ("-std=gnu" in each[:99], each.count("error")))
            lines = words.replace(recipe.file_name, name).splitlines()[:_ERROR_LINES]
            message = [f"{name} does not compile:", *lines, recipe.advice(words)]
            raise DoesNotCompile("\n".join(message).rstrip())


_MAX_DIGITS = 19
_NUMBER = re.compile(
    r"(?<![\w.])(?:0[xX](?P<hex>[\da-fA-F]{1,16})(?![\da-fA-F])"
    r"|(?P<base>\d{1,9})[a-zA-Z]{0,3} ?(?P<sign><<|\*\*|[eE]\+?) ?(?P<power>\d\d?)\b"
    r"|(?P<plain>\d[\d_']*))"
)


def constants(texts: Iterable[str]) -> tuple[int, ...]:
    """Each once, in the order of the source.

    >>> constants(["a1[1e6 + 5] = 0x1F + (1LL << 4) - 10**3 * 46_341L + 5;"])
    (1000000, 5, 31, 16, 1000, 46341)
    """
    return tuple(dict.fromkeys(value for text in texts for value in _values(text)))


def _values(text: str) -> Iterator[int]:
    for found in _NUMBER.finditer(text):
        if found["hex"]:
            yield int(found["hex"], 16)
        elif found["base"]:
            base, power = int(found["base"]), int(found["power"])
            yield {"<<": base << power, "**": base**power}.get(found["sign"], base * 10**power)
        elif len(digits := re.sub("[_']", "", found["plain"])) <= _MAX_DIGITS:
            yield int(digits)
