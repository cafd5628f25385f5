"""The differential fuzzer of the built-in solvers."""
