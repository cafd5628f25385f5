import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from verify.cli.main import main
from verify.hdu5945.game import GAME

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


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
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def fxx(capsys):
    """Run the command in this process."""

    def run(*args):
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def script():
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
def short_core(monkeypatch):
    """For tests of something else, which need not wait for a whole pass."""
    monkeypatch.setattr(type(GAME), "core", lambda _: 30)


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*tools): skipped without these tools, but not in CI")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for tool in marker.args:
            if not shutil.which(tool):
                (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")
