"""Find the syntax tree of the code that a function really runs."""

import ast
import tokenize
from collections.abc import Iterator
from types import CodeType, FunctionType

from reference.problem import Refused


class NotUnderstood(Refused):
    """The source has something that the proof cannot read. It is never passed over."""


def definition(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    try:
        with tokenize.open(code.co_filename) as file:
            tree = ast.parse(file.read())
    except OSError:
        raise NotUnderstood(f"{function.__name__} has no source file") from None
    # Stale bytecode or a patched function would differ from what its file compiles to.
    if code in _codes(compile(tree, code.co_filename, "exec", dont_inherit=True)):
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.lineno == code.co_firstlineno:
                return node
    raise NotUnderstood(f"{function.__name__} is not a plain function of {code.co_filename}")


def _codes(module: CodeType) -> Iterator[CodeType]:
    return (each for each in module.co_consts if isinstance(each, CodeType))
