"""A report claims no more than its tables show, and its caveats reach everybody. All the votes are simulated."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner
from voters import save, study_of

import evenhand
from evenhand.cli import app
from evenhand.study.folder import SETTINGS
from evenhand.study.records import Participant, Vote
from evenhand.study.results import people, sections
from evenhand.study.results.analysis import Analysis
from evenhand.study.results.colours import compared
from evenhand.study.results.conditions import conditions
from evenhand.study.results.consistency import rank_correlation
from evenhand.study.results.findings import read_findings

EXPERIMENT = """
[[questions]]
name = "check"
text = "Who worked?"
choices = ["Ann", "Bo", "Nobody"]
when = "after"
[[conditions]]
name = "luck"
stories = { 3-receivers = "They drew <lots>." }
[[conditions]]
name = "merit"
texts = { question = "Who earned it?" }
[[conditions]]
name = "need"
"""


@pytest.fixture
def findings():
    path = Path(study_of("3-receivers"), SETTINGS)
    path.write_text(path.read_text(encoding="utf-8") + EXPERIMENT, encoding="utf-8")
    return replace(read_findings("study", (), simulated=False), features={}, metrics=[])


def at_random(findings, seed, arms):
    """Coarse scores with ties and gaps, and crowds of any size, some of which follow a score."""
    rng, pairs, records = np.random.default_rng(seed), findings.study.pairs, []
    scores = {
        name: dict(zip(findings.study.videos, rng.permutation(6) // 2 / 4, strict=True))
        for name in ("mean", "m1", "m2")
    }
    scores["m3"] = scores["m1"] | {"v00": rng.choice([None, scores["m1"]["v00"]])}
    for arm in arms:
        followed, strength = scores[rng.choice(["mean", "m1"])], rng.choice([0, 2, -3, 9])
        for person in range(rng.integers(6, 30)):
            for left, right in (pairs[n] for n in rng.permutation(len(pairs))[: rng.integers(1, 9)]):
                choice = "left" if strength * (followed[left] - followed[right]) > rng.normal() else "right"
                records.append(Vote(f"{arm}{person}", "3-receivers", left, right, choice, condition=arm))
    return Analysis(replace(findings, records=records, scores=scores), 0)


def is_low(p):
    """As printed. None where rounding hides which side it is on."""
    return None if p == "0.050" else p == "< 0.001" or float(p) < 0.05


def names_in(text):
    return set(re.findall(r"\bm\d|mean", text))


def test_on_random_tables_the_headline_says_what_the_table_of_agreement_shows(findings):
    kinds = set()
    for seed in range(80):
        analysis = at_random(findings, seed, [""])
        rows, headline = sections._agreement(analysis).tables[0].rows, analysis.headline()
        if "too few" in headline:
            assert analysis.clear < 30
            continue
        c = {
            row["metric"]: (row["match"] - row["mismatch"]) / (row["match"] + row["mismatch"] + row["ties"])
            for row in rows
        }
        if None in (low := {row["metric"]: is_low(row["p, Holm"]) for row in rows}).values():
            continue
        shown = {name for name in c if c[name] > 0 and low[name]}
        assert ("No metric agrees" in headline) == (not shown)
        if not shown:
            kinds.add("none")
            continue
        best, figure, rest = re.search(r"highest for (.*?), \D*c\(z\) = ([\d.]+\d)(.*)", headline).groups()
        assert (
            names_in(best) == {name for name in c if c[name] == max(c.values())} and figure == f"{max(c.values()):.2f}"
        )
        assert names_in(rest) == (set() if names_in(best) <= shown else shown)
        contests = sections._contests(analysis)
        beats = {
            (row["metric"], row["rival"]) for row in contests.tables[1].rows if is_low(row["p, Holm"]) is not False
        }
        if rest == ".":
            assert {(one, other) for one in names_in(best) for other in c.keys() - names_in(best)} <= beats
        claimed = re.match(r"These votes show that (\w+) is better than (.*?)(, but|\.)", contests.paragraphs[0])
        assert (names_in(claimed[2]) if claimed else set()) == {b for a, b in beats if a == rows[0]["metric"]}
        kinds.add("sure" if rest == "." else "unsure")
    assert kinds == {"none", "sure", "unsure"}


def test_on_random_tables_the_headline_says_what_the_contrasts_show(findings, monkeypatch):
    monkeypatch.setattr("evenhand.study.results.analysis.contrasts", partial(people.contrasts, shuffles=499))
    kinds = set()
    for seed in range(16):
        analysis = at_random(findings, seed, ["luck", "merit", "need"][: 2 + seed % 2])
        headline, (section,) = analysis.headline(), conditions(analysis)
        low = {
            (row["metric"], *table.caption.removeprefix("c(z): ").split(" against ")): row
            for table in section.tables
            for row in table.rows
            if "against" in table.caption and is_low(row["p, Holm"])
        }
        said = re.search(
            r"agreement with (\w+): c\(z\) is (\S+) in (\w+) and (\S+) in (\w+) \(Holm's p (?:= )?(.*)\)", headline
        )
        if said:
            row = low[said[1], said[3], said[5]]
            assert (row[f"in {said[3]}"], row[f"in {said[5]}"], row["p, Holm"]) == (said[2], said[4], said[6])
        else:
            assert not low or "too few" in headline
            assert all(a in headline or b in headline or "too few to compare" in headline for _, a, b in low)
        assert headline.endswith(analysis.leader()) == (not low)
        kinds.add(bool(said))
    assert kinds == {True, False}


def test_nine_people_alike_and_one_odd_prove_no_correlation():
    rho, p = rank_correlation(np.array([(0.2, 0.5)] * 9 + [(1, 0.9)]), np.zeros(10, int), 0)
    assert rho == pytest.approx(1) and p == pytest.approx(0.1, abs=0.01)


def test_ten_equal_ratings_do_not_show_that_everybody_would_rate_so():
    assert people.rating_interval([7] * 10, 7) == pytest.approx((7 - 6 * (1 - 0.05**0.1), 7))
    assert people.rating_interval([1, 7] * 50, 7) == pytest.approx((4 - 0.598, 4 + 0.598), abs=0.001)


def test_a_few_people_who_like_a_colour_and_vote_often_prove_nothing_of_the_others():
    def pairs(person):
        red, blue = [person(n) for n in range(60)], [person(n) for n in range(60, 90)]
        return [((red, blue), (blue, red))]

    assert compared(pairs(str))[1] < 0.01 and compared(pairs(lambda n: str(n // 15)))[1] > 0.3


def test_a_manipulation_check_is_tested_and_the_report_shows_what_each_condition_read(findings):
    arms = [("luck", "Ann" if n < 1 else "Bo") for n in range(15)] + [
        ("merit", "Ann" if n < 13 else "Bo") for n in range(15)
    ]
    everybody = [
        Participant(f"p{n}", "finished", False, 1, "", {}, {"check": answer}, arm)
        for n, (arm, answer) in enumerate(arms)
    ]
    votes = [Vote(person.id, "3-receivers", "v00", "v01", "left", condition=person.condition) for person in everybody]
    findings = replace(findings, participants=[*everybody, replace(everybody[0], id="x", excluded=True)], records=votes)
    (section,) = people.ratings(findings, 0).sections
    assert Analysis(findings, 0).headline().endswith(f"\n{section.paragraphs[0]}")
    assert "“check: Ann”: the share is 7% in luck and 87% in merit (Holm's p < 0.001)" in section.paragraphs[0]
    assert [(row["in luck"], row["in merit"], row["difference"]) for row in section.tables[0].rows] == [
        ("7%", "87%", "-80%")
    ]
    told, sizes, *_ = conditions(Analysis(findings, 0))[0].tables
    read = {(row["condition"], row["they read"]) for row in told.rows}
    assert read > {("luck", "They drew <lots>."), ("merit", "Who earned it?")} and len(read) == 4
    assert [(row["consented"], row["excluded"], row["finished"]) for row in sizes.rows[:2]] == [
        (16, 1, 15),
        (15, 0, 15),
    ]


@pytest.fixture
def awkward():
    """Tables that call for every caveat."""
    votes = [(a, b, choice, "xy"[n % 2], "yes", "w") for n in range(12) for a, b, choice in ("abl", "cdl", "cdt")]
    votes = [(a, b, {"l": "left", "t": "tie"}[choice], *rest) for a, b, choice, *rest in votes]
    save("v.csv", "left,right,choice,condition,simulated,worker", votes)
    save("i.csv", "id,m,low,text", [("a", 0.505, 0, "t"), ("b", 0.5, 1, "t"), ("c", 1, 0, "t"), ("d", 0, 1, "t")])


@pytest.mark.parametrize(
    ("command", "call", "caveats"),
    [
        ("votes agree v.csv i.csv", evenhand.votes_agree, ["simulated", "pooled", "worker", "text", "--within"]),
        ("votes agree v.csv i.csv --versus", partial(evenhand.votes_agree, versus=True), ["negate"]),
        ("votes contrast v.csv i.csv", evenhand.votes_contrast, ["simulated", "who voted", "--within"]),
        ("votes scale v.csv", evenhand.votes_scale, ["simulated", "12 of 36", "No vote links", "weak prior"]),
        ("votes learn v.csv i.csv --searches=1", partial(evenhand.votes_learn, searches=1), ["simulated", "flatter"]),
        (
            "study simulate study --metric=gc",
            partial(evenhand.simulate_study, metric="gc"),
            ["think alike", "per person"],
        ),
    ],
)
def test_every_caveat_reaches_python_and_standard_error_in_every_format(awkward, command, call, caveats):
    warnings, inputs = [], [word for word in command.split()[2:] if not word.startswith("-")]
    if "study" in inputs:
        study_of("3-receivers")
    call(*inputs, on_warning=warnings.append)
    assert all(caveat in " ".join(warnings) for caveat in caveats)
    for form in ("table", "csv", "json"):
        result = CliRunner().invoke(app, [*command.split(), "--format", form])
        assert result.exit_code == 0 and [result.stderr.count(warning) for warning in warnings] == [1] * len(warnings)


def test_every_note_of_the_report_reaches_python_and_standard_error(findings, monkeypatch):
    written, warnings = [], []
    monkeypatch.setattr(
        "evenhand.reports.page.Destination.write", lambda _, title, lead, parts, *a: written.extend(parts)
    )
    evenhand.simulate_study("study", "gc", votes_per_pair=1)
    evenhand.report_study("study", figures="figures", on_warning=warnings.append)
    notes = {note for section in written for note in section.notes}
    assert len(notes) > 4 and all(any(note in warning for warning in warnings) for note in notes)
    stderr = CliRunner().invoke(app, ["study", "report", "study", "-o", "r.html"]).stderr
    assert all(warning in stderr for warning in warnings)
