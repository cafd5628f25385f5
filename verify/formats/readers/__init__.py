"""One reader for each judge's format. A reader fails closed: see `source`."""

import os
from pathlib import Path
from typing import NamedTuple

from verify.errors import Refused
from verify.formats.readers import beside, dmoj, flat, fps, hydro, icpc, luogu, polygon
from verify.formats.readers.source import Scheme, Source

__all__ = ["Source", "package_around", "scheme_of"]


def scheme_of(source: Source) -> Scheme:
    # These two hold whole source trees, in which a file may be named like another's settings.
    if scheme := polygon.read(source) or icpc.read(source):
        return scheme
    schemes = [s for each in (dmoj, hydro, luogu, fps, flat) if (s := each.read(source))]
    if len(schemes) > 1:
        both = " and ".join(each.own_files[0] for each in schemes)
        raise Refused(f"{both} are of different formats: remove one")
    return schemes[0] if schemes else beside.with_neighbours(source, Scheme(source.paired()))


class Around(NamedTuple):
    top: Path
    # How many folders down the package goes, unless that is negative.
    depth: int = -1
    # Whether the path stands for all of the package's tests.
    is_whole: bool = False


def package_around(path: Path, is_one_file: bool) -> Around | None:
    """The package among whose tests a file or a folder lies."""
    whole = Path(os.path.abspath(path))

    def shown(folder: Path) -> Path:
        return folder if path.is_absolute() else Path(os.path.relpath(folder))

    if polygon.is_its_settings(whole) or dmoj.is_its_archive(whole):
        return Around(shown(whole.parent), is_whole=True)
    for each in whole, *whole.parents:
        if icpc.is_its_tests(each) or polygon.is_its_tests(each):
            return Around(shown(each.parent), is_whole=each == whole)
    if not is_one_file:
        return None
    if top := next((each for each in whole.parents[:2] if (each / dmoj.CONFIG).is_file()), None):
        return Around(shown(top))
    own = *hydro.CONFIGS, flat.CONFIG
    names = (each.name.lower() for each in whole.parent.iterdir())
    has_rules = any(name in own or beside.is_special(name) for name in names)
    return Around(shown(whole.parent), depth=0) if has_rules else None
