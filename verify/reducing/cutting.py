"""Cut items out of an input, with its counts and indices put right."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from verify.reducing import graphs
from verify.reducing.constraints import CONNECTED, DIFFER, UNIQUE, BoundedColumn, Constraints
from verify.reducing.parsed import Axis, Dimension, Flags, Integers, Parsed

# For some dimensions, the items that stay, in order.
Kept = Mapping[Dimension, Integers]


class Bounded(Enum):
    """What to take values for that a count bounds, where the format does not tell."""

    INDICES = auto()
    # Only their order matters, as with colours or a permutation.
    RANKS = auto()
    # They stay as they are, up to the new count.
    AMOUNTS = auto()
    # The bound is an accident.
    UNRELATED = auto()


class CutMethod(NamedTuple):
    bounded: Bounded
    # Whether a line that names a lost item goes too. Otherwise it names a neighbour of that item.
    drops_lines: bool = False
    # Whether items go that no line names any more.
    drops_unused: bool = False


_METHODS = [
    CutMethod(Bounded.INDICES),
    CutMethod(Bounded.RANKS, drops_lines=True, drops_unused=True),
    CutMethod(Bounded.AMOUNTS),
    CutMethod(Bounded.INDICES, drops_lines=True),
    CutMethod(Bounded.INDICES, drops_unused=True),
    CutMethod(Bounded.UNRELATED, drops_lines=True),
]


class _Tree(NamedTuple):
    parent: Integers
    # For each of n - 1 lines, the vertex below its edge. None if line i is that of vertex i + 1.
    children: Integers | None = None


class Cutter:
    def __init__(self, parsed: Parsed, constraints: Constraints) -> None:
        self.parsed, self._constraints = parsed, constraints
        self.references = [each for each in constraints.references(parsed) if each.target.size > 0]
        self._pairs = [pair for pair in constraints.pairs(parsed) if pair[0].target.size > 0]

    def methods(self) -> list[CutMethod]:
        """Those that differ on this input."""
        has_doubt = any(not each.bound.is_index for each in self.references)
        has_foreign = any(each.is_foreign for each in self.references)
        found: dict[object, CutMethod] = {}
        for each in _METHODS:
            bounded = each.bounded if has_doubt else has_foreign and each.bounded is Bounded.INDICES
            found.setdefault((bounded, has_foreign and each[1:]), each)
        return list(found.values())

    def cut(self, wanted: Kept, method: CutMethod) -> str | None:
        """None if a string would be empty, or an index would have nothing to name."""
        kept = dict(wanted)
        for dimension, lost in list(self._lost_lines(wanted, method)):
            kept[dimension] = np.setdiff1d(kept.get(dimension, np.arange(dimension.size)), lost)
        unused = dict(self._without_unused(kept)) if method.drops_unused else {}
        kept |= unused
        needed = {each.target for each in self.references}
        needed |= {each for each in kept if any(axis.places is None for axis in each.axes)}
        if any(each in needed and not len(items) for each, items in kept.items()):
            return None
        gone, words = self._gone(kept)
        values = self.parsed.values.copy()
        for each in self.references:
            if each.target in kept:
                bounded = Bounded.INDICES if each.target in unused else method.bounded
                is_alive = ~gone[each.column.positions]
                indices = self._renumbered(each, kept[each.target], bounded, is_alive)
                values[each.column.positions] = indices + each.bound.base
        self._constraints.order_pairs(self.parsed, values)
        for dimension, items in kept.items():
            if dimension.count is not None:
                values[dimension.count] = len(items)
        return self.parsed.text(values, words, gone)

    def _lost_lines(self, kept: Kept, method: CutMethod) -> Iterator[tuple[Dimension, Integers]]:
        """The lines that name a lost item, or that would become loops or repeats."""
        for each in self.references if method.drops_lines else ():
            along, items = each.column.along, each.column.items
            is_index = each.bound.is_index or method.bounded is Bounded.INDICES
            if each.target in kept and each.is_foreign and is_index and along and items is not None:
                named = self._items(each)
                yield along, items[(named >= 0) & ~np.isin(named, kept[each.target])]
        for pair in () if method.drops_lines else self._pairs:
            along, items, target = pair[0].column.along, pair[0].column.items, pair[0].target
            if target in kept and len(kept[target]) and along and along is not target:
                assert items is not None
                u, v = (self._renumbered(each, kept[target], method.bounded) for each in pair)
                names = [each.column.name for each in pair]
                if self._constraints.holds(DIFFER, *names):
                    yield along, items[u == v]
                if self._constraints.holds(UNIQUE, *names):
                    yield along, items[~graphs.first_of_each(u, v)]

    def _without_unused(self, kept: Kept) -> Iterator[tuple[Dimension, Integers]]:
        gone, _ = self._gone(kept)
        named: dict[Dimension, list[BoundedColumn]] = {}
        for each in self.references:
            named.setdefault(each.target, []).append(each)
        for target, references in named.items():
            is_named = any(
                e.is_foreign and (e.bound.is_index or not target.axes) for e in references
            )
            if is_named and target not in kept and target not in self._trees_of_own_lines:
                used = [self._items(each)[~gone[each.column.positions]] for each in references]
                items = np.unique(np.concatenate(used))
                yield target, items[(items >= 0) & (items < target.size)]

    def _items(self, each: BoundedColumn) -> Integers:
        """Of 2n indices, i and n + i are one item's, unless the input lists them side by side."""
        indices = each.indices(self.parsed.values)
        if each.bound.times == 1:
            return indices
        return indices // 2 if each.target.axes else np.fmod(indices, each.target.size)

    def _renumbered(
        self, each: BoundedColumn, kept: Integers, bounded: Bounded, is_alive: Flags | bool = True
    ) -> Integers:
        indices, size = each.indices(self.parsed.values), len(kept)
        if each.bound.is_index or bounded is Bounded.INDICES:
            items = self._items(each).clip(0, each.target.size - 1)
            is_graph = each.target in self._trees_of_own_lines or bounded is Bounded.INDICES
            if is_graph and (tree := self._trees.get(each.target)):
                items = graphs.contracted(tree.parent, kept)[0][items]
            new = kept.searchsorted(items).clip(0, size - 1)
            if each.bound.times == 2:
                is_listed = bool(each.target.axes)
                new = (
                    2 * new + indices % 2
                    if is_listed
                    else new + size * (indices // each.target.size)
                )
            return np.where(indices < 0, indices, new)
        if bounded is Bounded.UNRELATED and not each.column.variable:
            return indices
        if bounded is Bounded.RANKS and not each.column.variable:
            ranks = np.unique(indices[is_alive & (indices >= 0)]).searchsorted(indices)
            indices = np.where(indices < 0, indices, ranks)
        return np.minimum(indices, each.bound.times * size - 1)

    def _gone(self, kept: Kept) -> tuple[Flags, dict[int, str]]:
        """The tokens that go, and the strings that change."""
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
        if axis.length[1:] == (1, -1) and len(kept):  # One item has no line, as a root has no edge.
            tree = self._trees[dimension] if dimension in self._trees_of_own_lines else None
            stays[graphs.contracted(tree.parent, kept)[1] if tree else kept[0]] = False
            items = items if tree is None or tree.children is None else tree.children[places]
        elif axis.length[1:] == (2, -1) and len(kept):
            return np.where(places == 2 * kept[0] - 1, False, stays[items])
        return stays[items]

    @cached_property
    def _trees_of_own_lines(self) -> set[Dimension]:
        own = (each for each in self.references if each.column.along is each.target)
        return {each.target for each in own if each.bound.is_index} & self._trees.keys()

    @cached_property
    def _trees(self) -> dict[Dimension, _Tree]:
        """Where each item points: by n - 1 edges, else by parents, else by a graph's edges."""
        found, values = dict[Dimension, _Tree](), self.parsed.values
        paired = {each.column for pair in self._pairs for each in pair}
        for first, second in sorted(self._pairs, key=lambda pair: pair[0].is_foreign):
            u, v, target = first.indices(values), second.indices(values), first.target
            is_graph = self._constraints.holds(CONNECTED, first.column.name, second.column.name)
            parent = graphs.parents(u, v, target.size) if is_graph and target not in found else None
            if parent is not None:
                found[target] = _Tree(parent, np.where(parent[u] == v, u, v))
        own = (e for e in self.references if e.column.along is e.target and e.column not in paired)
        for each in sorted(own, key=lambda each: not each.bound.is_index):
            is_free = each.target not in found or (
                each.bound.is_index and not self._has_edges(each)
            )
            if is_free and each.column.items is not None and each.bound.times == 1:
                parent = np.full(each.target.size + 1, -1)
                parent[each.column.items] = each.indices(values).clip(-1, each.target.size - 1)
                found[each.target] = _Tree(parent[:-1])
        return found

    def _has_edges(self, each: BoundedColumn) -> bool:
        return any(first.target is each.target and not first.is_foreign for first, _ in self._pairs)
