"""Shapes of trees, graphs, point sets and grids that often break solutions. Vertices start at 0."""

from collections.abc import Callable, Iterator
from itertools import count, cycle
from math import cos, isqrt, sin, tau
from random import Random

from verify.drawing.choices import Pair

# Each function returns the parent of vertex v in a tree of n vertices.
TREES: dict[str, Callable[[Random, int, int], int]] = {
    "random": lambda random, v, n: int(random.random() * v),
    "path": lambda _, v, n: v - 1,
    "star": lambda *_: 0,
    "binary": lambda _, v, n: (v - 1) // 2,
    "caterpillar": lambda _, v, n: max(0, v - 2 + v % 2),
    "broom": lambda _, v, n: min(v - 1, n // 2),
    "spider": lambda _, v, n: max(0, v - isqrt(n) - 1),
    "deep": lambda random, v, n: max(0, v - 1 - int(random.random() * 4)),
}
# An extra shape for a piece of a tree: its vertices are leaves, spread over the earlier vertices.
LEAVES = "leaves"


def parents(random: Random, shape: str, vertices: range, root: int) -> list[int]:
    """Return the parents for one piece of a tree. Any piece but the first is attached to `root`."""
    start, n = vertices.start, len(vertices)
    if shape == LEAVES:
        return [i * start // n for i in range(0 if start else 1, n)]
    parent = TREES[shape]
    return [root] * bool(start) + [start + parent(random, v, n) for v in range(1, n)]


def _uniform_edges(random: Random, n: int) -> Iterator[Pair]:
    while True:
        yield int(random.random() * n), int(random.random() * n)


def _cycle_and_chords(random: Random, n: int) -> Iterator[Pair]:
    yield n - 1, 0
    for gap in count(2):
        yield from ((v, (v + gap) % n) for v in range(n))


def _grid(random: Random, n: int) -> Iterator[Pair]:
    yield from ((v - isqrt(n), v) for v in range(isqrt(n), n))
    yield from _uniform_edges(random, n)


def _hubs(random: Random, n: int) -> Iterator[Pair]:
    for hub in cycle(range(n - 1, -1, -1)):
        yield from ((v, hub) for v in range(hub - 1))
        yield from ((hub, v) for v in range(hub))


# Each function yields, without end, the edges to add to the spanning tree of a graph.
EDGES: dict[str, Callable[[Random, int], Iterator[Pair]]] = {
    "random": _uniform_edges,
    "cycle and chord": _cycle_and_chords,
    "grid": _grid,
    "clique": lambda _, n: ((u % n, v % n) for v in count(1) for u in range(v)),
    "bipartite": lambda random, n: (
        (u - u % 2, min(v | 1, n - 1)) for u, v in _uniform_edges(random, n)
    ),
    "hub": _hubs,
}

# Each function maps the length of an edge, |u - v| / n, to its weight. Both run from 0 to 1.
# Heavy long edges make a shortest-path search improve each distance many times.
WEIGHTS: dict[str, Callable[[float], float]] = {
    "long edges heavy": lambda length: length**2,
    "short edges heavy": lambda length: 1 - length**0.5,
}


def _line(random: Random, count: int, side: int) -> list[Pair]:
    """Return collinear points with equal gaps, often as far apart as the square allows."""
    most = max(1, side // count)
    dx, dy = (random.choice([0, 1, most, random.randint(0, most)]) for _ in range(2))
    x, y = (random.randint(0, max(0, side - step * (count - 1))) for step in (dx, dy))
    sign = random.choice([1, -1])
    return [(x + i * dx, (y + i * dy) * sign + side * (sign < 0)) for i in range(count)]


def _circle(random: Random, count: int, side: int) -> list[Pair]:
    turns = (tau * (i + random.random() / 2) / count for i in range(count))
    return [(_part(side, (1 + cos(turn)) / 2), _part(side, (1 + sin(turn)) / 2)) for turn in turns]


def _lattice(random: Random, count: int, side: int) -> list[Pair]:
    across = isqrt(count - 1) + 1
    step = max(1, side // max(1, across - 1))
    return [(i % across * step, i // across * step) for i in range(count)]


def _border(random: Random, count: int, side: int) -> list[Pair]:
    points = ((random.choice([0, side]), random.randint(0, side)) for _ in range(count))
    return [(a, b) if random.random() < 0.5 else (b, a) for a, b in points]


def _clusters(random: Random, count: int, side: int) -> list[Pair]:
    centres = [(random.randint(0, side), random.randint(0, side)) for _ in range(3)]
    points, r = random.choices(centres, k=count), isqrt(count)
    return [(x + random.randint(-r, r), y + random.randint(-r, r)) for x, y in points]


def _part(whole: int, fraction: float) -> int:
    """Return `whole * fraction`, rounded. It uses integers, since `whole` may overflow a float."""
    return whole * round(fraction * 2**52) + 2**51 >> 52


# Each function returns n points in the square from 0 to `side`. The caller clamps any outside it.
POINTS: dict[str, Callable[[Random, int, int], list[Pair]]] = {
    "line": _line,
    "circle": _circle,
    "parabola": lambda _, n, side: [(i * side // n, i * i * side // n**2) for i in range(n)],
    "lattice": _lattice,
    "border": _border,
    "clusters": _clusters,
}

# Each function tells whether row r, column c is a wall, in a grid of height h and width w.
GRIDS: dict[str, Callable[[Random, int, int, int, int], object]] = {
    "snake": lambda _, r, c, h, w: r % 2 and c != (w - 1 if r % 4 == 1 else 0),
    "few walls": lambda random, *_: random.random() < 0.1,
    # At about this density of walls the floor becomes disconnected, so paths are long and winding.
    "maze": lambda random, *_: random.random() < 0.38,
    "chessboard": lambda _, r, c, h, w: (r + c) % 2,
    "rings": lambda _, r, c, h, w: min(r, c, h - 1 - r, w - 1 - c) % 2,
    "comb": lambda _, r, c, h, w: r and c % 2,
}
