"""Read FPS (Free Problem Set), the one-file XML format of the HUSTOJ and QDUOJ judges.

The tests are named as if the file were a folder, for example `problem.xml/1.in`.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any, Literal
from xml.etree.ElementTree import Element

from verify.errors import Refused
from verify.formats import listing
from verify.formats.readers import xml
from verify.formats.readers.base import ParsedPackage, RawPackage, cannot_run
from verify.formats.readers.schema import Megabytes, Milliseconds, Schema
from verify.formats.scoring import Subtask
from verify.formats.settings import Settings
from verify.tokens import Comparison, Spacing

_HEAD_BYTES = 4096
# HUSTOJ groups tests by the text before the first dot, and adds up the points in brackets. For
# example, `g1.001[0]` and `g1.002[30]` form one subtask worth 30.
_SCORED_NAME = re.compile(r"(?P<group>[^.]*)[^\[]*\[(?P<points>[0-9]{1,6})\].*")
_UNITS = {"s": 1000, "ms": 1, "mb": 1, "kb": 1 / 1024}
# HUSTOJ exports these elements even when they are empty.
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


def read(raw: RawPackage) -> ParsedPackage | None:
    names = [
        name
        for name, entry in raw.files.items()
        if name.lower().endswith(".xml") and b"<fps" in entry.read(_HEAD_BYTES)
    ]
    if not names or raw.paired().answers:
        return None
    name, root = names[0], xml.root_of(raw.files[names[0]], names[0])
    if len(names) > 1:
        raise Refused(f"{' and '.join(names[:2])} belong to different problems")
    if len(items := root.findall("item")) != 1:
        raise Refused(f"{name} holds {len(items)} problems, and fxx reads one")
    raw.parse(_Root, xml.table(root), name)
    data = xml.table(items[0])
    data = {k: v for k, v in data.items() if k not in _MAY_BE_BLANK or isinstance(v, str)}
    if "interactor" in data:
        raise cannot_run("interactive", name)
    item, limits = raw.parse(_Item, data, name), _limits(raw, name, items[0])
    settings = Settings(
        limits.time_limit,
        limits.memory_limit,
        Comparison(spacing=Spacing.TRIMMED),
        f"the special judge in {name}" if item.spj or item.tpj else "",
    )
    _add_tests(raw, name, items[0])
    pairing = raw.paired(lambda file: file.startswith(f"{name}/"))
    subtasks = _subtasks(raw, name, pairing.answers)
    return ParsedPackage(pairing, [name], raw.note(name), settings, subtasks=subtasks)


def _limits(raw: RawPackage, name: str, item: Element) -> _Limits:
    limits = {}
    for tag, default_unit in ("time_limit", "s"), ("memory_limit", "mb"):
        if (node := item.find(tag)) is not None:
            lowered = {key: value.lower() for key, value in node.attrib.items()}
            amount = raw.parse(_Amount, {**lowered, "value": (node.text or "").strip()}, name)
            if (amount.unit or default_unit)[-1] != default_unit[-1]:
                raw.unsupported(f"{name} gives {tag} in `{amount.unit}`")
            limits[tag] = round(amount.value * _UNITS[amount.unit or default_unit], 0)
    return raw.parse(_Limits, limits, name)


def _add_tests(raw: RawPackage, name: str, item: Element) -> None:
    for tag, suffix in ("test_input", "in"), ("test_output", "out"):
        nodes = item.findall(tag)
        stems = [node.get("name") or str(n) for n, node in enumerate(nodes, 1)]
        if len(set(stems)) < len(stems):
            raise Refused(f"{name} has two tests with the same name")
        for stem, node in zip(stems, nodes, strict=True):
            text = node.text or ""
            raw.files[f"{name}/{stem}.{suffix}"] = listing.bytes_entry(text.encode())


def _subtasks(raw: RawPackage, archive: str, inputs: Collection[str]) -> list[Subtask]:
    ordered = sorted(inputs, key=listing.natural_order)
    matches = {name: _SCORED_NAME.fullmatch(name.removeprefix(f"{archive}/")) for name in ordered}
    groups = defaultdict(list)
    for name, match in matches.items() if any(matches.values()) else ():
        if match:
            groups[match["group"]].append((int(match["points"]), name))
        else:
            raw.unsupported(f"{name} has no points in its name", only_score=True)
    return [Subtask(sum(p for p, _ in g), tuple(t for _, t in g)) for g in groups.values()]
