import pytest


@pytest.fixture
def write(save, tmp_path):
    """Write a package from a mapping of file names to texts, and return its folder."""

    def written(files):
        for name, text in files.items():
            save(f"p/{name}", text)
        return tmp_path / "p"

    return written
