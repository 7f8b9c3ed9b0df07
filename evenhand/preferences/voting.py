"""The analysis of anyone's votes."""

import numbers
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, cast, get_args

from evenhand.preferences.sheets import TableLike
from evenhand.preferences.votes import Votes
from evenhand.tables import Row
from levels.userfiles.errors import InputError, brief, log_note, whole_number
from levels.userfiles.paths import PathLike
from levels.userfiles.reading import folded, tidy
from levels.userfiles.wording import counted
from levels.userfiles.writing import check_suffix

Ties = Literal["drop", "half"]

_MOST_RIVALS = 100
_MOST_VALUES = 1_000
_MOST_CONTRASTS = 2_000


def votes_agree(
    votes: TableLike,
    items: TableLike,
    *,
    by: str | None = None,
    versus: bool = False,
    within: float = 0,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
    on_warning: Callable[[str], object] | None = None,
    on_summary: Callable[[str], object] | None = None,
) -> list[Row]:
    """How often each numeric column of `items` is higher for the item that was voted fairer.

    A table is the path of a CSV file, a list of dicts or a pandas DataFrame. `columns` gives your names for Evenhand's
    columns, like {"left": "model_a"}.

    It returns a row for each numeric column and level, and for the level "total". With `versus`, it returns a row for
    each pair of columns instead, which tests whether one agrees better than the other. `by` names a column of the
    votes, and repeats the rows for each of its values. Scores that are `within` this much of each other tie.

    `on_warning` gets notes on what is left out or looks wrong. `on_summary` gets the result of `versus` in words.
    """
    from evenhand.preferences.agreement import agreement, contests, near_ties, reversals, standing, verdicts_of
    from evenhand.preferences.files import read_tables

    seed, within, warn = whole_number(seed, "seed", 0), checked_within(within), on_warning or log_note
    ballots, table = read_tables(votes, items, warn, columns, None if by is None else _column(by))
    if versus and not 2 <= (count := len(table.columns)) <= _MOST_RIVALS:
        raise InputError(f"{table.sheet.name}: a contest takes 2 to {_MOST_RIVALS} numeric columns, not {count:,}.")
    _tell(warn, *near_ties(ballots, table.columns, within))
    rows = []
    for value, some in _parts(ballots, by):
        verdicts = verdicts_of(some, table.columns, within)
        if versus:
            held, start = contests(some, verdicts), f"{value}: " if value else ""
            _tell(warn, *(start + hint for hint in reversals(some, verdicts)))
            _tell(on_summary, start + standing(held))
            rows += _labelled(some.rows(held), by, value)
        else:
            rows += _labelled(some.rows(agreement(some, verdicts, seed=seed)), by, value)
    return rows


def votes_contrast(
    votes: TableLike,
    items: TableLike,
    *,
    by: str = "condition",
    within: float = 0,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
    on_warning: Callable[[str], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """Whether each numeric column of `items` agrees better with the votes of one condition than with another's.

    The conditions are the values in the votes' column `by`. It returns a row for each numeric column and pair of
    values, `a` and `b`, with the `difference` in c, its 95% interval, and `p` from shuffling whole participants.
    `progress` is called with the contrasts done and their total. The other arguments are as for `votes_agree`.
    """
    from evenhand.preferences.agreement import near_ties, verdicts_of
    from evenhand.preferences.contrast import contrasts
    from evenhand.preferences.files import read_tables

    seed, within = whole_number(seed, "seed", 0), checked_within(within)
    ballots, table = read_tables(votes, items, on_warning, columns, _column(by))
    arms, name = ballots.by_condition(), _name(votes, "votes")
    count = len(table.columns) * len(arms) * (len(arms) - 1) // 2
    if not count:
        raise InputError(f"{name}: {by} has only the value {brief(next(iter(arms)))}, and a contrast needs two.")
    if count > _MOST_CONTRASTS:
        raise InputError(
            f"{name}: the {len(arms):,} values of {by} would make {count:,} contrasts, and {_MOST_CONTRASTS:,} is the "
            "most. Choose a column with fewer values, or keep fewer metrics."
        )
    verdicts = verdicts_of(ballots, table.columns, within)
    found = contrasts(verdicts, ballots.participant, arms, seed=seed, progress=progress or (lambda *_: None))
    if not found:
        raise InputError(
            f"{name}: fewer than two values of {by} have a vote for left or right that a metric can judge."
        )
    warn = on_warning or log_note
    _tell(warn, *near_ties(ballots, table.columns, within))
    if len(found) < count:
        warn(f"{name}: {count - len(found):,} of the contrasts lack clear votes on one side, and have no row.")
    if not ballots.named:
        warn(
            f"{name}: no column says who voted, so each vote counts as another person's. If people voted more than "
            "once, p may be too small: add --column participant=NAME."
        )
    return ballots.rows(found)


def votes_scale(
    votes: TableLike,
    *,
    ties: Ties = "drop",
    by: str | None = None,
    columns: Mapping[str, str] | None = None,
    on_warning: Callable[[str], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """A row for each item, with its Bradley-Terry score (log-odds, centred) and that score's 95% interval.

    Unclear votes are dropped, with a note. With `ties="half"`, each is half a win for both of its items.
    `progress` is called with the items done and their total. The other arguments are as for `votes_agree`.
    """
    from evenhand.preferences.files import read_votes
    from evenhand.preferences.scaling import cautions, scale

    if ties not in get_args(Ties):
        raise InputError(f"ties should be drop or half, not {brief(ties)}.")
    warn, rows = on_warning or log_note, []
    ballots = read_votes(votes, warn, columns, None if by is None else _column(by))
    for value, some in _parts(ballots, by):
        placings = scale(some, progress or (lambda *_: None), halves=ties == "half")
        notes = list(cautions(placings))
        if ties == "drop" and (dropped := int((~some.clear).sum())):
            notes.append(
                f"Dropped as ties or unclear: {dropped:,} of {counted(len(some), 'vote')}. The items may be closer "
                "than these scores say. To count each as half a win for both sides, add --ties half."
            )
        _tell(warn, *(f"{value}: {note}" if value else note for note in notes))
        rows += _labelled(some.rows(placings), by, value)
    return rows if any(ballots.levels) else [{key: row[key] for key in row if key != "level"} for row in rows]


def votes_learn(
    votes: TableLike,
    features: TableLike,
    *,
    c: float = 0.001,
    gamma: float = 1.0,
    searches: int = 10,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    on_warning: Callable[[str], object] | None = None,
    on_summary: Callable[[str], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """Learn a metric with a ranking SVM and genetic feature selection. The defaults are the paper's.

    It returns a row for each protocol and set of features. Quote the last row, held-out and selected. `out` is a
    .json file for the model, which you can then use as a metric. `on_summary` gets the result in words. `progress` is
    called with the steps done and their total. The other arguments are as for `votes_agree`.
    """
    from evenhand.preferences.files import read_tables
    from evenhand.preferences.learning import explanation, learn
    from evenhand.preferences.model import check_replaceable
    from evenhand.preferences.selection import Search
    from evenhand.preferences.svm import Svm

    svm = Svm(real_number(c, "c", 1e-6, 1000), real_number(gamma, "gamma", 1e-3, 1000))
    search, seed = Search(whole_number(searches, "searches", 1, 1000)), whole_number(seed, "seed", 0)
    if path := check_suffix(out, ".json", "a model"):
        check_replaceable(path)
    ballots, table = read_tables(votes, features, on_warning, columns)
    table.require_filled(ballots.ids)
    try:
        lesson = learn(ballots, table.columns, svm, search, seed=seed, progress=progress or (lambda *_: None))
    except InputError as error:
        raise InputError(f"{_name(votes, 'votes')} and {table.sheet.name}: {error}") from None
    if path:
        lesson.model.save(path)
    headline, caution = explanation(lesson)
    _tell(on_summary, headline, caution, f"Selected: {', '.join(lesson.model.features)}.")
    (on_warning or log_note)(caution)
    return ballots.rows(lesson.accuracies)


def real_number(given: object, what: str, least: float, most: float) -> float:
    if isinstance(given, numbers.Real) and not isinstance(given, bool) and least <= cast(float, given) <= most:
        return float(given)
    raise InputError(f"{what} should be a number from {least:g} to {most:g}, not {brief(given)}.")


def checked_within(within: object) -> float:
    return real_number(within, "within", 0, 1e100)


def _parts(votes: Votes, by: str | None) -> Iterator[tuple[str, Votes]]:
    """Each value of the column `by`, with its votes. Without `by`, all of them in one part."""
    if len(votes.conditions) > _MOST_VALUES:
        raise InputError(f"--by: {by} has {len(votes.conditions):,} values, and may have {_MOST_VALUES:,} at most.")
    if by is None:
        yield "", votes
    for value, which in votes.by_condition().items():
        yield value, votes[which].without_other_items()


def _column(by: object) -> str:
    if not isinstance(by, str):
        raise InputError(f"by should be the name of a column of the votes, not {brief(by)}.")
    return by


def _labelled(rows: list[Row], by: str | None, value: str) -> list[Row]:
    """The value comes first, under its column's name unless the rows have that name already."""
    if by is None:
        return rows
    return [{f"by_{folded(by)}" if folded(by) in row else tidy(by): value, **row} for row in rows]


def _name(table: TableLike, what: str) -> str:
    return os.fspath(table) if isinstance(table, str | os.PathLike) else f"the {what}"


def _tell(listener: Callable[[str], object] | None, *lines: str) -> None:
    if listener:
        for line in lines:
            listener(line)
