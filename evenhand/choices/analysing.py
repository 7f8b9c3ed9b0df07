"""`choices count`, `choices principles` and `choices contrast`."""

from collections.abc import Callable, Iterable, Sequence

from evenhand.choices.contrasts import between_conditions, caveats_of, differences
from evenhand.choices.crowd import Crowd
from evenhand.choices.gathering import Levels, Principles, Runs, counting, find_principles, gather
from evenhand.choices.players import Attempt
from evenhand.choices.tallies import Stance
from evenhand.names.metrics import MetricLike, find_metrics
from evenhand.preferences.votes import TOTAL
from evenhand.reports.estimates import Share
from evenhand.tables import Row
from game.principles import Nearest
from game.scores import Score
from levels.userfiles.errors import InputError, log_note, whole_number
from levels.userfiles.wording import in_words

OnError = Callable[[InputError], object] | None
OnWarning = Callable[[str], object] | None

_ADD_PRINCIPLES = 'Add [principles] to the level, or name some like --principle "Help the worst-off=leximin".'


def choices_count(
    runs: Runs,
    *,
    level: Levels = None,
    by: str | None = None,
    principles: Principles = (),
    attempt: Attempt = "first",
    on_error: OnError = None,
    on_warning: OnWarning = None,
) -> list[Row]:
    """A row for each level and allocation: its runs, their share with Wilson's interval, and the principle it follows.

    `runs` are logs, folders, zip files or tables of choices. A table is a path, a list of dicts or a DataFrame.
    `level` fills a table's missing column, and otherwise chooses among the runs. `by` is "level", "provider" or a
    table's column, and gives the rows for each of its values. `principles` replaces the levels' own, as in
    {"Help the worst-off": "leximin"}. `attempt` says which of a person's runs on one level count.

    A log that cannot be read raises an InputError. If you give `on_error`, it is called with the error instead.
    `on_warning` is told of all that changes how the numbers may be read.
    """
    crowd, by = _crowd(runs, level, by, principles, attempt, on_error, on_warning)
    _warn(on_warning, crowd.doubts)
    return _split(
        crowd,
        by,
        lambda part: [
            {"level": tally.name, "allocation": str(each.allocation), "runs": len(each.entries)}
            | _interval(each.share)
            | {"follows": each.follows}
            for tally in part.tallies.values()
            for each in tally.chosen
        ],
    )


def choices_principles(
    runs: Runs,
    *,
    people: bool = False,
    level: Levels = None,
    by: str | None = None,
    principles: Principles = (),
    attempt: Attempt = "first",
    on_error: OnError = None,
    on_warning: OnWarning = None,
) -> list[Row]:
    """A row for each level and principle: the people who are nearest to it, and how many follow it exactly.

    With `people`, a row for each level and participant instead. The level "total" has the types of those who played
    several levels. The other options are as for `choices_count`.
    """
    crowd, by = _crowd(runs, level, by, principles, attempt, on_error, on_warning)
    without = [tally.name for tally in crowd.tallies.values() if not tally.principles]
    if without and len(without) == len(crowd.tallies):
        lack = f"there are no principles that tell allocations apart on {in_words(without)}. {_ADD_PRINCIPLES}"
        raise InputError(" ".join(crowd.refusals) or lack)
    _warn(on_warning, [*crowd.doubts, *crowd.type_doubts])
    if without:
        _warn(on_warning, [f"There are no rows for {in_words(without)}, for lack of principles. {_ADD_PRINCIPLES}"])
    rows = _split(crowd, by, _people if people else _stances)
    if len(crowd.tallies) - len(without) > 1 and not any(row["level"] == TOTAL for row in rows):
        within = f" within one {by}" if by not in (None, "level") else ""
        reason = f"no participant played two levels that share two principles{within}"
        _warn(on_warning, [f"There are no types, because {reason}. Compare people level by level."])
    return rows


def choices_contrast(
    runs: Runs,
    *,
    by: str = "condition",
    metrics: MetricLike | Iterable[MetricLike] = (),
    level: Levels = None,
    principles: Principles = (),
    attempt: Attempt = "first",
    seed: int = 0,
    on_error: OnError = None,
    on_warning: OnWarning = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """Test whether people chose differently under two values of the column `by`, by shuffling them between the two.

    There is a row for each level, two values and measure: each receiver's and group's share of the level's value,
    following each principle, and each of `metrics`. Twins are compared if `by` is what separates them. `p_holm` allows
    for all the rows. The other options are as for `choices_count`.
    """
    further, seed = find_metrics(metrics), whole_number(seed, "the seed", 0)
    crowd, column = _crowd(runs, level, str(by), principles, attempt, on_error, on_warning, further)
    if not (pairs := between_conditions(crowd)) and crowd.entries:
        values = [name for name in crowd.conditions if name]
        if len(values) < 2:
            raise InputError(f"a contrast needs two values of {column}, and these runs have {len(values)}.")
        raise InputError(
            f"there is nothing to compare: no two values of {column} ({in_words(values)}) share a level, or have "
            "levels that are twins. `choices count` shows each by itself."
        )
    found = differences(pairs, [metric.name for metric in further], seed=seed, progress=progress)
    _warn(on_warning, [*crowd.doubts, *caveats_of(crowd, found)])
    return [
        {"level": each.level, "a": test.a, "b": test.b, "measure": test.metric, "mean_a": test.c_a, "mean_b": test.c_b}
        | {key: getattr(test, key) for key in ("difference", "low", "high", "p", "p_holm")}
        | {key: getattr(test, key) for key in ("participants_a", "participants_b", "in_both")}
        for each in found
        for test in [each.test]
    ]


def _crowd(
    runs: Runs,
    level: Levels,
    by: str | None,
    principles: Principles,
    attempt: Attempt,
    on_error: OnError,
    on_warning: OnWarning,
    further: Sequence[Score] = (),
) -> tuple[Crowd, str | None]:
    """And the column `by`, as its table writes it."""
    scores = find_principles(principles)
    found = gather(runs, level=level, by=by, attempt=attempt, on_error=on_error, further=further)
    entries, notes = counting(found)
    crowd = Crowd(entries, scores)
    _warn(on_warning, [*found.warnings, *notes, *crowd.caveats])
    return crowd, found.by


def _warn(on_warning: OnWarning, warnings: Iterable[str]) -> None:
    for warning in warnings:
        (on_warning or log_note)(warning)


def _split(crowd: Crowd, by: str | None, rows_of: Callable[[Crowd], list[Row]]) -> list[Row]:
    if by is None or by == "level":
        return rows_of(crowd)
    rows: list[Row] = []
    for condition, part in crowd.conditions.items():
        some = rows_of(part)
        if some and by in some[0]:
            raise InputError(f"the rows have a column {by!r} of their own. Rename yours, to use it with --by.")
        rows += [{by: condition or None, **row} for row in some]
    return rows


def _interval(share: Share) -> Row:
    return {"share": share.value, "low": share.low, "high": share.high}


def _stances(crowd: Crowd) -> list[Row]:
    stances: list[tuple[str, list[Stance]]] = [(tally.name, tally.stances) for tally in crowd.tallies.values()]
    return [
        {"level": level, "principle": stance.label, "people": stance.share.count, "exactly": stance.exactly}
        | _interval(stance.share)
        for level, some in [*stances, (TOTAL, crowd.type_stances)]
        for stance in some
    ]


def _people(crowd: Crowd) -> list[Row]:
    found: list[tuple[str, str, Nearest | None]] = []
    for tally in crowd.tallies.values():
        if tally.principles:
            nearest = {each.allocation: each.nearest for each in tally.chosen}
            found += [(tally.name, entry.participant, nearest[entry.allocation]) for entry in tally.entries]
    found += [(TOTAL, who, kind) for who, kind in crowd.types.items()]
    return [
        {"level": level, "participant": who, "principle": near and near.label, "distance": near and near.distance}
        for level, who, near in found
    ]
