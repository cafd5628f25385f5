"""Write FPS, one XML file for HUSTOJ and QDUOJ."""

import re
from xml.etree import ElementTree

from verify.errors import Refused
from verify.formats import configs, pictures
from verify.formats.layout import Layout, Room
from verify.formats.listing import MAX_BYTES
from verify.formats.package import Package
from verify.formats.statement import Markup, Statement

_FILE = "problem.xml"
# QDUOJ refuses a part of the statement that is empty.
_ELSEWHERE = ["See the rest of the statement."]
_NOT_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _names(package: Package) -> list[str]:
    return [
        f"g{index}.{n:03}[{part.points if n == numbers[-1] else 0}]" if part.points else str(n)
        for index, (part, numbers) in enumerate(package.numbers(), 1)
        for n in numbers
    ]


def _files(package: Package) -> dict[str, bytes]:
    # QDUOJ refuses a later version, and a time that is not a whole number.
    root = ElementTree.Element("fps", version="1.2")
    if package.note:
        root.append(ElementTree.Comment(f" {configs.NOTE}{package.note} "))
    item, statement = (
        ElementTree.SubElement(root, "item"),
        package.statement.with_links(pictures.as_data),
    )

    def add(tag: str, text: object, **attributes: str) -> None:
        # QDUOJ's importer crashes on a test that has no text.
        blank = "\n" if tag.endswith(("_input", "_output")) else ""
        ElementTree.SubElement(item, tag, attributes).text = str(text) or blank

    add("title", package.name)
    add("time_limit", package.limits.milliseconds, unit="ms")
    add("memory_limit", package.limits.megabytes, unit="mb")
    description, of_input, of_output, hint = _in_four_parts(statement)
    for tag, texts in ("description", description), ("input", of_input), ("output", of_output):
        add(tag, statement.in_html(texts or _ELSEWHERE))
    for given, answer in statement.samples:
        add("sample_input", given)
        add("sample_output", answer)
    for name, test in zip(_names(package), package.tests, strict=True):
        if stray := _NOT_XML.search(test.input + test.answers):
            raise Refused(f"test {name} holds {stray[0]!a}, which FPS cannot: use another format")
        add("test_input", test.input, name=name)
        add("test_output", test.answers, name=name)
    add("hint", statement.in_html(hint))
    add("source", package.source)
    ElementTree.indent(root)
    return {_FILE: ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n"}


def _in_four_parts(statement: Statement) -> list[list[str]]:
    """The description, the input, the output and the hint. Together they keep the text's order."""
    parts, at = [[*statement.story], [], [], []], 0
    headings = [heading.lower() for heading, _ in statement.sections]
    for number, (heading, texts) in enumerate(statement.sections):
        if at < 1 and heading.lower().startswith("input"):
            at = 1
        elif at < 2 and heading.lower().startswith("output"):
            at = 2
        else:
            is_more_due = any(each.startswith(("input", "output")) for each in headings[number:])
            at = at if at < 2 and is_more_due else 3
            parts[at] += [f"## {heading}"] if statement.markup is Markup.MARKDOWN else []
        parts[at] += texts
    return parts


def _lacks(package: Package) -> list[str]:
    points = [
        "FPS has no points. HUSTOJ takes them from the tests' names, and QDUOJ does not.",
        "HUSTOJ adds the sample as a test worth 10 more: delete sample.in and sample.out there.",
    ]
    time = "HUSTOJ applies the time limit to the sum of all tests, unless OJ_TIME_LIMIT_TO_TOTAL=0."
    return [*points, time] if package.is_scored else [time]


LAYOUT = Layout(
    lambda package: [f"{_FILE}/{name}.in" for name in _names(package)],
    _files,
    lambda *_: (),
    _lacks,
    room=lambda _: Room(100, MAX_BYTES * 3 // 4),
)
