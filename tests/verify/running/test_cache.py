import os

import pytest

from verify.running import cache


@pytest.fixture
def built(tmp_path, monkeypatch):
    """Return a function that gets a cache entry. `built.keys` lists the keys that were built."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def entry(key):
        def fill(folder):
            entry.keys.append(key)
            (folder / "program").write_bytes(b"x" * 1000)
            (folder / "program").chmod(0o755)
            return []

        return cache.entry(key, fill)

    entry.keys = []
    return entry


@pytest.mark.parametrize(
    "spoil",
    [
        lambda folder: [path.unlink() for path in folder.iterdir()],
        lambda folder: (folder / "program").unlink(),
        lambda folder: (folder / "program").write_bytes(b"y" * 1000),
        lambda folder: (folder / "program").chmod(0o644),
        lambda folder: (folder / ".manifest").write_bytes(b""),
    ],
)
def test_a_spoilt_build_is_made_again(built, spoil):
    assert built("a") == built("a")
    spoil(built("a"))
    assert (built("a") / "program").read_bytes() == b"x" * 1000
    assert built.keys == ["a", "a"]


def test_pruning_deletes_the_least_recently_used_builds_but_spares_recent_ones(built, monkeypatch):
    folders = {key: built(key) for key in "abcd"}
    for age, folder in enumerate(folders.values()):
        os.utime(folder, (age, age))
    built("a")
    monkeypatch.setattr(cache, "MAX_BYTES", 3500)
    built("e")
    assert [key for key, folder in folders.items() if folder.exists()] == ["a", "d"]
    monkeypatch.setattr(cache, "MAX_BYTES", 0)
    assert built("f").exists()
    assert [key for key, folder in folders.items() if folder.exists()] == ["a"]
