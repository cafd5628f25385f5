"""Test folders, zips and packages, read and written. Knows nothing of the game."""

from verify.formats import dmoj, flat, fps, hydro, icpc, luogu

LAYOUTS = {
    "flat": flat.LAYOUT,
    "icpc": icpc.LAYOUT,
    "hydro": hydro.LAYOUT,
    "dmoj": dmoj.LAYOUT,
    "luogu": luogu.LAYOUT,
    "fps": fps.LAYOUT,
}
