"""Put the user's own file names into the messages of compilers and programs.

A build uses copies of the sources, and is shared by all solutions with the same text. So an error
or a stack trace names a copy in the cache, which means nothing to the user.
"""

import os
import re
from collections.abc import Mapping

from verify.running import cache

# The name of the main file and its binary in a build, chosen not to clash with the user's files.
STEM = "fxx_solution"


def restored(message: str, sources: Mapping[str, str]) -> str:
    """Replace the path of each copy by the user's path. `sources` is as in `Program.sources`.

    >>> restored("./fxx_solution.go:7 calls /usr/lib/b.go", {"fxx_solution.go": "a.go", "b.go": ""})
    'a.go:7 calls /usr/lib/b.go'
    """
    names = {os.path.basename(copy) for copy in sources}
    if not any(name in message for name in names):
        return message
    caches = "|".join(re.escape(str(root)) for root in (cache.root(), cache.root().resolve()))
    # Any other absolute path belongs to a library, even if its file has the same name.
    folder = rf"""file://\S*/|(?:{caches})/[^\n:"]*/|(?:[\w.-]+/)*"""
    path = rf"(?<![\w./-])(?:{folder})({'|'.join(map(re.escape, names))})(?!\w)"

    def original(found: re.Match[str]) -> str:
        # Files in different folders can share a name, so take the one whose path ends most alike.
        copies = (copy for copy in sources if os.path.basename(copy) == found[1])
        return sources[max(copies, key=lambda copy: (_shared_parts(copy, found[0]), -len(copy)))]

    # A failed `assert` in C starts with the name of the binary.
    return re.sub(path, original, message.replace(f"{STEM}: ", ""))


def _shared_parts(copy: str, path: str) -> int:
    pairs = zip(reversed(copy.split("/")), reversed(path.split("/")), strict=False)
    return sum(ours == theirs for ours, theirs in pairs)
