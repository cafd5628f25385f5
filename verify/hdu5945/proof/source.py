"""Find the syntax tree of the code that a function really runs, and the globals that it sees."""

import ast
import builtins
import tokenize
from collections import deque
from functools import lru_cache
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType

from verify.errors import Refused

# All that a solver may use but its own functions.
BUILTINS = (bytearray, deque, len, max, min, range, ValueError)
# With these, or by assigning to an attribute, code could change a global that a proof has read.
_REFLECTION = {"globals", "vars", "exec", "eval", "setattr", "delattr", "getattr"}


class NotUnderstood(Refused):
    """The source has something that the proof cannot read. It is never passed over."""


def definition(function: FunctionType) -> ast.FunctionDef:
    return _located(function)[0]


def global_value(function: FunctionType, name: str) -> object:
    for scope in function.__globals__, vars(builtins):
        if name in scope:
            return scope[name]
    raise NotUnderstood(f"the name `{name}`")


def digest(solver: ModuleType) -> str:
    """Of all that a proof of the solver reads: its limit, functions and constants, as loaded."""
    texts: dict[FunctionType, str] = {}

    def described(value: object) -> str:
        if type(value) is FunctionType:
            if value not in texts:
                texts[value] = _located(value)[1]
                tree = definition(value)
                used = {n.id for s in tree.body for n in ast.walk(s) if isinstance(n, ast.Name)}
                names = sorted(used & set(value.__code__.co_names))
                values = [*(global_value(value, n) for n in names), *(value.__defaults__ or ())]
                texts[value] += repr([*map(described, values)])
            return f"function {[*texts].index(value)}"
        if value is None or type(value) in (int, bool, str) or any(value is b for b in BUILTINS):
            return repr(value)
        raise NotUnderstood(f"a constant of type {type(value).__name__}")

    roots = [described(vars(solver).get(name)) for name in ("fewest_moves", "MAX_X")]
    return sha256("\n".join([*roots, *texts.values()]).encode()).hexdigest()[:32]


def _located(function: FunctionType) -> tuple[ast.FunctionDef, str]:
    """Its tree and its text."""
    # Not `isinstance`, which believes an object's own `__class__`.
    if type(function) is not FunctionType:
        raise NotUnderstood("something other than a plain function")
    code = function.__code__
    try:
        with tokenize.open(code.co_filename) as file:
            text = file.read()
    except OSError:
        raise NotUnderstood(f"{function.__name__} has no source file") from None
    tree, codes = _compiled(text, code.co_filename)
    own_builtins = getattr(function, "__builtins__")  # noqa: B009 (mypy's cache loses it)
    is_plain = type(function.__globals__) is dict and own_builtins is vars(builtins)
    # Stale bytecode or a patched function would differ from what its file compiles to.
    if is_plain and code in codes:
        # By name too, since a lambda can start on the line of a `def`.
        place = code.co_name, code.co_firstlineno
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and (node.name, node.lineno) == place:
                return node, "\n".join(text.split("\n")[node.lineno - 1 : node.end_lineno])
    raise NotUnderstood(f"{function.__name__} is not a plain function of {code.co_filename}")


@lru_cache(maxsize=8)
def _compiled(text: str, path: str) -> tuple[ast.Module, list[CodeType]]:
    try:
        tree = ast.parse(text)
        module = compile(tree, path, "exec", dont_inherit=True)
    except SyntaxError:
        raise NotUnderstood(f"{path} has changed since it was loaded") from None
    for node in filter(_may_rebind, ast.walk(tree)):
        raise NotUnderstood(f"`{ast.unparse(node)}` in {path}, whose constants could then change")
    return tree, [each for each in module.co_consts if isinstance(each, CodeType)]


def _may_rebind(node: ast.AST) -> bool:
    match node:
        case ast.Name(name):
            return name in _REFLECTION
        case ast.Attribute(_, name, context):
            return not isinstance(context, ast.Load) or name.startswith("__")
    return isinstance(node, ast.Global)
