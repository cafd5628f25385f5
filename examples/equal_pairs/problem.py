"""For each of t arrays, print the number of pairs of positions that hold equal values."""

REFERENCE = "brute.py"


def make_input(draw):
    t = draw.integer(1, 10_000)
    total = draw.integer(t, 200_000)
    lines = [str(t)]
    for n in draw.split(total, t):
        lines += [str(n), " ".join(map(str, draw.integers(n, 1, n)))]
    return "\n".join(lines) + "\n"
