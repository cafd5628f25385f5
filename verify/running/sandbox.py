"""Decide which paths a sandboxed program may see, and check that this machine can sandbox it.

The program sees the system's folders, its language's installation and its own files. Those paths
make up its View, which jail.py enforces.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from glob import escape, glob
from pathlib import Path

from verify.errors import CannotRun, Refused
from verify.running import system
from verify.running.model import MIB, Job, Limits, Program, View
from verify.running.pool import Pool

# The rest of /etc is left out, since it can hold tokens, such as those of a package registry.
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store", "/gnu/store"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/ld-musl-*", "/etc/localtime", "/etc/clang"),
    *("/etc/java*", "/etc/crypto-policies", "/etc/python*", "/etc/pypy*"),
    "/sys/devices/system/cpu",
)
# Only these parts of a tool's install prefix are shown, since the prefix may be the user's home.
_INSTALLED = "bin", "lib*", "include", "conf", "*-linux-gnu", "pyvenv.cfg"
_MAX_LINKS = 40


@dataclass(frozen=True)
class Sandbox:
    # Real paths that stay hidden, even inside a system folder or beside a program's source.
    secrets: frozenset[Path] = frozenset()
    # A program may use source files from this folder, as well as from its main file's folder.
    root: Path | None = None

    def hiding(self, paths: Iterable[Path]) -> "Sandbox":
        return replace(self, secrets=self.secrets | {Path(os.path.realpath(p)) for p in paths})

    def within(self, root: Path) -> "Sandbox":
        return replace(self, root=Path(os.path.realpath(root)))

    def view(self, readable: Iterable[str | Path], writable: Iterable[Path] = ()) -> View:
        """Return a view of the system and the given paths, with the secrets in them hidden."""
        names = {name for path in readable for name in _absolute_and_real(path)}
        # Skip a path that is already visible, since mounting it could go wrong at a symlink.
        visible = {*_system(), *(name for name in names if not self._is_visible_already(name))}
        folders = tuple(f"{name}/" for name in visible)
        hidden = [name for name in map(str, self.secrets) if name.startswith(folders)]
        return View(tuple(sorted(visible)), tuple(sorted(hidden)), tuple(map(str, writable)))

    def _is_visible_already(self, name: str) -> bool:
        """Return whether the path is in a system folder, with no hidden folder in between."""
        path = Path(name)
        system_folder = next((p for p in (path, *path.parents) if str(p) in _system()), None)
        between = (p for p in path.parents if system_folder in p.parents)
        return system_folder is not None and self.secrets.isdisjoint(between)


def installation(tool: str) -> Iterator[str]:
    """Yield the paths that a compiler or interpreter needs, following each symlink to it."""
    for _ in range(_MAX_LINKS):
        folder = os.path.dirname(tool)
        is_installed = os.path.basename(folder) == "bin"
        yield from installed_under(os.path.dirname(folder)) if is_installed else [tool]
        if not os.path.islink(tool):
            return
        tool = os.path.normpath(os.path.join(os.path.realpath(folder), os.readlink(tool)))


def installed_under(prefix: str) -> list[str]:
    return [path for part in _INSTALLED for path in glob(os.path.join(escape(prefix), part))]


def search_folders(environment: Mapping[str, str], *names: str) -> list[str]:
    paths = (path for name in names for path in environment.get(name, "").split(os.pathsep))
    return [path for path in paths if os.path.isabs(path)]


def require_available(what: str) -> None:
    """Raise Refused if the sandbox does not work here. `what` is text such as "the solution"."""
    if cause := _obstacle():
        raise Refused(
            f"{what} cannot be confined here: {cause}. The sandbox needs Linux 5.14 or later, with "
            "user namespaces allowed. If you trust the code, pass --no-sandbox to run it with your "
            "own rights"
        )


@cache
def _obstacle() -> str | None:
    """Try a shell in the sandbox. Return why that fails, or None if it works."""
    if not system.CAN_CONFINE:
        return "this system is not Linux"
    limits = Limits(10, 256 * MIB)
    shell = Program("a shell", ["/bin/sh", "-c", ":"], limits, view=Sandbox().view([]))
    try:
        with Pool(1) as pool:
            run = pool.run(Job(shell, b"", limits))
    except CannotRun as error:
        return str(error)
    return f"a shell exits with {run.exit_code} in the sandbox" if run.exit_code else None


@cache
def _system() -> frozenset[str]:
    return frozenset(path for pattern in _SYSTEM for path in glob(pattern))


def _absolute_and_real(path: str | Path) -> set[str]:
    return {os.path.abspath(path), os.path.realpath(path)}
