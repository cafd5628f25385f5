"""Solve HDU 5945 (take X to 1 in the fewest moves) as a shortest path, with networkx.

The graph has a node per value and an edge per move. Its size and cost are about X * min(t, X).
"""

import networkx as nx

from reference.problem import BadInput, Case

MAX_X = 50_000
MAX_EDGES = 250_000


def require_fit(case: Case) -> None:
    if case.x > MAX_X:
        raise BadInput(f"X = {case.x} is over the graph's limit of {MAX_X}")
    reach = min(case.t, case.x - 1)
    edges = reach * case.x - reach * (reach + 1) // 2 + case.x // case.k
    if edges > MAX_EDGES:
        raise BadInput(f"{edges} edges are over the graph's limit of {MAX_EDGES}")


def shortest_path(case: Case) -> list[int]:
    """Return the values along one shortest path from X to 1.

    >>> shortest_path(Case(10, 3, 1))
    [10, 9, 3, 1]
    """
    require_fit(case)
    x, k, t = case
    values = range(1, x + 1)
    moves: nx.DiGraph[int] = nx.DiGraph()
    moves.add_nodes_from(values)
    moves.add_edges_from((v, lower) for v in values for lower in range(max(1, v - t), v))
    moves.add_edges_from((v, v // k) for v in values if v % k == 0)
    return nx.shortest_path(moves, x, 1)


def fewest_moves(case: Case) -> int:
    return len(shortest_path(case)) - 1
