"""The report on a tournament."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from evenhand.negotiation.measures import MEANINGS, Figures
from evenhand.reports.contests import Contest, contests_among, sureness
from evenhand.reports.page import Destination, Plot, Section, Table, in_status
from evenhand.tables import Row
from evenhand.tournaments import plots
from evenhand.tournaments.negotiation_report import setting, space_of
from evenhand.tournaments.paper_tables import (
    COLUMNS,
    explanation,
    leaders_of,
    percent,
    ranked,
    tables_of,
    unreliable_among,
    without_deal,
    without_deals,
)
from evenhand.tournaments.round_robin import RoundRobin
from game.metrics import Floats
from levels.userfiles.wording import counted, in_words

_DEAL = [Figures._fields.index("utility_a"), Figures._fields.index("utility_b")]
_ERRORS_SHOWN = 20


def write_tournament_report(played: RoundRobin, to: Destination, status: Callable[[str], object] | None = None) -> None:
    errors = [str(error) for error in played.errors[:_ERRORS_SHOWN]]
    if len(played.errors) > _ERRORS_SHOWN:
        errors.append(f"… and {len(played.errors) - _ERRORS_SHOWN:,} more.")
    meanings: list[Row] = [
        {"heading": column.heading, "meaning": MEANINGS[name], "in CSV and JSON": name}
        for name, column in COLUMNS.items()
    ]
    tables = [Table(title, rows) for title, rows in tables_of(played.rows).items()]
    reading = "Each row covers all of an agent's negotiations, on both sides. The best of a column is in bold."
    sections = [
        *([Section("Mistakes", ["The negotiations that they ended are left out."], errors)] if errors else []),
        Section(
            "The metrics",
            [" ".join([reading, *explanation(played.rows, len(played.seeds))])],
            tables=[Table("What each column means", meanings, folded=True), *tables],
        ),
        Section("The deals", plots=[_deals(played)]),
        Section("Concessions", plots=[_concessions(played)]),
        setting(played.domain, played.agents),
    ]
    scope = (
        f"{counted(len(played.agents), 'agent')} on {played.domain.name}, each against each on both sides, with "
        f"{counted(len(played.seeds), 'seed')} from {played.seeds[0]} on."
    )
    lead = f"{scope} {headline(played.rows, _tests(played), len(played.agents))}".strip()
    to.write("A negotiation tournament", lead, sections, status and in_status(status))


def headline(table: Sequence[Row], contests: Sequence[Contest], agents: int) -> str:
    """Whose deals are nearest to the Nash point, and how sure that is. Some of the `agents` may have no row."""
    rows, unreliable = {str(row["agent"]): row for row in table}, unreliable_among(table)
    leaders = leaders_of(table, "nash_distance")
    if not leaders or len(rows) == 1:
        return " ".join(without_deals(table))
    distance, shares = rows[leaders[0]]["nash_distance"], {without_deal(rows[name]) for name in leaders}
    sentences = [f"The deals of {in_words(leaders, 4)} are nearest to the Nash point, at {distance:.3f}."]
    how = "no deal, or a mistake," if any(row["mistakes"] for row in table) else "no deal"
    if max(shares):
        share = f"{'up to ' if len(shares) > 1 else ''}{percent(max(shares))}"
        sentences.append(f"There was {how} in {share} of {'their' if leaders[1:] else 'its'} negotiations.")
    rivals = [n for n, row in rows.items() if n not in {*leaders, *unreliable} and row["nash_distance"] is not None]
    if rivals:
        sentences.append(sureness(leaders, rivals, contests, "seed", "more seeds (--repeats)"))
    if unreliable:
        least = percent(min(without_deal(rows[name]) for name in unreliable))
        sentences.append(
            f"That leaves out {counted(len(unreliable), 'agent')} that made far fewer deals (†), with {how} in "
            f"{least}{' or more' if len(unreliable) > 1 else ''}."
        )
    if others := agents - len(leaders) - len(rivals) - len(unreliable):
        sentences.append(f"{counted(others, 'agent')} made no deal at all.")
    return " ".join(sentences)


def _tests(played: RoundRobin) -> list[Contest]:
    """For each two agents, of their mean distances to the Nash point in each tournament."""
    means = {}
    for index, agent in enumerate(played.agents):
        distances = np.ma.masked_invalid(played.figures_of(index)[..., Figures._fields.index("nash_distance")])
        means[agent.name] = distances.mean(1).filled(np.nan)
    pairs = itertools.combinations(means, 2)
    return contests_among({(one, other): means[other] - means[one] for one, other in pairs})


def _deals(played: RoundRobin) -> Plot:
    def made(figures: Floats) -> Floats:
        deals = figures[..., 0, _DEAL].reshape(-1, 2)
        return deals.compress(~np.isnan(deals[:, 0]), axis=0)

    by_agent = {a.name: [made(played.figures[i]), made(played.figures[:, i])] for i, a in enumerate(played.agents)}
    caption = "The agent's deals. A larger dot is a more common deal. Deals near the frontier waste the least."
    return plots.deals(caption, space_of(played.domain), by_agent)


def _concessions(played: RoundRobin) -> Plot:
    curves = [
        {
            agent.name: sums[counts > 0] / counts[counts > 0]
            for agent, (counts, sums) in zip(played.agents, played.offered[:, side], strict=True)
        }
        for side in (0, 1)
    ]
    caption = "What each agent asked for itself, on each side. It is the mean over the negotiations still going on."
    order = [str(row["agent"]) for row in ranked(played.rows, "nash_distance")]
    return plots.concessions(caption, space_of(played.domain), curves, order)
