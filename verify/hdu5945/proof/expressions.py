"""Evaluate a solver's Python expressions on formulas (terms) instead of numbers, for the proof.

Both sides of every condition are followed, as separate paths. An operation that could raise, such
as a division, adds a claim for Z3 to prove. Any form that is not handled here raises NotUnderstood.
"""

import ast
import operator
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from types import FunctionType
from typing import Any

from verify.hdu5945.proof import sequences
from verify.hdu5945.proof.logic import Context
from verify.hdu5945.proof.source import BUILTINS, NotUnderstood, global_value
from verify.hdu5945.proof.state import SequenceRef, State, Value, join
from verify.hdu5945.proof.terms import FALSE, TRUE, Term, larger, number, rising, smaller, truth

_ARITHMETIC: dict[type, Callable[[Term, Term], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type, Callable[[Term, Term], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
# Placeholders for `ValueError(...)` and for any string. They are useful only for raising errors.
VALUE_ERROR, _TEXT = object(), object()
# Numbers up to this size can always be formatted: Python's limit is never under 640 digits.
_PRINTABLE = 10**600


class Ended(Exception):
    """The current path has reached a `return`, `raise`, `break` or `continue`."""


@dataclass
class Frame:
    function: FunctionType
    tree: ast.FunctionDef
    returns: list[tuple[State, Value]] = field(default_factory=list)


class Evaluator(ABC):
    def __init__(self, state: State, on_raise: Callable[[Context], None]) -> None:
        self.state, self.on_raise = state, on_raise
        self.frames: list[Frame] = []

    @abstractmethod
    def call(self, function: FunctionType, arguments: list[Value]) -> Value: ...

    def branch(self, condition: Term, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        """Run `yes` assuming the condition and `no` assuming its negation, and merge the paths."""
        before, paths = self.state, []
        for taken, arm in (condition, yes), (~condition, no):
            self.state = before.fork()
            self.state.context.assume(taken)
            with suppress(Ended):
                value = arm()
                paths.append((self.state, value))
        return self.resume(paths)

    def resume(self, paths: list[tuple[State, Value]]) -> Value:
        if not paths:
            raise Ended
        self.state, value = join(paths)
        return value

    def test(self, node: ast.expr) -> Term:
        """Evaluate the expression as a condition, as `if` and `while` do."""
        match node:
            case ast.BoolOp(op, [first, *rest]) if rest:
                arms = [lambda: self.test(ast.BoolOp(op, rest))]
                arms = [*arms, lambda: FALSE] if isinstance(op, ast.And) else [lambda: TRUE, *arms]
                return truth(self.branch(self.test(first), *arms))
            case ast.BoolOp(_, [only]):
                return self.test(only)
        value = self.value(node)
        if isinstance(value, SequenceRef):
            return sequences.length(self.state, value) > 0
        return truth(as_term(value))

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(constant):
                return _constant(constant)
            case ast.JoinedStr(parts):
                return self._f_string(parts)
            case ast.Name(name):
                return self._look_up(name)
            case ast.Tuple(parts):
                return tuple(self.value(part) for part in parts)
            case ast.UnaryOp(ast.USub(), operand):
                return number(0) - self.term(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return ~self.test(operand)
            case ast.List([item]):
                first = self.value(item)
                return sequences.create(self.state, list, first, number(1))
            case ast.BinOp(ast.List([item]), ast.Mult(), times):
                first, count = self.value(item), number(self.term(times))
                return sequences.create(self.state, list, first, count)
            case ast.BinOp(
                ast.Call(ast.Name(name), [ast.Constant(bytes() as byte)], []), ast.Mult(), times
            ) if len(byte) == 1 and self._look_up(name) is bytearray:
                count = number(self.term(times))
                return sequences.create(self.state, bytearray, number(byte[0]), count)
            case ast.BinOp(left, op, right):
                return self.operate(op, self.term(left), self.term(right))
            case ast.Compare(left, ops, rights):
                return self._compare(self.term(left), list(zip(ops, rights, strict=True)))
            case ast.BoolOp(op, [head, *rest]):
                return self._short_circuit(op, self.term(head), rest)
            case ast.IfExp(test, yes, no):
                return self.branch(self.test(test), lambda: self.value(yes), lambda: self.value(no))
            case ast.Subscript(whole, index):
                sequence, at = self.sequence(whole), self.term(index)
                return sequences.get(self.state, sequence, at)
            case ast.Call(ast.Attribute(whole, method), arguments, []):
                sequence, values = self.sequence(whole), [self.value(arg) for arg in arguments]
                return sequences.call(self.state, sequence, method, values)
            case ast.Call(ast.Name(name), [ast.List([item])], []) if self._look_up(name) is deque:
                first = self.value(item)
                return sequences.create(self.state, deque, first, number(1))
            case ast.Call(ast.Name(name), arguments, []):
                return self._apply(self._look_up(name), [self.value(arg) for arg in arguments])
        raise NotUnderstood(f"the expression `{ast.unparse(node)}` is not supported")

    def term(self, node: ast.expr) -> Term:
        return as_term(self.value(node))

    def sequence(self, node: ast.expr) -> SequenceRef:
        if not isinstance(value := self.value(node), SequenceRef):
            raise NotUnderstood(f"`{ast.unparse(node)}` is not a list, deque or bytearray")
        return value

    def operate(self, op: ast.operator, left: Term, right: Term) -> Value:
        if isinstance(op, ast.BitAnd) and left.is_bool and right.is_bool:
            return left & right
        if type(op) not in _ARITHMETIC:
            raise NotUnderstood(f"the operator {type(op).__name__} is not supported")
        if isinstance(op, ast.FloorDiv | ast.Mod):
            self.state.context.have("the divisor is not 0", right != 0)
        return _ARITHMETIC[type(op)](left, right)

    def _short_circuit(self, op: ast.boolop, left: Term, rest: list[ast.expr]) -> Value:
        if not rest:
            return left
        needs_rest = truth(left) if isinstance(op, ast.And) else ~left
        return self.branch(needs_rest, lambda: self.value(ast.BoolOp(op, rest)), lambda: left)

    def _compare(self, left: Term, links: list[tuple[ast.cmpop, ast.expr]]) -> Value:
        (op, node), *rest = links
        if type(op) not in _COMPARISONS:
            raise NotUnderstood(f"the operator {type(op).__name__} is not supported")
        holds = _COMPARISONS[type(op)](left, right := self.term(node))
        return (
            self.branch(holds, lambda: self._compare(right, rest), lambda: FALSE) if rest else holds
        )

    def _apply(self, function: Value, arguments: list[Value]) -> Value:
        if type(function) is FunctionType:
            return self.call(function, arguments)
        if (function is max or function is min) and len(arguments) > 1:
            return reduce(larger if function is max else smaller, map(as_term, arguments))
        match arguments:
            case [SequenceRef() as sequence] if function is len:
                return sequences.length(self.state, sequence)
            case [Term() as size] if function is bytearray:
                self.state.context.have("the size is not negative", size >= 0)
                return sequences.create(self.state, bytearray, number(0), number(size))
            case _ if function is ValueError:
                return VALUE_ERROR
        raise NotUnderstood(f"unsupported call of {getattr(function, '__name__', 'a value')}")

    def _f_string(self, parts: list[ast.expr]) -> Value:
        """Evaluate an f-string, which raises ValueError if a number in it has too many digits."""
        too_long = FALSE
        for part in parts:
            match part:
                case ast.FormattedValue(inner, _, None):
                    too_long |= ~rising(-_PRINTABLE, self.term(inner), _PRINTABLE)
                case _:
                    self.value(part)
        raising = self.state.context.fork()
        raising.assume(too_long)
        self.on_raise(raising)
        return _TEXT

    def _look_up(self, name: str) -> Value:
        function = self.frames[-1].function
        if name in function.__code__.co_varnames:
            if (len(self.frames), name) not in self.state.cells:
                raise NotUnderstood(f"the variable `{name}` may have no value here")
            return self.state.cells[len(self.frames), name]
        return from_python(global_value(function, name))


def as_term(value: Value) -> Term:
    if not isinstance(value, Term):
        raise NotUnderstood("a number is needed here")
    return value


def from_python(value: object) -> Value:
    """Convert a global or a default argument. Refuse mutable values, which a call could change."""
    # Compare by identity, since an object can fake its class and its equality.
    is_known = type(value) is FunctionType or any(value is builtin for builtin in BUILTINS)
    return value if is_known else _constant(value)


def _constant(value: object) -> Value:
    if type(value) is bool:
        return TRUE if value else FALSE
    if type(value) is int:
        return number(value)
    if value is None or type(value) is str:
        return value if value is None else _TEXT
    raise NotUnderstood(f"a constant of type {type(value).__name__} is not supported")
