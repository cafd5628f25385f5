"""Detect files that lie beside plain tests and change how they are judged, such as a checker."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from posixpath import basename

from verify.errors import Refused
from verify.formats.checkers import gives_partial_credit
from verify.formats.readers.base import ParsedPackage, RawPackage, cannot_run, folder_of
from verify.formats.settings import JuryInteractor, Programs
from verify.running import sources
from verify.running.languages import HEADERS, language_of

_SOURCE = r"\.(c|cc|cpp|cxx|py|java|rs|pas|dpr)"
_CHECKER = re.compile(rf"(checker|check|chk|spj)({_SOURCE}|\.exe)|checker|spj|correttore")
_INTERACTOR = re.compile(rf"(interactor|interactive_lib|manager){_SOURCE}")
# The config files of CMS, Vijos, UOJ, SYZOJ and Lemon, and graders that solutions must link with.
_FOREIGN = re.compile(
    r"task\.yaml|config\.ini|problem\.conf|data\.yml|.*\.cdf|grader\.(c|cpp|java)"
)
# CMS keeps its checker in one of these folders.
_CHECKER_FOLDER = re.compile(r"(?<![^/])(check|cor)/$")


def is_special(file_name: str) -> bool:
    return any(pattern.fullmatch(file_name) for pattern in (_CHECKER, _INTERACTOR, _FOREIGN))


def with_neighbours(raw: RawPackage, parsed: ParsedPackage) -> ParsedPackage:
    """Add any checker beside the tests to `parsed`. Report interactors and `_FOREIGN` files."""
    folders, checkers = set(map(folder_of, parsed.pairing.answers)), []
    for name in raw.files:
        base, place = basename(name).lower(), _CHECKER_FOLDER.sub("", folder_of(name))
        if not (is_special(base) and any(folder.startswith(place) for folder in folders)):
            continue
        if _INTERACTOR.fullmatch(base):
            if not base.startswith("interactor"):
                raise cannot_run("a communication task or has a grader", name)
            if not raw.has_own_interactor:
                raise Refused(
                    f"{name} shows that the problem is interactive: pass it as --interactor"
                )
            continue
        if _FOREIGN.fullmatch(base):
            raw.unsupported(f"{name} is of a format that fxx does not read")
        else:
            checkers.append(name)
    if not checkers:
        return parsed
    own_files = [*parsed.own_files, *checkers]
    if len(runnable := [name for name in checkers if _is_runnable(raw, name)]) == 1:
        programs = replace(checker_programs(raw, runnable), is_kattis=None)
        return replace(parsed, own_files=[*own_files, *programs.files], programs=programs)
    guess = f"{' or '.join(checkers)}, which lies beside the tests and is named like a checker"
    parsed = parsed.with_settings(foreign_checker=guess)
    return replace(parsed, own_files=own_files)


def _is_runnable(raw: RawPackage, name: str) -> bool:
    """Return whether fxx can call this checker. One without testlib may take other arguments."""
    uses_testlib = b"testlib" in raw.files[name].read(sources.MAX_BYTES)
    return bool(language_of(Path(name))) and (uses_testlib or Path(name).stem.lower() == "checker")


def with_interactor(
    raw: RawPackage, parsed: ParsedPackage, interactor: JuryInteractor, config: str
) -> ParsedPackage:
    """Add an interactor that is one source file, with the headers beside it, to `parsed`."""
    if interactor.name not in raw.files:
        raise Refused(
            f"{config} says that the problem is interactive, but its interactor is missing"
        )
    programs = replace(checker_programs(raw, [interactor.name]), checkers=(), interactor=interactor)
    return replace(parsed, programs=programs, own_files=[*parsed.own_files, *programs.files])


def checker_programs(raw: RawPackage, names: Sequence[str]) -> Programs:
    """Return a testlib checker's files, with the headers beside it. `names[0]` is its source."""
    text = raw.files[names[0]].read(sources.MAX_BYTES).decode(errors="replace")
    if gives_partial_credit(text):
        raw.unsupported(f"{names[0]} gives partial points", only_score=True)
    folder = folder_of(names[0])
    headers = [n for n in raw.files if folder_of(n) == folder and n.endswith(HEADERS)]
    return Programs({name: raw.files[name] for name in (*names, *headers)}, names[:1])
