import pytest

from verify.reducing.reduction import Reduction


def text(flat):
    return flat.replace(" / ", "\n") + "\n"


@pytest.mark.parametrize(
    ("texts", "description"),
    [
        (["3 / 50 60 70"], "n / n numbers"),
        (["3 9 / 50 60 / 70 80 / 10 20"], "n a / n lines of (number number)"),
        (["4 / abca", "2 / ab"], "n / n letters"),
        (["4 / 0110", "2 / 10"], "n / n letters"),
        (["2 3 / .#. / ...", "1 1 / #"], "n m / n lines of m letters"),
        (["2 3 / 70 80 90 / 40 50 60", "1 1 / 9"], "n m / n lines of m numbers"),
        (["3 / .#. / ... / ##.", "2 / .. / ##"], "n / n lines of n letters"),
        (["4 / 1 2 / 2 3 / 2 4", "2 / 2 1"], "n / n-1 lines of (1..n 1..n)"),
        (["5 / 0 0 1 3", "3 / 0 1"], "n / n-1 of 0..n-1"),
        (["2 / 10 20 30 40", "3 / 10 20 30 40 50 60"], "n / 2n numbers"),
        (
            ["3 4 / 1 2 90 / 2 3 80 / 3 1 70 / 1 3 60", "4 1 / 1 4 50"],
            "n m / m lines of (1..n 1..n number)",
        ),
        (
            ["3 2 / 70 80 90 / 1 2 3 / 2 1", "2 3 / 70 80 / 2 2 / 1 1 2 / 2 1"],
            "n m / n numbers / m lines of a query's kind and its tokens",
        ),
        (
            ["3 / 2 / 70 80 / 1 / 90 / 3 / 70 80 90", "1 / 2 / 50 60"],
            "T / T cases of [n / n numbers]",
        ),
        (["2 / 70 80 / 3 / 70 80 90 / 0"], "cases of [n / n numbers] / a last line"),
        (["3 / 2 7 8 / 0 / 3 1 2 9"], "n / n lines of a count and that many tokens"),
        (["10 20 / 30 40 / 50 60", "70 80 / 90 10 / 20 30"], "a b / c d / e f"),
    ],
)
def test_the_format_in_words(texts, description):
    first, *others = map(text, texts)
    assert str(Reduction(first, others, False).wording) == description


def test_a_sample_tells_which_of_two_equal_numbers_is_the_count():
    test = text("2 2 / 70 80 / 90 60")
    for sample, description in ("1 9 / 70 80", "n a / n lines"), ("9 1 / 70 80", "a n / n lines"):
        assert str(Reduction(test, [text(sample)], False).wording).startswith(description)


@pytest.mark.parametrize("dirty", ["3\n\n50 60 70\n\n", "3 \n 50\t60  70 \n", "\n3\n50 60 70"])
def test_blank_lines_and_spacing_do_not_change_the_format(dirty):
    assert str(Reduction(dirty, [], False).wording) == "n / n numbers"


def test_an_empty_text_cannot_be_cut():
    assert not Reduction("\n", [], True).is_possible
