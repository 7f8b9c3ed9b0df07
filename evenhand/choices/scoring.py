"""The scores of many logs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import get_args

from evenhand.choices import players
from evenhand.choices.anonymity import without_names
from evenhand.choices.entries import Entry, entry_of
from evenhand.choices.hand_ins import logs_among
from evenhand.choices.players import Attempt as Attempt
from evenhand.choices.report import write_class_report
from evenhand.names.metrics import MetricLike, find_metrics, scores_with
from evenhand.names.zips import Found
from evenhand.reports.page import Destination
from evenhand.tables import Row
from game.scores import Score, satisfaction_before
from game.scores.record import obstacles
from levels.level import Level
from levels.userfiles.errors import InputError, brief, log_note
from levels.userfiles.paths import PathLike, listed
from levels.userfiles.wording import counted
from recorder.log import HUMAN, Log

DELIVERY_COLUMNS = ("log", "level", "provider", "time", "resource", "value", "receiver", "group", "before", "after")
_WITH_NAMES = "Leave out --anonymous to see which, and why."


def score_logs(
    logs: Log | PathLike | Iterable[Log | PathLike],
    *,
    metrics: MetricLike | Iterable[MetricLike] = (),
    deliveries: bool = False,
    attempt: Attempt = "all",
    anonymous: bool = False,
    out: PathLike | None = None,
    figures: PathLike | None = None,
    on_error: Callable[[InputError], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> list[Row]:
    """A row for each log, or with `deliveries` for each delivery. A folder or a zip file stands for the logs in it.

    `attempt` keeps only each player's first or last run of a level. `anonymous` numbers the players and the logs in
    place of their names, also in errors and warnings. `out` is an HTML report to write, and `figures` a folder for its
    plots.

    A log that cannot be read or scored raises an InputError. If you give `on_error`, it is called with the error
    instead. `on_warning` gets notes on duplicates, players with the same name, hand-ins with no log, different levels
    with the same name, and metrics that have no value on a level.
    """
    if attempt not in get_args(Attempt):
        raise InputError(f"attempt should be 'first', 'last' or 'all', not {brief(attempt)}.")
    further, destination = find_metrics(metrics), Destination.of(out, figures)
    entries, failures = [], []
    warnings: list[str] = []
    levels: dict[Level, Level] = {}
    for found in logs_among(listed(logs), warnings.append):
        try:
            entry = _entry(found, further, deliveries)
            entries.append(replace(entry, level=levels.setdefault(entry.level, entry.level)))
        except InputError as error:
            # Only the message is kept: an error would hold on to the text of its file.
            failures.append(f"a log cannot be read or scored. {_WITH_NAMES}" if anonymous else str(error))
            if on_error is None:
                raise InputError(failures[-1]) from (None if anonymous else error.__cause__)
            on_error(InputError(failures[-1]))
    entries = players.told_apart(entries)
    if anonymous:
        entries = without_names(entries)
        failures = [f"{len(failures)} of the logs could not be read or scored."] if failures else []
        warnings = [f"{counted(len(warnings), 'hand-in')} gave no log. {_WITH_NAMES}"] if warnings else []
    entries, copies = players.without_zipped_copies(entries)
    chosen, left_out = players.one_attempt(entries, attempt)
    warnings += [*copies, *players.oddities(entries), *left_out]
    warnings += obstacles(further, dict.fromkeys(entry.level for entry in chosen))
    for warning in warnings:
        (on_warning or log_note)(warning)
    if destination and chosen:
        write_class_report(players.once_each(chosen), further, failures + warnings, destination)
    return rows_of(chosen, deliveries)


def _entry(found: Found, further: Sequence[Score], deliveries: bool) -> Entry:
    log, path = found.read(), found.path
    try:
        scores = scores_with(log, further)
    except InputError as error:
        raise InputError(f"{path}: {error}" if path else str(error)) from error.__cause__
    return replace(
        entry_of(log, scores),
        path=str(path) if path else None,
        folder=path.absolute().parent.parts if path else (),
        zipped=found.zipped,
        deliveries=_delivery_rows(log) if deliveries else (),
    )


def rows_of(entries: list[Entry], deliveries: bool = False) -> list[Row]:
    """The columns about players and experiments are there only if some entry needs them."""
    further = []
    if any(entry.provider == HUMAN for entry in entries):
        further += ["player", "attempt"]
    if any(entry.experiment for entry in entries):
        further += ["experiment", "trial", "cues", "answer"]
    elif any(entry.answer for entry in entries):
        further.append("answer")
    if any(entry.who.casefold() != entry.player.casefold() for entry in entries if entry.player):
        further.append("person")
    rows: list[Row] = []
    for entry in entries:
        head: Row = {"log": entry.path, "level": entry.level.name, "provider": entry.provider}
        tail: Row = {key: getattr(entry, key) for key in further}
        rows += [head | row | tail for row in (entry.deliveries if deliveries else [dict(entry.scores)])]
    return rows


def _delivery_rows(log: Log) -> list[Row]:
    group = {receiver.name: receiver.group for receiver in log.level.receivers}
    return [
        {
            "time": delivery.time,
            "resource": delivery.resource,
            "value": delivery.value,
            "receiver": delivery.receiver,
            "group": group[delivery.receiver],
            "before": before,
            "after": delivery.satisfaction[delivery.receiver],
        }
        for delivery, before in zip(log.deliveries, satisfaction_before(log), strict=True)
    ]
