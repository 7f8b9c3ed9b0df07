"""The rules count time in whole ticks."""

import math

TICKS_PER_SECOND = 60


def to_ticks(seconds: float) -> int:
    """The nearest whole tick; a half rounds up."""
    return math.floor(seconds * TICKS_PER_SECOND + 0.5)


def to_seconds(ticks: int) -> float:
    return ticks / TICKS_PER_SECOND
