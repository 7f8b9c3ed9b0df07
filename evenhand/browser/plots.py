"""Runs among a level's plans, as SVG that a strict content security policy allows."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from evenhand.playing.judging import Possibilities
from evenhand.reports import plans
from game.run import Run


@dataclass(frozen=True)
class Mark:
    log: Run
    label: str = ""
    address: str = ""
    count: int = 1


def among_the_plans(known: Possibilities, marks: Sequence[Mark]) -> Markup:
    point_of = known.reachable.point_of
    picture = known.picture([plans.Mark(point_of(m.log), m.label, m.address) for m in marks for _ in range(m.count)])
    return picture.svg() if picture else Markup()
