"""Graph algorithms for up to a million edges. Edge i joins the vertices `u[i]` and `v[i]`."""

import numpy as np

from verify.reducing.parsed import Flags, Integers


def is_first_copy(u: Integers, v: Integers) -> Flags:
    """Tell for each edge whether it differs from all earlier edges, ignoring direction."""
    low, high = np.minimum(u, v), np.maximum(u, v)
    order = np.lexsort((low, high))
    is_first = np.ones(len(u), bool)
    is_first[order[1:]] = (np.diff(low[order]) != 0) | (np.diff(high[order]) != 0)
    return is_first


def parents(u: Integers, v: Integers, size: int) -> Integers | None:
    """Return each vertex's parent in a spanning tree, or None if there is none. Root 0 has -1."""
    ends, others = np.concatenate([u, v]), np.concatenate([v, u])
    if not 0 < size <= len(u) + 1 or ends.min() < 0 or ends.max() >= size:
        return None
    order = np.argsort(ends, kind="stable")
    starts = ends[order].searchsorted(np.arange(size + 1)).tolist()
    neighbours = others[order].tolist()
    parent, queue = [-1] * size, [0]
    for vertex in queue:
        for other in neighbours[starts[vertex] : starts[vertex + 1]]:
            if other and parent[other] < 0:
                parent[other] = vertex
                queue.append(other)
    return np.array(parent) if len(queue) == size else None


def contracted(parent: Integers, kept: Integers) -> tuple[Integers, int]:
    """Contract a tree to its `kept` vertices. Return each vertex's replacement, and the new root.

    A removed vertex is replaced by its nearest kept ancestor, or by the new root if it has none.
    """
    is_kept = np.zeros(len(parent), bool)
    is_kept[kept] = True
    nearest = np.where(is_kept | (parent < 0), np.arange(len(parent)), parent)
    for _ in range(len(parent).bit_length()):
        if np.array_equal(further := nearest[nearest], nearest):
            break
        nearest = further
    is_root = (parent[kept] < 0) | ~is_kept[nearest[parent[kept]]]
    root = int(kept[is_root.argmax()])
    return np.where(is_kept[nearest], nearest, root), root
