"""Run Python statements on terms, and gather the obligations. Calls are followed into."""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import get_args

from verify.hdu5945.proof import sequences
from verify.hdu5945.proof.expressions import VALUE_ERROR, Ended, Evaluator, Frame, as_term, imported
from verify.hdu5945.proof.logic import Claims, Context, Fact
from verify.hdu5945.proof.source import NotUnderstood, definition
from verify.hdu5945.proof.state import (
    FIELDS,
    GHOST,
    Cell,
    SequenceRef,
    Snapshot,
    State,
    Value,
    arbitrary,
    bindings,
    same_shape,
)
from verify.hdu5945.proof.terms import FALSE, ZERO, Term, larger, number, rising

Ghosts = Mapping[str, Value] | None
_ONE = number(1)


class Loop:
    """The hints for one loop. `entry` is the moment before it, and `head` that before this turn.

    In `for v in range(...)`, `next_v` is the value that v gets next. In `for v in items`,
    `items_done` is how many have been taken.
    """

    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        return {}

    def variant(self, now: Snapshot) -> Sequence[Term]:
        """For `while`: numbers that each turn lowers, in dictionary order, and not below 0."""
        return ()

    def enter(self, proof: Context, now: Snapshot) -> Ghosts:
        """Runs before the invariant is first demanded."""

    def head(self, proof: Context, now: Snapshot) -> Ghosts:
        """Runs with the invariant known, before the loop's condition."""

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> Ghosts:
        """Runs after a turn, before the invariant is demanded again."""

    def leave(self, proof: Context, now: Snapshot) -> Ghosts:
        """Runs once the loop's condition is false."""


# By a function's name, the hints for its loops, in the order of the source.
Hints = Mapping[str, Sequence[Loop]]


@dataclass
class _Exits:
    breaks: list[tuple[State, Value]] = field(default_factory=list)
    continues: list[tuple[State, Value]] = field(default_factory=list)


class Executor(Evaluator):
    def __init__(
        self,
        context: Context,
        hints: Hints,
        on_return: Callable[[Context, Term], None],
        on_raise: Callable[[Context], None],
    ) -> None:
        super().__init__(State(context, {}), on_raise)
        self._hints, self._on_return = hints, on_return
        self._inputs = context.shown
        self._loops: list[_Exits] = []

    def run(self, function: FunctionType, arguments: list[Value]) -> None:
        try:
            with suppress(Ended):
                self.call(function, arguments)
        except NotUnderstood as error:
            where = self.state.context.where or "its start"
            raise NotUnderstood(f"the proof cannot read the solver, at {where}: {error}") from None

    def call(self, function: FunctionType, arguments: list[Value]) -> Value:
        frame = Frame(function, definition(function))
        code, defaults = function.__code__, function.__defaults__ or ()
        missing = code.co_argcount - len(arguments)
        # Other flags mark generators, * and ** parameters, and the like.
        odd = code.co_flags != _PLAIN_FLAGS or code.co_kwonlyargcount or code.co_cellvars
        if odd or not 0 <= missing <= len(defaults):
            raise NotUnderstood(f"this call of {function.__name__}")
        if any(each.function is function for each in self.frames):
            raise NotUnderstood("recursion")
        arguments = arguments + [imported(each) for each in defaults[len(defaults) - missing :]]
        where, shown = self.state.context.where, self.state.context.shown
        self.frames.append(frame)
        depth = len(self.frames)
        self.state.cells.update(
            zip(((depth, n) for n in code.co_varnames), arguments, strict=False)
        )
        with suppress(Ended):
            self._block(frame.tree.body)
            self._return(None)
        self.frames.pop()
        for state, _ in frame.returns:
            state.cells = {cell: held for cell, held in state.cells.items() if cell[0] != depth}
            state.context.where, state.context.shown = where, shown
        return self.resume(frame.returns)

    def _block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            self._locate(statement)
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass():
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([target], value):
                self._assign(target, self.value(value))
            case ast.AnnAssign(ast.Name() as target, ast.Subscript(_, item), ast.List([])):
                # The annotation needs no trust: each item that is stored must have this shape.
                alias = self.frames[-1].function.__globals__.get(ast.unparse(item))
                like = tuple(ZERO for _ in get_args(alias)) or ZERO
                self._assign(target, sequences.create(self.state, list, like, ZERO))
            case ast.AugAssign(ast.Name() as target, op, value):
                self._assign(target, self.operate(op, self.term(target), self.term(value)))
            case ast.If(test, yes, no):
                self.branch(self.test(test), lambda: self._block(yes), lambda: self._block(no))
            case ast.While(test, _, []):
                self._loop(node, lambda: self.test(test), lambda: None)
            case ast.For(ast.Name(name), ast.Call(function, bounds, []), _, []):
                if self.value(function) is not range or len(bounds) not in (2, 3):
                    raise NotUnderstood("a `for` over anything but range(low, high) or a variable")
                self._for_range(node, name, *(number(self.term(each)) for each in bounds))
            case ast.For(_, ast.Name(name) as items, _, []):
                self._for_items(node, name, self.sequence(items))
            case ast.Break() | ast.Continue():
                exits = self._loops[-1]
                paths = exits.breaks if isinstance(node, ast.Break) else exits.continues
                paths.append((self.state, None))
                raise Ended
            case ast.Return(value):
                self._return(self.value(value) if value else None)
            case ast.Raise(error, None) if error and self.value(error) is VALUE_ERROR:
                self.on_raise(self.state.context)
                raise Ended
            case _:
                raise NotUnderstood(f"`{ast.unparse(node).splitlines()[0]}`")

    def _return(self, value: Value) -> None:
        if len(self.frames) > 1:
            self.frames[-1].returns.append((self.state, value))
        elif isinstance(value, Term):
            self._on_return(self.state.context, value)
        else:
            self.state.context.oblige("it returns a number", FALSE)
        raise Ended

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.state.cells[len(self.frames), name] = self._named(name, value)
            case ast.Tuple(parts) if isinstance(value, tuple) and len(parts) == len(value):
                for part, each in zip(parts, value, strict=True):
                    self._assign(part, each)
            case ast.Subscript(whole, ast.Slice(ast.expr() as low, ast.expr() as end, None)) if (
                isinstance(value, SequenceRef)
            ):
                sequence, ends = self.sequence(whole), (self.term(low), self.term(end))
                sequences.put_slice(self.state, sequence, *ends, value)
            case ast.Subscript(whole, index):
                sequence, at = self.sequence(whole), self.term(index)
                sequences.put(self.state, sequence, at, value)
            case _:
                raise NotUnderstood(f"this assignment to `{ast.unparse(target)}`")

    def _named(self, name: str, value: Value) -> Value:
        if isinstance(value, tuple):
            return tuple(self._named(name, part) for part in value)
        return self.state.context.named(name, value) if isinstance(value, Term) else value

    def _for_range(
        self, node: ast.For, name: str, low: Term, high: Term, step: Term = _ONE
    ) -> None:
        if not step.text.isdigit() or step.text == "0":
            raise NotUnderstood("a range whose step is not a positive constant")
        self._for(node, f"next_{name}", low, high, step, lambda value: value)

    def _for_items(self, node: ast.For, name: str, sequence: SequenceRef) -> None:
        cells = [(sequence.name, each) for each in FIELDS]
        before = [self.state.cells[cell] for cell in cells]

        def require_unchanged() -> None:
            if any(self.state.cells[c] is not held for c, held in zip(cells, before, strict=True)):
                raise NotUnderstood(f"a change to `{name}` in a loop over it")

        def item(index: Term) -> Value:
            require_unchanged()
            return sequences.get(self.state, sequence, index)

        self._for(node, f"{name}_done", ZERO, sequences.length(self.state, sequence), _ONE, item)

    def _for(
        self,
        node: ast.For,
        name: str,
        low: Term,
        high: Term,
        step: Term,
        item: Callable[[Term], Value],
    ) -> None:
        """A hidden variable of this name counts from `low` up to `high`."""
        counter = (len(self.frames), name)
        if counter in self.state.cells or name in self.frames[-1].function.__code__.co_varnames:
            raise NotUnderstood(f"a second use of `{name}`")
        self.state.cells[counter] = low

        def goes_on() -> Term:
            return as_term(self.state.cells[counter]) < high

        def advance() -> None:
            self._assign(node.target, item(self.state.cells[counter]))
            self.state.cells[counter] += step

        def counting() -> Term:
            return rising(low, self.state.cells[counter], larger(low, high + step - 1))

        self._loop(node, goes_on, advance, counting)
        del self.state.cells[counter]

    def _loop(
        self,
        node: ast.While | ast.For,
        goes_on: Callable[[], Term],
        advance: Callable[[], None],
        counting: Callable[[], Term] | None = None,
    ) -> None:
        """By induction: the invariant holds on entry, and any one turn keeps it."""
        hints = self._hints_for(node)
        self._hint(hints.enter)
        entry, before = self._view(), self.state
        obligations, returns = before.context.obligations, self.frames[-1].returns
        marks = len(obligations), len(returns)
        # A turn starts with these cells unknown. If it changes any other, it is run again.
        changing: list[Cell] = []
        while True:
            del obligations[marks[0] :], returns[marks[1] :]
            self.state, context = before.fork(), before.context
            unknowns = {cell: arbitrary(context, cell[1], before.cells[cell]) for cell in changing}
            self.state.cells.update(unknowns)
            start, head = dict(self.state.cells), self._view()
            # The hints are asked once, so that what is assumed is also what is demanded.
            invariant = {n: context.checked(c) for n, c in hints.invariant(head, entry).items()}
            variant = [context.checked(each).then for each in hints.variant(head)]
            _demand("on entry", invariant, unknowns, before.fork())
            self.state.context.assume(*invariant.values())
            if counting:
                self.state.context.assume(counting())
            exits = self._turn(node, hints, goes_on, advance)
            if not exits.continues:
                break
            self.resume(exits.continues)
            self._locate(node)
            self._hint(hints.again, head)
            sequences.hand_over(self.state, start)
            changed = [cell for cell in start if self.state.cells[cell] is not start[cell]]
            if not all(same_shape(start[cell], self.state.cells[cell]) for cell in changed):
                raise NotUnderstood("a variable that changes its type or its sequence in a loop")
            if set(changed) <= set(changing):
                values = _demand("after a turn", invariant, unknowns, self.state)
                if not counting:
                    self.state.context.oblige("the loop ends", _falls(variant, values))
                break
            changing += [cell for cell in changed if cell not in changing]
        self.resume(exits.breaks)

    def _turn(
        self,
        node: ast.While | ast.For,
        hints: Loop,
        goes_on: Callable[[], Term],
        advance: Callable[[], None],
    ) -> _Exits:
        self._loops.append(exits := _Exits())

        def inside() -> None:
            advance()
            self._block([*node.body, ast.copy_location(ast.Continue(), node)])

        def outside() -> None:
            self._hint(hints.leave)
            self._statement(ast.Break())

        self._locate(node)
        self._hint(hints.head)
        with suppress(Ended):
            self.branch(goes_on(), inside, outside)
        self._loops.pop()
        return exits

    def _hints_for(self, node: ast.stmt) -> Loop:
        tree = self.frames[-1].tree
        lines = sorted(n.lineno for n in ast.walk(tree) if isinstance(n, ast.While | ast.For))
        if len(hints := self._hints.get(tree.name, ())) != len(lines):
            raise NotUnderstood(f"{len(lines)} loops in {tree.name}, with {len(hints)} invariants")
        return hints[lines.index(node.lineno)]

    def _hint(self, hook: Callable[..., Ghosts], *moments: Snapshot) -> None:
        ghosts = hook(self.state.context, self._view(), *moments) or {}
        # The hook may keep its context, but cannot add to this one later.
        self.state.context = self.state.context.fork()
        for name, value in ghosts.items():
            self.state.cells[GHOST, name] = self._named(name, value)

    def _view(self) -> Snapshot:
        return Snapshot(self.state, len(self.frames))

    def _locate(self, node: ast.stmt) -> None:
        path, context = Path(self.frames[-1].function.__code__.co_filename), self.state.context
        line = ast.unparse(node).splitlines()[0]
        context.where = f"{path.parent.name}/{path.name}:{node.lineno} `{line}`"
        shown = {}
        for (owner, name), value in self.state.cells.items():
            if owner == len(self.frames) and isinstance(value, Term):
                shown[name] = value
            elif (
                owner == len(self.frames) and isinstance(value, tuple) and same_shape(value, value)
            ):
                shown |= {f"{name}[{i}]": v for i, v in enumerate(value) if isinstance(v, Term)}
        context.shown = {**self._inputs, **shown}


def _demand(
    when: str, invariant: Mapping[str, Fact], unknowns: Mapping[Cell, Value], state: State
) -> dict[str, Term]:
    """Demand the invariant of this state. It gives the state's value for each unknown's symbol."""
    values: dict[str, Term] = {}
    for cell, unknown in unknowns.items():
        values.update(bindings(state.context, unknown, state.cells[cell]))
    for name, fact in invariant.items():
        state.context.oblige(f"{when}, {name}", fact.substituted(values))
    return values


def _falls(variant: Sequence[Term], values: Mapping[str, Term]) -> Term:
    falls = FALSE
    for old in reversed(variant):
        new = old.substituted(values)
        falls = ((new < old) & (old >= 0)) | ((new == old) & falls)
    return falls


_PLAIN_FLAGS = imported.__code__.co_flags
