"""Prove the HDU 5945 solvers in `fast` correct from their source, with Z3. See docs/proof.md."""
