"""List the keys of an ICPC package's settings files, for all versions of the format at once.

The versions are legacy, the drafts and 2025-09. `Schema` explains HARMLESS and SCORING.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from verify.formats.readers.schema import Empty, Megabytes, Points, Schema, Seconds, Table

LEGACY = "legacy", "legacy-icpc"
Arguments = str | int | float | tuple[str | int | float, ...]
_Multiplier = Annotated[float, Meta(gt=0, le=1000)]
_Type = Annotated[str, Meta(pattern="^((pass-fail|scoring|interactive) ?)+$")]
_Score = Annotated[float, Meta(ge=-1e18, le=1e18)]


class ProblemYaml(Schema, frozen=True):
    HARMLESS = (
        "name uuid version author credits source source_url license rights_owner embargo_until "
        "keywords allow_file_writing"
    )
    SCORING = "grading scoring"
    problem_format_version: Literal[
        "legacy", "legacy-icpc", "2023-07-draft", "2023-07", "draft", "2025-09"
    ] = "legacy"
    type: _Type | tuple[_Type, ...] = ()
    validation: Annotated[str, Meta(pattern="^(default|custom( score| interactive)*)$")] | None = (
        None
    )
    validator_flags: Arguments = ()
    limits: Table = field(default_factory=dict)
    grading: Table = field(default_factory=dict)
    scoring: Table = field(default_factory=dict)
    languages: Literal["all"] | tuple[Literal["all"], ...] = "all"
    # fxx supports constants only if no program and no group's settings use them.
    constants: Table = field(default_factory=dict)


class LimitsYaml(Schema, frozen=True):
    HARMLESS = (
        "time_safety_margin compilation_time compilation_memory validation_time validation_memory "
        "validation_output"
    )
    time_limit: Seconds | None = None
    time_multiplier: _Multiplier | None = None
    time_multipliers: Table = field(default_factory=dict)
    time_resolution: Seconds = 1
    # This is the default of problemtools.
    memory: Megabytes = 1024
    output: Megabytes | None = None


class MultipliersYaml(Schema, frozen=True):
    HARMLESS = "time_limit_to_tle"
    ac_to_time_limit: _Multiplier | None = None


class GradingYaml(Schema, frozen=True):
    HARMLESS = "show_test_data_groups"
    SCORING = "objective custom_scoring on_reject accept_score reject_score range"
    objective: Literal["max"] = "max"


class DomJudgeIni(Schema, frozen=True):
    HARMLESS = "probid name short-name externalid color points allow_submit allow_judge"
    timelimit: Seconds | None = None


class TestYaml(Schema, frozen=True):
    """The YAML file of one test. A key that it omits is inherited from the nearest group."""

    HARMLESS = "hint description full_feedback input_visualizer_args output_visualizer_args"
    args: Empty = ()
    input_validator_args: Arguments | dict[str, Arguments] | None = None
    output_validator_args: Arguments | None = None
    input_validator_flags: Arguments | dict[str, Arguments] | None = None
    output_validator_flags: Arguments | dict[Literal["name", "flags"], str] | None = None


class GroupYaml(TestYaml, frozen=True):
    """The testdata.yaml or test_group.yaml of a group, which is a folder of tests."""

    SCORING = (
        "on_reject grading grader_flags accept_score reject_score range scoring max_score "
        "score_aggregation require_pass"
    )
    # The scoring keys of the legacy format. Subgroups inherit them.
    on_reject: Literal["break", "continue"] | None = None
    grading: Literal["default"] | None = None
    grader_flags: str | None = None
    accept_score: _Score | None = None
    reject_score: _Score | None = None
    range: str | None = None
    # The scoring keys of version 2025-09.
    max_score: Points | None = None
    score_aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: str | tuple[str, ...] | None = None


class ExpectationYaml(Schema, frozen=True):
    """An entry of submissions.yaml. `fxx audit` skips a submission that sets an `Any` field."""

    HARMLESS = "authors model_solution"
    use_for_time_limit: bool | Literal["upper"] = True
    permitted: Any = None
    required: Any = None
    score: Any = None
    message: Any = None
    language: Any = None
    entrypoint: Any = None
