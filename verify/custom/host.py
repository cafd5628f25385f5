"""Run the user's problem file in a child process, where its loops and prints cannot harm fxx.

helpers.py starts this process and sends it pickled requests. A request names one function of the
problem file, a wrapper such as `call_solve` to call it through, and the arguments for each call.
A call that runs out of time is killed by a timer's signal, which also stops code written in C.
Every call sees the file as it was just after loading, so no cache or global carries over.
"""

import ast
import inspect
import os
import pickle
import random
import re
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from numbers import Real
from traceback import walk_tb
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from verify.custom import settings
from verify.custom.returning import Meaning, meaning_of_none
from verify.drawing import inputs  # noqa: F401  # Loaded before the user's folder can shadow it.
from verify.drawing.choices import MAX_DRAWS, Overrun
from verify.formats.talking import Talker, WrongOutput, talk
from verify.running import relay, system
from verify.running.model import MAX_MEGABYTES, MAX_MILLISECONDS

FUNCTIONS = ("make_input", "solve", "check", "interact")
SETTINGS = {
    "TIME_LIMIT_MS": range(1, MAX_MILLISECONDS + 1),
    "MEMORY_LIMIT_MB": range(16, MAX_MEGABYTES + 1),
}
OUT_OF_MEMORY = "ran out of memory"
# `call_check` returns this if `check` tries to use the expected output when there is none.
NEEDS_ANSWER = "\0needs an answer"
_MESSAGE_LENGTH = 300
_MAX_BYTES = 3 * 2**30
_STACK_BYTES = 2**29
_MAX_DEPTH = 10**6
_MODULE = "fxx_problem"
_MAX_SUBTASKS = 20
_POINTS = range(1, 10_000)  # The points that one subtask may be worth.
_MAX_TRACED_LINES = 5000
_REQUESTS = 9  # The descriptor on which requests arrive.


Args = tuple[object, ...]


class Reply(NamedTuple):
    result: Any
    error_message: str | None
    cpu_seconds: float


class SubtaskBounds(NamedTuple):
    points: int
    # The subtask's keyword arguments, in the form that a validator program gets: `max_n=1000`.
    flags: tuple[str, ...]


class _Misuse(Exception):
    """The problem file breaks one of fxx's rules. The message is shown without a type name."""


class _File(ModuleType):
    """The problem file as a module."""

    __slots__ = ("_code", "_is_cheap_to_reset")
    _code: CodeType
    # Whether running the file again is a cheap way to reset all its state. If not, each call runs
    # in a forked process, which takes ten times as long as a typical call.
    _is_cheap_to_reset: bool

    def _run(self) -> None:
        vars(self).clear()
        vars(self).update(__name__=_MODULE, __file__=self._code.co_filename)
        exec(self._code, vars(self))


def load(module: _File, source: str, path: str) -> dict[str, Any]:
    """Run the file. Return its settings, its SUBTASKS, and what None means from each function."""
    sys.path.insert(0, folder := os.path.dirname(os.path.abspath(path)))
    tree = ast.parse(source, path)
    module._code = compile(tree, path, "exec")
    imports_are_standard = all(_is_standard(name, folder) for name in _imports(tree))
    module._is_cheap_to_reset = imports_are_standard and _only_defines(tree)
    module._run()
    names = vars(module)
    for name in names.keys() - SETTINGS.keys():
        if re.match("(?i)(time|mem|memory)_?limit", name):
            raise _Misuse(f"sets {name}, but the limits are called {' and '.join(SETTINGS)}")
    for name, span in SETTINGS.items():
        if name in names and not (type(names[name]) is int and names[name] in span):
            raise _Misuse(f"must set {name} to a whole number from {span[0]} to {span[-1]}")
    for name in FUNCTIONS:
        if name in names and not callable(names[name]):
            raise _Misuse(f"defines {name}, but not as a function")
    _require_literal_settings(names, source)
    if "interact" in names and (other := sorted(names.keys() & {"solve", "check"})):
        raise _Misuse(
            f"has both interact and {other[0]}: interact alone judges, so rename {other[0]}"
        )
    subtasks = _subtasks(names)
    # A `validate` that cannot be called with an input is the file's own helper, and is ignored.
    keyword_sets = [{}, *(bounds for _, bounds in subtasks)]
    validates = any(_accepts_keywords(names.get("validate"), bounds) for bounds in keyword_sets)
    for name in ["make_input"] * ("make_input" in names) + ["validate"] * validates:
        for _, bounds in subtasks:
            if not _accepts_keywords(names[name], bounds):
                keywords = ", ".join(bounds) or "none"
                raise _Misuse(f"has a subtask whose keywords do not suit {name}: {keywords}")
    defined = [name for name in [*FUNCTIONS, *SETTINGS, *["validate"] * validates] if name in names]
    defines = {n: names[n] if n in SETTINGS else meaning_of_none(names[n]) for n in defined}
    defines["DRAFT"] = names.get("DRAFT") is True
    defines["SUBTASKS"] = [SubtaskBounds(points, _flags(bounds)) for points, bounds in subtasks]
    return defines


def _require_literal_settings(names: dict[str, Any], source: str) -> None:
    literal, has_checker = settings.literal_settings(source), names.keys() & {"check", "CHECKER"}
    for name, rule in settings.RULES.items():
        is_a_setting = name in names and not (has_checker and name in settings.COMPARING)
        if is_a_setting and names[name] is not None and names[name] != literal.get(name):
            raise _Misuse(f"must set {name} on a line of its own, to {rule}")
    for setting, function in (
        ("REFERENCE", "solve"),
        ("CHECKER", "check"),
        ("INTERACTOR", "interact"),
    ):
        if setting in literal and function in names:
            raise _Misuse(f"has both {setting} and {function}: keep only one")


def _subtasks(names: dict[str, Any]) -> list[tuple[int, dict[str, object]]]:
    with suppress(TypeError, ValueError):
        pairs = [(points, bounds) for points, bounds in names.get("SUBTASKS", ())]
        has_points = all(type(points) is int and points in _POINTS for points, _ in pairs)
        has_keywords = all(type(b) is dict and all(type(k) is str for k in b) for _, b in pairs)
        if has_points and has_keywords and len(pairs) <= _MAX_SUBTASKS:
            return pairs
    if len(inspect.signature(names.get("make_input", len)).parameters) < 2:
        return []  # `make_input` takes no keywords, so SUBTASKS is not meant for fxx.
    form = f'up to {_MAX_SUBTASKS} pairs such as (30, {{"max_n": 1000}})'
    raise _Misuse(f"must set SUBTASKS to a list of {form}, with 1 to {_POINTS[-1]} points each")


def _flags(bounds: dict[str, object]) -> tuple[str, ...]:
    flags = (f"{key}={getattr(value, '__name__', value)}" for key, value in bounds.items())
    return tuple("".join(flag.split()) for flag in flags)


def _accepts_keywords(function: Any, keywords: dict[str, object]) -> bool:
    with suppress(TypeError, ValueError):
        return bool(inspect.signature(function).bind("", **keywords))
    return False


def within(subtask: int | None, wrapper: Callable[..., object]) -> Callable[..., object]:
    """Return a wrapper that also passes the subtask's keyword arguments to the user's function."""
    return wrapper if subtask is None else partial(_within, subtask, wrapper)


def _within(subtask: int, wrapper: Callable[..., object], function: Any, *args: object) -> object:
    return wrapper(partial(function, **sys.modules[_MODULE].SUBTASKS[subtask][1]), *args)


def _only_defines(node: ast.AST) -> bool:
    """Return whether the code has no call, loop or `[0] * n` outside its functions."""
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return True
    is_long_list = isinstance(node, ast.BinOp) and isinstance(node.left, ast.List)
    works = is_long_list or isinstance(node, ast.Call | ast.For | ast.While | ast.comprehension)
    return not works and all(map(_only_defines, ast.iter_child_nodes(node)))


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or "").partition(".")[0]


def _is_standard(name: str, folder: str) -> bool:
    """Return whether the module is Python's or fxx's. Others may keep state between calls."""
    is_beside = any(os.path.exists(os.path.join(folder, name + end)) for end in ("", ".py"))
    return name == "verify" or (name in sys.stdlib_module_names and not is_beside)


def call_solve(solve: Callable[[str], object], text: str) -> bytes:
    answer = solve(text)
    if not isinstance(answer, str | Real) or isinstance(answer, bool):
        raise _Misuse(f"must return the output as a str or a number, not {type(answer).__name__}")
    return (str(answer).removesuffix("\n") + "\n").encode(errors="surrogateescape")


def trace_solve(solve: Callable[[str], object], text: str) -> bytes:
    """Return the line-to-line jumps of `solve`, encoded as in running/languages/coverage.c."""
    hits, previous, left = Counter[int](), 0, _MAX_TRACED_LINES

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal previous, left
        if frame.f_globals.get("__name__") != _MODULE:
            return None
        hits[(previous * 181 + frame.f_lineno) % 2**13] += 1
        previous, left = frame.f_lineno, left - 1
        if not left:
            raise Overrun
        return trace

    sys.settrace(trace)
    with suppress(Overrun, Exception):  # An error is reported later, if the answer is needed.
        solve(text)
    sys.settrace(None)
    codes = (slot << 3 | min(7, times.bit_length() - 1) for slot, times in hits.items())
    return b"".join(code.to_bytes(2, "big") for code in codes)


class _AnswerWasUsed(BaseException):
    """This is a BaseException so that `except Exception` in the user's code does not catch it."""


class _AbsentAnswer:
    """A stand-in for a missing expected output. It is falsy. Using it raises `_AnswerWasUsed`."""

    def _used(self, *_: object) -> Any:
        raise _AnswerWasUsed

    __getattr__ = __getitem__ = __iter__ = __len__ = __contains__ = _used
    __eq__ = __ne__ = __str__ = __int__ = __float__ = _used

    def __bool__(self) -> bool:
        return False

    def __format__(self, _: str) -> str:
        return "(no answer)"


def call_check(
    check: Callable[[str, Any, str], object], text: str, expected: bytes | None, actual: bytes
) -> str | None:
    """Return None if `check` accepts, and otherwise its message (maybe empty) or NEEDS_ANSWER."""
    answer = _AbsentAnswer() if expected is None else expected.decode(errors="replace")
    try:
        return None if _accepts(check, check(text, answer, actual.decode(errors="replace"))) else ""
    except AssertionError as error:
        return _assert_message(error)
    except _AnswerWasUsed:
        return NEEDS_ANSWER
    except TypeError as error:
        if _AbsentAnswer.__name__ in str(error):
            return NEEDS_ANSWER
        raise


def call_interact(
    interact: Callable[[str, Talker], object], text: str, seconds: float
) -> str | None:
    """Hold one dialogue. Return None if `interact` accepts it, and otherwise its message."""
    source, sink, beats = pipes = system.receive_pipes(_REQUESTS)
    message: str | None = ""

    def write(data: bytes) -> None:
        with suppress(BrokenPipeError), open(sink, "wb", closefd=False) as file:
            file.write(data)

    def read() -> bytes:  # Waiting for the solution does not count against `interact`.
        return relay.read_with_beats(
            source, beats, lambda: system.set_wall_deadline(_wall(seconds))
        )

    random.seed(text)
    try:
        verdict, has_listened = talk(interact, text, Talker(read, write))
        if not has_listened and verdict is not False:
            raise _Misuse("returned without reading anything from the solution")
        message = None if _accepts(interact, verdict) else ""
    except WrongOutput as error:
        message = str(error)
    except AssertionError as error:
        message = _assert_message(error)
    finally:
        relay.beat(beats, relay.ACCEPTS if message is None else relay.REJECTS)
        for pipe in pipes:
            os.close(pipe)
    return message


def _assert_message(error: AssertionError) -> str:
    return str(error)[:_MESSAGE_LENGTH] or f"the assert{_line_of(error)} fails"


def _wall(seconds: float) -> float:
    """Return a call's wall-clock limit. It is generous, as it only has to stop code that sleeps."""
    return 5 * seconds + 5


def call_validate(validate: Callable[[str], object], text: str) -> str | None:
    """Return why the input is illegal, or None. A failed assert or a parsing error rejects it."""
    try:
        verdict = validate(text)
    except (AssertionError, ValueError, LookupError, StopIteration) as error:
        message = str(error)[:_MESSAGE_LENGTH]
        return f"{type(error).__name__}{_line_of(error)}: {message}".rstrip(": ")
    return None if _accepts(validate, verdict) else f"it returns {verdict!r}"


def _accepts(function: Callable[..., object], verdict: object) -> bool:
    if isinstance(verdict, str | tuple):
        raise _Misuse(
            f"returned a {type(verdict).__name__}, but must return True, False or nothing"
        )
    if verdict is not None:
        return bool(verdict)
    if (meaning := meaning_of_none(function)) is Meaning.UNCLEAR:
        advice = "make it return True or False on every path"
        raise _Misuse(f"returned None, and fxx cannot tell whether that means yes or no: {advice}")
    return meaning is Meaning.ACCEPTS


def _line_of(error: BaseException) -> str:
    steps = walk_tb(error.__traceback__)
    lines = [number for frame, number in steps if frame.f_globals.get("__name__") == _MODULE]
    return f" on line {lines[-1]}" if lines else ""


def _error_message(error: BaseException, path: str, name: str) -> str:
    lines = [n for frame, n in walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
    if isinstance(error, SyntaxError) and error.filename == path:
        return f"{path}:{error.lineno}: {type(error).__name__}: {error.msg}"
    where = f"{path}:{lines[-1]}: {name}" if lines else f"{path}: {name}"
    if isinstance(error, Overrun):
        return f"{where} is over the limit of {MAX_DRAWS:,} draws for one input, or never ends"
    if isinstance(error, MemoryError):
        return f"{where} {OUT_OF_MEMORY}"
    if isinstance(error, _Misuse):
        return f"{where} {error}"
    return f"{where} raised {type(error).__name__}: {str(error)[:500]}".rstrip(": ")


def _serve(path: str, replies: int) -> None:
    sys.modules[_MODULE] = module = _File(_MODULE)
    module._is_cheap_to_reset = False

    def reply(name: str, wrapper: Callable[..., object], seconds: float, args: Args) -> Reply:
        system.set_deadline(seconds, _wall(seconds))
        started, result, error_message = time.process_time(), None, None
        try:
            if module._is_cheap_to_reset:
                module._run()
            result = wrapper(getattr(module, name) if name else module, *args)
        except BaseException as error:
            error_message = _error_message(error, path, name or "the file")
        system.set_deadline(0, 0)
        return Reply(result, error_message, time.process_time() - started)

    def serve(name: str, wrapper: Callable[..., object], seconds: float, calls: list[Args]) -> None:
        system.send(replies, pickle.dumps([reply(name, wrapper, seconds, args) for args in calls]))

    with suppress(EOFError, ConnectionError):  # The parent process has exited.
        serve(*pickle.loads(system.receive(_REQUESTS)))  # The first request loads the file.
        while True:
            name, wrapper, seconds, calls = pickle.loads(system.receive(_REQUESTS))
            if module._is_cheap_to_reset:
                serve(name, wrapper, seconds, calls)
            else:
                system.each_in_a_fork(partial(serve, name, wrapper, seconds, [c]) for c in calls)
    os._exit(0)


def main(path: str) -> None:
    replies = system.host_user_code(_MAX_BYTES, _REQUESTS)
    # A brute force may recurse once for each vertex of a large tree.
    sys.setrecursionlimit(_MAX_DEPTH)
    threading.stack_size(_STACK_BYTES)
    (thread := threading.Thread(target=_serve, args=(path, replies))).start()
    thread.join()
