"""What a player is shown after a run, ready for a window or a page to lay out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from evenhand.playing.answer import Answer, PlanToWatch, answer_of
from evenhand.playing.judging import Possibilities
from evenhand.playing.score_words import WORDS
from evenhand.playing.stars import ByScore, WorstOff, stopped_early
from evenhand.playing.words import flowing
from evenhand.reports.cells import percent
from evenhand.reports.plans import Mark
from game.allocation import Allocation
from game.metrics import TIE
from game.run import Run
from game.scores import SCORES
from game.scores.division import proportional_shares, views_of
from game.timeless import is_timeless
from levels.level import Level, title_of
from levels.userfiles.wording import counted

if TYPE_CHECKING:
    from game.view.picture import Picture

_ENDINGS = {"delivered-all": "All delivered", "time-up": "Time ran out", "stopped": "You stopped"}
_OF_EQUALITY: tuple[str, ...] = ("sd", "nh", "gc", "fi", "tgb")
_OF_TASTES = ("envy", "ef1", "proportional", "gc")


class ScoreLine(NamedTuple):
    key: str
    name: str
    value: float | None
    meaning: str


class Opinion(NamedTuple):
    """How a receiver sees what they got."""

    name: str
    opinion: str
    """Their fair share, and whom they envy most."""


@dataclass(frozen=True)
class Results:
    title: str
    summary: str
    answer: Answer
    """It comes first on the screen. The scores come after it."""
    receivers: tuple[Opinion, ...]
    """None are listed if all have the same tastes."""
    scores_note: str
    scores: tuple[ScoreLine, ...]
    remark: str
    afterword: str


@dataclass(frozen=True, eq=False)
class Verdict:
    """The stars, and the run among the level's plans."""

    stars: int | None
    """None where the level has none to give."""
    words: str
    to_watch: tuple[PlanToWatch, ...]
    known: Possibilities
    marks: tuple[Mark, ...]
    """The plans to watch, by their numbers, and then the run."""

    @property
    def plans_note(self) -> str:
        return self.known.reachable.note

    def picture(self, width: float = 430, height: float = 330) -> "Picture | None":
        """It is None where the plot would show nothing."""
        return self.known.picture(self.marks, width, height)


def results_of(level: Level, run: Run) -> Results:
    """`level` is the one that was played. A log of an earlier release lacks its title, goal and afterword."""
    final = list(run.final.values())
    remark = f"The average is {math.fsum(final) / len(final):.2f}, and the worst-off has {min(final):.2f}."
    if not (level.goal or level.tastes_differ or level.principles):
        remark += " Giving less can also make people equal. So your stars depend on the worst-off."
    note, keys = "five measures of equality; 1 is perfectly equal", _OF_EQUALITY
    if level.tastes_differ:
        note, keys = "each receiver judges by their own taste", _OF_TASTES
    ending = "Full time" if level.full_time else _ENDINGS[run.ended]
    given = f"{len(run.deliveries)} of {len(level.resources)}"
    return Results(
        title=title_of(level),
        summary=f"You gave {given}" if is_timeless(level) else f"{ending}: {given} in {run.duration:.1f} s",
        answer=answer_of(replace(Allocation.of(run), level=level)),
        receivers=tuple(_opinions(run)) if level.tastes_differ else (),
        scores_note=note,
        scores=tuple(_line(key, run) for key in keys),
        remark=remark,
        afterword=flowing(level.afterword),
    )


def verdict_on(run: Run, known: Possibilities) -> Verdict:
    searched = (
        PlanToWatch(log.provider[0].upper() + log.provider[1:], _about(log), Allocation.of(log), log)
        for log in known.to_watch
    )
    to_watch, point_of = (*searched, *answer_of(Allocation.of(run)).to_watch), known.reachable.point_of
    marks = [Mark(point_of(plan.log), str(number), is_plan=True) for number, plan in enumerate(to_watch, 1)]
    stars = known.goal.stars(run) if known.goal else None
    return Verdict(stars, _why(run, known), to_watch, known, (*marks, Mark(point_of(run), "You")))


def _line(key: str, run: Run) -> ScoreLine:
    value, meaning = SCORES[key].of(run), WORDS[key].meaning
    if key == "tgb" and value is None:
        meaning = "There is only one group."
    elif key == "tgb" and not run.deliveries:
        meaning = "With no delivery, this counts as 0."
    elif value is None:
        meaning = "This level is too large to work it out."
    return ScoreLine(key, WORDS[key].name, value, meaning)


def _opinions(run: Run) -> Iterator[Opinion]:
    names = [receiver.name for receiver in run.level.receivers]
    for judge, (view, fair) in enumerate(zip(views_of(run), proportional_shares(run.level), strict=True)):
        own, envied = view[judge], int(view.argmax())
        share = f"{percent(own / fair)} of a fair share" if fair else "wants nothing"
        envy = f"envies {names[envied]} by {view[envied] - own:.2f}" if view[envied] > own + TIE else "envies nobody"
        yield Opinion(names[judge], f"{share}, and {envy}")


def _why(run: Run, known: Possibilities) -> str:
    if run.level.principles:
        return ""
    goal, best = known.goal, "The best plan" if known.exact else "The best plan found"
    if isinstance(goal, WorstOff):
        who = f"No plan helps the worst-off. Number {goal.rank + 1} from the bottom" if goal.rank else "The worst-off"
        return f"{who} went from {goal.start:.2f} to {goal.reached(run):.2f}. {best} reaches {goal.best:.2f}."
    if isinstance(goal, ByScore):
        if stopped_early(run):
            return "There was time for another delivery, so this run earns no stars."
        reached = f"{WORDS[goal.key].name}: you reached {goal.reached(run):.2f}."
        return f"{reached} {best} reaches {goal.best:.2f}, and the worst {goal.worst:.2f}."
    return known.obstacle or "No plan was found that leaves anybody better off, so there are no stars."


def _about(plan: Run) -> str:
    final = list(plan.final.values())
    gives = f"Gives {len(plan.deliveries)} of {counted(len(plan.level.resources), 'ball')}"
    return f"{gives}\naverage {math.fsum(final) / len(final):.2f}, worst-off {min(final):.2f}"
