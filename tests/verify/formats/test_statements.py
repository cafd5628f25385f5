"""A setter's statement keeps its order, its title and its text in every format."""

import subprocess
from dataclasses import replace

import pytest

from verify.errors import Refused
from verify.formats import markdown, statement, validators
from verify.formats.catalogue import LAYOUTS
from verify.formats.package import Package, TestGroup
from verify.formats.package import TestTexts as Pair
from verify.running.model import MIB, Limits

PICTURE = b"\x89PNG picture"
TEXT = """# Learning C#

Use a vector<int>. <!-- the trick --> ![a tree](<art/my tree.png>)

## Explanation

first

## Example

second

## Explanation

third
"""


@pytest.fixture
def written(save):
    save("art/my tree.png", PICTURE)
    return replace(statement.read(save("s.md", TEXT)), samples=[("1\n", "1\n")])


def test_the_order_and_the_title_stay_and_a_comment_goes(written):
    assert written.title == "Learning C#"
    for text in written.as_tex("a"), written.as_html("a"), written.as_markdown():
        assert text.index("first") < text.index("second") < text.index("third")
        assert "trick" not in text and "vector<int>" not in text


@pytest.mark.parametrize(
    ("text", "tex", "html"),
    [
        (r"\$5 or \$6, $n \le 9$", r"\$5 or \$6, $n \le 9$", r"<span>$</span>6, $n \le 9$"),
        ("|a|b|\n|-|-|\n|1|$|s| < 9$|", "1 & $|s| < 9$ ", "$|s| &lt; 9$</td>"),
        ("|a|b|\n|-|-|\n|[1, 9]|2|", "{}[1, 9] & 2", "[1, 9]</td>"),
        ("$$\nx = a\n+ b\n$$", "$$\nx = a\n+ b\n$$", "$$\nx = a\n+ b\n$$"),
        ("$5 or $6", r"\$5 or \$6", "<span>$</span>6"),
        ("$a*b$ and $c*d$", "$a*b$ and $c*d$", "$a*b$ and $c*d$"),
        ("a vector<int>", r"vector\textless{}int\textgreater{}", "vector&lt;int&gt;"),
        ("`<!-- a -->` <b>b</b>", r"\textbf{b}", "<code>&lt;!-- a --&gt;</code> <b>b</b>"),
    ],
)
def test_text_survives_in_latex_and_in_html(text, tex, html):
    assert tex in markdown.as_tex(text) and html in markdown.as_html(text)


@pytest.mark.parametrize("text", ["It is $5. <!-- trick --> Or $6.", "$a <!-- trick --> + b$"])
def test_a_comment_between_dollar_signs_goes_too(save, text):
    assert "trick" not in statement.read(save("s.md", text)).as_tex("a")


@pytest.mark.parametrize("text", ["Add. <!-- the trick", "Don`t <!-- trick --> print `NO`."])
def test_a_comment_that_might_be_printed_is_refused(save, text):
    with pytest.raises(Refused, match="a comment"):
        statement.read(save("s.md", text))


def test_a_picture_may_be_defined_in_another_section(save):
    save("art/a.png", PICTURE)
    found = statement.read(save("s.md", "![a][p]\n\n## Input\n\nNone.\n\n[p]: art/a.png\n"))
    assert (found.pictures, "]{a.png}" in found.as_tex("a")) == ({"a.png": PICTURE}, True)


@pytest.mark.parametrize("layout", ["icpc", "hydro", "dmoj", "fps"])
def test_a_picture_is_copied_or_embedded(written, layout):
    tests = [TestGroup([Pair("1\n", "1\n")] * 2)]
    files = LAYOUTS[layout].files(Package("a", "", "", Limits(1, MIB), written, {}, {}, tests))
    texts = str([*files.values()])
    copies = [name for name, data in files.items() if data == PICTURE]
    assert "art/my" not in texts
    assert (copies and "my-tree.png" in texts) or "iVBORyBwaWN0dXJl" in texts


@pytest.mark.needs("gcc")
def test_a_macro_cannot_break_a_shipped_validator(save, tmp_path):
    source = "#include <stdio.h>\n#define int long long\nsigned main() { return getchar() != 'y'; }"
    path, built = save("v.c", validators.adapted(source, False)), tmp_path / "v"
    subprocess.run(["gcc", path, "-o", built], check=True)
    assert [subprocess.run([built], input=text).returncode for text in (b"y", b"n")] == [42, 43]


@pytest.mark.slow
def test_a_checker_that_hydro_could_not_call_is_warned_of(fxx, save, tmp_path):
    problem = save("p.py", "make_input = lambda draw: str(draw.integer(1, 9))\nsolve = str")
    source = "import sys\nsys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)"
    options = ["--problem", problem, "--checker", save("c.py", source), "--files", 2]
    report = fxx("generate", tmp_path / "p", "--format", "icpc", "--json", *options).json
    assert "import this package into Hydro" in report["warnings"][0]
