"""Define the base class and the value types for describing a judge's settings file."""

from typing import Annotated, Any, ClassVar

import msgspec

from verify.running.model import MAX_MEGABYTES, MAX_MILLISECONDS

Points = Annotated[float, msgspec.Meta(ge=0, le=10**9)]
Seconds = Annotated[float, msgspec.Meta(ge=0.001, le=MAX_MILLISECONDS / 1000)]
Milliseconds = Annotated[int, msgspec.Meta(ge=1, le=MAX_MILLISECONDS)]
Megabytes = Annotated[int, msgspec.Meta(ge=1, le=MAX_MEGABYTES)]
# The type of a key that fxx supports only if its list is empty.
Empty = Annotated[tuple[Any, ...], msgspec.Meta(max_length=0)]
Table = dict[Any, Any]


class Schema(msgspec.Struct, frozen=True):
    """The keys of one table in a settings file. Each field is a key that fxx implements."""

    # Keys that do not affect judging and are ignored, separated by spaces.
    HARMLESS: ClassVar[str] = ""
    # Keys, implemented or not, that can affect the score but never a verdict.
    SCORING: ClassVar[str] = ""
