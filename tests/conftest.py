import json
import os
import shutil
import signal
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from verify.budgets import Budgets
from verify.cli.main import main
from verify.hdu5945 import judge_data

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
_CERTIFIED = cache(judge_data._methods)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    # The workers of one run share their builds.
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        yield


@pytest.fixture(autouse=True)
def no_remembered_counterexamples(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="session", autouse=True)
def plan_once():
    """Choosing judge data takes a second, and depends on its arguments alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(judge_data, "plan", cache(judge_data.plan))
        yield


@pytest.fixture
def certify_once(monkeypatch):
    """For tests of something else, which need not have Z3 confirm the same answers again."""
    monkeypatch.setattr(judge_data, "_methods", _CERTIFIED)


@pytest.fixture
def budgets():
    """Changes to the default budgets, by name, for the commands that `fxx` runs.

    A search that finds no fault ends as soon as it has run its minimum number of tests.
    """
    return {"search_seconds": 0.01}


@pytest.fixture
def fxx(capsys, budgets):
    """Run the command in this process."""

    def run(*args):
        try:
            code = main([str(arg) for arg in args], Budgets(**budgets))
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def heeds_sigint():
    """Under `pytest &` in a script SIGINT is ignored, and a child process would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def script(heeds_sigint):
    """The installed command, for tests that need a process of its own."""
    return str(Path(sys.executable).with_name("fxx"))


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def few_game_tests(budgets):
    """For tests of something else, which need not wait for the usual minimum number of tests."""
    budgets["game_tests"] = 30


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for tool in marker.args:
            if not shutil.which(tool):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")
