"""Given n numbers, print the largest sum of a stretch of one or more."""

REFERENCE = "slow.cpp"


def make_input(draw):
    n = draw.integer(1, 200_000)
    numbers = draw.integers(n, -(10**9), 10**9)
    return f"{n}\n{' '.join(map(str, numbers))}\n"
