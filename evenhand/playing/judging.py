"""What a level's plans can reach. It can take seconds, so work it out once for a level, and in the background."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evenhand.playing.score_words import WORDS
from evenhand.playing.stars import ByScore, Goal, WorstOff
from evenhand.provider import log_of_plan
from evenhand.reports.plans import Mark, Plans, plans_of
from game.allocation import Allocation
from game.metrics import TIE
from game.run import Run
from game.scores import SCORES
from game.scores.welfare import LEXIMIN
from game.search.best import Found, best_plans
from game.search.objectives import Objective
from levels.level import Level
from recorder.log import Log

if TYPE_CHECKING:
    from game.view.picture import Picture

_EQUALITY = "gc"
_WORTH_A_STAR = 0.02  # a smaller rise in satisfaction is lost in the seconds that a person takes longer
_THOROUGH_UP_TO = 300  # receivers times resources; on a larger level a thorough search would keep the player waiting


@dataclass(frozen=True, eq=False)
class Possibilities:
    reachable: Plans
    to_watch: tuple[Log, ...]
    """One or two plans that stand for different principles. Each log's `provider` says which.

    There are none on a level with principles, where they depend on what the player chose."""
    exact: bool
    goal: Goal | None
    """None if the level has no stars. That is so with principles, with an obstacle, or if no plan helps anybody."""
    obstacle: str | None
    """Why the score of the level's own goal cannot be worked out."""

    def picture(self, marks: Sequence[Mark], width: float = 430, height: float = 330) -> "Picture | None":
        """The marks among the level's plans. It is None where that would show nothing."""
        from evenhand.reports.plans_picture import plans_picture  # loads Pillow

        if not self.reachable.worth_showing:
            return None
        key = self.reachable.metric
        upwards = "more equal" if key == _EQUALITY else WORDS[key].name
        upwards = f"{upwards} (lower is better)" if SCORES[key].lower_is_better else f"↑ {upwards}"
        return plans_picture(self.reachable, marks, width, height, upwards=upwards)


def possibilities_of(level: Level) -> Possibilities:
    obstacle = SCORES[level.goal].obstacle_in(level) if level.goal else None
    key = None if obstacle else level.goal
    to_watch: Sequence[Log] = ()
    exact, goal = True, None
    if not level.principles:
        to_watch, exact, goal = _by_score(level, key) if key else _by_the_worst_off(level)
    plans = plans_of(level, SCORES[key if key and key != "mean" else _EQUALITY])
    return Possibilities(plans, tuple(to_watch), exact, None if obstacle else goal, obstacle)


def _best_plans(level: Level, objectives: Sequence[Objective], *, complete: bool = True) -> list[Found]:
    quick = len(level.receivers) * len(level.resources) > _THOROUGH_UP_TO
    return best_plans(level, objectives, complete=complete, quick=quick)


def _by_the_worst_off(level: Level) -> tuple[Sequence[Log], bool, Goal | None]:
    equal, fair = _best_plans(level, [Objective(SCORES[_EQUALITY]), Objective(LEXIMIN)], complete=False)
    fairest = log_of_plan(level, fair.plan, WORDS["min"].best)
    if not (goal := _lowest_raised(fairest)):  # the best plan then stops at once, to spare the worst-off the decay
        fairest = log_of_plan(level, _best_plans(level, [Objective(LEXIMIN)])[0].plan, fairest.provider)
        goal = _lowest_raised(fairest)
    most_equal = log_of_plan(level, equal.plan, WORDS[_EQUALITY].best)
    is_another = Allocation.of(most_equal) != Allocation.of(fairest)
    return (most_equal, fairest) if is_another else (fairest,), fair.exact, goal


def _lowest_raised(best: Run) -> WorstOff | None:
    before = sorted(receiver.satisfaction for receiver in best.level.receivers)
    ranks = map(WorstOff, range(len(before)), before, sorted(best.final.values()))
    return next((goal for goal in ranks if goal.best - goal.start > _WORTH_A_STAR), None)


def _by_score(level: Level, key: str) -> tuple[Sequence[Log], bool, Goal]:
    """The best plan is shown beside that of the first other principle by which it is not the best."""
    score, rivals = SCORES[key], [rival for rival in ("min", "mean", _EQUALITY) if rival != key]
    objectives = [Objective(score, worst=True), *(Objective(SCORES[name]) for name in (key, *rivals))]
    found = _best_plans(level, objectives)
    worst, best, *others = (
        log_of_plan(level, one.plan, WORDS[objective.score.name].best)
        for one, objective in zip(found, objectives, strict=True)
    )
    goal = ByScore(key, 0, 0)
    goal = ByScore(key, goal.reached(worst), goal.reached(best))
    better = [other for rival, other in zip(rivals, others, strict=True) if _beats(other, best, rival)]
    return (best, *better[:1]), found[0].exact and found[1].exact, goal


def _beats(run: Run, other: Run, key: str) -> bool:
    value, others = SCORES[key].of(run), SCORES[key].of(other)
    return value is not None and others is not None and value > others + TIE
