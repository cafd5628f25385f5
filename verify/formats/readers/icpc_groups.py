"""The settings of an ICPC package's groups and tests, and the arguments of its validators."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from posixpath import basename, dirname, splitext
from typing import Any

from verify.formats.readers.icpc_schemas import Group, Test, Words
from verify.formats.readers.source import Source
from verify.formats.settings import Flags
from verify.tokens import Comparison, Spacing

GROUP_FILES = "testdata.yaml", "test_group.yaml"
_TOLERANCE = re.compile("float_(absolute_|relative_)?tolerance")
_NUMBER = re.compile(r"\+?(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d{1,2})?")


class Groups:
    def __init__(self, source: Source, data: str) -> None:
        """`data` is the name of the folder that holds all tests."""
        self._source, self.data = source, data
        # By folder, and the name of the file that each was read from.
        self.stated: dict[str, Group] = {}
        self.files: dict[str, str] = {}
        for name in source.files:
            if name.startswith(f"{data}/") and basename(name).lower() in GROUP_FILES:
                if other := self.files.get(dirname(name)):
                    source.doubt(f"{other} and {name} are both there")
                self.files[dirname(name)] = name
                self.stated[dirname(name)] = source.parse(Group, source.yaml(name), name)

    def inherited(self, folder: str, key: str) -> Any:
        """From the nearest group that states the key, or None."""
        values = (getattr(each, key) for each in self._above(folder))
        return next((value for value in values if value is not None), None)

    def _above(self, folder: str) -> Iterator[Group]:
        while len(folder) >= len(self.data):
            yield from [self.stated[folder]] if folder in self.stated else []
            folder = dirname(folder)

    def flags(self, test: str, shared: Words) -> Flags:
        """`shared` are the output validator's arguments from problem.yaml."""
        scopes: list[Test] = [*self._above(dirname(test))]
        if (own := f"{splitext(test)[0]}.yaml") in self._source.files:
            scopes.insert(0, self._source.parse(Test, self._source.yaml(own), own))
        inputs = (v for s in scopes for v in (s.input_validator_args, s.input_validator_flags))
        outputs = (v for s in scopes for v in (s.output_validator_args, s.output_validator_flags))
        given = next((each for each in inputs if each is not None), ())
        taken = next((each for each in outputs if each is not None), ())
        output = _words(shared) + _words(
            taken.get("flags", ()) if isinstance(taken, dict) else taken
        )
        if not isinstance(given, dict):
            return Flags(_words(given), output)
        if given.keys() == {"name", "flags"}:  # The legacy format's way to name one validator.
            given = {str(given["name"]): given["flags"]}
        return Flags((), output, tuple((name, _words(each)) for name, each in given.items()))


def _words(value: Words) -> tuple[str, ...]:
    return tuple(map(str, value) if isinstance(value, tuple) else str(value).split())


def default_comparison(source: Source, flags: Sequence[str]) -> Comparison:
    """What the format's default output validator makes of its arguments."""
    found, words = Comparison(ignore_case=True), iter(flags)
    for word in words:
        if word == "case_sensitive":
            found = replace(found, ignore_case=False)
        elif word == "space_change_sensitive":
            found = replace(found, spacing=Spacing.EXACT)
        elif (kind := _TOLERANCE.fullmatch(word)) and _NUMBER.fullmatch(number := next(words, "")):
            found = found if kind[1] == "relative_" else replace(found, absolute=Decimal(number))
            found = found if kind[1] == "absolute_" else replace(found, relative=Decimal(number))
        else:
            source.doubt(f"the default output validator is given `{' '.join(flags)}`")
    return found
