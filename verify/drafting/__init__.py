"""Draft a problem file from a problem's statement and samples, for `fxx new`."""
