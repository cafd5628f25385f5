"""Read the settings of an ICPC package's test groups, and work out each test's validator flags.

A group is a folder of tests. It inherits any setting that it omits from the folders above it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from posixpath import basename, dirname, splitext
from typing import Any

from verify.formats.readers.base import RawPackage
from verify.formats.readers.icpc_schemas import Arguments, GroupYaml, TestYaml
from verify.formats.settings import Flags
from verify.tokens import Comparison, Spacing

GROUP_FILES = "testdata.yaml", "test_group.yaml"
_TOLERANCE = re.compile("float_(absolute_|relative_)?tolerance")
_NUMBER = re.compile(r"\+?(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d{1,2})?")


class Groups:
    def __init__(self, raw: RawPackage, data: str) -> None:
        """Read the settings file of every group under `data`, the folder that holds all tests."""
        self._raw, self.data = raw, data
        # For each folder that has a settings file, the parsed settings and the file's name.
        self.stated: dict[str, GroupYaml] = {}
        self.files: dict[str, str] = {}
        for name in raw.files:
            if name.startswith(f"{data}/") and basename(name).lower() in GROUP_FILES:
                if other := self.files.get(dirname(name)):
                    raw.unsupported(f"one group has two settings files, {other} and {name}")
                self.files[dirname(name)] = name
                self.stated[dirname(name)] = raw.parse(GroupYaml, raw.yaml(name), name)

    def inherited(self, folder: str, key: str) -> Any:
        values = (getattr(group, key) for group in self._enclosing(folder))
        return next((value for value in values if value is not None), None)

    def _enclosing(self, folder: str) -> Iterator[GroupYaml]:
        while len(folder) >= len(self.data):
            yield from [self.stated[folder]] if folder in self.stated else []
            folder = dirname(folder)

    def flags(self, test: str, shared: Arguments) -> Flags:
        """Return a test's flags. `shared` is the output validator's arguments in problem.yaml."""
        scopes: list[TestYaml] = [*self._enclosing(dirname(test))]
        if (file := f"{splitext(test)[0]}.yaml") in self._raw.files:
            scopes.insert(0, self._raw.parse(TestYaml, self._raw.yaml(file), file))
        inputs = (v for s in scopes for v in (s.input_validator_args, s.input_validator_flags))
        outputs = (v for s in scopes for v in (s.output_validator_args, s.output_validator_flags))
        for_input = next((args for args in inputs if args is not None), ())
        for_output = next((args for args in outputs if args is not None), ())
        if isinstance(for_output, dict):
            for_output = for_output.get("flags", ())
        output = _split(shared) + _split(for_output)
        if not isinstance(for_input, dict):
            return Flags(_split(for_input), output)
        if for_input.keys() == {"name", "flags"}:  # The legacy format's way to name one validator.
            for_input = {str(for_input["name"]): for_input["flags"]}
        return Flags((), output, tuple((name, _split(args)) for name, args in for_input.items()))


def _split(value: Arguments) -> tuple[str, ...]:
    return tuple(map(str, value) if isinstance(value, tuple) else str(value).split())


def default_comparison(raw: RawPackage, flags: Sequence[str]) -> Comparison:
    """Return the comparison that ICPC's default output validator makes with these flags."""
    rule, rest = Comparison(ignore_case=True), iter(flags)
    for flag in rest:
        if flag == "case_sensitive":
            rule = replace(rule, ignore_case=False)
        elif flag == "space_change_sensitive":
            rule = replace(rule, spacing=Spacing.EXACT)
        elif (kind := _TOLERANCE.fullmatch(flag)) and _NUMBER.fullmatch(number := next(rest, "")):
            rule = rule if kind[1] == "relative_" else replace(rule, absolute=Decimal(number))
            rule = rule if kind[1] == "absolute_" else replace(rule, relative=Decimal(number))
        else:
            raw.unsupported(f"the default output validator is given `{' '.join(flags)}`")
    return rule
