"""The keys of an ICPC package's settings files: legacy, the drafts and 2025-09 together."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from verify.formats.readers.source import Empty, Megabytes, Points, Schema, Seconds, Table

LEGACY = "legacy", "legacy-icpc"
Words = str | int | float | tuple[str | int | float, ...]
_Multiplier = Annotated[float, Meta(gt=0, le=1000)]
_Score = Annotated[float, Meta(ge=-1e18, le=1e18)]


class Problem(Schema, frozen=True):
    HARMLESS = (
        "name uuid version author credits source source_url license rights_owner embargo_until "
        "keywords allow_file_writing"
    )
    SCORING = "grading scoring"
    problem_format_version: Literal[
        "legacy", "legacy-icpc", "2023-07-draft", "2023-07", "draft", "2025-09"
    ] = "legacy"
    type: Literal["pass-fail", "scoring"] | tuple[Literal["pass-fail", "scoring"], ...] = ()
    validation: Literal["default", "custom", "custom score"] | None = None
    validator_flags: Words = ()
    limits: Table = field(default_factory=dict)
    grading: Table = field(default_factory=dict)
    scoring: Table = field(default_factory=dict)
    languages: Literal["all"] | tuple[Literal["all"], ...] = "all"
    # Supported as long as no program and no group uses one.
    constants: Table = field(default_factory=dict)


class Limits(Schema, frozen=True):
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


class Multipliers(Schema, frozen=True):
    HARMLESS = "time_limit_to_tle"
    ac_to_time_limit: _Multiplier | None = None


class Grading(Schema, frozen=True):
    HARMLESS = "show_test_data_groups"
    SCORING = "objective custom_scoring on_reject accept_score reject_score range"
    objective: Literal["max"] = "max"


class DomJudge(Schema, frozen=True):
    """domjudge-problem.ini"""

    HARMLESS = "probid name short-name externalid color points allow_submit allow_judge"
    timelimit: Seconds | None = None


class Test(Schema, frozen=True):
    """A test's own YAML file. Each key that it leaves out is taken from the nearest group."""

    HARMLESS = "hint description full_feedback input_visualizer_args output_visualizer_args"
    args: Empty = ()
    input_validator_args: Words | dict[str, Words] | None = None
    output_validator_args: Words | None = None
    input_validator_flags: Words | dict[str, Words] | None = None
    output_validator_flags: Words | dict[Literal["name", "flags"], str] | None = None


class Group(Test, frozen=True):
    """testdata.yaml and test_group.yaml"""

    SCORING = (
        "on_reject grading grader_flags accept_score reject_score range scoring max_score "
        "score_aggregation require_pass"
    )
    # Of the legacy format. A group inherits these.
    on_reject: Literal["break", "continue"] | None = None
    grading: Literal["default"] | None = None
    grader_flags: str | None = None
    accept_score: _Score | None = None
    reject_score: _Score | None = None
    range: str | None = None
    # Of 2025-09.
    max_score: Points | None = None
    score_aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: str | tuple[str, ...] | None = None


class Expectation(Schema, frozen=True):
    """An entry of submissions.yaml. `audit` leaves out a submission that has any key of `Any`."""

    HARMLESS = "authors model_solution"
    use_for_time_limit: bool | Literal["upper"] = True
    permitted: Any = None
    required: Any = None
    score: Any = None
    message: Any = None
    language: Any = None
    entrypoint: Any = None
