"""Hold what the command line says about the user's problem."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify.budgets import Budgets
from verify.formats.read import Reading
from verify.running.sandbox import Sandbox
from verify.running.threads import Progress, silent


@dataclass(frozen=True)
class Options:
    # The files that the user named. The possible keys are "problem" and those in settings.ROLES.
    paths: Mapping[str, Path]
    # The arguments that the user gave to each of those programs.
    arguments: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Fields of `Comparison`, which override a package's settings.
    comparing: Mapping[str, Any] = field(default_factory=dict)
    answers_needed: bool = False
    jobs: int | None = None
    solution: Path | None = None
    # Whether to shrink a failing input's text even without a validator, and with no limit on the
    # reference's time. `fxx shrink` sets this.
    always_shrinks_text: bool = False
    # Whether to shrink a generator's text without a validator, although the result may be illegal.
    shrinks_generated_text: bool = False
    # Whether to make new inputs from the stored tests, if nothing else makes any.
    mutates: bool = False
    # Set if a package's reference and validators are sure to be needed, so they are built early.
    needs_reference: bool = False
    budgets: Budgets = field(default_factory=Budgets)
    # The sandbox in which a package's programs run.
    sandbox: Sandbox | None = None
    reading: Reading = field(default_factory=Reading)
    # Whether to derive a missing time limit from a package's accepted solutions. That is not needed
    # if an option gives the limit, or if no solution is judged.
    derives_time_limit: bool = False
    progress: Progress = silent
