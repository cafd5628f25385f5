"""Each problem behind the engine's interface, `verify.judging.problem.Problem`."""
