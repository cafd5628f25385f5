"""The invariants and lemmas for each solver. docs/proof.md says how far they are trusted."""
