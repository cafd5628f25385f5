"""Notice the damage that a test suffers when it is copied from a judge's web page."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.custom.inputs import FromFile, TestInput, of_cases, stored_answer
from verify.errors import Refused

# Codeforces has a Copy button beside the heading of each sample.
_HEADING = re.compile(r"(?im)^(input|output)\s?Copy$")
_NO_BREAK_SPACE = "\xa0"
# Codeforces shows only the first few hundred characters of a test, and then three dots.
_SHORTEST_CUT = 200
_DOT = re.compile(r"(?<!\d)\.")


def mended(
    test: TestInput, answer_file: str, others: Callable[[], Sequence[str]]
) -> tuple[TestInput, str]:
    """Return the usable part of a test, with a note if that is not all of it, or raise Refused."""
    answer = stored_answer(test).decode(errors="replace") if test.is_answer_stored else ""
    for name, text in (test.file, test.text), (answer_file, answer):
        _require_clean(name, text)
    if not is_truncated(test.text):
        if not is_truncated(answer):
            return test, ""
        note = f"{answer_file} ends in `...`, so it was cut short, and it is not used."
        return replace(test, origin=FromFile(test.file)), note
    from verify.reducing.cases import whole_cases  # Its libraries take a while to load.

    cause = f"{test.file} ends in `...`, so it was cut short, as Codeforces does with a long test"
    if not (cases := whole_cases(test.text.rstrip(), others())):
        raise Refused(f"{cause}. fxx finds no whole case in it: get the whole test, or add samples")
    lines, origin = answer.splitlines(keepends=True), FromFile(test.file)
    per_case, extra = divmod(len(lines), int(test.text.split(maxsplit=1)[0]))
    if per_case and not extra and not is_truncated(answer):
        origin = FromFile(test.file, "".join(lines[: per_case * len(cases)]).encode(), True)
    first = " / ".join(cases[0].strip().splitlines())[:60]
    note = f"{cause}. fxx kept its {len(cases)} whole cases, of which the first is `{first}`."
    return replace(test, text=of_cases(cases), origin=origin), note


def _require_clean(name: str, text: str) -> None:
    if heading := _HEADING.search(text[: 2**16]):
        words = " ".join(heading[0].split())
        raise Refused(f"{name} has the words `{words}` from a web page: keep only the test itself")
    # In a text with other characters beyond ASCII, a no-break space may be part of the data.
    if _NO_BREAK_SPACE in text and text.replace(_NO_BREAK_SPACE, "").isascii():
        line = text.count("\n", 0, text.index(_NO_BREAK_SPACE)) + 1
        cause = "a no-break space (U+00A0), as a web page has"
        raise Refused(f"{name}, line {line}: it has {cause}: replace it with a plain space")


def is_truncated(text: str) -> bool:
    """Return whether the text ends in three dots that are not data, such as the cells of a grid."""
    if not (end := text[-10:].rstrip()).endswith("..."):
        return False
    if len(text) < _SHORTEST_CUT and not end[-4:-3].isdigit():
        return False
    return not _DOT.search(text.rstrip()[:-3])
