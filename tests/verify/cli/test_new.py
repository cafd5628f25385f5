import pytest

from tests.verify.drafting.statements import ATCODER, SUMS, markdown
from verify.drafting import companion
from verify.drafting.statement import MAX_BYTES, ProblemText, Sample

SOURCE = r'''"""Drafted by `fxx new`. Check make_input against the statement."""

DRAFT = True  # Delete this line once make_input makes only legal inputs.
REFERENCE = "brute.py"
TIME_LIMIT_MS = 3000
MEMORY_LIMIT_MB = 1024


def make_input(draw):
    lines = []
    N = draw.integer(2, 2 * 10**5)  # read
    lines.append([N])
    A = draw.integers(N, 1, 10**9)  # read
    lines.append([*A])
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)
'''


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_a_page_gives_a_problem_file_samples_and_next_steps(fxx, save, tmp_path):
    done = fxx("new", "sums", "--statement", save("page.html", ATCODER))
    assert (done.code, done.err) == (0, "")
    assert files(tmp_path / "sums") == {
        "problem.py": SOURCE,
        "samples/1.in": "3\n5 1 4\n",
        "samples/1.out": "7\n",
    }
    assert done.out.startswith("Wrote sums/problem.py and 1 sample.\n") and "input 3" in done.out
    assert done.out.endswith("Run: fxx stress sums/mine.cpp\n")


def test_given_samples_replace_those_of_the_statement(fxx, save, tmp_path):
    save("given/a.in", "2\r\n8 9\r\n")
    save("given/a.ans", "17\n")
    assert fxx("new", "sums", "--statement", save("s.md", SUMS), "--tests", "given").code == 0
    assert files(tmp_path / "sums/samples") == {"1.in": "2\n8 9\n", "1.out": "17\n"}


def test_large_samples_are_refused(fxx, save, tmp_path):
    save("given/a.in", "1" * (MAX_BYTES + 1))
    done = fxx("new", "sums", "--tests", "given")
    assert done.code == 2 and "over the limit" in done.err and not (tmp_path / "sums").exists()


@pytest.mark.parametrize("name", ["problem.py", "samples/9.in"])
def test_nothing_is_overwritten(fxx, save, tmp_path, name):
    save(f"sums/{name}", "mine")
    done = fxx("new", "sums", "--statement", save("s.md", SUMS))
    assert done.code == 2 and "overwrites nothing" in done.err
    assert files(tmp_path / "sums") == {name: "mine"}


def test_with_no_option_the_problem_comes_from_the_browser(fxx, tmp_path, monkeypatch):
    problem = ProblemText((Sample("4 5\n", "9\n"),))
    monkeypatch.setattr(companion, "receive", lambda *_: problem)
    assert fxx("new", "sums").code == 0
    assert files(tmp_path / "sums/samples") == {"1.in": "4 5\n", "1.out": "9\n"}


def test_a_file_that_appears_during_the_wait_is_kept(fxx, save, tmp_path, monkeypatch):
    def receive(*_):
        save("sums/problem.py", "mine")
        return ProblemText((Sample("4\n", "9\n"),))

    monkeypatch.setattr(companion, "receive", receive)
    done = fxx("new", "sums")
    assert done.code == 2 and "overwrites nothing" in done.err
    assert files(tmp_path / "sums") == {"problem.py": "mine"}


def test_a_skeleton_is_undecided_and_escapes_are_not_printed(fxx, save):
    text = markdown("\x1b[2J", "?", "a\nb c d\ne f", "x y")
    done = fxx("new", "odd", "--statement", save("s.md", text))
    assert done.code == 3 and "Fill in the skeleton." in done.out
    assert r"\x1b[2J" in done.out and "\x1b" not in done.out
