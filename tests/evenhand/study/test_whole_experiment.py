"""A paid experiment, from the survey's own pages to the export and the report. The participants are made up."""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from surveys import append

import evenhand
from evenhand.study.results.analysis import Analysis
from evenhand.study.results.findings import read_findings
from evenhand.study.results.judging import as_they_judge

DESIGN = """
[play]
levels = ["one"]
[[conditions]]
name = "merit"
[[conditions]]
name = "luck"
play = { when = "after" }
[[questions]]
name = "start"
text = "How fair was the start?"
scale = ["unfair", "fair", 7]
when = "after"
"""
PLANS = {  # each with the final satisfactions of red and blue, before a little decay
    (("ball-1", "red-1"), ("ball-2", "blue-1")): (0.6, 0.8),
    (("ball-2", "red-1"), ("ball-1", "blue-1")): (0.4, 1.0),
    (("ball-1", "red-1"),): (0.6, 0.5),
}


@pytest.fixture
def done(survey, folder, monkeypatch):
    """What 12 people did, as they would have noted it. Each changes browser after every step, and some give up."""
    monkeypatch.setattr("evenhand.study.web.app.prepare", lambda levels: None)
    append(folder, DESIGN)
    site, chance = survey(require_id="true", pairs_per_person=6, votes_per_pair=100), random.Random(0)
    done = {"votes": [], "runs": [], "ratings": []}
    monkeypatch.setattr("evenhand.study.web.admission.secrets.choice", chance.choice)
    for number in range(1, 13):
        link, who = f"?PROLIFIC_PID=id{number}", {"participant": f"p{number}"}
        visitor = site.visitor(link).begin()
        who["condition"] = "luck" if visitor.screen.videos else "merit"
        for _ in range(4 if number % 6 == 0 else 9):
            visitor = site.visitor(link)
            if visitor.screen.heading == "Practice":
                visitor.play()
            elif visitor.screen.heading.startswith("Round"):
                plan, reason = chance.choice(list(PLANS)), f"=why <{number}>"
                visitor.play(plan, reason)
                done["runs"].append(who | {"reason": reason, "plan": plan})
            elif visitor.screen.videos:
                (left, right), choice = visitor.screen.videos, chance.choice(["left", "left", "right", "both-fair"])
                visitor.vote(choice)
                done["votes"].append(who | {"left": left, "right": right, "choice": choice})
            else:
                rating = chance.randint(1, 5) + 2 * (who["condition"] == "luck")
                assert visitor.send(**{"q-start": rating}).screen.heading == "Thank you"
                done["ratings"].append(who | {"start": rating})
    evenhand.export_study(folder, "out")
    site.client.post(f"{site.secret}exclude/p1")
    site.client.post(f"{site.secret}delete/p2")
    evenhand.export_study(folder, "out")
    return {name: pd.DataFrame(rows).query("participant not in ('p1', 'p2')") for name, rows in done.items()}


def final_in(log):
    return np.array(list(json.loads(Path(log).read_bytes())["final"].values()))


def rows_of(section, caption):
    return next(table.rows for table in section.tables if table.caption.startswith(caption))


def test_what_people_did_is_what_the_export_and_the_report_say(done, folder):
    votes, runs, people, items = (pd.read_csv(f"out/{name}.csv") for name in ("votes", "runs", "participants", "items"))
    finals = done["runs"].set_index("participant").plan.map(PLANS.get)
    assert votes[list(done["votes"])].values.tolist() == done["votes"].values.tolist()
    assert runs[["participant", "condition"]].values.tolist() == done["runs"].values[:, :2].tolist()
    assert list(runs.reason) == list("'" + done["runs"].reason)
    assert list(runs["min"]) == pytest.approx(list(finals.map(min)), abs=0.01)
    assert {path.relative_to("out") for path in Path("out/logs").iterdir()} == set(map(Path, runs.log))
    finished = people.query("status == 'finished' and excluded == 'no'")
    assert finished[list(done["ratings"])].values.tolist() == done["ratings"].values.tolist()
    assert list(people.prolific_pid) == [f"id{number}" for number in (1, *range(3, 13))]
    assert list(people.query("status == 'started'").participant) == ["p6", "p12"]

    analysis = Analysis(read_findings(folder, (), simulated=False), seed=0)
    clear = votes.query("choice != 'both-fair'")
    side, gc = clear.choice.map({"left": 1, "right": -1}), items.set_index("id").gc
    c = np.sign(side * (clear.left.map(gc) - clear.right.map(gc))).groupby(clear.condition).mean()
    reported = next(each for each in analysis.contrasts if each.metric == "gc")
    assert (reported.c_a, reported.c_b) == pytest.approx((c["luck"], c["merit"]))
    exported = evenhand.votes_contrast("out/votes.csv", "out/items.csv", by="condition")
    assert next(row["p"] for row in exported if row["metric"] == "gc") == reported.p

    (rated,), (played,) = analysis.ratings.sections, analysis.played.sections[0].folded
    judged = as_they_judge(analysis.findings, seed=0, within=0)
    means = {row["who"]: float(str(row["mean"])) for row in rows_of(rated, "How fair")}
    assert means == pytest.approx(dict(done["ratings"].groupby("condition").start.mean()), abs=0.051)
    means = {row["condition"]: row["min"] for row in rows_of(played, "The mean scores")}
    assert means == pytest.approx(dict(runs.groupby("condition")["min"].mean()))

    own = {run.participant: final_in(f"out/{run.log}") for run in runs.itertuples()}
    nearer = Counter()
    for vote, sign in zip(clear.itertuples(), side, strict=True):
        if vote.level == "one" and vote.participant in own:
            left, right = (
                abs(own[vote.participant] - final_in(folder / f"logs/{name}.json")).sum()
                for name in (vote.left, vote.right)
            )
            nearer[sign * np.sign(round(right - left, 9))] += 1
    assert f"In {nearer[1]} of their clear votes" in judged.paragraphs[0]
    assert f"in {nearer[-1]} the other. In {nearer[0]}, both videos were equally like it" in judged.paragraphs[0]
