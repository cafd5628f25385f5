"""The invariants and lemmas for each solver. All are checked, so a wrong one proves nothing."""
