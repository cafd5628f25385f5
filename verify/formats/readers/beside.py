"""Files that lie beside plain tests and change how those are judged, such as a checker."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from posixpath import basename

from verify.formats.checkers import gives_partial_credit
from verify.formats.readers.source import Scheme, Source, folder_of, not_batch
from verify.formats.settings import Programs
from verify.running import sources
from verify.running.languages import HEADERS, language_of

_SOURCE = r"\.(c|cc|cpp|cxx|py|java|rs|pas|dpr)"
_CHECKER = re.compile(rf"(checker|check|chk|spj)({_SOURCE}|\.exe)|checker|spj|correttore")
_INTERACTOR = re.compile(rf"(interactor|interactive_lib|manager){_SOURCE}")
# The settings of CMS, Vijos, UOJ, SYZOJ and Lemon, and a main program for solutions to link with.
_FOREIGN = re.compile(
    r"task\.yaml|config\.ini|problem\.conf|data\.yml|.*\.cdf|grader\.(c|cpp|java)"
)
# CMS keeps its checker in one of these folders.
_CHECKER_FOLDER = re.compile(r"(?<![^/])(check|cor)/$")


def is_special(file_name: str) -> bool:
    return any(each.fullmatch(file_name) for each in (_CHECKER, _INTERACTOR, _FOREIGN))


def with_neighbours(source: Source, scheme: Scheme) -> Scheme:
    folders, checkers = set(map(folder_of, scheme.pairing.answers)), []
    for name in source.files:
        own, place = basename(name).lower(), _CHECKER_FOLDER.sub("", folder_of(name))
        if not (is_special(own) and any(each.startswith(place) for each in folders)):
            continue
        if _INTERACTOR.fullmatch(own):
            raise not_batch("interactive or has a grader", name)
        if _FOREIGN.fullmatch(own):
            source.doubt(f"{name} is of a format that fxx does not read")
        else:
            checkers.append(name)
    if not checkers:
        return scheme
    own_files = [*scheme.own_files, *checkers]
    if len(known := [name for name in checkers if _has_known_calls(source, name)]) == 1:
        programs = replace(checker_programs(source, known), is_kattis=None)
        return replace(scheme, own_files=[*own_files, *programs.files], programs=programs)
    settings = replace(scheme.settings, foreign_checker=f"the checker {' or '.join(checkers)}")
    return replace(scheme, own_files=own_files, settings=settings)


def _has_known_calls(source: Source, name: str) -> bool:
    """A file called spj or check may take its arguments in another order, or be a test script."""
    is_testlibs = b"testlib" in source.files[name].read(sources.MAX_BYTES)
    return bool(language_of(Path(name))) and (is_testlibs or Path(name).stem.lower() == "checker")


def checker_programs(source: Source, names: Sequence[str]) -> Programs:
    """A checker in testlib's way, whose main file comes first, with the headers in its folder."""
    if gives_partial_credit(
        source.files[names[0]].read(sources.MAX_BYTES).decode(errors="replace")
    ):
        source.doubt(f"the checker {names[0]} gives partial points", only_score=True)
    folder = folder_of(names[0])
    headers = [n for n in source.files if folder_of(n) == folder and n.endswith(HEADERS)]
    return Programs({name: source.files[name] for name in (*names, *headers)}, names[:1])
