"""Test folders, zips and packages, read and written. Knows nothing of the game."""

from verify.formats import flat, icpc

LAYOUTS = {"flat": flat.LAYOUT, "icpc": icpc.LAYOUT}
