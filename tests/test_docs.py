"""The manual shows real files and real reports, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
SLOW = pytest.mark.slow


def shown(page, start):
    """The words of the command that starts in this way, and the report below that command."""
    found = re.search(rf"(?s)\$ fxx ({start}.*?)\n(.*?)```", (ROOT / page).read_text())
    return shlex.split(found[1]), found[2]


@pytest.mark.needs("g++")
@pytest.mark.parametrize(
    ("page", "folder", "start"),
    [
        ("README.md", ".", "stress verify"),
        ("README.md", "examples/max_subarray", "stress wrong"),
        pytest.param("docs/contestant.md", "examples/equal_pairs", "stress wrong", marks=SLOW),
        ("docs/contestant.md", "examples/max_subarray", "shrink"),
    ],
)
def test_a_failing_report_is_real(fxx, monkeypatch, page, folder, start):
    monkeypatch.chdir(ROOT / folder)
    command, report = shown(page, start)
    done, seconds = fxx(*command), re.compile(r" in [\d.]+ s\n")
    assert (done.code, done.err) == (1, "")
    assert seconds.sub("", done.out) == seconds.sub("", report)


@SLOW
@pytest.mark.needs("g++")
def test_the_passing_report_has_the_real_lines(fxx, monkeypatch):
    def openings(report):
        return {" ".join(re.findall("[A-Za-z]+", line)[:3]) for line in report.splitlines()}

    monkeypatch.chdir(ROOT / "examples/equal_pairs")
    command, report = shown("docs/contestant.md", "stress right")
    done = fxx(*command)
    assert done.code == 0 and openings(report) <= openings(done.out)


@pytest.mark.parametrize(
    ("page", "example"),
    [
        ("README.md", "max_subarray"),
        ("docs/contestant.md", "equal_pairs"),
        ("docs/setter.md", "ferry"),
    ],
)
def test_a_problem_file_is_shown_as_it_is(page, example):
    code = re.search(r"(?s)```python\n(.*?)```", (ROOT / page).read_text())[1]
    assert (ROOT / "examples" / example / "problem.py").read_text().endswith(code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
