"""Machine-checked proofs about the solvers."""
