"""A domain's solutions, one negotiation, and a tournament."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from evenhand.names.agents import AgentLike, find_agent, find_pair
from evenhand.names.domains import find_domain
from evenhand.names.entrants import each_once, names_apart
from evenhand.negotiation.agents import BUILT_IN
from evenhand.negotiation.frontier import NASH
from evenhand.negotiation.protocol import Agent, bargain
from evenhand.negotiation.rows import frontier_rows, solution_rows, transcript
from evenhand.parallel import Workers
from evenhand.reports.page import Destination
from evenhand.tables import Row
from evenhand.tournaments.paper_tables import caveats_of
from evenhand.tournaments.round_robin import play_round_robin
from evenhand.usercode.notes import notes_to
from levels.level import Level
from levels.userfiles.errors import InputError, log_note, whole_number
from levels.userfiles.paths import PathLike, is_same, listed

REPEATS = 20
ALL_BUILT_IN = "built-in"


def solve_negotiation(
    a: PathLike | None = None,
    b: PathLike | None = None,
    *,
    level: Level | PathLike | None = None,
    frontier: bool = False,
    seed: int = 0,
    on_warning: Callable[[str], object] | None = None,
) -> list[Row]:
    """A row for each `point`: nash, kalai-smorodinsky, equal-utility and max-sum; with `frontier`, each pareto one.

    The domain comes from two GeniusWeb profiles, `a` and `b`, or from a `level` with two groups. With neither, it is
    random, by `seed`. `utility_a`, `utility_b` and `bid` are None for a point that does not exist, and `on_warning` is
    told why.
    """
    domain = find_domain(a, b, level, whole_number(seed, "the seed", 0))
    rows = solution_rows(domain)
    if missing := [str(row["point"]) for row in rows if row["bid"] is None]:
        why = "one side cannot gain over no deal"
        if NASH in missing:
            why = "every bid is worse than no deal for one side or both"
        (on_warning or log_note)(f"There is no {' or '.join(missing)} point, since {why}.")
    return rows + (frontier_rows(domain) if frontier else [])


def negotiate(
    a: PathLike | None = None,
    b: PathLike | None = None,
    *,
    agents: Iterable[AgentLike],
    level: Level | PathLike | None = None,
    seed: int = 0,
    out: PathLike | None = None,
    figures: PathLike | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> list[Row]:
    """Hold one negotiation. It returns a row for each offer, and then one for the outcome.

    The domain is as in `solve_negotiation`.

    Each of the two `agents` is a built-in name, the path of a Python file, or a function of a Turn. The first starts.
    The last row's `action` is accept, walk-away or deadline. `out` is an HTML report to write, and `figures` a folder
    for its plots. `on_warning` is told if an agent walks away at once, which may be a mistake.
    """
    destination, seed = Destination.of(out, figures), whole_number(seed, "the seed", 0)
    domain, pair = find_domain(a, b, level, seed), find_pair(agents)
    warn = on_warning or log_note
    with notes_to(warn):
        negotiation = bargain(domain, pair, seed)
    rows = transcript(domain, pair, negotiation)
    if rows[-1]["action"] == "walk-away" and rows[-1]["round"] == 1:
        warn(f"the first answer of {rows[-1]['agent']} was None, which walks away. Is a `return` missing?")
    if destination:
        from evenhand.tournaments.negotiation_report import write_negotiation_report  # loads Matplotlib

        write_negotiation_report(domain, pair, negotiation, destination)
    return rows


def tournament(
    a: PathLike | None = None,
    b: PathLike | None = None,
    *,
    level: Level | PathLike | None = None,
    agents: AgentLike | Iterable[AgentLike] = ALL_BUILT_IN,
    repeats: int = REPEATS,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    out: PathLike | None = None,
    figures: PathLike | None = None,
    on_error: Callable[[InputError], object] | None = None,
    on_warning: Callable[[str], object] | None = None,
    on_status: Callable[[str], object] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Row]:
    """Let every agent meet every agent, on both sides, with `repeats` seeds. It returns a row for each agent.

    The domain is as in `solve_negotiation`. Among `agents`, "built-in" stands for the paper's seven. Each metric's
    column has a `…_margin` beside it, which is half its 95% interval.

    The other options are those of `compare`, and the number of workers changes no result. An agent's mistake raises
    an InputError. If you give `on_error`, it is called with the error instead, and only that negotiation is left out.
    """
    destination, workers = Destination.of(out, figures), Workers(jobs, scheduler, timeout)
    seed = whole_number(seed, "the seed", 0)
    domain = find_domain(a, b, level, seed)
    given = each_once(
        [one for entry in listed(agents) for one in (BUILT_IN if is_same(entry, ALL_BUILT_IN) else [entry])]
    )
    warn, status = on_warning or log_note, on_status or (lambda text: None)
    played = play_round_robin(domain, _agents(given), repeats, seed, workers, progress, given, status, warn)
    for error in played.errors:
        if on_error is None:
            raise error
        on_error(error)
    for line in caveats_of(played.rows):
        warn(line)
    if destination and played.rows:
        from evenhand.tournaments.tournament_report import write_tournament_report  # loads Matplotlib

        write_tournament_report(played, destination, on_status)
    return played.rows


def _agents(given: list[AgentLike]) -> list[Agent]:
    found = [find_agent(one, seeded=True) for one in given]
    names = names_apart(given, [agent.name for agent in found])
    return [replace(agent, name=name) for agent, name in zip(found, names, strict=True)]
