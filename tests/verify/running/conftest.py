import pytest


@pytest.fixture
def judged(fxx, save, tmp_path):
    """Judge a source text on the sample, and return the command's outcome."""
    save("data/1.in", "2\n9 2 1\n11 3 3\n")
    save("data/1.out", "4\n3\n")
    return lambda name, text, *options: fxx("judge", save(name, text), tmp_path / "data", *options)
