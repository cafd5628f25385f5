"""List the formats that `fxx generate` can write, by the names that --format takes."""

from verify.formats import dmoj, flat, fps, hydro, icpc, luogu

LAYOUTS = {
    "flat": flat.LAYOUT,
    "icpc": icpc.LAYOUT,
    "hydro": hydro.LAYOUT,
    "dmoj": dmoj.LAYOUT,
    "luogu": luogu.LAYOUT,
    "fps": fps.LAYOUT,
}
