"""Model lists, deques and bytearrays for a program that is run on formulas instead of numbers.

A sequence keeps its items in numbered slots, from `start` to `end - 1`. An operation that could
raise in Python adds an obligation, which is a claim for Z3 to prove: "the index is in range".
"""

from collections import deque

from verify.hdu5945.proof.logic import for_all
from verify.hdu5945.proof.source import NotUnderstood
from verify.hdu5945.proof.state import (
    FIELDS,
    Cell,
    SequenceRef,
    State,
    Value,
    choose,
    parts,
    same_shape,
)
from verify.hdu5945.proof.terms import ZERO, Term, TermMap, ite, larger, number, rising

# A length must fit in a C `ssize_t`, which has 32 bits on some machines.
_MAX_LENGTH = 2**31 - 1


def create(state: State, kind: type, item: Value, times: Term) -> SequenceRef:
    if not same_shape(item, item):
        raise NotUnderstood("a sequence may hold only numbers or tuples of numbers")
    if not times.text.isdigit() or int(times.text) > _MAX_LENGTH:
        state.context.have("the length fits in an index", rising(-_MAX_LENGTH, times, _MAX_LENGTH))
        times = state.context.named("length", larger(times, 0))
    name = state.context.name(kind.__name__)
    fields = TermMap(name, lambda _: item), ZERO, times
    state.cells.update({(name, field): v for field, v in zip(FIELDS, fields, strict=True)})
    return SequenceRef(name, kind)


def length(state: State, sequence: SequenceRef) -> Term:
    slots = state.slots(sequence)
    return slots.end - slots.start


def get(state: State, sequence: SequenceRef, index: Term) -> Value:
    return state.slots(sequence)[_slot(state, sequence, index)]


def put(state: State, sequence: SequenceRef, index: Term, item: Value) -> None:
    _store_item(state, sequence, _slot(state, sequence, index), item)


def call(state: State, sequence: SequenceRef, method: str, arguments: list[Value]) -> Value:
    slots = state.slots(sequence)
    match method, arguments:
        case "append", [item]:
            _store_item(state, sequence, slots.end, item)
            state.cells[sequence.name, "end"] = slots.end + 1
            return None
        case "pop", []:
            item = get(state, sequence, number(-1))
            state.cells[sequence.name, "end"] = slots.end - 1
            return item
        case "popleft", [] if sequence.kind is deque:
            item = get(state, sequence, number(0))
            state.cells[sequence.name, "start"] = slots.start + 1
            return item
        case "find" | "rfind", [Term() as byte, Term() as low, Term() as end]:
            return _find(state, sequence, byte, low, end, backwards=method == "rfind")
    raise NotUnderstood(f"this call of `{method}` is not supported")


def put_slice(
    state: State, sequence: SequenceRef, low: Term, end: Term, source: SequenceRef
) -> None:
    """Run `sequence[low:end] = source`. The slice must be in range and as long as `source`."""
    if not (sequence.kind is source.kind is bytearray):
        raise NotUnderstood("slices are supported only on bytearrays")
    old, new = state.slots(sequence), state.slots(source)
    state.context.have("the slice is in range", rising(0, low, end, old.end))
    state.context.have("the slice keeps its length", new.end == end - low)
    state.cells[sequence.name, "items"] = TermMap(
        old.family,
        lambda index: ite(rising(low, index, end - 1), new.at(index - low), old.at(index)),
    )


def hand_over(state: State, before: dict[Cell, Value]) -> None:
    """If a loop iteration gave a variable a new sequence, move its contents into the old one.

    The prover needs a variable to keep one sequence throughout a loop, but solvers assign new ones,
    as in `frontier = reached`. The move is safe only if no other variable holds either sequence.
    """

    def count_holders(cells: dict[Cell, Value], sequence: SequenceRef) -> int:
        return sum(part is sequence for cell in before for part in parts(cells[cell]))

    for cell, old in before.items():
        new = state.cells[cell]
        if not (isinstance(old, SequenceRef) and isinstance(new, SequenceRef)) or new is old:
            continue
        is_new = (new.name, "items") not in before and new.kind is old.kind
        if is_new and count_holders(before, old) == count_holders(state.cells, new) == 1:
            state.cells.update({(old.name, name): state.cells[new.name, name] for name in FIELDS})
            state.cells[cell] = old


def _find(
    state: State, sequence: SequenceRef, byte: Term, low: Term, end: Term, backwards: bool
) -> Term:
    """Return the result of `find` or `rfind`: the first or last index of the byte, or -1."""
    if sequence.kind is not bytearray:
        raise NotUnderstood("`find` and `rfind` are supported only on bytearrays")
    context, slots = state.context, state.slots(sequence)
    context.have("the value fits in a byte", rising(0, byte, 255))
    context.have("the search is in range", (low >= 0) & rising(0, end, slots.end))
    position = context.fresh("found")

    def is_skipped(index: Term) -> Term:
        nearer = index > position if backwards else index < position
        return rising(low, index, end - 1) & ((position == -1) | nearer)

    context.assume((position == -1) | (rising(low, position, end - 1) & (slots[position] == byte)))
    context.assume(for_all([slots], is_skipped, lambda index: slots[index] != byte))
    return position


def _slot(state: State, sequence: SequenceRef, index: Term) -> Term:
    slots = state.slots(sequence)
    slot = state.context.named("slot", ite(index < 0, slots.end, slots.start) + index)
    state.context.have("the index is in range", rising(slots.start, slot, slots.end - 1))
    return slot


def _store_item(state: State, sequence: SequenceRef, slot: Term, item: Value) -> None:
    old = state.slots(sequence)
    if not same_shape(item, old.at(slot)):
        raise NotUnderstood("all items of a sequence must have the same type")
    if sequence.kind is bytearray:
        state.context.have("the value fits in a byte", rising(0, item, 255))
    new = TermMap(old.family, lambda index: choose(index == slot, item, old.at(index)))
    state.cells[sequence.name, "items"] = new
