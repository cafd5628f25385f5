"""Describe stored data: its subtasks, and the files that a reader passed over."""

from collections.abc import Mapping, Sequence

from verify.formats.scores import Subtask, full_score

_SHOWN = 8


def subtasks_json(subtasks: Sequence[Subtask]) -> list[dict[str, object]]:
    return [{"points": full_score([each]), "files": list(each.tests)} for each in subtasks]


def skipped_json(skipped: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"file": name, "cause": cause} for name, cause in skipped.items()]


def skipped_lines(skipped: Mapping[str, str]) -> list[str]:
    lines = []
    for cause in dict.fromkeys(skipped.values()):
        names = [name for name in skipped if skipped[name] == cause]
        more = f" and {len(names) - _SHOWN} more (see --json)" if len(names) > _SHOWN else ""
        lines.append(f"Skipped {', '.join(names[:_SHOWN])}{more}: {cause}.")
    return lines
