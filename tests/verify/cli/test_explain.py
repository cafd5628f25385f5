import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from reference.problem import Case
from verify.hdu5945 import pictures
from verify.hdu5945.explain import explain

CASES = ["1 1 0", "8 2 0", "11 2 3", "999999 7 30", f"{10**18} 2 3", f"{10**18} 1 1"]
CASES += [f"{10**18 - 1} 999999937 1", f"{10**18 - 1} 3 1000000000000"]


def test_explain_names_the_best_level_and_where_the_greedy_goes_astray(fxx):
    report = " ".join(fxx("explain", 11, 2, 3).out.split())
    assert "1 4 to 5 2 3 <- best" in report
    assert "best 11 [-3] 8 [/2] 4 [-3] 1" in report
    assert "4 moves, and goes astray at 11: it tries only 10, and a best path divides 8" in report
    assert "It is right here" in " ".join(fxx("explain", 9, 2, 1).out.split())


@pytest.mark.parametrize("case", CASES)
def test_the_report_fits_one_screen_and_the_page_is_self_contained(fxx, tmp_path, case):
    result = fxx("explain", *case.split(), "--html", tmp_path / "page.html")
    assert result.code == 0
    assert len(result.out.splitlines()) <= 24
    page = (tmp_path / "page.html").read_text()
    assert not re.search(r"src=|url\(|@import|<script|href=\"(?!data:)", page)
    levels, layers = map(ElementTree.fromstring, re.findall(r"(?s)<svg.*?</svg>", page))
    assert case.split()[0] in levels.itertext()
    assert "layer 0" in layers.itertext()


def test_the_manual_shows_the_real_picture():
    shown = Path(__file__).parents[3] / "docs" / "levels.svg"
    assert shown.read_text() == pictures.of_levels(explain(Case(11, 2, 3)))
