"""Remove items from a parsed input, and correct its counts and indices to match.

A dimension is a set of items that a variable counts, such as the n vertices. Its axes are the
tokens that belong to those items. A column is the tokens with one role, such as the first ends of
all edges. A column is bounded if a variable limits its values, and its target is that variable's
dimension. A column is foreign if one kind of item refers to another, as edges refer to vertices.
"""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from verify.reducing import graphs
from verify.reducing.constraints import CONNECTED, DIFFER, UNIQUE, BoundedColumn, Constraints
from verify.reducing.parsed import Axis, Dimension, Flags, Integers, Parsed

# For each dimension that is cut, the sorted items that remain.
Kept = Mapping[Dimension, Integers]


class Treatment(Enum):
    """How to treat the values of a bounded column that is not known to hold indices."""

    # They refer to items, and are renumbered along with the items.
    INDICES = auto()
    # Only their order matters, as with colours or a permutation.
    RANKS = auto()
    # They keep their values, but are clamped to the new count.
    AMOUNTS = auto()
    # The bound is a coincidence, so they stay unchanged.
    UNRELATED = auto()


class CutMethod(NamedTuple):
    treatment: Treatment
    # Whether to drop a line that refers to a removed item, instead of pointing it to a neighbour.
    drops_lines: bool = False
    # Whether to remove the items that no line refers to any more.
    drops_unused: bool = False


_METHODS = [
    CutMethod(Treatment.INDICES),
    CutMethod(Treatment.RANKS, drops_lines=True, drops_unused=True),
    CutMethod(Treatment.AMOUNTS),
    CutMethod(Treatment.INDICES, drops_lines=True),
    CutMethod(Treatment.INDICES, drops_unused=True),
    CutMethod(Treatment.UNRELATED, drops_lines=True),
]


class _Tree(NamedTuple):
    parent: Integers
    # The child vertex of the edge on each line. It is None if line i belongs to vertex i + 1.
    children: Integers | None = None


class Cutter:
    def __init__(self, parsed: Parsed, constraints: Constraints) -> None:
        self.parsed, self._constraints = parsed, constraints
        self.bounded_columns = [b for b in constraints.bounded_columns(parsed) if b.target.size > 0]
        self._pairs = [pair for pair in constraints.pairs(parsed) if pair[0].target.size > 0]

    def methods(self) -> list[CutMethod]:
        """Return the cut methods, leaving out any that repeats another's effect on this input."""
        has_doubt = any(not bounded.bound.is_index for bounded in self.bounded_columns)
        has_foreign = any(bounded.is_foreign for bounded in self.bounded_columns)
        by_effect: dict[object, CutMethod] = {}
        for method in _METHODS:
            renumbers = has_foreign and method.treatment is Treatment.INDICES
            effect = method.treatment if has_doubt else renumbers, has_foreign and method[1:]
            by_effect.setdefault(effect, method)
        return list(by_effect.values())

    def cut(self, wanted: Kept, method: CutMethod) -> str | None:
        """Return the text with only these items, or None if a string or a target would be empty."""
        kept = dict(wanted)
        for dimension, lost in list(self._lost_lines(wanted, method)):
            kept[dimension] = np.setdiff1d(kept.get(dimension, np.arange(dimension.size)), lost)
        unused = dict(self._without_unused(kept)) if method.drops_unused else {}
        kept |= unused
        needed = {bounded.target for bounded in self.bounded_columns}
        needed |= {dim for dim in kept if any(axis.places is None for axis in dim.axes)}
        if any(dimension in needed and not len(items) for dimension, items in kept.items()):
            return None
        gone, words = self._gone(kept)
        values = self.parsed.values.copy()
        for bounded in self.bounded_columns:
            if bounded.target in kept:
                treatment = Treatment.INDICES if bounded.target in unused else method.treatment
                is_alive = ~gone[bounded.column.positions]
                indices = self._renumbered(bounded, kept[bounded.target], treatment, is_alive)
                values[bounded.column.positions] = indices + bounded.bound.base
        self._constraints.order_pairs(self.parsed, values)
        for dimension, items in kept.items():
            if dimension.count is not None:
                values[dimension.count] = len(items)
        return self.parsed.text(values, words, gone)

    def _lost_lines(self, kept: Kept, method: CutMethod) -> Iterator[tuple[Dimension, Integers]]:
        """Yield the lines that refer to a removed item or would become self-loops or duplicates."""
        for bounded in self.bounded_columns if method.drops_lines else ():
            along, items = bounded.column.along, bounded.column.items
            is_index = bounded.bound.is_index or method.treatment is Treatment.INDICES
            refers_to_cut = bounded.target in kept and bounded.is_foreign and is_index
            if refers_to_cut and along and items is not None:
                named = self._items(bounded)
                yield along, items[(named >= 0) & ~np.isin(named, kept[bounded.target])]
        for pair in () if method.drops_lines else self._pairs:
            along, items, target = pair[0].column.along, pair[0].column.items, pair[0].target
            if target in kept and len(kept[target]) and along and along is not target:
                assert items is not None
                u, v = (self._renumbered(end, kept[target], method.treatment) for end in pair)
                names = [end.column.name for end in pair]
                if self._constraints.holds(DIFFER, *names):
                    yield along, items[u == v]
                if self._constraints.holds(UNIQUE, *names):
                    yield along, items[~graphs.is_first_copy(u, v)]

    def _without_unused(self, kept: Kept) -> Iterator[tuple[Dimension, Integers]]:
        """Yield target dimensions, each with the items that some remaining line refers to."""
        gone, _ = self._gone(kept)
        by_target: dict[Dimension, list[BoundedColumn]] = {}
        for bounded in self.bounded_columns:
            by_target.setdefault(bounded.target, []).append(bounded)
        for target, group in by_target.items():
            is_used = any(b.is_foreign and (b.bound.is_index or not target.axes) for b in group)
            if is_used and target not in kept and target not in self._listed_trees:
                used = [self._items(bounded)[~gone[bounded.column.positions]] for bounded in group]
                items = np.unique(np.concatenate(used))
                yield target, items[(items >= 0) & (items < target.size)]

    def _items(self, bounded: BoundedColumn) -> Integers:
        """Return the item that each of the column's indices refers to.

        Given 2n indices, item i owns 2i and 2i + 1, or i and n + i if no tokens list the items.
        """
        indices = bounded.indices(self.parsed.values)
        if bounded.bound.times == 1:
            return indices
        return indices // 2 if bounded.target.axes else np.fmod(indices, bounded.target.size)

    def _renumbered(
        self, bounded: BoundedColumn, kept: Integers, how: Treatment, is_alive: Flags | bool = True
    ) -> Integers:
        """Return the column's indices as they are once its target has only the `kept` items."""
        indices, size = bounded.indices(self.parsed.values), len(kept)
        if bounded.bound.is_index or how is Treatment.INDICES:
            items = self._items(bounded).clip(0, bounded.target.size - 1)
            is_graph = bounded.target in self._listed_trees or how is Treatment.INDICES
            if is_graph and (tree := self._trees.get(bounded.target)):
                items = graphs.contracted(tree.parent, kept)[0][items]
            new = kept.searchsorted(items).clip(0, size - 1)
            if bounded.bound.times == 2 and bounded.target.axes:
                new = 2 * new + indices % 2
            elif bounded.bound.times == 2:
                new = new + size * (indices // bounded.target.size)
            return np.where(indices < 0, indices, new)
        if how is Treatment.UNRELATED and not bounded.column.variable:
            return indices
        if how is Treatment.RANKS and not bounded.column.variable:
            ranks = np.unique(indices[is_alive & (indices >= 0)]).searchsorted(indices)
            indices = np.where(indices < 0, indices, ranks)
        return np.minimum(indices, bounded.bound.times * size - 1)

    def _gone(self, kept: Kept) -> tuple[Flags, dict[int, str]]:
        """Return a mask of the tokens to remove, and the new text of each string that changes."""
        gone, words = np.zeros(len(self.parsed.words), bool), {}
        for dimension, items in kept.items():
            for axis in dimension.axes:
                if axis.places is not None:
                    stays = self._stays(dimension, axis, axis.places, items)
                    gone[axis.positions[~stays]] = True
                    if axis.is_list and not stays.any():
                        gone[first := int(axis.positions[0])], words[first] = False, ""
                    continue
                strings = self.parsed.words[axis.positions]
                stay = self._stays(dimension, axis, np.arange(len(strings[0])), items).tolist()
                for position, string in zip(axis.positions.tolist(), strings, strict=True):
                    words[position] = "" if gone[position] else "".join(compress(string, stay))
        return gone, words

    def _stays(self, dimension: Dimension, axis: Axis, places: Integers, kept: Integers) -> Flags:
        items = axis.items(places)
        stays = np.zeros(dimension.size + 1, bool)
        stays[kept] = stays[-1] = True
        if axis.length[1:] == (1, -1) and len(kept):  # Of n - 1 lines, none belongs to the root.
            tree = self._trees[dimension] if dimension in self._listed_trees else None
            stays[graphs.contracted(tree.parent, kept)[1] if tree else kept[0]] = False
            items = items if tree is None or tree.children is None else tree.children[places]
        elif axis.length[1:] == (2, -1) and len(kept):
            return np.where(places == 2 * kept[0] - 1, False, stays[items])
        return stays[items]

    @cached_property
    def _listed_trees(self) -> set[Dimension]:
        """Return the dimensions for which the input lists a tree, as n - 1 edges or as parents."""
        lists = (b for b in self.bounded_columns if b.column.along is b.target)
        return {bounded.target for bounded in lists if bounded.bound.is_index} & self._trees.keys()

    @cached_property
    def _trees(self) -> dict[Dimension, _Tree]:
        """Find a tree on each dimension. Prefer n - 1 edges, then a parent list, then any graph."""
        trees, values = dict[Dimension, _Tree](), self.parsed.values
        paired = {bounded.column for pair in self._pairs for bounded in pair}
        for first, second in sorted(self._pairs, key=lambda pair: pair[0].is_foreign):
            u, v, target = first.indices(values), second.indices(values), first.target
            is_graph = self._constraints.holds(CONNECTED, first.column.name, second.column.name)
            parent = graphs.parents(u, v, target.size) if is_graph and target not in trees else None
            if parent is not None:
                trees[target] = _Tree(parent, np.where(parent[u] == v, u, v))
        unpaired = (bounded for bounded in self.bounded_columns if bounded.column not in paired)
        lists = (bounded for bounded in unpaired if bounded.column.along is bounded.target)
        for bounded in sorted(lists, key=lambda bounded: not bounded.bound.is_index):
            is_parent_list = bounded.bound.is_index and not self._has_edges(bounded.target)
            is_free = bounded.target not in trees or is_parent_list
            if is_free and bounded.column.items is not None and bounded.bound.times == 1:
                parent = np.full(bounded.target.size + 1, -1)
                indices = bounded.indices(values)
                parent[bounded.column.items] = indices.clip(-1, bounded.target.size - 1)
                trees[bounded.target] = _Tree(parent[:-1])
        return trees

    def _has_edges(self, target: Dimension) -> bool:
        return any(first.target is target and not first.is_foreign for first, _ in self._pairs)
