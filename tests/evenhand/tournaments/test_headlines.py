"""No headline contradicts its own table, and caveats reach Python."""

import itertools
import re
from unittest import mock

import numpy as np
from bargains import a_pie

import evenhand
from evenhand.reports.contests import contests_among
from evenhand.reports.page import Destination
from evenhand.tournaments.paper_tables import COLUMNS, caveats_of, tables_of
from evenhand.tournaments.tournament_report import headline


def row_of(agent, distance, failed, mistakes=0.0):
    cells = dict.fromkeys(COLUMNS, None if failed == 1 else distance) | {f"{name}_margin": None for name in COLUMNS}
    return {"agent": agent, **cells, "failed": failed, "mistakes": mistakes}


def headline_of(rows, rng):
    made = {row["agent"]: row["nash_distance"] for row in rows if row["nash_distance"] is not None}
    leads = {(a, b): made[b] - made[a] + rng.normal(0, 0.02, 5) for a, b in itertools.combinations(made, 2)}
    return headline(rows, contests_among(leads), len(rows))


def test_a_few_points_fewer_deals_do_not_cost_the_lead():
    rows = [row_of("conceder", 0.3, 0.0), row_of("boulware", 0.149, 0.084), row_of("tit-for-tat", 0.125, 0.109)]
    text = headline_of([*rows, row_of("stubborn", 0.1, 0.6)], np.random.default_rng(0))
    assert "of tit-for-tat are nearest" in text and "1 agent that made far fewer deals (†), with no deal in 60%" in text


def test_a_tournaments_headline_agrees_with_random_tables():
    rng, set_aside = np.random.default_rng(0), 0
    for _ in range(500):
        shares = [min(rng.integers(0, 12) ** 2 / 100, 1.0) for _ in range(rng.integers(2, 7))]
        rows = [
            row_of(f"a{n}", rng.integers(1, 9) / 20, share, rng.choice([0, 0, 0.1])) for n, share in enumerate(shares)
        ]
        text, table = headline_of(rows, rng), next(iter(tables_of(rows).values()))
        failing = {row["agent"]: 1 - (1 - row["mistakes"]) * (1 - row["failed"]) for row in rows}
        distances = {row["agent"]: row["nash_distance"] for row in rows if row["failed"] < 1}
        if not distances:
            assert "No negotiation ended in a deal" in text
            continue
        first = re.match(r"The deals of (.*?) are nearest to the Nash point, at (\S+?)\.( |$)", text)
        marked = {row["agent"][:2] for row in table if "†" in row["agent"]}
        leaders = re.findall(r"a\d", first[1])
        assert table[0]["agent"] in leaders and {f"{distances[name]:.3f}" for name in leaders} == {first[2]}
        assert {name for name, far in distances.items() if far < distances[leaders[0]]} <= marked
        assert all(failing[name] > failing[leader] + 0.1 for name in marked for leader in leaders)
        said = re.search(r"leaves out (\d) agents? that made far fewer deals .*? in ([\d.]+)%", text)
        assert (int(said[1]) if said else 0) == len(marked)
        if said:
            set_aside += 1
            assert abs(float(said[2]) - 100 * min(failing[name] for name in marked)) < 0.051
            assert set(re.findall(r"a\d", caveats_of(rows)[0])) == marked
    assert set_aside > 100


def test_a_negotiations_headline_agrees_with_its_offers():
    def moody(now):
        return None if now.rng.random() < 0.15 else now.accept_or(now.bids(now.rng.uniform(0, 0.9))[0])

    files, endings = a_pie(10), set()
    for seed, rival in itertools.product(range(8), ("conceder", moody)):
        with mock.patch.object(Destination, "write") as written:
            *_, last = evenhand.negotiate(*files, agents=[rival, moody], seed=seed, out="n.html", on_warning=str)
        endings.add(last["action"])
        if last["action"] == "accept":
            expected = f"a deal in round {last['round']}, worth {last['utility_a']:.3f} and {last['utility_b']:.3f}."
        else:
            expected = f"since {last['agent']} ({last['side']}) walked away in round {last['round']}."
        assert written.call_args.args[1].endswith(expected)
    assert endings == {"accept", "walk-away"}


def test_the_caveats_of_the_commands_reach_python():
    files, notes = a_pie(10, reservations=([8], [2])), []
    evenhand.solve_negotiation(*files, on_warning=notes.append)
    evenhand.negotiate(*files, agents=[lambda now: None, "linear"], on_warning=notes.append)
    evenhand.tournament(*files, agents="linear", repeats=1, on_warning=notes.append)
    expected = "There is no nash", "walks away", "met only itself", "No negotiation ended in a deal"
    assert all(words in note for words, note in zip(expected, notes, strict=True))
