"""The measurements behind docs/benchmarks.md. Run `python -m tests.benchmarks`."""
