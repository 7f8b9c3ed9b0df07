"""The scores of many logs."""

from collections.abc import Callable, Iterable, Sequence

from evenhand.choices.entries import delivery_rows, receiver_rows, rows_of
from evenhand.choices.gathering import Levels, Principles, Runs, counting, find_principles, gather
from evenhand.choices.players import Attempt
from evenhand.names.metrics import MetricLike, find_metrics
from evenhand.provider import ENDING
from evenhand.reports.page import Destination
from evenhand.tables import Row, name_clashes
from levels.userfiles.errors import InputError, log_note, whole_number
from levels.userfiles.paths import PathLike
from recorder.log import Log


def score_logs(
    logs: Runs,
    *,
    metrics: MetricLike | Iterable[MetricLike] = (),
    deliveries: bool = False,
    receivers: bool = False,
    level: Levels = None,
    by: str | None = None,
    principles: Principles = (),
    attempt: Attempt = "all",
    anonymous: bool = False,
    out: PathLike | None = None,
    figures: PathLike | None = None,
    seed: int = 0,
    on_error: Callable[[InputError], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> list[Row]:
    """A row for each log. With `deliveries` or `receivers`, a row for each of those in each log.

    A folder or a zip file stands for the logs in it, and a table of choices for its runs. `attempt` keeps only each
    player's first or last run of a level. `anonymous` numbers the players and the logs in place of their names, also in
    errors and warnings. `out` is an HTML report to write, and `figures` a folder for its plots. `level`, `by` and
    `principles` are as for `choices_count`, and `seed` is that of the report's tests.

    A log that cannot be read or scored raises an InputError. If you give `on_error`, it is called with the error
    instead. `on_warning` gets notes on duplicates, players with the same name, hand-ins with no log, different levels
    with the same name, metrics that have no value on a level, and the report's caveats.
    """
    if deliveries and receivers:
        raise InputError("--deliveries and --receivers ask for different rows. Choose one.")
    further, answers, seed = find_metrics(metrics), find_principles(principles), whole_number(seed, "the seed", 0)
    destination = Destination.of(out, figures)

    def details(log: Log) -> Sequence[Row]:
        return delivery_rows(log) if deliveries else receiver_rows(log) if receivers else ()

    found = gather(
        logs,
        level=level,
        by=by,
        attempt=attempt,
        on_error=on_error,
        further=further,
        details=details,
        anonymous=anonymous,
    )
    warn = on_warning or log_note
    for warning in [*found.warnings, *name_clashes((metric.name for metric in further), ENDING)]:
        warn(warning)
    if destination and found.entries:
        from evenhand.choices.report import TITLE, report_of  # most calls need no report

        entries, practice = counting(found)
        report = report_of(entries, further, seed=seed, principles=answers, by=found.by)
        destination.write(TITLE, report.headline, report.alone([*found.failures, *found.warnings, *practice]))
        for caveat in report.caveats:
            warn(caveat)
    return rows_of(found.entries, deliveries or receivers)
