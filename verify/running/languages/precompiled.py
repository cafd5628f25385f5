"""Precompile `bits/stdc++.h`, which is three quarters of the work of compiling most solutions."""

import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from verify.errors import CannotRun
from verify.running import cache
from verify.running.recipe import run_tool

# Precompiling takes about as long as it saves on this many builds. So fxx makes that many builds
# without it first, and a user's first command never waits for it.
_BUILDS_WITHOUT = 3
_HEADER = "bits/stdc++.h.gch"
_LOCKS: dict[str, threading.Lock] = defaultdict(threading.Lock)


def environment(compiler: Sequence[str]) -> dict[str, str]:
    """Return the environment variables that let GCC find the precompiled header, or {} if none."""
    binary = os.stat(compiler[0])
    key = repr((_HEADER, compiler, binary.st_size, binary.st_mtime_ns))

    def fill(folder: Path) -> list[Path]:
        (folder / "bits").mkdir()
        (folder / "all.h").write_text("#include <bits/stdc++.h>\n")
        # Skip Clang, which would precompile the header but never look for the result.
        if "clang" not in run_tool([*compiler, "--version"], folder)[1]:
            command = [*compiler, "-x", "c++-header", "all.h", "-o", _HEADER]
            run_tool(command, folder, {"TMPDIR": str(folder.parent)})
        return []

    with suppress(OSError, CannotRun), _LOCKS[key]:
        with (cache.entry(f"builds with {key}", lambda _: ()) / "count").open("ab") as count:
            if count.tell() < _BUILDS_WITHOUT:  # The file holds one byte for each build so far.
                count.write(b".")
                return {}
        if ((folder := cache.entry(key, fill)) / _HEADER).exists():
            paths = filter(None, [str(folder), os.environ.get("CPLUS_INCLUDE_PATH")])
            return {"CPLUS_INCLUDE_PATH": os.pathsep.join(paths)}
    return {}
