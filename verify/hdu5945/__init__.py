"""The built-in problem, HDU 5945 "Fxx and game": its inputs, answers, proofs and judge data."""

BUILT_IN = 'The problem is HDU 5945, "Fxx and game", which is built into fxx.'
