"""Turn a source file, an executable or a command into a Program."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from verify.running import cache, tools
from verify.running.constants import constants
from verify.running.languages import LANGUAGES, is_c_family, language_of
from verify.running.languages.recipe import Flavour, Recipe
from verify.running.model import CannotRun, DoesNotCompile, Limits, Program

_PLAIN = Flavour()
_ERROR_LINES = 30


def from_command(command: str, limits: Limits) -> Program:
    argv = ["/bin/sh", "-c", command]
    return Program(command, argv, limits, os.getcwd(), via_shell=True, start_cost=2)


def from_file(
    path: Path, limits: Limits, flavour: Flavour = _PLAIN, stop: Event | None = None
) -> Program:
    """The program in the file. Another thread can end the build by setting `stop`."""
    path.open("rb").close()  # A missing file or a folder is the first thing to report.
    language = language_of(path)
    if language is None:
        if not os.access(path, os.X_OK):
            known = " ".join(LANGUAGES)
            raise CannotRun(f"{path} is neither executable nor a source file ({known}): try --cmd")
        return Program(str(path), [str(path.absolute())], limits, file_io=flavour.file_io)
    recipe = language(path, limits, flavour)
    compiler = os.stat(recipe.stages[0][0][0])
    key = repr(
        (recipe.sources, recipe.extras, recipe.stages, compiler.st_size, compiler.st_mtime_ns)
    )
    folder = cache.entry(key, lambda root: _build(recipe, root, str(path), stop))
    main, helpers = recipe.sources.main, recipe.sources.helpers
    names = {Path(name).name: os.path.normpath(path.parent / name) for name in helpers}
    program = replace(
        recipe.program(folder / recipe.sources.home),
        file_io=flavour.file_io,
        constants=constants([main, *helpers.values()]),
        sources=names | {recipe.file_name: str(path)},
    )
    if not is_c_family(path):
        return program
    return replace(
        program,
        build_sanitized=partial(from_file, path, limits, replace(flavour, sanitize=True)),
        build_traced=partial(from_file, path, limits, replace(flavour, trace=True)),
    )


def _build(recipe: Recipe, root: Path, name: str, stop: Event | None) -> Iterable[Path]:
    home = root / recipe.sources.home
    texts = {**recipe.sources.helpers, **recipe.extras, recipe.file_name: recipe.sources.main}
    for file, text in texts.items():
        path = Path(os.path.normpath(home / file))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    environment = {**recipe.environment, "TMPDIR": str(root.parent)}
    for stage in recipe.stages:
        complaints = []
        for command in stage:
            built, words = tools.run(command, home, environment, stop)
            if built:
                break
            complaints.append(words)
        else:
            # The dialect with the fewest errors in the source is likely the author's.
            words = min(complaints, key=lambda each: ("-std=gnu" in each[:99], each.count("error")))
            lines = words.replace(recipe.file_name, name).splitlines()[:_ERROR_LINES]
            message = [f"{name} does not compile:", *lines, recipe.advice(words)]
            raise DoesNotCompile("\n".join(message).rstrip())
    return recipe.finish(home)
