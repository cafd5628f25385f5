import re
from html import unescape

import pytest

from fast.intervals import fewest_moves
from reference.problem import Case
from tests.programs import ZOO
from verify.hdu5945.explain import greedy


@pytest.mark.slow
def test_the_map_shows_which_cases_the_solution_fails(fxx, tmp_path):
    result = fxx("stress", ZOO["greedy.py"], "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert (result.code, "level 1" in page) == (1, True)
    assert unescape(re.search("(?s)<pre>(.*?)</pre>", page)[1]) == result.out.rstrip()
    cells = re.findall(r'class="(\w+)"[^>]*><title>(\d+) (\d+) (\d+):', page)
    assert {kind for kind, *_ in cells} == {"passes", "fails"}
    for kind, *numbers in cells:
        case = Case(*map(int, numbers))
        assert (kind == "passes") == (greedy(case).moves == fewest_moves(*case))


@pytest.mark.slow
def test_the_solutions_source_and_output_are_escaped(fxx, save, tmp_path):
    source = save("<b>.py", "print('</pre><script>{{ 7 * 7 }}\\x1b[2J')  # <img src=x>")
    fxx("stress", source, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert not re.search("<script|<img|<b>|\x1b", page)
    assert page.count("&lt;script&gt;{{ 7 * 7 }}") == 2


def test_a_page_that_is_unwritable_or_overwrites_the_solution_is_refused(fxx, save, tmp_path):
    source = save("a.py", "print(4)")
    for target in source, tmp_path / "missing" / "page.html", tmp_path:
        result = fxx("stress", source, "--html", target)
        assert (result.code, result.out) == (2, "")
    assert source.read_text() == "print(4)"


@pytest.mark.slow
def test_an_accepted_solution_gets_a_page_too(fxx, tmp_path, few_game_tests):
    fxx("stress", ZOO["by_intervals.py"], "--html", tmp_path / "page.html")
    assert "AC on 100 compared tests" in (tmp_path / "page.html").read_text()
