"""What lists, deques and bytearrays do. Whatever would raise becomes an obligation."""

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
    """The item so many times, as in `[item] * times`."""
    if not same_shape(item, item):
        raise NotUnderstood("a sequence of anything but numbers or tuples of them")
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
    raise NotUnderstood(f"this call of `{method}`")


def put_slice(
    state: State, sequence: SequenceRef, low: Term, end: Term, source: SequenceRef
) -> None:
    """`sequence[low:end] = source`, for a slice that lies within it and keeps its length."""
    if not (sequence.kind is source.kind is bytearray):
        raise NotUnderstood("a slice of anything but a bytearray")
    old, new = state.slots(sequence), state.slots(source)
    state.context.have("the slice is in range", rising(0, low, end, old.end))
    state.context.have("the slice keeps its length", new.end == end - low)
    state.cells[sequence.name, "items"] = TermMap(
        old.family,
        lambda index: ite(rising(low, index, end - 1), new.at(index - low), old.at(index)),
    )


def hand_over(state: State, before: dict[Cell, Value]) -> None:
    """After a turn of a loop with `frontier = reached`, make the new sequence the old one.

    No program can tell the difference, as long as that variable alone held each of them.
    """

    def holders(cells: dict[Cell, Value], sequence: SequenceRef) -> int:
        return sum(part is sequence for cell in before for part in parts(cells[cell]))

    for cell, old in before.items():
        new = state.cells[cell]
        if not (isinstance(old, SequenceRef) and isinstance(new, SequenceRef)) or new is old:
            continue
        is_new = (new.name, "items") not in before and new.kind is old.kind
        if is_new and holders(before, old) == holders(state.cells, new) == 1:
            state.cells.update({(old.name, each): state.cells[new.name, each] for each in FIELDS})
            state.cells[cell] = old


def _find(
    state: State, sequence: SequenceRef, byte: Term, low: Term, end: Term, backwards: bool
) -> Term:
    if sequence.kind is not bytearray:
        raise NotUnderstood("a search in anything but a bytearray")
    context, slots = state.context, state.slots(sequence)
    context.have("the value fits in a byte", rising(0, byte, 255))
    context.have("the search is in range", (low >= 0) & rising(0, end, slots.end))
    found = context.fresh("found")

    def is_passed(index: Term) -> Term:
        nearer = index > found if backwards else index < found
        return rising(low, index, end - 1) & ((found == -1) | nearer)

    context.assume((found == -1) | (rising(low, found, end - 1) & (slots[found] == byte)))
    context.assume(for_all([slots], is_passed, lambda index: slots[index] != byte))
    return found


def _slot(state: State, sequence: SequenceRef, index: Term) -> Term:
    slots = state.slots(sequence)
    slot = state.context.named("slot", ite(index < 0, slots.end, slots.start) + index)
    state.context.have("the index is in range", rising(slots.start, slot, slots.end - 1))
    return slot


def _store_item(state: State, sequence: SequenceRef, slot: Term, item: Value) -> None:
    old = state.slots(sequence)
    if not same_shape(item, old.at(slot)):
        raise NotUnderstood("a sequence with items of several types")
    if sequence.kind is bytearray:
        state.context.have("the value fits in a byte", rising(0, item, 255))
    new = TermMap(old.family, lambda index: choose(index == slot, item, old.at(index)))
    state.cells[sequence.name, "items"] = new
