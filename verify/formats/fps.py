"""Write a problem in FPS (Free Problem Set), the one-file XML format of HUSTOJ and QDUOJ."""

import re
from xml.etree import ElementTree

from verify.errors import Refused
from verify.formats import configs, pictures
from verify.formats.layout import Layout, Room
from verify.formats.listing import MAX_BYTES
from verify.formats.package import Package
from verify.formats.statement import Markup, Statement

_FILE = "problem.xml"
# QDUOJ refuses a statement whose description, input or output part is empty.
_PLACEHOLDER = ["See the rest of the statement."]
_NOT_XML = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _test_names(package: Package) -> list[str]:
    """Return the tests' names. HUSTOJ reads `g1.002[30]` as subtask 1, test 2, 30 points."""
    return [
        f"g{index}.{n:03}[{group.points if n == numbers[-1] else 0}]" if group.points else str(n)
        for index, (group, numbers) in enumerate(package.numbers(), 1)
        for n in numbers
    ]


def _files(package: Package) -> dict[str, bytes]:
    # QDUOJ refuses later versions of FPS, and a time limit that is not a whole number.
    root = ElementTree.Element("fps", version="1.2")
    if package.note:
        root.append(ElementTree.Comment(f" {configs.NOTE}{package.note} "))
    item = ElementTree.SubElement(root, "item")
    statement = package.statement.with_links(pictures.as_data)

    def add(tag: str, text: object, **attributes: str) -> None:
        # QDUOJ's importer crashes on a test that has no text.
        blank = "\n" if tag.endswith(("_input", "_output")) else ""
        ElementTree.SubElement(item, tag, attributes).text = str(text) or blank

    add("title", package.name)
    add("time_limit", package.limits.milliseconds, unit="ms")
    add("memory_limit", package.limits.megabytes, unit="mb")
    description, of_input, of_output, hint = _in_four_parts(statement)
    for tag, texts in ("description", description), ("input", of_input), ("output", of_output):
        add(tag, statement.in_html(texts or _PLACEHOLDER))
    for sample_input, sample_output in statement.samples:
        add("sample_input", sample_input)
        add("sample_output", sample_output)
    for name, test in zip(_test_names(package), package.tests, strict=True):
        if stray := _NOT_XML.search(test.input + test.answers):
            raise Refused(f"test {name} has {stray[0]!a}, which XML forbids: use another format")
        add("test_input", test.input, name=name)
        add("test_output", test.answers, name=name)
    add("hint", statement.in_html(hint))
    add("source", package.source)
    ElementTree.indent(root)
    return {_FILE: ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n"}


def _in_four_parts(statement: Statement) -> list[list[str]]:
    """Split a statement into description, input, output and hint, without reordering its text."""
    parts, part = [[*statement.story], [], [], []], 0
    headings = [heading.lower() for heading, _ in statement.sections]
    for number, (heading, texts) in enumerate(statement.sections):
        if part < 1 and heading.lower().startswith("input"):
            part = 1
        elif part < 2 and heading.lower().startswith("output"):
            part = 2
        else:
            io_follows = any(h.startswith(("input", "output")) for h in headings[number:])
            part = part if part < 2 and io_follows else 3
            parts[part] += [f"## {heading}"] if statement.markup is Markup.MARKDOWN else []
        parts[part] += texts
    return parts


def _setup_notes(package: Package) -> list[str]:
    points = [
        "FPS has no points. HUSTOJ takes them from the tests' names, and QDUOJ does not.",
        "HUSTOJ adds the sample as a test worth 10 points: delete sample.in and sample.out there.",
    ]
    time = "HUSTOJ applies the time limit to the sum of all tests, unless OJ_TIME_LIMIT_TO_TOTAL=0."
    return [*points, time] if package.is_scored else [time]


LAYOUT = Layout(
    inputs=lambda package: [f"{_FILE}/{name}.in" for name in _test_names(package)],
    files=_files,
    leftovers=lambda *_: (),
    lacks=_setup_notes,
    room=lambda _: Room(100, MAX_BYTES * 3 // 4),
)
