"""Typical `make_input` functions, as users write them."""

import random


def line(values):
    return " ".join(map(str, values))


def table(lines):
    return "\n".join(map(line, lines))


def array(draw):
    n = draw.integer(1, 200_000)
    return f"{n}\n" + " ".join(str(draw.integer(-(10**9), 10**9)) for _ in range(n)) + "\n"


def two_arrays(draw):
    n = draw.integer(1, 1000)
    return table([[n], draw.integers(n, 0, 10**6), draw.integers(n, 0, 10**6)])


def wrapped(draw):
    def between(low, high):
        return draw.integer(low, high)

    n = between(1, 1000)
    return table([[n], [between(1, 10**9) for _ in range(n)]])


def cases(draw):
    lines = [[count := draw.integer(1, 100)]]
    for _ in range(count):
        lines += [[n := draw.integer(1, 2000)], draw.integers(n, 1, 10**9)]
    return table(lines)


def queries(draw):
    n, q = draw.integer(1, 1000), draw.integer(1, 1000)
    lines = [[n, q], draw.integers(n, 1, 10**9)]
    for _ in range(q):
        if draw.choice("us") == "u":
            lines.append([1, draw.integer(1, n), draw.integer(1, 10**9)])
        else:
            lines.append([2, left := draw.integer(1, n), draw.integer(left, n)])
    return table(lines)


def grid(draw):
    height, width = draw.integer(1, 100), draw.integer(1, 100)
    return f"{height} {width}\n" + "\n".join(draw.string(width, ".#") for _ in range(height))


def matrix(draw):
    n = draw.integer(1, 60)
    return table([[n], *([draw.integer(0, 1000) for _ in range(n)] for _ in range(n))])


def permutation(draw):
    return table([[n := draw.integer(1, 1000)], draw.permutation(n)])


def parents(draw):
    n = draw.integer(1, 1000)
    return table([[n], [draw.integer(1, v - 1) for v in range(2, n + 1)]])


def tree(draw):
    n = draw.integer(1, 1000)
    return table([[n], draw.integers(n, 0, 100), *draw.tree(n)])


def graph(draw):
    n = draw.integer(2, 1000)
    m = draw.integer(n - 1, min(2000, n * (n - 1) // 2))
    edges = draw.graph(n, m, connected=True)
    return table([[n, m], *([u, v, draw.integer(1, 1000)] for u, v in edges)])


def redrawn(draw):
    n, values = draw.integer(1, 1000), []
    while len(values) < n:
        if (value := draw.integer(1, 10**9)) not in values:
            values.append(value)
    return table([[n], values])


def shuffled(draw):
    values = draw.integers(n := draw.integer(1, 1000), 1, 100)
    random.shuffle(values)
    return table([[n], values])


def scalars(draw):
    return line([draw.integer(1, 10**18), draw.integer(1, 10**18)])


def shared(draw):
    lines = [[count := draw.integer(1, 1000)]]
    for _ in range(count):
        lines += [[n := draw.integer(1, 20_000 // count)], draw.integers(n, 1, 10**9)]
    return table(lines)
