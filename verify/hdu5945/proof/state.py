"""Hold the state of a program that is run on formulas (terms) instead of numbers.

A state has a context, which holds the known facts, and cells, which hold the variables and the
contents of sequences. A branch forks the state, and `join` merges the paths afterwards.
Hints are the invariants and lemmas in `hints/`, which guide the proof.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from verify.hdu5945.proof.logic import Context, Fact
from verify.hdu5945.proof.source import NotUnderstood
from verify.hdu5945.proof.terms import ZERO, Term, TermMap, ite, number, symbol

# A term, a tuple of values, a SequenceRef, a TermMap, None, or one of the program's callables.
Value = Any
# An (owner, name) pair. The owner is a call depth, a sequence's name or GHOST.
Cell = tuple[int | str, str]
# The owner of ghost variables, which hints keep for the proof and the program cannot see.
GHOST = "ghost"
FIELDS = "items", "start", "end"


@dataclass(frozen=True)
class SequenceRef:
    """A reference to a list, deque or bytearray. It owns one cell for each name in FIELDS."""

    name: str
    kind: type


@dataclass(frozen=True)
class Slots(TermMap):
    """A sequence's items, in slots `start` to `end - 1`. `start` is 0 until a `popleft`."""

    start: Term
    end: Term


@dataclass
class State:
    context: Context
    cells: dict[Cell, Value]

    def fork(self) -> "State":
        return State(self.context.fork(), dict(self.cells))

    def slots(self, sequence: SequenceRef) -> Slots:
        items, start, end = (self.cells[sequence.name, field] for field in FIELDS)
        return Slots(items.family, items.at, start, end)


class Snapshot:
    """The variables at one moment, including ghosts. Hints read them as attributes: `now.x`."""

    def __init__(self, state: State, depth: int) -> None:
        self._state, self._depth = state.fork(), depth

    def __getattr__(self, name: str) -> Value:
        for owner in GHOST, self._depth:
            if (value := self._state.cells.get((owner, name))) is not None:
                return self._state.slots(value) if isinstance(value, SequenceRef) else value
        raise NotUnderstood(f"the invariants refer to `{name}`, but there is no such variable")


def choose(condition: Term, yes: Value, no: Value) -> Value:
    """Return the value that equals `yes` if the condition holds, and `no` otherwise."""
    if yes is no:
        return yes
    if isinstance(yes, Term) and isinstance(no, Term):
        return ite(condition, yes, no)
    if isinstance(yes, tuple) and isinstance(no, tuple) and len(yes) == len(no):
        return tuple(choose(condition, a, b) for a, b in zip(yes, no, strict=True))
    if isinstance(yes, TermMap) and isinstance(no, TermMap):
        return TermMap(yes.family, lambda index: choose(condition, yes.at(index), no.at(index)))
    raise NotUnderstood("a value must have the same type, or be the same sequence, on every path")


def join(paths: Sequence[tuple[State, Value]]) -> tuple[State, Value]:
    """Merge the paths' states and values into one pair. Keep only the cells that all paths have."""
    (state, value), *others = paths
    for other, other_value in others:
        mine, theirs = state.context.facts, other.context.facts
        shared = tuple(fact for fact in mine if fact in theirs)
        context = replace(state.context, facts=shared)
        first = context.fresh("path", is_bool=True)
        for taken, facts in (first, mine), (~first, theirs):
            context.assume(*(_only_if(taken, fact) for fact in facts if fact not in shared))
        cells = {
            cell: choose(first, content, other.cells[cell])
            for cell, content in state.cells.items()
            if cell in other.cells
        }
        state, value = State(context, cells), choose(first, value, other_value)
    return state, value


def arbitrary(context: Context, stem: str, like: Value) -> Value:
    """Return an unknown value with the same shape as `like`, such as a pair for a pair."""
    if isinstance(like, TermMap):
        return TermMap(like.family, _unknown(context, stem, like.at(number(0))))
    return _unknown(context, stem, like)()


def bindings(context: Context, unknown: Value, value: Value) -> Iterator[tuple[str, Term]]:
    """Yield the (symbol, term) substitutions that turn a result of `arbitrary` into `value`."""
    if not isinstance(unknown, TermMap):
        yield from ((a.text, number(b)) for a, b in zip(parts(unknown), parts(value), strict=True))
        return
    for n, old in enumerate(parts(unknown.at(ZERO))):
        new, _ = context.define("now", partial(_part_at, value, n), unknown.family)
        yield _function(old).text, _function(new.at(ZERO))


def parts(value: Value) -> list[Value]:
    return [p for item in value for p in parts(item)] if isinstance(value, tuple) else [value]


def same_shape(a: Value, b: Value) -> bool:
    if isinstance(a, TermMap) and isinstance(b, TermMap):
        return same_shape(a.at(number(0)), b.at(number(0)))
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(same_shape, a, b))
    return isinstance(a, Term) and isinstance(b, Term)


def _unknown(context: Context, stem: str, like: Value) -> Callable[..., Value]:
    if isinstance(like, tuple):
        parts = [_unknown(context, stem, part) for part in like]
        return lambda *index: tuple(part(*index) for part in parts)
    name = context.name(stem)
    return lambda *index: symbol(name, *index)


def _part_at(values: TermMap, part: int, index: Term) -> Term:
    term: Term = parts(values[index])[part]
    return term


def _function(application: Term) -> Term:
    """Return the function's name as a term: `f` for the application `(f 0)`."""
    return replace(application, text=application.text[1:].split()[0])


def _only_if(condition: Term, fact: Fact) -> Fact:
    return replace(fact, when=condition & fact.when)
