"""Read and write test data, for any problem: folders, zips and judges' problem packages."""

from verify.formats import dmoj, flat, fps, hydro, icpc, luogu

LAYOUTS = {
    "flat": flat.LAYOUT,
    "icpc": icpc.LAYOUT,
    "hydro": hydro.LAYOUT,
    "dmoj": dmoj.LAYOUT,
    "luogu": luogu.LAYOUT,
    "fps": fps.LAYOUT,
}
