"""Negotiations' rows as tables for people. A tournament's are the paper's five, each with the best agent first."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from evenhand.negotiation.protocol import ROUNDS
from evenhand.negotiation.rows import with_bids_as_text
from evenhand.reports.cells import Best
from evenhand.reports.estimates import CUT_SHORT, UNBOUNDED, Estimate
from evenhand.tables import Row
from game.metrics import TIE
from levels.userfiles.wording import in_words

_TOLERATED = 0.1  # an agent is set aside if its share without a deal is this far above the leader's
_MARK = "†"


class Column(NamedTuple):
    heading: str
    bounds: tuple[float, float] = (0, math.inf)
    lower_is_better: bool = True
    decimals: int = 3
    of_deals: bool = True
    """Negotiations without a deal do not count in it."""


COLUMNS = {
    "nash_distance": Column("to Nash"),
    "equal_utility_distance": Column("to equal-utility"),
    "kalai_smorodinsky_distance": Column("to Kalai-Smorodinsky"),
    "failed": Column("no deal", (0, 1), of_deals=False),
    "utility_sum": Column("sum of utilities", (0, 2), lower_is_better=False),
    "max_sum_distance": Column("to max-sum"),
    "utility": Column("own utility", (0, 1), lower_is_better=False),
    "time_to_agreement": Column("rounds to a deal", (1, ROUNDS), decimals=1),
    "kindness": Column("kindness", UNBOUNDED, lower_is_better=False, of_deals=False),
    "kindness_per_round": Column("kindness per round", UNBOUNDED, lower_is_better=False, decimals=5),
    "fluctuation": Column("both sides"),
    "fluctuation_a": Column("side a"),
    "fluctuation_b": Column("side b"),
}
_TABLES = {
    "1. Distance to the bargaining solutions": [
        "nash_distance",
        "equal_utility_distance",
        "kalai_smorodinsky_distance",
        "failed",
    ],
    "2. Sum of utilities": ["utility_sum", "max_sum_distance", "utility"],
    "3. Time to agreement": ["time_to_agreement"],
    "4. Kindness": ["kindness", "kindness_per_round"],
    "5. Fluctuation of the deals": ["fluctuation", "fluctuation_a", "fluctuation_b"],
}


def tables_of(rows: Sequence[Row]) -> dict[str, list[Row]]:
    unreliable = unreliable_among(rows)
    tables: dict[str, list[Row]] = {}
    for title, metrics in _TABLES.items():
        best = {metric: leaders_of(rows, metric) for metric in metrics}
        tables[title] = []
        for row in ranked(rows, metrics[0]):
            cells: Row = {"agent": f"{row['agent']} {_MARK}" if row["agent"] in unreliable else row["agent"]}
            for metric in metrics:
                marked = row["agent"] in best[metric] and len(best[metric]) < len(rows)
                estimate = estimate_in(row, metric)
                cells[COLUMNS[metric].heading] = Best(str(estimate)) if marked else estimate
            if "failed" in metrics and any(other["mistakes"] for other in rows):
                cells["ended by a mistake"] = row["mistakes"]
            tables[title].append(cells)
    return tables


def estimate_in(row: Row, metric: str) -> Estimate | None:
    value, margin, column = row[metric], row[f"{metric}_margin"], COLUMNS[metric]
    if not isinstance(value, float):
        return None
    return Estimate(value, margin if isinstance(margin, float) else None, column.bounds, column.decimals)


def without_deal(row: Row) -> float:
    """The share of an agent's negotiations that ended without a deal or in a mistake."""
    failed, mistakes = row["failed"], row["mistakes"]
    assert isinstance(failed, float) and isinstance(mistakes, float)
    return mistakes + (1 - mistakes) * failed


def unreliable_among(rows: Sequence[Row]) -> set[str]:
    """Those that make far fewer deals than the leader. An agent that takes only good deals must not win by that.

    It starts from the agent with the most deals. The lead passes to a nearer one whose deals are not far fewer.
    """
    usual = min(map(without_deal, rows), default=0)
    while True:
        kept = [row for row in rows if without_deal(row) <= usual + _TOLERATED + TIE]
        distances = [(far, without_deal(row)) for row in kept if isinstance(far := row["nash_distance"], float)]
        leaders = [failing for far, failing in distances if far - min(distances)[0] < TIE]
        if max(leaders, default=0) <= usual:
            return {str(row["agent"]) for row in rows if row not in kept}
        usual = max(leaders)


def leaders_of(rows: Sequence[Row], metric: str) -> list[str]:
    standings = {str(row["agent"]): standing for row, standing in zip(rows, _standings(rows, metric), strict=True)}
    best = min((value for aside, value in standings.values() if not aside), default=math.inf)
    return [agent for agent, (aside, value) in standings.items() if not aside and value - best < TIE]


def ranked(rows: Sequence[Row], metric: str) -> list[Row]:
    return [row for _, row in sorted(zip(_standings(rows, metric), rows, strict=True), key=lambda pair: pair[0])]


def _standings(rows: Sequence[Row], metric: str) -> list[tuple[bool, float]]:
    """Whether each is set aside, and its figure. Lower is better."""
    column, unreliable = COLUMNS[metric], unreliable_among(rows)
    standings = []
    for row in rows:
        aside = row["agent"] in unreliable and (column.of_deals or bool(row["mistakes"]))
        if isinstance(value := row[metric], float):
            standings.append((aside, value if column.lower_is_better else -value))
        else:
            standings.append((True, math.inf))
    return standings


def explanation(rows: Sequence[Row], repeats: int) -> list[str]:
    lines = ['Negotiations without a deal count only in "no deal" and "kindness".']
    lines += _set_aside(rows)
    if repeats > 1:
        return [*lines, f"± is the 95% interval over the tournaments. {CUT_SHORT}"]
    return [*lines, "Intervals need more than one repeat."]


def caveats_of(rows: Sequence[Row]) -> list[str]:
    lines = _set_aside(rows)
    if len(rows) == 1:
        lines.append(f"{rows[0]['agent']} met only itself. Add --agent built-in for opponents.")
    return [*lines, *without_deals(rows)]


def _set_aside(rows: Sequence[Row]) -> list[str]:
    unreliable = unreliable_among(rows)
    shares = [f"{row['agent']} ({percent(without_deal(row))})" for row in rows if row["agent"] in unreliable]
    if not shares:
        return []
    return [
        f"{_MARK} Far more negotiations ended without a deal for {in_words(shares, len(shares))} than for the leader: "
        f"over {_TOLERATED * 100:.0f} points more. Taking only good deals flatters the columns that count only deals, "
        "so there such an agent comes last and cannot be the best."
    ]


def percent(share: float) -> str:
    return f"{share * 100:.3g}%"


def without_deals(rows: Sequence[Row]) -> list[str]:
    """Why the tables are empty, if they are."""
    if not rows or any(row["failed"] != 1 for row in rows):
        return []
    return ["No negotiation ended in a deal. `negotiate solve` says whether any bid beats no deal for both sides."]


def with_utilities_of(rows: Sequence[Row], names: Sequence[str]) -> list[Row]:
    """Offers or solutions, with headings that say whose utility each is."""
    headings = {}
    for side, name in zip("ab", names, strict=True):
        headings[f"utility_{side}"] = f"utility of {name}" if name == side else f"utility of {name} ({side})"
    return [{headings.get(key, key): cell for key, cell in row.items()} for row in with_bids_as_text(rows)]
