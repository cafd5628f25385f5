"""Plant a fault in shipped code by editing its source text."""

import inspect
from importlib import util


def plant(monkeypatch, module, function, old, new):
    source = inspect.getsource(getattr(module, function))
    assert source.count(old) == 1, f"{old!r} should stand once in {function}"
    defined = {}
    exec(source.replace(old, new), vars(module), defined)
    monkeypatch.setattr(module, function, defined[function])


def module_at(path):
    spec = util.spec_from_file_location(path.stem, path)
    module = util.module_from_spec(spec)
    # Not from cached bytecode, which an edit within the same second would leave stale.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def edited(folder, module, old, new):
    """A copy of the whole module with a source file of its own, which is what a proof reads."""
    source = inspect.getsource(module)
    assert source.count(old) == 1, f"{old!r} should stand once in {module.__name__}"
    path = folder / f"{module.__name__.rpartition('.')[2]}.py"
    path.write_text(source.replace(old, new))
    return module_at(path)
