"""The variables and sequences of a program under proof, and how two paths through it join."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from verify.hdu5945.proof.logic import Context, Fact
from verify.hdu5945.proof.source import NotUnderstood
from verify.hdu5945.proof.terms import ZERO, Term, TermMap, ite, number, symbol

# A term, a tuple of values, a SequenceRef, a TermMap, None, or a function or class from the program.
Value = Any
# The owner, which is a call's depth, a sequence or GHOST, and the variable or field.
Cell = tuple[int | str, str]
# The owner of the variables that hints keep. The program cannot see them.
GHOST = "ghost"
FIELDS = "items", "start", "end"


@dataclass(frozen=True)
class SequenceRef:
    """A list, deque or bytearray. Its `items` fill the slots from `start` up to `end`."""

    name: str
    kind: type


@dataclass(frozen=True)
class Slots(TermMap):
    """A sequence as hints see it: by slot. Only `popleft` makes a slot differ from an index."""

    start: Term
    end: Term


@dataclass
class State:
    context: Context
    cells: dict[Cell, Value]

    def fork(self) -> "State":
        return State(self.context.fork(), dict(self.cells))

    def slots(self, sequence: SequenceRef) -> Slots:
        items, start, end = (self.cells[sequence.name, each] for each in FIELDS)
        return Slots(items.family, items.at, start, end)


class Snapshot:
    """One moment's variables, ghosts included, for hints to read as attributes."""

    def __init__(self, state: State, depth: int) -> None:
        self._state, self._depth = state.fork(), depth

    def __getattr__(self, name: str) -> Value:
        for owner in GHOST, self._depth:
            if (value := self._state.cells.get((owner, name))) is not None:
                return self._state.slots(value) if isinstance(value, SequenceRef) else value
        raise NotUnderstood(f"the invariants speak of `{name}`, and there is no such variable")


def choose(condition: Term, yes: Value, no: Value) -> Value:
    if yes is no:
        return yes
    if isinstance(yes, Term) and isinstance(no, Term):
        return ite(condition, yes, no)
    if isinstance(yes, tuple) and isinstance(no, tuple) and len(yes) == len(no):
        return tuple(choose(condition, a, b) for a, b in zip(yes, no, strict=True))
    if isinstance(yes, TermMap) and isinstance(no, TermMap):
        return TermMap(yes.family, lambda index: choose(condition, yes.at(index), no.at(index)))
    raise NotUnderstood("a value that is not of one type, or not one sequence, on every path")


def join(paths: Sequence[tuple[State, Value]]) -> tuple[State, Value]:
    """One state that is any of these, with its value. It keeps the variables that all have."""
    (state, value), *others = paths
    for other, other_value in others:
        mine, theirs = state.context.facts, other.context.facts
        shared = tuple(fact for fact in mine if fact in theirs)
        context = replace(state.context, facts=shared)
        first = context.fresh("path", is_bool=True)
        for taken, facts in (first, mine), (~first, theirs):
            context.assume(*(_under(taken, fact) for fact in facts if fact not in shared))
        cells = {
            cell: choose(first, held, other.cells[cell])
            for cell, held in state.cells.items()
            if cell in other.cells
        }
        state, value = State(context, cells), choose(first, value, other_value)
    return state, value


def arbitrary(context: Context, stem: str, like: Value) -> Value:
    """A value of the same shape, of which nothing is known."""
    if isinstance(like, TermMap):
        return TermMap(like.family, _unknown(context, stem, like.at(number(0))))
    return _unknown(context, stem, like)()


def bindings(context: Context, unknown: Value, value: Value) -> Iterator[tuple[str, Term]]:
    """For each symbol of an `arbitrary` value, what to put in its place to get this one."""
    if not isinstance(unknown, TermMap):
        yield from ((a.text, number(b)) for a, b in zip(parts(unknown), parts(value), strict=True))
        return
    for n, old in enumerate(parts(unknown.at(ZERO))):
        new, _ = context.define("now", partial(_part_at, value, n), unknown.family)
        yield _function(old).text, _function(new.at(ZERO))


def parts(value: Value) -> list[Value]:
    """The value, or all that a tuple holds at any depth."""
    return [p for each in value for p in parts(each)] if isinstance(value, tuple) else [value]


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
    found: Term = parts(values[index])[part]
    return found


def _function(application: Term) -> Term:
    """The `f` of `(f 0)`."""
    return replace(application, text=application.text[1:].split()[0])


def _under(condition: Term, fact: Fact) -> Fact:
    return replace(fact, when=condition & fact.when)
