"""HDU 5945, "Fxx and game"."""
