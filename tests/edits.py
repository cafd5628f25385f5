"""Plant a fault in shipped code by editing its source text."""

import inspect


def plant(monkeypatch, module, function, old, new):
    source = inspect.getsource(getattr(module, function))
    assert source.count(old) == 1, f"{old!r} should stand once in {function}"
    defined = {}
    exec(source.replace(old, new), vars(module), defined)
    monkeypatch.setattr(module, function, defined[function])
