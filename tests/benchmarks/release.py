"""An earlier release, installed from this repository's history, to measure against."""

import subprocess
import venv
from pathlib import Path

COMMIT = "8600a76"
_ROOT = Path(__file__).parents[2]


def install(folder):
    """The path of its `fxx`."""
    venv.create(folder / "release", with_pip=True)
    scripts = folder / "release" / "bin"
    install = [scripts / "pip", "install", "-q", f"git+{_ROOT.as_uri()}@{COMMIT}"]
    subprocess.run(install, check=True, capture_output=True)
    return scripts / "fxx"
