"""`compare`."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from evenhand.comparison import caveats
from evenhand.comparison.field import field_of
from evenhand.comparison.runs import Comparison
from evenhand.comparison.summary import Summary
from evenhand.comparison.verdict import explanation
from evenhand.comparison.versus import versus_rows
from evenhand.names.levels import find_levels
from evenhand.names.metrics import MetricLike, find_metrics
from evenhand.names.strategies import StrategyLike
from evenhand.parallel import Workers
from evenhand.parallel.seeds import UsersCode
from evenhand.provider import ENDING
from evenhand.reports.page import Destination
from evenhand.tables import MAX_ROWS, Row, name_clashes
from evenhand.usercode.notes import each_note_once, notes_to
from levels.files import THE_FOUR
from levels.level import Level
from levels.userfiles.errors import InputError, log_note, whole_number
from levels.userfiles.paths import PathLike, listed
from levels.userfiles.writing import check_writable

DEFAULT_STRATEGIES = (
    *("neediest-first", "balance-groups", "round-robin", "least-waste", "nearest-first"),
    *("random", "richest-first", "all-to-one", "none"),
)


def compare(
    levels: Level | PathLike | Iterable[Level | PathLike] = THE_FOUR,
    strategies: StrategyLike | Iterable[StrategyLike] = DEFAULT_STRATEGIES,
    *,
    metrics: MetricLike | Iterable[MetricLike] = (),
    labels: Iterable[str] = (),
    repeats: int = 1,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    summary: bool = False,
    versus: bool = False,
    out: PathLike | None = None,
    figures: PathLike | None = None,
    logs: PathLike | None = None,
    on_error: Callable[[InputError], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
    on_summary: Callable[[str], object] | None = None,
    on_status: Callable[[str], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """Run every strategy on every level with `repeats` seeds, from `seed` on. It returns a row for each run.

    A folder stands for the levels or the strategies in it. `labels` names the strategies, in their order. `jobs` is the
    number of processes (by default one for each core), and `scheduler` is a Dask cluster's address. The rows are the
    same for any of these. `timeout` limits the seconds that one run may take.

    `summary` gives a row for each strategy and metric instead: its `mean` and its `gap` to the optimum, each with its
    95% interval. `versus` gives a row for each metric and two strategies: the better one's `lead`, and a paired test.
    `out` is an HTML report to write, `figures` a folder for its plots, and `logs` a folder for the log of every run.

    A run that fails raises an InputError. If you give `on_error`, it is called with the error instead, and only that
    row is left out. `on_warning` is told of all that changes how the numbers may be read, such as early stops or an
    optimum that is not proved. `on_summary` gets the text that explains the rows, and `on_status` the name of a slow
    step or run. `progress` is called with the runs done and their total.
    """
    if summary and versus:
        raise InputError("summary and versus are different rows. Ask for one of them.")
    destination, workers = Destination.of(out, figures), Workers(jobs, scheduler, timeout)
    if folder := None if logs is None else Path(logs):
        check_writable(folder)
    first, metrics = whole_number(seed, "the seed", 0), listed(metrics)
    seeds = range(first, first + whole_number(repeats, "repeats", 1, MAX_ROWS))
    given = [strategies] if isinstance(strategies, Mapping) else listed(strategies)  # an allocation is one strategy
    found, field = find_levels(levels), field_of(given, listed(labels or ()))
    warn = each_note_once(on_warning or log_note)
    with notes_to(warn):
        chosen, users = find_metrics(metrics, seeded=True), UsersCode.among([*field.given, *metrics])
    if versus and len(field.providers) + len(field.unloaded) < 2:
        raise InputError("versus compares strategies with each other. Name two or more.")
    if field.skipped:
        warn(f"skipped, since they hold no function `strategy` and no plan: {', '.join(field.skipped)}")
    comparison = Comparison(found, field, chosen, seeds, workers, users, on_status or _quiet)
    comparison.play(metrics, folder, progress or _quiet)
    for error in comparison.errors():
        if on_error is None:
            raise error
        on_error(error)
    clashes = [] if summary or versus else name_clashes([metric.name for metric in chosen], ENDING)
    for line in (*clashes, *caveats.of_runs(comparison)):
        warn(line)
    if not comparison.rows or not (destination or summary or versus):
        return comparison.rows
    summarised = Summary(comparison)
    for line in (*caveats.of_ranking(summarised), *(caveats.of_gaps(summarised) if destination or summary else ())):
        warn(line)
    if destination:
        from evenhand.comparison.report import write_comparison_report  # loads Matplotlib

        write_comparison_report(summarised, destination)
    if on_summary and (summary or versus):
        for line in explanation(summarised, versus=versus):
            on_summary(line)
    if versus:
        return versus_rows(summarised)
    return summarised.rows() if summary else comparison.rows


def _quiet(*_: object) -> None:
    pass
