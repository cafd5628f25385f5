"""Run a solver's Python statements on formulas (terms) instead of numbers, for the proof.

The run collects obligations, which are the claims that Z3 must prove. A call runs the body of the
called function. A loop is not unrolled: it needs an invariant, which its `Loop` hints supply.
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType
from typing import get_args

from verify.hdu5945.proof import expressions, sequences
from verify.hdu5945.proof.expressions import VALUE_ERROR, Ended, Evaluator, Frame, as_term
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
    """The hints for one loop: its invariant, why it ends, and hooks that add proof steps.

    `now` holds the current variables, `entry` their values before the loop, and `head` their values
    at the start of this iteration. A hook may return new values for ghost variables, which exist
    only in the proof. In `for v in range(...)`, `now.next_v` is the value that v gets next.
    In `for v in items`, `now.items_done` is the number of items taken so far.
    """

    def invariant(self, now: Snapshot, entry: Snapshot) -> Claims:
        return {}

    def variant(self, now: Snapshot) -> Sequence[Term]:
        """Return a tuple of non-negative numbers that gets smaller with each `while` iteration."""
        return ()

    def enter(self, proof: Context, now: Snapshot) -> Ghosts:
        """Add proof steps before the loop, where the invariant must first be proved."""

    def head(self, proof: Context, now: Snapshot) -> Ghosts:
        """Add proof steps before the loop's condition is tested, with the invariant assumed."""

    def again(self, proof: Context, now: Snapshot, head: Snapshot) -> Ghosts:
        """Add proof steps after an iteration, where the invariant must be proved again."""

    def leave(self, proof: Context, now: Snapshot) -> Ghosts:
        """Add proof steps once the loop's condition is false."""


# Maps a function's name to the hints for its loops, in source order.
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
        # Any other flags mark a generator, a * or ** parameter, or the like.
        flags = code.co_flags & ~_HAS_DOCSTRING
        unusual = flags != _PLAIN_FLAGS or code.co_kwonlyargcount or code.co_cellvars
        if unusual or not 0 <= missing <= len(defaults):
            raise NotUnderstood(f"this call of {function.__name__} is not supported")
        if any(caller.function is function for caller in self.frames):
            raise NotUnderstood("recursion is not supported")
        omitted = defaults[len(defaults) - missing :]
        arguments = arguments + [expressions.from_python(default) for default in omitted]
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
            state.cells = {cell: value for cell, value in state.cells.items() if cell[0] != depth}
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
                # A wrong annotation is harmless: every stored item is checked against this shape.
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
                    raise NotUnderstood("`for` needs range(low, high[, step]) or a variable")
                self._for_range(node, name, *(number(self.term(bound)) for bound in bounds))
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
                raise NotUnderstood(f"`{ast.unparse(node).splitlines()[0]}` is not supported")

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
                for part, item in zip(parts, value, strict=True):
                    self._assign(part, item)
            case ast.Subscript(whole, ast.Slice(ast.expr() as low, ast.expr() as end, None)) if (
                isinstance(value, SequenceRef)
            ):
                sequence, ends = self.sequence(whole), (self.term(low), self.term(end))
                sequences.put_slice(self.state, sequence, *ends, value)
            case ast.Subscript(whole, index):
                sequence, at = self.sequence(whole), self.term(index)
                sequences.put(self.state, sequence, at, value)
            case _:
                raise NotUnderstood(f"this assignment to `{ast.unparse(target)}` is not supported")

    def _named(self, name: str, value: Value) -> Value:
        if isinstance(value, tuple):
            return tuple(self._named(name, part) for part in value)
        return self.state.context.named(name, value) if isinstance(value, Term) else value

    def _for_range(
        self, node: ast.For, name: str, low: Term, high: Term, step: Term = _ONE
    ) -> None:
        if not step.text.isdigit() or step.text == "0":
            raise NotUnderstood("the step of a range must be a positive constant")
        self._for(node, f"next_{name}", low, high, step, lambda value: value)

    def _for_items(self, node: ast.For, name: str, sequence: SequenceRef) -> None:
        cells = [(sequence.name, field_name) for field_name in FIELDS]
        before = [self.state.cells[cell] for cell in cells]

        def require_unchanged() -> None:
            if any(self.state.cells[c] is not old for c, old in zip(cells, before, strict=True)):
                raise NotUnderstood(f"`{name}` must not change during a loop over it")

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
        """Run a `for` loop, with a hidden variable `name` that counts from `low` up to `high`."""
        counter = (len(self.frames), name)
        if counter in self.state.cells or name in self.frames[-1].function.__code__.co_varnames:
            raise NotUnderstood(f"the loop's hidden counter `{name}` clashes with another variable")
        self.state.cells[counter] = low

        def condition() -> Term:
            return as_term(self.state.cells[counter]) < high

        def advance() -> None:
            self._assign(node.target, item(self.state.cells[counter]))
            self.state.cells[counter] += step

        def counter_bounds() -> Term:
            return rising(low, self.state.cells[counter], larger(low, high + step - 1))

        self._loop(node, condition, advance, counter_bounds)
        del self.state.cells[counter]

    def _loop(
        self,
        node: ast.While | ast.For,
        condition: Callable[[], Term],
        advance: Callable[[], None],
        counter_bounds: Callable[[], Term] | None = None,
    ) -> None:
        """Prove a loop by induction: the invariant holds on entry, and any iteration keeps it."""
        hints = self._hints_for(node)
        self._run_hook(hints.enter)
        entry, before = self._snapshot(), self.state
        obligations, returns = before.context.obligations, self.frames[-1].returns
        checkpoint = len(obligations), len(returns)
        # An iteration starts with unknown values in these cells (variables and sequence fields).
        # If it changes another cell, add that cell, discard the results and run it again.
        changing: list[Cell] = []
        while True:
            del obligations[checkpoint[0] :], returns[checkpoint[1] :]
            self.state, context = before.fork(), before.context
            unknowns = {cell: arbitrary(context, cell[1], before.cells[cell]) for cell in changing}
            self.state.cells.update(unknowns)
            start, head = dict(self.state.cells), self._snapshot()
            # Call each hint only once, so that it cannot prove one claim and then assume another.
            invariant = {n: context.checked(c) for n, c in hints.invariant(head, entry).items()}
            variant = [context.checked(term).then for term in hints.variant(head)]
            _require_invariant("on entry", invariant, unknowns, before.fork())
            self.state.context.assume(*invariant.values())
            if counter_bounds:
                self.state.context.assume(counter_bounds())
            exits = self._iteration(node, hints, condition, advance)
            if not exits.continues:
                break
            self.resume(exits.continues)
            self._locate(node)
            self._run_hook(hints.again, head)
            sequences.hand_over(self.state, start)
            changed = [cell for cell in start if self.state.cells[cell] is not start[cell]]
            if not all(same_shape(start[cell], self.state.cells[cell]) for cell in changed):
                raise NotUnderstood("a variable must keep its type, and its sequence, in a loop")
            if set(changed) <= set(changing):
                values = _require_invariant("after a turn", invariant, unknowns, self.state)
                if not counter_bounds:
                    self.state.context.oblige("the loop ends", _falls(variant, values))
                break
            changing += [cell for cell in changed if cell not in changing]
        self.resume(exits.breaks)

    def _iteration(
        self,
        node: ast.While | ast.For,
        hints: Loop,
        condition: Callable[[], Term],
        advance: Callable[[], None],
    ) -> _Exits:
        """Run one iteration, and return the paths that leave the loop and those that repeat it."""
        self._loops.append(exits := _Exits())

        def inside() -> None:
            advance()
            self._block([*node.body, ast.copy_location(ast.Continue(), node)])

        def outside() -> None:
            self._run_hook(hints.leave)
            self._statement(ast.Break())

        self._locate(node)
        self._run_hook(hints.head)
        with suppress(Ended):
            self.branch(condition(), inside, outside)
        self._loops.pop()
        return exits

    def _hints_for(self, node: ast.stmt) -> Loop:
        tree = self.frames[-1].tree
        lines = sorted(n.lineno for n in ast.walk(tree) if isinstance(n, ast.While | ast.For))
        if len(hints := self._hints.get(tree.name, ())) != len(lines):
            raise NotUnderstood(f"{len(lines)} loops in {tree.name}, but {len(hints)} invariants")
        return hints[lines.index(node.lineno)]

    def _run_hook(self, hook: Callable[..., Ghosts], *snapshots: Snapshot) -> None:
        ghosts = hook(self.state.context, self._snapshot(), *snapshots) or {}
        # Fork, so that a hook that keeps the context cannot add facts to the proof later.
        self.state.context = self.state.context.fork()
        for name, value in ghosts.items():
            self.state.cells[GHOST, name] = self._named(name, value)

    def _snapshot(self) -> Snapshot:
        return Snapshot(self.state, len(self.frames))

    def _locate(self, node: ast.stmt) -> None:
        """Record the source line and the variables to report if an obligation here fails."""
        path, context = Path(self.frames[-1].function.__code__.co_filename), self.state.context
        line = ast.unparse(node).splitlines()[0]
        context.where = f"{path.parent.name}/{path.name}:{node.lineno} `{line}`"
        shown = {}
        for (owner, name), value in self.state.cells.items():
            is_local = owner == len(self.frames)
            if is_local and isinstance(value, Term):
                shown[name] = value
            elif is_local and isinstance(value, tuple) and same_shape(value, value):
                shown |= {f"{name}[{i}]": v for i, v in enumerate(value) if isinstance(v, Term)}
        context.shown = {**self._inputs, **shown}


def _require_invariant(
    when: str, invariant: Mapping[str, Fact], unknowns: Mapping[Cell, Value], state: State
) -> dict[str, Term]:
    """Require a proof of the invariant in `state`. Return the unknowns' values in that state."""
    values: dict[str, Term] = {}
    for cell, unknown in unknowns.items():
        values.update(bindings(state.context, unknown, state.cells[cell]))
    for name, fact in invariant.items():
        state.context.oblige(f"{when}, {name}", fact.substituted(values))
    return values


def _falls(variant: Sequence[Term], values: Mapping[str, Term]) -> Term:
    """Return the claim that an iteration lowers the variant. `values` holds the state after it."""
    falls = FALSE
    for old in reversed(variant):
        new = old.substituted(values)
        falls = ((new < old) & (old >= 0)) | ((new == old) & falls)
    return falls


# Python 3.14 sets this flag of a function that has a docstring.
_HAS_DOCSTRING = 0x4000000
_PLAIN_FLAGS = expressions.from_python.__code__.co_flags & ~_HAS_DOCSTRING
