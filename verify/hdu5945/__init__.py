"""The built-in problem, HDU 5945 "Fxx and game": its inputs, answers, proofs and judge data."""
