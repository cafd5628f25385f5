"""Read FPS, one XML file for HUSTOJ and QDUOJ. Its tests are named as if it were a folder."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any, Literal
from xml.etree.ElementTree import Element

from verify.errors import Refused
from verify.formats import listing
from verify.formats.readers import xml
from verify.formats.readers.source import (
    Megabytes,
    Milliseconds,
    Schema,
    Scheme,
    Source,
    not_batch,
)
from verify.formats.scoring import Subtask
from verify.formats.settings import Settings
from verify.tokens import Comparison, Spacing

_HEAD_BYTES = 4096
# To HUSTOJ, names that agree up to the first dot are one subtask, worth the sum in their brackets.
_MARKED = re.compile(r"(?P<group>[^.]*)[^\[]*\[(?P<points>[0-9]{1,6})\].*")
_UNITS = {"s": 1000, "ms": 1, "mb": 1, "kb": 1 / 1024}
# HUSTOJ exports these even when they are empty.
_MAY_BE_BLANK = "prepend", "append", "spj", "tpj", "interactor"


class _Root(Schema, frozen=True):
    HARMLESS = "version url generator"
    item: Any = None


class _Item(Schema, frozen=True):
    HARMLESS = (
        "title description input output sample_input sample_output hint source img url solution "
        "template remote_oj remote_id"
    )
    time_limit: Any = None
    memory_limit: Any = None
    test_input: Any = None
    test_output: Any = None
    spj: str = ""
    tpj: str = ""


class _Amount(Schema, frozen=True):
    value: float = 0
    unit: Literal["s", "ms", "mb", "kb"] | None = None


class _Limits(Schema, frozen=True):
    time_limit: Milliseconds | None = None
    memory_limit: Megabytes | None = None


def read(source: Source) -> Scheme | None:
    names = [
        name
        for name, entry in source.files.items()
        if name.lower().endswith(".xml") and b"<fps" in entry.read(_HEAD_BYTES)
    ]
    if not names or source.paired().answers:
        return None
    name, root = names[0], xml.root_of(source.files[names[0]], names[0])
    if len(names) > 1:
        raise Refused(f"{' and '.join(names[:2])} are of different problems")
    if len(items := root.findall("item")) != 1:
        raise Refused(f"{name} holds {len(items)} problems, and fxx reads one")
    source.parse(_Root, xml.table(root), name)
    data = xml.table(items[0])
    data = {k: v for k, v in data.items() if k not in _MAY_BE_BLANK or isinstance(v, str)}
    if "interactor" in data:
        raise not_batch("interactive", name)
    item, limits = source.parse(_Item, data, name), _limits(source, name, items[0])
    settings = Settings(
        limits.time_limit,
        limits.memory_limit,
        Comparison(spacing=Spacing.TRIMMED),
        f"the special judge in {name}" if item.spj or item.tpj else "",
    )
    _add_tests(source, name, items[0])
    pairing = source.paired(lambda each: each.startswith(f"{name}/"))
    subtasks = _subtasks(source, name, pairing.answers)
    return Scheme(pairing, [name], source.note(name), settings, subtasks=subtasks)


def _limits(source: Source, name: str, item: Element) -> _Limits:
    found = {}
    for tag, usual in ("time_limit", "s"), ("memory_limit", "mb"):
        if (node := item.find(tag)) is not None:
            lowered = {key: value.lower() for key, value in node.attrib.items()}
            amount = source.parse(_Amount, {**lowered, "value": (node.text or "").strip()}, name)
            found[tag] = round(amount.value * _UNITS[amount.unit or usual], 0)
    return source.parse(_Limits, found, name)


def _add_tests(source: Source, name: str, item: Element) -> None:
    for tag, suffix in ("test_input", "in"), ("test_output", "out"):
        nodes = item.findall(tag)
        stems = [node.get("name") or str(n) for n, node in enumerate(nodes, 1)]
        if len(set(stems)) < len(stems):
            raise Refused(f"{name} has two tests of one name")
        for stem, node in zip(stems, nodes, strict=True):
            source.files[f"{name}/{stem}.{suffix}"] = listing.bytes_entry(
                (node.text or "").encode()
            )


def _subtasks(source: Source, archive: str, inputs: Collection[str]) -> list[Subtask]:
    ordered = sorted(inputs, key=listing.natural_order)
    marks = {name: _MARKED.fullmatch(name.removeprefix(f"{archive}/")) for name in ordered}
    groups = defaultdict(list)
    for name, mark in marks.items() if any(marks.values()) else ():
        if mark:
            groups[mark["group"]].append((int(mark["points"]), name))
        else:
            source.doubt(f"{name} has no points in its name", only_score=True)
    return [Subtask(sum(p for p, _ in g), tuple(t for _, t in g)) for g in groups.values()]
