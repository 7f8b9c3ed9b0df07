"""The report on one negotiation, and what it shares with a tournament's."""

import math
from collections.abc import Sequence

from evenhand.negotiation.domains import Domain
from evenhand.negotiation.level_domain import LevelDomain
from evenhand.negotiation.measures import MEANINGS, figures_of
from evenhand.negotiation.protocol import ROUNDS, Agent, Negotiation
from evenhand.negotiation.rows import solution_rows, transcript
from evenhand.reports.drawing import colour_of
from evenhand.reports.page import Destination, Section, Table
from evenhand.tables import Row
from evenhand.tournaments import plots
from evenhand.tournaments.paper_tables import COLUMNS, with_utilities_of
from levels.userfiles.wording import counted


def write_negotiation_report(
    domain: Domain, agents: Sequence[Agent], negotiation: Negotiation, to: Destination
) -> None:
    space, offered = space_of(domain), domain.utilities(negotiation.offers)
    deal = None if negotiation.deal is None else offered[-1]
    players = [f"{agent.name} ({side})" for agent, side in zip(agents, domain.sides, strict=True)]
    curves = [{player: offered[by::2, side] for by, player in enumerate(players)} for side in (0, 1)]
    drawn = [
        plots.offers("Each side's offers, from its own corner towards the other's.", space, players, offered, deal),
        plots.concessions("What each offer was worth to either side.", space, curves, players, one_negotiation=True),
    ]
    first, second = (figures._asdict() for figures in figures_of(domain, negotiation))
    metrics: list[Row] = [
        {"metric": COLUMNS[name].heading, players[0]: _known(first[name]), players[1]: _known(second[name])}
        | {"meaning": meaning}
        for name, meaning in MEANINGS.items()
        if name in first and name not in ("failed", "time_to_agreement")
    ]
    every_offer = Table(
        "Offer by offer",
        with_utilities_of(transcript(domain, agents, negotiation), [agent.name for agent in agents]),
        folded=True,
    )
    if deal is not None:
        outcome = f"a deal in round {negotiation.rounds}, worth {deal[0]:.3f} and {deal[1]:.3f}"
    elif negotiation.ending == "walk-away":
        outcome = f"no deal, since {players[len(offered) % 2]} walked away in round {negotiation.rounds}"
    else:
        outcome = f"no deal in {ROUNDS} rounds"
    to.write(
        "A negotiation",
        f"{players[0]} against {players[1]} on {domain.name}: {outcome}.",
        [
            Section("The offers", plots=drawn, tables=[Table("", metrics), every_offer]),
            setting(domain, list({agent.name: agent for agent in agents}.values())),
        ],
    )


def space_of(domain: Domain) -> plots.Space:
    no_deal = {"no deal": domain.reservations} if domain.reservations.any() else {}
    colours = list(domain.level.colours.values()) if isinstance(domain, LevelDomain) else [colour_of(0), colour_of(1)]
    return plots.Space(domain.sides, colours, domain.frontier.utilities, domain.points | no_deal)


def setting(domain: Domain, agents: Sequence[Agent]) -> Section:
    """For a reader who has not read the paper."""
    (a, b), (without_a, without_b) = domain.sides, domain.reservations
    first = f"{a} (side a) and {b} (side b)" if domain.sides != ("a", "b") else "The sides a and b"
    paragraphs = [
        f"{first} take turns, for up to {ROUNDS} rounds, to offer a bid or accept the other's. Side a starts. A bid "
        f"settles {counted(len(domain.issues), 'issue')}, and each side knows only its own utility of it. Without a "
        f"deal they have {without_a:.3f} and {without_b:.3f}. The protocol, the built-in agents and the metrics are "
        "those of Rubio Bizcaino (2022).",
        f"The frontier holds the {counted(len(domain.frontier.utilities), 'outcome')} where neither side can "
        "gain unless the other loses. The solutions lie on it. Nash has the largest product of the two sides' gains "
        "over no deal. Kalai-Smorodinsky is best for the side that gets the smaller share of its best possible gain. "
        "Equal-utility has the smallest difference between the utilities, and max-sum has the largest sum.",
    ]
    if isinstance(domain, LevelDomain):
        paragraphs.insert(
            1, "Here a bid gives each resource to a receiver. A group's utility is its mean satisfaction."
        )
    principles: list[Row] = [{"agent": agent.name, "principle": agent.description} for agent in agents]
    solutions = with_utilities_of(solution_rows(domain), domain.sides)
    tables = [Table("The solutions", solutions), Table("The agents", principles)]
    return Section("The setting", paragraphs, tables=tables)


def _known(figure: float) -> float | None:
    return None if math.isnan(figure) else float(figure)
