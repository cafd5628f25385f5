"""The flat format: 1.in, 1.out, 2.in and so on."""

import re

from verify.formats.layout import Layout

LAYOUT = Layout(str, ".out", re.compile(r"[1-9][0-9]*\.(in|out)"))
