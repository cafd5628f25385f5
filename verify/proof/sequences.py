"""What lists, deques and bytearrays do. Whatever would raise becomes an obligation."""

from collections import deque

from verify.proof.source import NotUnderstood
from verify.proof.state import Reference, State, Value, choose, same_shape
from verify.proof.terms import Map, Term, ite, number, rising


def create(state: State, kind: type, item: Value, length: Term) -> Reference:
    if not same_shape(item, item):
        raise NotUnderstood("a sequence of anything but numbers or tuples of them")
    name = state.context.name(kind.__name__)
    fields = {"items": Map(name, lambda _: item), "start": number(0), "end": length}
    state.cells.update({(name, field): value for field, value in fields.items()})
    return Reference(name, kind)


def length(state: State, sequence: Reference) -> Term:
    slots = state.slots(sequence)
    return slots.end - slots.start


def get(state: State, sequence: Reference, index: Term) -> Value:
    return state.slots(sequence)[_slot(state, sequence, index)]


def put(state: State, sequence: Reference, index: Term, item: Value) -> None:
    _store(state, sequence, _slot(state, sequence, index), item)


def call(state: State, sequence: Reference, method: str, arguments: list[Value]) -> Value:
    slots = state.slots(sequence)
    match method, arguments:
        case "append", [item]:
            _store(state, sequence, slots.end, item)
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
    raise NotUnderstood(f"this call of `{method}`")


def _slot(state: State, sequence: Reference, index: Term) -> Term:
    slots = state.slots(sequence)
    slot = state.context.named("slot", ite(index < 0, slots.end, slots.start) + index)
    state.context.have("the index is in range", rising(slots.start, slot, slots.end - 1))
    return slot


def _store(state: State, sequence: Reference, slot: Term, item: Value) -> None:
    old = state.slots(sequence)
    if not same_shape(item, old.at(slot)):
        raise NotUnderstood("a sequence with items of several types")
    if sequence.kind is bytearray:
        state.context.have("the value fits in a byte", rising(0, item, 255))
    new = Map(old.family, lambda index: choose(index == slot, item, old.at(index)))
    state.cells[sequence.name, "items"] = new
