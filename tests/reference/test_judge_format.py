import pytest

from reference import judge_format
from reference.judge_format import BadLine, format_input, read_input
from reference.problem import SAMPLE, BadInput, Case
from tests.malformed import MALFORMED, UNTIDY


def test_the_sample_reads_and_writes_back():
    assert format_input(read_input(b"2\n9 2 1\n11 3 3\n", "a", strict=True)) == "2\n9 2 1\n11 3 3\n"


@pytest.mark.parametrize(("data", "line", "cause"), UNTIDY)
def test_untidy_files_are_fine_unless_strict(data, line, cause):
    assert tuple(read_input(data, "a")) == SAMPLE
    with pytest.raises(BadLine, match=f"^a, line {line}: .*{cause}"):
        read_input(data, "a", strict=True)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(("data", "line", "cause"), MALFORMED)
def test_malformed_files_get_a_line_and_a_cause(data, line, cause, strict):
    with pytest.raises(BadLine, match=f"^a, line {line}: .*{cause}"):
        read_input(data, "a", strict=strict)


@pytest.mark.parametrize("cases", [[Case(9, 2, 1)] * 21, [Case(10**18, 10**6 + 1, 1)]])
def test_only_strict_keeps_the_statements_bounds(cases):
    data = format_input(cases).encode()
    assert read_input(data, "a") == cases
    with pytest.raises(BadLine, match="out of range"):
        read_input(data, "a", strict=True)


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(judge_format, "MAX_BYTES", 7)
    with pytest.raises(BadInput, match="over the limit"):
        read_input(b"1\n9 2 1\n", "a")
