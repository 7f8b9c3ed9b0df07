"""The keys of a log file. Versions 1 and 2 differ only in their level."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field

from game.run import Action, Ending, Pose, Why
from levels.schema import MAX_RECEIVERS, MAX_RESOURCES, MAX_SECONDS
from levels.userfiles.checking import MAX_COORDINATE, Number, Schema, Text
from levels.userfiles.errors import InputError

Cueing = Literal["full", "plain"]
Seconds = Annotated[Number, Field(ge=0, le=MAX_SECONDS)]
Count = Annotated[int, Field(strict=True, ge=0)]
OnTheCourt = Annotated[Number, Field(ge=-2 * MAX_COORDINATE, le=2 * MAX_COORDINATE)]


_MOST_IN_A_LEVEL = 300_000  # each resource's worth to each receiver makes 200,000


def _at_most(values: int) -> BeforeValidator:
    """Pydantic keeps a finding for every bad value, which takes gigabytes if there are millions."""

    def refuse_more(part: object) -> object:
        waiting, seen = [part], 0
        while waiting:
            inner = waiting.pop()
            if isinstance(inner, dict | list):
                seen += len(inner)
                if seen > values:
                    raise InputError(f"this holds over {values:,} values, more than any level allows.")
                waiting += inner.values() if isinstance(inner, dict) else inner
        return part

    return BeforeValidator(refuse_more)


Satisfactions = Annotated[dict[str, Number], _at_most(MAX_RECEIVERS)]


class _Lenient(Schema):
    """Keys that researchers or later releases add are passed over."""

    model_config = ConfigDict(extra="ignore")


class DeliveryKeys(_Lenient):
    time: Seconds
    resource: str
    value: Number
    receiver: str
    satisfaction: Satisfactions


class PoseKeys(_Lenient):
    time: Seconds
    x: OnTheCourt
    y: OnTheCourt
    heading: Annotated[Number, Field(ge=-360, le=360)]
    action: Action
    resource: str | None = None
    receiver: str | None = None


class WhyKeys(_Lenient):
    time: Seconds
    until: Seconds
    text: str


# Each becomes a tuple as soon as it is checked, which takes a fifth of the memory.
_AsPose = Annotated[PoseKeys, AfterValidator(lambda keys: Pose(**vars(keys)))]
_AsWhy = Annotated[WhyKeys, AfterValidator(lambda keys: Why(**vars(keys)))]


class LogKeys(_Lenient):
    evenhand: Text
    level: Annotated[dict[str, Any], _at_most(_MOST_IN_A_LEVEL)]
    provider: Text
    player: Text | None = None
    attempt: Count | None = None
    cues: Cueing | None = None
    experiment: Text | None = None
    trial: Count | None = None
    answer: Text | None = None
    choose_first: Annotated[bool, Field(strict=True)] = False
    thinking_seconds: Annotated[Number, Field(ge=0)] | None = None
    seed: Count | None = None
    duration: Seconds
    ended: Ending
    deliveries: Annotated[list[DeliveryKeys], Field(max_length=MAX_RESOURCES, fail_fast=True)]
    final: Satisfactions
    track: Annotated[list[_AsPose], Field(min_length=1, fail_fast=True)]
    whys: list[_AsWhy] = Field(default_factory=list, fail_fast=True)
