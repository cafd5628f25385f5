"""A benchmark of subtle faults, made by machine. docs/benchmarks.md gives the method."""
